"""Searches for columns that sum up a category's outcomes, as a median does, or set the row's own beside them."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from foldstudio.audit.leaks.columns.category_means import category_labels, whole_categories
from foldstudio.audit.leaks.columns.exact_fit import CLEARLY, EXACT, FEWEST_ROWS, MOST_TRIED, SLIPS, unexplained
from foldstudio.audit.leaks.columns.out_of_fold import mid_ranks
from foldstudio.audit.leaks.columns.single_column import SingleColumnTest
from foldstudio.audit.leaks.columns.traits import combined
from foldstudio.base.arrays import Bools, Floats, Ints, dense_ranks, first_rows_of, sum_by_code
from foldstudio.base.progress import report_progress
from foldstudio.base.words import quoted
from foldstudio.table.columns.roles import Columns, Role
from foldstudio.table.columns.time_columns import counts_periods
from foldstudio.table.columns.view import ColumnView

_SUMMARY = "sums up {{}} {}, held-out rows among them, as a median, a maximum or a total would"
_RELATIVE = "tells {{}} exactly {}, as a share of the total, a gap from the mean or a rank would"
# If random halves of the categories rank them more alike than this, a summary is as good as known in advance.
_RELIABLE = 0.98
# A column is made from a summary if it disagrees with it this many times less than an honest one could.
_CLOSER = 3
# The share of a column's moves within categories that must go with the outcome's, before a fit is tried.
_IN_STEP = 0.9
# One row has next to no part in a summary of more rows than this.
_LARGEST = 200
_MOST_KEYS, _MOST_PAIRED, _MOST_DIVISORS = 3, 4, 8


def made_by_category(
    columns: Columns, test: SingleColumnTest, outcome: Floats, names: list[str]
) -> Iterator[tuple[str, str]]:
    """Yield those of the named columns that are made from their category's outcomes, each with what to say of it."""
    if not names:
        return
    sample, rows = test.sample, test.sample.rows[test.places]
    values, own = np.array([sample.columns[name].values[test.places] for name in names]).T, outcome[rows]
    views = sample.columns.views(Role.PREDICTOR, Role.LINK, Role.TIME)
    coded = sorted((one for one in views if not one.has_fractions), key=lambda one: one.is_ordered)[:MOST_TRIED]
    paired = [one for one in coded if 1 < one.count < len(rows) / 4][:_MOST_PAIRED]
    # A key names the columns that make the categories. With none, they are the groups.
    keys: dict[tuple[str, ...], Ints] = {(): sample.groups, **{(one.name,): one.codes for one in coded}}
    keys |= {(one.name, other.name): combined(one.codes, other.codes) for one, other in combinations(paired, 2)}
    steady, in_step = np.stack([_compare_pairs(key[test.places], values, own) for key in keys.values()], axis=-1)
    numbers = (one for one in sample.columns.views(Role.PREDICTOR) if one.kind == "number" and one.count > 2)
    divisors = [one.name for one in numbers if one.filled.all() and one.values.min() > 0][:_MOST_DIVISORS]
    fewest = max(FEWEST_ROWS, min(sample.weights.sum() / _LARGEST, len(rows) / 4))

    def claims(place: int, name: str) -> Iterator[str]:
        following, fixing = (
            [key for key, passes in zip(keys, screen[place], strict=True) if passes and name not in key][:_MOST_KEYS]
            for screen in (in_step, steady)
        )
        for key in following:
            whole, codes = _shared_categories(category_labels(columns, key), columns[name].values, outcome, rows)
            if _is_relative(codes, columns[name].values[whole], outcome[whole]):
                yield _RELATIVE.format(_within(columns, key))
        many = [key for key in fixing if len(np.unique(keys[key])) >= fewest]
        others = [one for one in divisors if one != name]
        for labels, column, claim in _readings(columns, sample.columns[name], many, outcome, fewest):
            whole, codes = _shared_categories(labels, column, outcome, rows)
            if _is_summary(codes, column[whole], outcome[whole], _amounts(columns, others, whole, outcome[whole])):
                yield claim

    for place, name in enumerate(names):
        report_progress("Looking for summaries of the outcome")
        if claim := next(claims(place, name), None):
            yield name, claim


