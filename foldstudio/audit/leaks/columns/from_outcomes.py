"""Searches for columns that were made from outcomes: those of a row's category, or those nearby in time."""

import numpy as np

from foldstudio.audit.leaks.columns.category_means import mean_outcomes
from foldstudio.audit.leaks.columns.category_summaries import made_by_category
from foldstudio.audit.leaks.columns.exact_fit import MOST_TRIED, closest
from foldstudio.audit.leaks.columns.nearby_outcomes import nearby_outcomes
from foldstudio.audit.leaks.columns.single_column import Giveaway, SingleColumnTest
from foldstudio.base.arrays import Floats, Ints
from foldstudio.table.columns.roles import Columns, Role

_LATER = "is made from {} in its own or later rows, and earlier rows do not explain it"
_MEAN = "is a mean of {} over like rows, held-out ones among them, as in target encoding"


def made_from_outcomes(
    columns: Columns, test: SingleColumnTest, names: list[str], values: Floats, places: Ints, most_targets: int
) -> dict[str, Giveaway | None]:
    """Find the columns that hold other rows' outcomes, given their values at some places of the sample.

    One that holds only earlier outcomes is honest, and has None.
    """
    sample, known = test.sample, np.flatnonzero(test.outcome.known)
    targets, claims = test.outcome.leak_targets(known)[:most_targets], dict[str, str | None]()
    numbers = {name for name in names if columns.roles[name] is Role.PREDICTOR and columns[name].kind == "number"}
    for target in (one for one in targets if targets[0].is_indicator or not one.is_indicator):
        outcome = np.full(len(columns.data.table), np.nan)
        outcome[known] = target.values
        for place, is_honest in nearby_outcomes(sample, outcome, values, places).items():
            claims[names[place]] = claims.get(names[place]) if is_honest else _LATER
        own = outcome[sample.rows[places], None]
        related = (names[place] for place in closest(values, own, MOST_TRIED, least=3 / np.sqrt(len(own))))
        tried = [name for name in related if name in numbers and name not in claims]
        claims.update(made_by_category(columns, test, outcome, tried))
        for side in (outcome, 1 - outcome) if target.is_indicator and not target.is_one_of_several else (outcome,):
            claims |= dict.fromkeys(mean_outcomes(columns, test, side), _MEAN)
    found = {name: claim for name, claim in claims.items() if name in numbers}
    return {name: Giveaway((name,), (name,), claim, targets[0]) if claim else None for name, claim in found.items()}
