"""Names for the new columns that clash with none of the user's."""

from itertools import chain, count

from foldstudio.engine.plan import Plan
from foldstudio.table.table import Table


def new_column_names(plan: Plan, table: Table) -> tuple[str, ...]:
    numbers = range(1, len(plan.labellings) + 1)
    if plan.shape == "splits":
        stem, endings = "split", [f"_{number}" for number in numbers]
    else:
        stem, endings = "fold", [f"_r{number}" for number in numbers] if plan.repeats > 1 else [""]
    # Spreadsheets and SQL take names that differ only in case for the same.
    taken = {name.strip().casefold() for name in table.names}
    marks = chain(("", "_new"), (f"_new{number}" for number in count(2)))
    candidates = (tuple(stem + mark + ending for ending in endings) for mark in marks)
    return next(names for names in candidates if taken.isdisjoint(names))
