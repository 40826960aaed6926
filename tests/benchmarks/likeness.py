"""Yardsticks of how alike folds are in a number. They share no code with the search, and lower is better."""

import numpy as np
import pandas as pd

YARDSTICKS = ("KS", "KS, non-zero", "large values", "other tails", "means", "sizes")
# Percentiles at which neither we nor scikit-learn cut a number.
OTHER_TAILS = (83, 87, 93, 97)


def worst_distance(values, parts):
    """The largest Kolmogorov-Smirnov distance between any one part and all the parts together."""
    ranks, columns = np.unique(values, return_inverse=True)[1], pd.factorize(parts)[0]
    counts = np.zeros((ranks.max() + 1, columns.max() + 1))
    np.add.at(counts, (ranks, columns), 1)
    cumulative = counts.cumsum(axis=0)
    overall = cumulative.sum(axis=1, keepdims=True) / len(values)
    return np.abs(cumulative / cumulative[-1] - overall).max()


def likeness(values, parts, shares=None):
    """All the yardsticks, over the rows that have a value. Parts are due equal sizes unless `shares` says otherwise.

    Large values are the top tenth of the non-zero ones. All but the first two figures are relative standard deviations.
    """
    frame = pd.DataFrame({"value": values, "part": parts}).dropna()
    values, parts = frame["value"].to_numpy(), frame["part"].to_numpy()
    is_nonzero = values != 0
    by_part = frame.groupby("part")
    sizes = by_part.size().to_numpy() / (shares or 1)

    def spread_beyond(percentile):
        is_beyond = frame["value"] >= np.percentile(values[is_nonzero], percentile)
        part_shares = is_beyond.groupby(parts).mean().to_numpy()
        return np.std(part_shares) / np.mean(part_shares)

    figures = (
        worst_distance(values, parts),
        worst_distance(values[is_nonzero], parts[is_nonzero]),
        spread_beyond(90),
        np.mean([spread_beyond(percentile) for percentile in OTHER_TAILS]),
        by_part["value"].mean().std(ddof=0) / np.mean(np.abs(values)),
        np.std(sizes) / np.mean(sizes),
    )
    return pd.Series(figures, YARDSTICKS)


# How to draw each kind of outcome, given a random generator and each row's group effect.
SHAPES = {
    "zero-heavy": lambda random, effect: (
        (random.random(len(effect)) < 0.2 * np.exp(effect / 2)) * random.lognormal(7 + effect / 2, 1.8)
    ),
    "lognormal": lambda random, effect: random.lognormal(0.6 * effect, 1.4),
    "Pareto": lambda random, effect: np.exp(effect / 3) * random.pareto(1.5, len(effect)),
    "counts": lambda random, effect: random.poisson(0.6 * np.exp(0.8 * effect)).astype(float),
    "gains and losses": lambda random, effect: (
        (random.random(len(effect)) < 0.6) * (effect + random.standard_t(2, len(effect)))
    ),
}


def draw(shape, group_count, seed, mean_rows=5):
    """Draws each row's group and outcome. The groups differ in size and in level, and none dominates."""
    random = np.random.default_rng(seed)
    groups = np.repeat(np.arange(group_count), random.geometric(1 / mean_rows, group_count))
    return groups, SHAPES[shape](random, random.normal(size=group_count)[groups])
