"""Finds the numbers whose effect is no straight line, and gives them a spline or a level for each value."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc

from foldstudio.base.arrays import Floats, Ints
from foldstudio.models.training import Training

# Whole numbers with this many values or fewer may be codes, such as territories.
_MOST_LEVELS = 40
_MOST_KNOTS = 24
# The chance that a straight line is given a curve.
_SIGNIFICANCE = 0.01
# Errors are compared between this many bundles of whole groups, since a group's rows are alike.
_BUNDLES = 32
_MOST_TERMS = 300
# The errors show only the part of a bend that other predictors have not taken up, so a spline gets more freedom.
_SPLINE_PENALTY = 0.3


@dataclass(frozen=True, eq=False)
class Curve:
    """A linear spline, which is flat beyond its knots, so that only the number's slope extrapolates; or its levels."""

    column: int
    knots: Floats
    has_levels: bool
    # The weight of rows at which a term is half believed, as in Bühlmann's credibility.
    penalty: float

    def terms(self, predictors: Floats) -> Floats:
        values = predictors[:, self.column, None]
        if self.has_levels:
            return np.asarray(values == self.knots, float)
        return np.asarray(np.nan_to_num(((values - self.knots[:-1]) / np.diff(self.knots)).clip(0, 1) - 0.5))


def find_curves(training: Training, errors: list[tuple[Floats, Floats]]) -> list[Curve]:
    """Return the curves that a straight model's errors call for. These come with their weights, for each score."""
    found, bundles = [], training.group_places % _BUNDLES
    for at in np.flatnonzero(~training.is_category).tolist():
        rows = np.flatnonzero(~np.isnan(training.predictors[:, at]))
        for knots, has_levels, bands in _candidates(training.predictors[rows, at]):
            cells = bands * _BUNDLES + bundles[rows]
            chance, penalty = min(_band_test(cells, error[rows], weights[rows]) for error, weights in errors)
            if chance * len(errors) < _SIGNIFICANCE:
                found.append(Curve(at, knots, has_levels, penalty if has_levels else penalty * _SPLINE_PENALTY))
    found.sort(key=lambda one: one.penalty)
    widths = np.cumsum([len(one.knots) for one in found]) * len(errors)
    return found[: np.searchsorted(widths, _MOST_TERMS)]


def _candidates(values: Floats) -> Iterator[tuple[Floats, bool, Ints]]:
    """Yield the knots of each curve that a number could have, whether they are levels, and each row's band."""
    distinct, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    if len(distinct) <= 2:
        return
    knot_count = int(np.clip(np.cbrt(len(values)), 4, _MOST_KNOTS))
    may_be_codes = len(distinct) <= _MOST_LEVELS and not (distinct % 1).any()
    if may_be_codes:
        yield distinct, True, places
    if not may_be_codes or len(distinct) > knot_count:
        knots = np.unique(distinct[np.searchsorted(counts.cumsum(), np.linspace(0, len(values), knot_count))])
        yield knots, False, np.searchsorted(knots, distinct)[places]


def _band_test(cells: Ints, errors: Floats, weights: Floats) -> tuple[float, float]:
    """Analyse the variance between bands, against that between their bundles. Return the p-value and the penalty."""
    size = (cells.max() // _BUNDLES + 1) * _BUNDLES
    mass, sums = (np.bincount(cells, one, size).reshape(-1, _BUNDLES) for one in (weights, weights * errors))
    of_cells, of_bands, of_all = (_explained(sums.sum(axis), mass.sum(axis)) for axis in ((), 1, (0, 1)))
    bands = int(np.count_nonzero(mass.sum(axis=1)))
    spare = int(np.count_nonzero(mass)) - bands
    between, within = (of_bands - of_all) / max(bands - 1, 1), (of_cells - of_bands) / max(spare, 1)
    # An outcome without noise would get no penalty, and the equations no solution.
    within = max(within, between * 1e-6)
    if not spare or not 0 < within < between:
        return 1, np.inf
    return float(fdtrc(bands - 1, spare, between / within)), mass.sum() / bands * within / (between - within)


def _explained(sums: Floats, mass: Floats) -> float:
    return float(np.sum(np.square(sums) / np.where(mass > 0, mass, 1)))
