"""Makes nested folds: each outer split's training rows are divided again, for tuning a model."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from foldstudio.base.progress import report_progress
from foldstudio.engine.plan import Plan
from foldstudio.engine.problem import Problem


def with_inner_folds(plan: Plan, problem: Problem, folds: int, divide: Callable[[Problem], Plan]) -> Plan:
    """Add inner folds to each split of a plan. `divide` sees only that split's training rows and their outcomes."""
    inner = []
    for done, (train, _) in enumerate(plan.splits()):
        report_progress("Making the inner folds", done / plan.split_count)
        trains = np.zeros(len(problem.groups), bool)
        trains[train] = True
        within = replace(problem.only(trains), folds=folds, repeats=1, shares=(), test_share=None, is_inner=True)
        (labelling,) = divide(within).labellings
        inner.append(replace(labelling, codes=labelling.codes.astype(np.int16)))
    return replace(plan, inner=tuple(inner))
