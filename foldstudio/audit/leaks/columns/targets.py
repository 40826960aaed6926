"""Turns an outcome into the plain numbers that a single column is asked to predict: ranks and class indicators."""

from dataclasses import replace

import numpy as np

from foldstudio.audit.leaks.columns.out_of_fold import mid_ranks
from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.outcomes import LeakTarget, Outcome


def outcome_targets(outcome: Outcome, rows: Ints, weights: Floats) -> list[LeakTarget]:
    """Return the outcome's sides in some rows, with ranks in place of amounts. None of them is constant."""
    varying = (target for target in outcome.leak_targets(rows) if len(rows) and np.ptp(target.values) > 0)
    return [one if one.is_indicator else replace(one, values=mid_ranks(one.values, weights)) for one in varying]
