"""These functions sort the rows by prediction, to make the lift table, the Lorenz or ROC curve and the double lift."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from foldstudio.base.arrays import Floats, Ints, dense_ranks, end_to_end, rows_of_each
from foldstudio.base.words import Noun
from foldstudio.scoring.evaluation import Evaluation, pooled_levels
from foldstudio.scoring.measures.thresholds import RankedRisks
from foldstudio.scoring.measures.values import Bin, Curve, DoubleLiftBin
from foldstudio.scoring.uncertainty.ratios import ratio_interval
from foldstudio.scoring.weighting.units import Unit

_BINS, _CURVE_POINTS = 10, 200


def lift_bins(repeats: Sequence[Evaluation], unit: Unit, noun: Noun) -> tuple[Bin, ...]:
    """Return the mean outcome and prediction in each tenth of the weight, with the repeats' rows pooled."""
    shares, _, predicted = _pooled(repeats, unit)
    places = _tenths(pooled_levels(repeats), shares)
    starts = np.cumsum([len(one.rows) for one in repeats])[:-1]
    rows_by_repeat = [rows_of_each(own, _BINS) for own in np.split(places, starts)]
    bins = []
    for rows, share, expected, place in _bin_means(places, shares, len(repeats), predicted):
        totals = [
            (part := one.only(own[int(place)]), weights * part.numbers.actual, weights)
            for one, own in zip(repeats, rows_by_repeat, strict=True)
            if (weights := one.row_shares(unit)[own[int(place)]]).any()
        ]
        # Taken from the bin alone, which has censoring of its own.
        mean = float(sum(actual.sum() for _, actual, _ in totals) / sum(weights.sum() for _, _, weights in totals))
        interval = ratio_interval(totals, mean, noun, is_share=repeats[0].forecast.has_probabilities)
        bins.append(Bin(int(rows), share, expected, mean, interval))
    return tuple(bins)


def roc_curve(risks: RankedRisks) -> Curve | None:
    return _curve("roc", risks.totals[2], risks.totals[1])


def lorenz_curve(repeats: Sequence[Evaluation], unit: Unit) -> Curve | None:
    """Return the ordered Lorenz curve, if the outcome is a number that is never below 0."""
    shares, actual, _ = _pooled(repeats, unit)
    if repeats[0].forecast.has_probabilities or actual.min() < 0:
        return None
    levels = pooled_levels(repeats)
    return _curve("lorenz", *(np.append(0, np.cumsum(np.bincount(levels, one))) for one in (shares, shares * actual)))


def _curve(kind: Literal["roc", "lorenz"], x: Floats, y: Floats) -> Curve | None:
    if not (x[-1] > 0 and y[-1] > 0):
        return None
    x, y = x / x[-1], y / y[-1]
    if len(x) > _CURVE_POINTS:
        # Both ends of each long step are kept, so that corners stay where they are.
        ends = np.searchsorted(x + y, np.linspace(0, 2, _CURVE_POINTS // 2)).clip(1, len(x) - 1)
        kept = np.unique(np.concatenate([ends - 1, ends, [len(x) - 1]]))
        x, y = x[kept], y[kept]
    return Curve(kind, x, y)


def double_lift_bins(pairs: Sequence[tuple[Evaluation, Evaluation]], unit: Unit) -> tuple[DoubleLiftBin, ...]:
    """Return tenths of the weight by the ratio of two models' predictions, or their difference if any is below 0."""
    (shares, actual, first), (_, _, second) = (_pooled(side, unit) for side in zip(*pairs, strict=True))
    # The angle rises with the ratio, and needs no division by 0. Rounding keeps equal ratios tied.
    apart = first - second if min(first.min(), second.min()) < 0 else np.arctan2(first, second).round(12)
    means = _bin_means(_tenths(dense_ranks(apart), shares), shares, len(pairs), actual, first, second)
    return tuple(DoubleLiftBin(int(rows), *figures) for rows, *figures, _ in means)


def _pooled(repeats: Sequence[Evaluation], unit: Unit) -> tuple[Floats, Floats, Floats]:
    """Return the weights, outcomes and predictions of all repeats' rows. The weights add up to 1."""
    return (
        end_to_end([one.row_shares(unit) for one in repeats]) / len(repeats),
        end_to_end([one.numbers.actual for one in repeats]),
        end_to_end([one.numbers.predicted for one in repeats]),
    )


def _tenths(levels: Ints, shares: Floats) -> Ints:
    """Return each row's bin. Tied rows go together, to the tenth that holds the middle of their weight."""
    at_level = np.bincount(levels, shares)
    return ((np.cumsum(at_level) - at_level / 2) * _BINS + 1e-9).astype(np.intp).clip(0, _BINS - 1)[levels]


def _bin_means(places: Ints, shares: Floats, repeats: int, *columns: Floats) -> list[list[float]]:
    """List, for each bin that has weight, its rows per repeat, its weight, each column's mean and its place."""
    weights = np.bincount(places, shares)
    filled = np.flatnonzero(weights)
    means = (np.bincount(places, shares * column)[filled] / weights[filled] for column in columns)
    rows = np.ceil(np.bincount(places)[filled] / repeats)
    return list(np.column_stack([rows, weights[filled], *means, filled]).tolist())
