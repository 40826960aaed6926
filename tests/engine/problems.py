"""Builds the engine's problems from short descriptions, and measures its plans by plain arithmetic."""

import numpy as np

from foldstudio.base.variables import DISTRIBUTION_WEIGHT, MEAN_WEIGHT, Classes, Numbers
from foldstudio.engine.methods import METHODS
from foldstudio.engine.problem import Problem


def classes(codes):
    labels, codes = np.unique(codes, return_inverse=True)
    return Classes("class", codes, tuple(map(str, labels)))


def problem_of(groups, group_count, **settings):
    usual = {"folds": 5, "seed": 1, "repeats": 1, "size_by": "rows", "gap": 0}
    return Problem(groups, group_count, **usual | settings)


def of_sizes(sizes, **settings):
    return problem_of(np.repeat(np.arange(len(sizes)), sizes), len(sizes), **settings)


def of_classes(counts, **settings):
    """From each group's rows in each class."""
    codes = np.concatenate([np.repeat(np.arange(len(row)), row) for row in counts])
    return of_sizes(np.sum(counts, axis=1), variables=(classes(codes),), **settings)


def of_values(values, **settings):
    """From each group's values."""
    outcome = Numbers("number", np.concatenate(values).astype(float))
    return of_sizes([len(group) for group in values], variables=(outcome,), **settings)


def scatter(count, salt=0):
    """Evenly spread fractions in no order, the same in every NumPy release."""
    return (np.random.PCG64(salt).random_raw(count) >> np.uint64(11)) / 2**53


def portfolio(groups, kind="number", **settings):
    """Uneven groups that differ in a skewed number, or in their mix of three classes."""
    sizes = np.maximum(1 / (scatter(groups, 1) + 0.03), 1).astype(int)
    risks = np.repeat(scatter(groups, 2), sizes) + scatter(sizes.sum(), 3)
    outcome = Numbers("loss", 1 / (2.05 - risks)) if kind == "number" else classes(np.digitize(risks, (1, 1.6)))
    return of_sizes(sizes, variables=(outcome,), **settings)


def codes_of(method, problem):
    return METHODS[method].make(problem).labellings[0].codes


def group_parts(problem, codes):
    parts = np.empty(problem.group_count, int)
    parts[problem.groups[problem.groups >= 0]] = codes[problem.groups >= 0]
    return parts


def strata_by_part(codes, variable):
    counts = np.zeros((codes.max() + 1, variable.stratum_count), int)
    np.add.at(counts, (codes[variable.known], variable.strata[variable.known]), 1)
    return counts


def imbalance(codes, variable):
    rows, counts = np.bincount(codes), strata_by_part(codes, variable)
    squares = np.mean((rows / rows.mean() - 1) ** 2)
    if isinstance(variable, Classes):
        return np.sqrt(squares + np.mean((counts / counts.mean(axis=0) - 1) ** 2))
    values, codes, known = variable.values[variable.known], codes[variable.known], counts.sum(axis=1)

    def squared_gap(column):
        return np.mean((np.bincount(codes, (column - column.mean()) / column.std(), len(rows)) / known.clip(1)) ** 2)

    squares += np.mean((known / known.mean() - 1) ** 2)
    cut_gaps = [squared_gap(values > cut) for cut in variable.band_tops[:-1]]
    squares += DISTRIBUTION_WEIGHT**2 * np.dot(cut_gaps, variable.cut_weights)
    return np.sqrt(squares + MEAN_WEIGHT**2 * squared_gap(values))


def every_partition(count, parts):
    """Each way to put `count` groups into exactly `parts` unnamed parts."""
    partitions = [[0]]
    for _ in range(count - 1):
        partitions = [[*one, part] for one in partitions for part in range(min(max(one) + 2, parts))]
    return [np.array(one) for one in partitions if max(one) == parts - 1]