def _readings(
    columns: Columns, view: ColumnView, keys: list[tuple[str, ...]], outcome: Floats, fewest: float
) -> Iterator[tuple[Floats, Floats, str]]:
    """Yield the ways in which a sampled column may hold a summary: each row's category, the summary, and the claim."""
    for key in keys:
        yield category_labels(columns, key), columns[view.name].values, _SUMMARY.format(_within(columns, key))
    # The category may be absent. Then the summary stands for it, or what parts the column from the row's outcome does.
    if fewest <= view.count <= view.filled.sum() / 2 and not counts_periods(view):
        summary = columns[view.name].values
        yield summary, summary, _SUMMARY.format("over the rows that share its value")
    for part in (np.subtract, np.divide) if view.has_fractions else ():
        sampled = part(outcome[view.rows], view.values).astype(np.float32)
        if fewest <= len(np.unique(sampled)) <= view.count / 2:
            summary = part(outcome, columns[view.name].values).astype(np.float32).astype(float)
            yield summary, summary, _RELATIVE.format("within some category")


def _within(columns: Columns, key: tuple[str, ...]) -> str:
    category = " and ".join(map(quoted, key)) or columns.data.groups.noun.one
    return f"within each {category}".replace("{", "{{").replace("}", "}}")


def _compare_pairs(key: Ints, values: Floats, outcome: Floats) -> Bools:
    """Say of each column whether it is the same in a category's rows, and whether it moves as the outcome does."""
    order = np.argsort(key)
    is_pair = (np.diff(key[order]) == 0) & (key[order][1:] >= 0)
    steps = np.sign(values[order[1:][is_pair]] - values[order[:-1][is_pair]])
    pairs, moves = np.isfinite(steps).sum(axis=0), np.count_nonzero(np.abs(steps) > 0, axis=0)
    together = np.abs(np.sign(np.diff(outcome[order])[is_pair]) @ np.nan_to_num(steps))
    is_steady = (pairs >= FEWEST_ROWS) & (moves <= SLIPS * pairs)
    return np.array([is_steady, together >= np.maximum(_IN_STEP * moves, FEWEST_ROWS)])


def _shared_categories(labels: Floats, column: Floats, outcome: Floats, rows: Ints) -> tuple[Ints, Ints]:
    """Return the rows and codes of some whole categories, in which several rows have the column filled in."""
    whole, codes = whole_categories(np.where(np.isfinite(column), labels, np.nan), outcome, rows)
    is_shared = np.bincount(codes)[codes] > 1
    return whole[is_shared], dense_ranks(codes[is_shared])


def _amounts(columns: Columns, divisors: list[str], rows: Ints, outcome: Floats) -> list[tuple[Floats, Floats]]:
    """List what a rate may be made of: the outcome's totals, over the exposure or over a number such as a premium."""
    data = columns.data
    exposure = np.ones(len(rows)) if data.exposure is None else data.exposure[rows]
    others = (np.nan_to_num(ColumnView(data.table, name, rows).values) for name in divisors)
    return [(outcome * exposure, one) for one in (exposure, *others)]


