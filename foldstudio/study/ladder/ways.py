"""Lists the ways of holding rows out that a table allows. To add one, write a function and name it in `_FINDERS`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldstudio.audit.distances import places_of
from foldstudio.audit.leaks.columns.entities import MANY_VALUES, Entity, other_entities
from foldstudio.audit.leaks.columns.giveaways import giveaway_columns
from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import GROUP, ROW, quoted
from foldstudio.settings.applicability import adopting
from foldstudio.settings.settings import Settings
from foldstudio.settings.targets import NEW_PLACES
from foldstudio.study.checking import only_test_part_is_later, splits_keep_groups
from foldstudio.study.fitting.strength import on_rows
from foldstudio.study.places import blocks_for
from foldstudio.study.study import Study
from foldstudio.table.columns.headings import Meaning
from foldstudio.table.columns.roles import Columns, Role
from foldstudio.table.columns.time_columns import likely_times
from foldstudio.table.ids.runs import run_numbers

_MOST_ENTITIES = 4
# A table is cut into about this many runs, unless they would be longer than the most.
_RUNS, _LONGEST_RUN, _SHORTEST_RUN = 20, 2000, 5
# The order matters if neighbours' outcomes correlate by this much, and by this many standard errors.
_LEAST_CORRELATION, _STANDARD_ERRORS = 0.1, 4
# A plan with other groups does without these settings.
_OF_GROUPS = ("group", "no_group", "group_pattern", "run_length", "link", "join_matches", "target")


@dataclass(frozen=True, eq=False)
class Way:
    # What JSON calls it: rows, runs, times or a column's name.
    new: str
    # Completes "If the model must predict new".
    label: str
    # For each row of the table, what it is held out with; -1 for nothing. In time order, its rank.
    units: Ints
    # The change of settings that makes it the plan.
    remedy: Remedy | None = None
    in_time_order: bool = False


@dataclass(frozen=True, eq=False)
class OpenRows:
    """Holds the rows that the plan trains on or validates, and their outcomes. A test part is not among them."""

    study: Study
    rows: Ints
    outcome: Floats

    @property
    def has_groups(self) -> bool:
        """Groups of one row each are mere rows."""
        return bool(self.study.data.groups.sizes.max() > 1)

    @property
    def keeps_groups(self) -> bool:
        return self.has_groups and self.study.passed and splits_keep_groups(self.study.plan, self.study.choices)

    @property
    def columns(self) -> Columns:
        """These are the study's columns, with all other rows excluded."""
        return on_rows(self.study.columns, np.bincount(self.rows, minlength=len(self.study.table)) > 0)


def ways_to_hold_out(table: OpenRows) -> list[Way]:
    """Return the plan's own way, and then each other."""
    study = table.study
    looks_ahead = study.choices.target.in_time_order and not only_test_part_is_later(study.plan, study.choices)
    whole = _places if study.data.groups.unblocked else _groups
    own = next((_times if looks_ahead else whole if table.keeps_groups else _rows)(table))
    if looks_ahead and table.keeps_groups:
        own = replace(own, label=f"{next(_groups(table)).label} at later times")
    return [own, *(way for find in _FINDERS for way in find(table) if way.new != own.new)]


def _rows(table: OpenRows) -> Iterator[Way]:
    yield Way("rows", "rows", np.arange(len(table.study.table)))


def _groups(table: OpenRows) -> Iterator[Way]:
    groups = table.study.data.groups.unblocked or table.study.data.groups
    if length := table.study.settings.run_length:
        new, label = "runs", _runs_of(length)
    else:
        new = " + ".join(groups.id_names) or groups.noun.many
        label = _values_of(new) if groups.noun == GROUP and groups.ids else groups.noun.many
    if groups.sizes.max() > 1:
        yield Way(new, label, groups.codes, adopting(table.study.settings, f"Predict new {label}", target=None))


