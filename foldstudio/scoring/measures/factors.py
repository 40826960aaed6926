"""A factor is a column that is known in advance. Its levels are segments, and a weak spot is one that a model misses.

A level's residuals, about the model's overall actual over expected, are summed and held against the larger of two
variances. One is cluster-robust, which a level that happens to lack events understates. The other is what a sound model
would give: the spread of rows with like predictions, and a random effect for each group.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import scipy

from foldstudio.base.arrays import Floats, Ints, rows_of_each
from foldstudio.base.cached import cached_property
from foldstudio.base.outcomes import SurvivalOutcome
from foldstudio.base.progress import report_progress
from foldstudio.base.survival import FollowUp
from foldstudio.scoring.forecast import cancels_out
from foldstudio.scoring.measures.segment_values import Factor, Level
from foldstudio.scoring.measures.segments import Segmentation
from foldstudio.scoring.prediction import OutOfFold
from foldstudio.scoring.scorer import Scorer

# The chance that a sound model gets any weak spot, which all the levels share (Bonferroni).
_FALSE_ALARMS = 0.05
_LIKE_PREDICTIONS = 10
# A gap this small, beside the totals, is rounding.
_ROUNDING = 1e-6


@dataclass(frozen=True, eq=False)
class _Rows:
    """These hold each of the table's rows' weighted terms, summed over the repeats. An unscored row has zeros."""

    groups: Ints
    weights: Floats
    actual: Floats
    expected: Floats
    # Differs from `expected` for a rebased tariff.
    drawn: Floats
    # How much noisier than usual censoring makes each row.
    noise: Floats | float = 1.0

    @cached_property
    def has_ratio(self) -> bool:
        return bool(self.expected.min() >= 0 < self.expected.sum() and not cancels_out(self.actual))

    @cached_property
    def base(self) -> Floats:
        """This is what an overall error is spread by: the predictions, or the weights if a ratio means nothing."""
        return self.expected if self.has_ratio else self.weights

    @cached_property
    def residuals(self) -> Floats:
        errors = self.actual - self.expected
        return np.asarray(errors - self.base * errors.sum() / self.base.sum())

    @cached_property
    def spread(self) -> Floats:
        """Give each row the mean squared residual of the rows with like predictions."""
        is_scored = self.weights > 0
        cuts = np.quantile(self.expected[is_scored], np.arange(1, _LIKE_PREDICTIONS) / _LIKE_PREDICTIONS)
        bins = sum((self.expected > cut for cut in cuts), np.zeros(len(is_scored), np.uint8)).astype(np.intp)
        means = np.bincount(bins, self.residuals**2) / np.bincount(bins, is_scored).clip(1)
        return np.asarray(means[bins] * is_scored * self.noise)

    @cached_property
    def with_group_totals(self) -> list[tuple[Floats, Floats]]:
        """Pair the residuals, and then the base, with their totals by group."""
        return [(one, np.bincount(self.groups, one).astype(float)) for one in (self.residuals, self.base)]

    @cached_property
    def group_effect(self) -> float:
        """This is the variance of a factor that all of a group's rows share, by the method of moments."""
        shared, possible = (float(totals @ totals - one @ one) for one, totals in self.with_group_totals)
        return max(shared, 0) / possible if possible > _ROUNDING * (self.base @ self.base) else 0


def _rows(scorer: Scorer, model: OutOfFold) -> _Rows | None:
    count = len(scorer.data.table)
    terms = np.zeros((4, count))
    for one in scorer.evaluations(model):
        own = (np.ones(len(one.rows)), one.numbers.actual, one.numbers.as_given, one.numbers.predicted)
        for total, values in zip(terms, own, strict=True):
            total += np.bincount(one.rows.positions, one.row_shares(scorer.unit) * values, count)
    return _Rows(scorer.data.groups.codes.clip(0), *terms) if terms[0].any() else None


def _censored_by_level(rows: _Rows, follow_up: FollowUp, horizon: float, by: Segmentation) -> _Rows:
    """Weigh each level for its own censoring, and drop those in which nobody is followed to the horizon."""
    weights, is_kept, is_case = np.zeros((3, len(rows.weights)))
    for level in rows_of_each(by.codes, len(by.labels)):
        level = level[rows.weights[level] > 0]
        if (own := follow_up.only(level)).reaches(horizon):
            weights[level], is_case[level] = own.censoring_weights(horizon), own.has_event_by(horizon)
            is_kept[level] = 1
    expected, noise = rows.expected * is_kept, weights**2 * is_kept.sum() / (weights @ weights or 1)
    return _Rows(rows.groups, rows.weights * is_kept, rows.weights * weights * is_case, expected, expected, noise)


