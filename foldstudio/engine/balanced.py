"""Balanced k-fold plans."""

import numpy as np

from foldstudio.engine.plan import Labelling, Plan
from foldstudio.engine.problem import Problem


def balanced_folds(problem: Problem) -> Plan:
    sizes = np.bincount(problem.groups + 1, minlength=problem.group_count + 1)[1:]
    order = np.lexsort((np.random.PCG64(problem.seed).random_raw(len(sizes)), -sizes))
    folds = np.full(len(sizes) + 1, -1)
    folds[order] = np.arange(len(sizes)) % problem.folds
    return Plan("folds", (Labelling.of_folds(folds[problem.groups], problem.folds),))