def _is_relative(key: Ints, column: Floats, outcome: Floats) -> bool:
    """Say whether, within categories, the column is exactly the outcome shifted, scaled or ranked."""
    if len(key) < FEWEST_ROWS or unexplained(column, outcome[:, None], key) < CLEARLY * EXACT:
        return False
    # One row of each category is spent on its level, and with a slope of its own two rows always fit.
    sizes, is_free = np.bincount(key)[key], first_rows_of(key, key.max() + 1)[key] != np.arange(len(key))

    def centred(values: Floats) -> Floats:
        return np.asarray(values - np.bincount(key, values)[key] / sizes)

    def scaled(values: Floats) -> Floats:
        spreads = np.sqrt(np.bincount(key, np.square(centred(values))))[key]
        return np.where((sizes > 2) & (spreads > 1e-9 * np.abs(values)), centred(values) / spreads, np.nan)

    def ranked(values: Floats | Ints) -> Floats:
        return scaled(mid_ranks(key + 1j * values, np.ones(len(key))))

    ratios = (np.bincount(key, column * outcome) / np.bincount(key, np.square(outcome)))[key]
    forms = [(centred(column), centred(outcome)), (centred(column), centred(ratios * outcome))]
    forms += [(scaled(column), scaled(outcome))]
    # Where the outcome only grows, a visit's number ranks it too.
    if unexplained(ranked(outcome), ranked(np.arange(len(key)))[:, None], key) > 0.5:
        forms += [(scaled(column), ranked(outcome))]
    units = np.arange(np.count_nonzero(is_free))
    return any(unexplained(own[is_free], made[is_free, None], units, MOST_TRIED**2) < EXACT for own, made in forms)


def _is_summary(key: Ints, column: Floats, outcome: Floats, amounts: list[tuple[Floats, Floats]]) -> bool:
    """Say whether the column ranks the categories as a summary of their outcomes does, beyond sampling error.

    Two random halves of each category show that error, and so how near an honest column could come (Spearman-Brown).
    """
    if (count := key.max(initial=-1) + 1) < FEWEST_ROWS:
        return False
    firsts, sizes = first_rows_of(key, count), np.bincount(key)
    order = np.argsort(key + np.random.default_rng(0).random(len(key)))
    half = (np.arange(len(key)) - (np.cumsum(sizes) - sizes)[key[order]]) // (sizes // 2)[key[order]]
    parts = (_summaries(key, outcome, amounts, rows) for rows in (order, order[half == 0], order[half == 1]))
    # The first outcome of a growing series is its lowest, and a rate may follow its divisor alone.
    honest = [outcome[firsts], *(sum_by_code(key, below, count) for _, below in amounts)]
    for summary, first, second in zip(*parts, strict=True):
        left, halves = 1 - _agreement(column[firsts], summary), _agreement(first, second)
        at_most = np.tanh(np.arctanh(halves) + 2 / np.sqrt(count))
        is_too_near = halves < _RELIABLE and _CLOSER * left < 1 - np.sqrt(2 * at_most / (1 + at_most))
        if is_too_near and all(_CLOSER * left < 1 - _agreement(column[firsts], one) for one in honest):
            return True
    return False


def _summaries(key: Ints, outcome: Floats, amounts: list[tuple[Floats, Floats]], rows: Ints) -> Iterator[Floats]:
    """Yield each category's total, mean, mean logarithm, variance, minimum, median, maximum and rates, in some rows."""
    key, values = key[rows], outcome[rows]
    sizes, totals = np.bincount(key), np.bincount(key, values).astype(float)
    yield from (totals, totals / sizes, np.bincount(key, np.log1p(np.abs(values))) / sizes)
    yield np.bincount(key, np.square(values - (totals / sizes)[key])) / np.maximum(sizes - 1, 1)
    rising, starts = values[np.lexsort([values, key])], np.cumsum(sizes) - sizes
    middle = (rising[starts + (sizes - 1) // 2] + rising[starts + sizes // 2]) / 2
    yield from (rising[starts], middle, rising[starts + sizes - 1])
    yield from (np.bincount(key, above[rows]) / np.bincount(key, below[rows]) for above, below in amounts)


def _agreement(first: Floats, second: Floats) -> float:
    """Return 1 if two columns rank alike or in reverse, and 0 if their ranks are unrelated."""
    ranks = [mid_ranks(one.astype(np.float32), np.ones(len(one))) for one in (first, second)]
    return float(np.nan_to_num(abs(np.corrcoef(ranks[0], ranks[1])[0, 1])))
