"""Searches for a few columns that together make the outcome: by arithmetic, by a threshold, or as flags.

Each search takes a matrix with a column for each candidate, and returns the places of those that it found.
"""

from collections.abc import Callable, Iterator
from itertools import combinations, permutations

import numpy as np
import scipy

from foldstudio.audit.leaks.columns import exact_fit
from foldstudio.audit.leaks.columns.exact_fit import CLEARLY, EXACT, FALSE_ALARMS, FEWEST_ROWS, SLIPS
from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.base.progress import report_progress

_MOST_TERMS, _MOST_IN_THRESHOLD, _MOST_FACTORS = 12, 4, 12
_ROWS_TO_CHOOSE_BY = 600
# A cut through one crowd of rows has a linear R² of 0.64 if they are normal, and 0.75 if uniform. Species have more.
_MOST_FOR_A_CUT = 0.77


def by_arithmetic(target: Floats, values: Floats, groups: Ints) -> list[int]:
    """Find a weighted sum of the columns, of their logarithms, or of their products and ratios in pairs."""
    # A discount says nothing of the sum paid until the price is allowed for.
    left = exact_fit.residuals(target, values[:, exact_fit.closest(values, target[:, None], 1)])
    factors = exact_fit.closest(values, np.column_stack([target, left]), _MOST_FACTORS).tolist()
    products, ratios = list(combinations(factors, 2)), list(permutations(factors, 2))
    terms = [values[:, one] * values[:, other] for one, other in products]
    terms += [values[:, one] / values[:, other] for one, other in ratios]
    sources = [*((place,) for place in range(values.shape[1])), *products, *ratios]
    # Rows at a policy's limit are set by that, and a blank part of a total counts as nothing.
    if SLIPS < np.mean(is_capped := target == target.max()) < 0.5:
        target = np.where(is_capped, np.nan, target)
    scales = [(target, values), (_logarithms(target), _logarithms(values)), (target, np.column_stack([values, *terms]))]
    scales += [(target, np.nan_to_num(values))] if np.isnan(values).any() else []
    noisy: list[int] = []
    for scaled, candidates in scales:
        for chosen, is_exact in _formulas(scaled, candidates, groups, _MOST_TERMS, exact_fit.unexplained):
            found = sorted({place for term in chosen for place in sources[term]})
            if is_exact:
                return found
            # A product may drag in a column that does no more than pick the rows that fit best.
            if not noisy and len(found) == len(chosen):
                noisy = found
    return noisy


def by_threshold(target: Floats, values: Floats, groups: Ints) -> list[int]:
    """Find a weighted sum of the columns, or of their logarithms, that passes some level where the target is 1."""
    scales = (
        _formulas(target, terms, groups, _MOST_IN_THRESHOLD, _unparted) for terms in (values, _logarithms(values))
    )
    return next((sorted(chosen) for scale in scales for chosen, _ in scale), [])


def by_flags(target: Floats, values: Floats, groups: Ints) -> list[int]:
    """Find columns of which any is enough to make a row a case, by being high, low, blank or filled in."""
    is_case, blanks_low = target > 0, np.nan_to_num(values, nan=-np.inf)
    signed = np.hstack([blanks_low, -blanks_low, np.nan_to_num(-values, nan=-np.inf)])
    slips = int(_slips(is_case) / 2)
    flags = signed > np.partition(signed[~is_case], -1 - slips, axis=0)[-1 - slips]
    is_open, chosen = np.ones(len(is_case), bool), set[int]()
    for _ in range(_MOST_TERMS):
        best = int(flags[is_open & is_case].sum(axis=0).argmax())
        hits, misses = (len(np.unique(groups[flags[:, best] & is_open & side])) for side in (is_case, ~is_case))
        if flags.shape[1] * scipy.special.bdtrc(hits - 1, hits + misses, is_case[is_open].mean()) > FALSE_ALARMS:
            break
        chosen.add(best % values.shape[1])
        is_open &= ~flags[:, best]
    measured = [place for place in chosen if len(np.unique(blanks_low[:, place])) > FEWEST_ROWS]
    is_whole = (is_case & is_open).sum() <= _slips(is_case)
    return sorted(chosen) if is_whole and (not measured or _is_a_cut(is_case, values[:, measured])) else []


def _logarithms(values: Floats) -> Floats:
    return np.log(np.where(values != 0, np.abs(values), np.nan))