def _by_group(
    rows: _Rows, values: Floats, totals: Floats, codes: Ints, shares: Floats
) -> tuple[Floats, Floats, Floats]:
    """Return sums over the groups, for each level, of three squares of a group's values.

    They are of its total in the level, of its total outside, and of the former less the level's share of both.
    """
    count = len(shares)
    if len(totals) * count <= 4 * len(values):
        cells = np.bincount(rows.groups * np.intp(count) + codes, values, len(totals) * count).reshape(-1, count)
        inside = np.einsum("gl,gl->l", cells, cells)
    else:
        cells = scipy.sparse.csr_array((values, (rows.groups, codes)), (len(totals), count))
        inside = np.bincount(cells.indices, cells.data**2, count)
    crossed, whole = totals @ cells, totals @ totals
    return inside, inside - 2 * crossed + whole, inside - 2 * shares * crossed + shares**2 * whole


@dataclass(frozen=True, eq=False)
class _Tests:
    """These hold a t test for each level of one factor that has rows."""

    factor: Factor
    # Relative to the level's base.
    gaps: Floats
    errors: Floats
    # Below 1 where a level rests on too few groups to be tested.
    freedom: Floats

    def judged(self, looked_at: int) -> Factor:
        freedom = self.freedom.clip(1)
        least = np.abs(self.gaps) + scipy.special.stdtrit(freedom, _FALSE_ALARMS / 2 / looked_at) * self.errors
        least = np.where((self.freedom >= 1) & (least > 0), least, 0)
        levels = tuple(replace(one, least_gap=float(gap)) for one, gap in zip(self.factor.levels, least, strict=True))
        return replace(self.factor, levels=levels)

    @property
    def chance(self) -> float:
        """This is the smallest p value of a level, allowing for their number."""
        return float(
            scipy.special.stdtr(self.freedom.clip(0.1), -np.abs(self.gaps) / self.errors).min() * len(self.gaps)
        )


def _test(rows: _Rows, by: Segmentation) -> _Tests | None:
    count, codes = len(by.labels), by.codes.astype(np.intp, copy=False)
    terms = (rows.weights, rows.actual, rows.expected, rows.drawn)
    weights, actual, expected, drawn = (np.bincount(codes, one, count) for one in terms)
    if len(kept := np.flatnonzero(weights)) < 2:
        return None
    base, spread = expected if rows.has_ratio else weights, np.bincount(codes, rows.spread, count)
    shares, rest = base / base.sum(), base.sum() - base
    total = actual - expected - shares * (actual - expected).sum()
    (_, _, of_residuals), (inside, outside, contrast) = (
        _by_group(rows, *one, codes, shares) for one in rows.with_group_totals
    )
    with np.errstate(all="ignore"):
        # Kish's effective number of groups, on the side that has fewer.
        groups = np.nan_to_num(np.fmin(base**2 / inside, rest**2 / outside), posinf=0)
        robust = (of_residuals - total**2 / groups) * groups / (groups - 1)
        if_sound = spread * (1 - shares) ** 2 + (spread.sum() - spread) * shares**2 + rows.group_effect * contrast
        # Where the model predicts nothing at all, a gap is measured against the level's fair share.
        scale = np.where(base > 0, base, weights / weights.sum() * base.sum())
        gaps = total / scale
        errors = np.sqrt(np.fmax(np.where(groups > 1, robust, 0), if_sound).clip(0)) / scale
    errors = np.fmax(errors, _ROUNDING * np.abs(expected).sum() / base.sum() or _ROUNDING)
    levels = tuple(
        Level(
            by.labels[at],
            by.label_without_id(at),
            float(weights[at] / weights.sum()),
            float(actual[at] / weights[at]),
            float(drawn[at] / weights[at]),
            float(actual[at] / expected[at]) if rows.has_ratio and expected[at] else None,
        )
        for at in kept.tolist()
    )
    return _Tests(Factor(by.name, levels, by.is_ordered), gaps[kept], errors[kept], groups[kept] - 1)


def measure_factors(
    scorer: Scorer, models: Sequence[OutOfFold], columns: Iterable[Segmentation]
) -> Mapping[str, tuple[Factor, ...]]:
    """Return each model's factors, the one in which it is most wrong first. One column is in memory at a time."""
    sized = {one.name: own for one in models if not (one.is_labels or one.is_score) and (own := _rows(scorer, one))}
    tests: dict[str, list[_Tests]] = {name: [] for name in sized}
    for by in columns if sized else ():
        for name, rows in sized.items():
            report_progress(f"Looking for weak spots in {by.name}")
            if isinstance(scorer.outcome, SurvivalOutcome):
                rows = _censored_by_level(rows, scorer.outcome.rows, scorer.outcome.horizon, by)
            tests[name] += filter(None, [_test(rows, by)])
    factors = {}
    for name, made in tests.items():
        looked_at = max(1, sum(int((one.freedom >= 1).sum()) for one in made))
        judged = [one.judged(looked_at) for one in sorted(made, key=lambda one: one.chance)]
        factors[name] = tuple(sorted(judged, key=lambda one: -max(level.least_gap for level in one.levels)))
    return factors