def _entities(table: OpenRows) -> Iterator[Way]:
    columns = table.columns
    # A patient's ID is kept from the models too, but a few values that give the outcome away are its classes.
    left_out = {*table.study.settings.exclude, *giveaway_columns(table.study.columns)}
    entities = [
        one
        for one in other_entities(columns)
        if one.name not in left_out or one.count >= MANY_VALUES or one.column.heading.is_site
    ]
    # Postcodes and their like get a rung even if nothing shows that they matter, since that is worth seeing too.
    for column in columns.views(Role.PREDICTOR):
        is_area = column.heading.suggests(Meaning.PLACE) and not column.is_ordered
        is_listed = any(one.name == column.name for one in entities)
        if is_area and not is_listed and MANY_VALUES <= column.count <= len(table.rows) / 2:
            entities.append(Entity(columns.data, column, None, column.codes, is_declared=True))
    for one in entities[:_MOST_ENTITIES]:
        name, heading = one.column.name, one.column.heading
        if one.part:
            label = f"parts of {quoted(name, 32)}"
            remedy = _regrouping(table, f"Group by {label}", group=(name,), group_pattern=one.part.pattern)
        else:
            # A heading such as "Referring doctor" says more than its noun.
            label = heading.noun.many if heading.noun and len(heading.stem) == 1 else _values_of(name)
            remedy = _regrouping(table, f"Group by {quoted(name)}", group=(name,))
        yield Way(one.name, label, one.codes, remedy)


def _places(table: OpenRows) -> Iterator[Way]:
    study, groups = table.study, table.study.data.groups
    if groups.unblocked:
        yield from [Way("places", "places", groups.codes)] if table.has_groups else []
    elif (places := places_of(study.data)) and not np.isnan(places.points[table.rows]).all():
        units = table.columns.data.groups.codes
        blocks = blocks_for(places, units, Settings())
        # Where the sample covers the area evenly, a new place is no more than a new row or group.
        if blocks.max() + 1 < len(np.unique(units[table.rows])):
            remedy = adopting(table.study.settings, "Predict new places", target=NEW_PLACES, **places.columns)
            yield Way("places", "places", blocks, remedy)


def _runs(table: OpenRows) -> Iterator[Way]:
    study, groups = table.study, table.study.data.groups
    length = int(float(f"{min(len(table.rows) / _RUNS, _LONGEST_RUN):.1g}"))
    if length < _SHORTEST_RUN or study.settings.run_length or not _order_matters(table):
        return
    runs = run_numbers(study.table, length)
    if table.keeps_groups:
        # Each group goes with its first row's run, which no setting can ask for.
        yield Way("runs", _runs_of(length), runs[groups.first_rows][groups.codes])
    else:
        remedy = _regrouping(table, f"Hold out {_runs_of(length)}", run_length=length)
        yield Way("runs", _runs_of(length), runs, remedy)


def _runs_of(length: int) -> str:
    return f"runs of {ROW.counted(length)}"


def _values_of(column: str) -> str:
    return f"values of {quoted(column, 32)}"


def _order_matters(table: OpenRows) -> bool:
    """Say whether neighbouring rows have like outcomes, where the plan may part them and groups do not explain it."""
    groups = table.study.data.groups
    steps, codes = np.diff(table.outcome), groups.codes[table.rows]
    # A file that is merely sorted by its outcome is no sequence.
    if (steps >= 0).all() or (steps <= 0).all():
        return False
    _, places, counts = np.unique(table.outcome, return_inverse=True, return_counts=True)
    ranks = (np.cumsum(counts) - counts / 2)[places]
    pairs = np.flatnonzero(np.diff(codes)) if table.keeps_groups else np.arange(len(steps))
    ranks -= ranks.mean()
    if table.has_groups and not table.keeps_groups:
        ranks -= np.bincount(codes, ranks)[codes] / np.bincount(codes)[codes]
    first, second = ranks[pairs], ranks[pairs + 1]
    least = max(_LEAST_CORRELATION, _STANDARD_ERRORS / np.sqrt(len(pairs) + 1))
    return bool(first @ second > least * np.linalg.norm(first) * np.linalg.norm(second))


def _times(table: OpenRows) -> Iterator[Way]:
    data = table.study.data
    # Only a plan with a time column can cut a follow-up off, and uncut it would bring the future into training.
    if data.outcome and data.outcome.follow_up and data.times is None:
        return
    columns = table.study.columns
    likely = (one for one in likely_times(columns.views(Role.PREDICTOR)) if not one.doubt)
    for column in [*columns.views(Role.TIME), *likely][:1]:
        remedy = adopting(table.study.settings, "Predict later dates", target="later", time=column.name, method=None)
        yield Way("times", f"periods of {quoted(column.name, 32)}", column.codes, remedy, in_time_order=True)


def _regrouping(table: OpenRows, label: str, **wanted: Any) -> Remedy | None:
    return adopting(table.study.settings, label, **wanted, **{name: None for name in _OF_GROUPS if name not in wanted})


_FINDERS = (_rows, _groups, _entities, _places, _runs, _times)
