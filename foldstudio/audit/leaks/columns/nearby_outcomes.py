"""Searches for columns made from the outcomes around a row in time, and tells them from honest lags."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from foldstudio.audit.leaks.columns.exact_fit import (
    CLEARLY,
    EXACT,
    FEWEST_ROWS,
    MOST_TRIED,
    SLIPS,
    closest,
    unexplained,
)
from foldstudio.audit.leaks.columns.sample import Sample
from foldstudio.audit.leaks.columns.surroundings import ROWS_MATCHED, Surroundings
from foldstudio.audit.leaks.columns.traits import combined
from foldstudio.base.arrays import Floats, Ints, dense_ranks
from foldstudio.base.progress import report_progress
from foldstudio.table.columns.headings import Meaning
from foldstudio.table.columns.roles import Columns, Role

# A column with fewer values is a class, such as sex, and does not name a series.
_FEWEST_SERIES = 5
_MOST_KEYS = 2
# A window is believed only if chance would miss at least this share of the rows.
_LEAST_MISSED = 0.1
# Fits that differ by less than this differ only in their rounding.
_NEGLIGIBLE = EXACT / CLEARLY**2
# The two ways to match a window, in the order in which `missed` gives them.
_ONE_LENGTH, _ANY_LENGTH = range(2)


class _Reading(NamedTuple):
    """A reading says how much of a column nearby outcomes leave unexplained, and whether the earlier ones suffice."""

    left: float
    is_honest: bool


def nearby_outcomes(sample: Sample, outcome: Floats, values: Floats, places: Ints) -> dict[int, bool]:
    """Find the columns that are made from a series' outcomes, and say of each whether the earlier ones suffice."""
    found: dict[int, _Reading] = {}
    few = sample.rows[places]
    for rows, series, units in _sets_of_series(sample, places):
        for order in _orders(replace(sample.columns, rows=rows), sample, series):
            in_order = np.argsort(order)[np.searchsorted(rows, few)]
            around = Surroundings(outcome[rows[order]], series[order], in_order)
            for place in closest(values, around.signs, MOST_TRIED, least=0.15):
                report_progress("Looking for later outcomes")
                column = values[:, place]
                reading = _by_fit(column, around, units) or _by_window(column, around)
                # A later way of putting the rows in series must do clearly better.
                if reading and (place not in found or CLEARLY * reading.left + _NEGLIGIBLE < found[place].left):
                    found[place] = reading
    return {place: reading.is_honest for place, reading in found.items()}


def _by_fit(column: Floats, around: Surroundings, groups: Ints) -> _Reading | None:
    """Read the column as a weighted sum of nearby outcomes, if that leaves next to nothing."""
    fit = partial(unexplained, column, groups=groups)
    own, past = fit(around.plain), min(map(fit, around.earlier_terms))
    best = min(past, *(fit(terms, tries=MOST_TRIED * len(around.other_terms)) for terms in around.other_terms))
    # What merely follows the row's own outcome is left to the test of single columns.
    if CLEARLY * best + 1e-9 >= own or best >= EXACT:
        return None
    if past <= CLEARLY * best + _NEGLIGIBLE:
        return _Reading(best, is_honest=True)
    window = _by_window(column, around)
    return _Reading(best, window is not None and window.is_honest)


def _by_window(column: Floats, around: Surroundings) -> _Reading | None:
    """Read the column as a window's summary, of one length or of one that changes from row to row, as 30 days do."""
    column, own = column[:ROWS_MATCHED], around.plain[:ROWS_MATCHED, :1]
    filled = np.flatnonzero(np.isfinite(column))
    if not len(steps := np.diff(np.unique(column[filled]))):
        return None
    # This allows for rounding.
    tolerance = 1e-9 + min(steps.min() / 2, column[filled].std() / 100)
    # Chance is measured by passing each value on to a row with much the same outcome.
    order, passed_on = filled[np.argsort(own[filled, 0], kind="stable")], column.copy()
    passed_on[order] = column[np.roll(order, 1)]

    def missed(summaries: Floats, wanted: Floats = column) -> tuple[float, float]:
        """Give the share of rows that the best length misses, and the share that all lengths miss."""
        is_told = np.isfinite(wanted) & np.isfinite(summaries).any(axis=1)
        is_met = np.abs(summaries[is_told] - wanted[is_told, None]) <= tolerance
        return (1 - is_met.mean(axis=0).max(), 1 - is_met.any(axis=1).mean()) if len(is_met) >= FEWEST_ROWS else (1, 1)

    earlier, others = (np.array(list(map(missed, one))) for one in (around.earlier_windows, around.other_windows))
    for way in (_ONE_LENGTH, _ANY_LENGTH):
        past, best = earlier[:, way].min(), others[:, way].min()
        if is_honest := bool(past <= best + SLIPS):
            left, summaries = past, around.earlier_windows[earlier[:, way].argmin()]
        else:
            left, summaries = best, around.other_windows[others[:, way].argmin()]
        by_chance = min(missed(own)[way], missed(summaries, passed_on)[way])
        if CLEARLY * left + _LEAST_MISSED < by_chance and (is_honest or CLEARLY * left < past):
            return _Reading(left * EXACT, is_honest)
    return None


def _sets_of_series(sample: Sample, places: Ints) -> Iterator[tuple[Ints, Ints, Ints]]:
    """Yield the rows around the places, with their series: the group, and then each patient or product within it.

    Last come the places' units, within which a repeated value is no further evidence.
    """
    groups = sample.data.groups
    codes = groups.codes if groups.is_grouped else np.zeros(len(groups.codes), np.intp)
    rows = groups.rows_of(codes[sample.rows[places]]) if groups.is_grouped else np.arange(len(codes))
    yield rows, codes[rows], sample.groups[places]
    own = codes[sample.rows]
    group_count = len(np.unique(own))
    views = sample.columns.views(Role.PREDICTOR, Role.LINK)
    labels = (one for one in views if one.kind in ("id", "category") or one.heading.names_entity)
    named = sorted((one for one in labels if one.count >= _FEWEST_SERIES), key=lambda one: -one.count)
    counts = ((one, len(np.unique(combined(own, one.codes)))) for one in named)
    finer = (one for one, count in counts if 1.5 * group_count < count < 0.9 * len(own))
    for one in islice(finer, _MOST_KEYS):
        series = combined(codes[rows], replace(sample.columns, rows=rows)[one.name].codes)
        is_kept = np.isin(series, units := series[np.searchsorted(rows, sample.rows[places])])
        yield rows[is_kept], dense_ranks(series[is_kept]), units


def _orders(columns: Columns, sample: Sample, groups: Ints) -> Iterator[Ints]:
    """Order each group's rows by the chosen time, or else by the first likely one and then as in the file."""
    views = (one for one in sample.columns.views(Role.PREDICTOR) if one.is_ordered)
    likely = (one.name for one in views if one.kind == "date" or one.heading.suggests(Meaning.TIME, Meaning.OCCASION))
    in_file = np.argsort(groups, kind="stable")
    name = columns.data.times.name if columns.data.times else next(likely, None)
    in_time = np.lexsort([columns[name].values, groups]) if name else in_file
    yield in_time
    if not columns.data.times and not np.array_equal(in_time, in_file):
        yield in_file
