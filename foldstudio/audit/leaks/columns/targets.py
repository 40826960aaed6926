"""Turns an outcome into the plain numbers that a single column is asked to predict: ranks and class indicators."""

from dataclasses import dataclass
from typing import assert_never

import numpy as np

from foldstudio.audit.leaks.columns.out_of_fold import mid_ranks
from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.variables import Classes, Numbers, Variable
from foldstudio.base.words import quoted


@dataclass(frozen=True, eq=False)
class Target:
    """Holds one side of the outcome, for some rows in which it is known."""

    # What a sentence calls it, such as: whether "Loss" is zero.
    words: str
    values: Floats
    is_indicator: bool
    # The same words without a class's label, which is a cell's text.
    anonymous: str | None = None
    # Whether it is one class among more than two.
    is_one_of_several: bool = False
    # Whether it grows with the exposure, which then explains some of it fairly.
    is_total: bool = False


def outcome_targets(outcome: Variable, rows: Ints, weights: Floats) -> list[Target]:
    """Return an indicator for each class, or a number's ranks and whether it is zero. None of them is constant."""
    name = quoted(outcome.name)
    match outcome:
        case Classes() if len(outcome.labels) <= 2:
            targets = [Target(name, outcome.codes[rows].astype(np.float64), True)]
        case Classes():
            codes = outcome.codes[rows]
            targets = [
                Target(f"whether {name} is {quoted(label)}", 1.0 * (codes == code), True, f"one class of {name}", True)
                for code, label in enumerate(outcome.labels)
            ]
        case Numbers():
            values, totals = outcome.values[rows], outcome.totals
            targets = [Target(name, mid_ranks(values, weights), False)]
            if totals is not None:
                targets.append(Target(name, mid_ranks(totals.values[rows], weights), False, is_total=True))
            targets.append(Target(f"whether {name} is zero", 1.0 * (values == 0), True, is_total=totals is not None))
        case _:
            assert_never(outcome)
    return [target for target in targets if len(rows) and np.ptp(target.values) > 0]