def _formulas(
    target: Floats, terms: Floats, groups: Ints, most: int, leaves: Callable[[Floats, Floats, Ints, float], float]
) -> Iterator[tuple[list[int], bool]]:
    """Yield the sets of terms that fit the target, and whether exactly. If not, each term is clearly needed."""

    def left_without(term: int) -> float:
        rest = [one for one in chosen if one != term]
        return leaves(target, terms[:, rest], groups, 0) if rest else 1.0

    for chosen in _growing_sets(target, terms, most):
        left = leaves(target, terms[:, chosen], groups, float(terms.shape[1]) ** len(chosen))
        if CLEARLY * left > 1:
            continue
        for term in chosen[::-1]:
            if left_without(term) <= 3 * left + 1e-12:
                chosen.remove(term)
        if left <= EXACT or (len(chosen) > 1 and min(map(left_without, chosen)) > CLEARLY * left):
            yield chosen, left <= EXACT


def _growing_sets(target: Floats, terms: Floats, most: int) -> Iterator[list[int]]:
    """Choose terms two at a time, since neither a start nor an end alone says anything of a duration."""
    is_usable = np.isfinite(target)
    fewest = max(FEWEST_ROWS, np.count_nonzero(is_usable & (target != 0)) / 2)
    chosen: list[int] = []
    while len(chosen) < most and is_usable.sum() >= fewest:
        report_progress("Looking for formulas")
        # Half are from each side of the median, so that a rare outcome is among them.
        is_usual = target == np.median(target[is_usable])
        rows = np.concatenate([np.flatnonzero(is_usable & side)[:_ROWS_TO_CHOOSE_BY] for side in (is_usual, ~is_usual)])
        left = exact_fit.standardised(np.column_stack([terms[rows], target[rows]]))
        if chosen:
            left = exact_fit.residuals(left, left[:, chosen])
        gain, pair = _best_pair(left[:, -1], left[:, :-1], np.isfinite(terms[rows]))
        # The best of p² useless pairs explains about 4 log p rows' worth.
        if gain * len(rows) < 4 * np.log(terms.shape[1] + 1):
            return
        chosen = list(dict.fromkeys([*chosen, *pair]))
        is_usable &= np.isfinite(terms[:, pair]).all(axis=1)
        if is_usable.sum() >= fewest:
            yield chosen.copy()


def _best_pair(target: Floats, terms: Floats, filled: Bools) -> tuple[float, list[int]]:
    """Return the best R² of any two terms, each pair in the rows that have both, and that pair."""
    mask = 1.0 * filled
    terms = terms * mask
    count, sums, target_sums = mask.T @ mask, terms.T @ mask, (mask.T * target) @ mask
    own = np.square(terms).T @ mask - sums**2 / count + 1e-12
    shared = terms.T @ terms - sums * sums.T / count
    with_target = (terms.T * target) @ mask - sums * target_sums / count
    total = (mask.T * target**2) @ mask - target_sums**2 / count + 1e-12
    # The first term's part, and that of what the second has beyond the first.
    beyond = (with_target.T - with_target * shared / own) ** 2 / (own.T - shared**2 / own + 1e-11)
    gains = np.nan_to_num((with_target**2 / own + beyond) / total) * (2 * count >= len(target))
    first, second = np.unravel_index(gains.argmax(), gains.shape)
    return float(gains[first, second]), [int(first), int(second)]


def _is_a_cut(is_case: Bools, terms: Floats) -> bool:
    """Say whether the rows are one crowd that a rule has cut in two, and not two kinds that lie apart."""
    return bool(exact_fit.residuals(is_case.astype(np.float64), terms).var() > (1 - _MOST_FOR_A_CUT) * is_case.var())


def _unparted(target: Floats, terms: Floats, groups: Ints, tries: float) -> float:
    """Return 0 if a plane, found by logistic regression, parts the cases from the rest but for a few slips, else 1."""
    rows = np.isfinite(terms).all(axis=1)
    is_case, terms, count = target[rows] > 0, terms[rows], terms.shape[1]
    cases, others = (len(np.unique(groups[rows][side])) for side in (is_case, ~is_case))
    # Few rows can be parted in few ways (Cover, 1965), against all the ways to choose the cases among them.
    by_luck = (count + 1) * np.log(cases + others + 1) + scipy.special.betaln(cases + 1, others + 1)
    if tries * np.exp(by_luck) > FALSE_ALARMS or not _is_a_cut(is_case, terms):
        return 1
    design = np.column_stack([np.ones(len(terms)), exact_fit.standardised(terms) * np.sqrt(len(terms))])
    slopes = np.zeros(count + 1)
    for _ in range(20):
        chances = scipy.special.expit(design @ slopes)
        curvature = (design.T * (chances * (1 - chances))) @ design + 1e-6 * np.eye(count + 1)
        slopes += np.linalg.solve(curvature, design.T @ (is_case - chances))
        if ((design @ slopes > 0) != is_case).sum() <= _slips(is_case):
            return 0
    return 1


def _slips(is_case: Bools) -> float:
    return SLIPS * int(min(is_case.sum(), (~is_case).sum()))
