"""Recognises a column that was recorded during a follow-up, by its knowing how long that lasted."""

import numpy as np

from foldstudio.audit.leaks.columns.out_of_fold import mid_ranks
from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.outcomes import SurvivalOutcome
from foldstudio.base.survival import EVENT
from foldstudio.table.columns.headings import Meaning
from foldstudio.table.columns.view import ColumnView

# A risk factor makes a thing rare, not impossible. So it must never happen where chance would give this many cases,
# in this share of the rows.
_LEAST_EXPECTED, _LEAST_SHARE = 20, 0.1
_EARLY_SHARES = (0.1, 0.15, 0.2, 0.3, 0.5)
_MOST_LABELS = 10
# A later start leaves less time to follow a row. A date whose rank correlation with the follow-up is this far above
# 0, and by this many standard errors, is one of its end.
_LEAST_RISE, _LEAST_Z = 0.2, 4


def sign_of_later_record(column: ColumnView, outcome: SurvivalOutcome, groups: Ints) -> str | None:
    """Say what shows that the column is not known at the start, in words that follow its name, if anything does."""
    rows = slice(None) if column.rows is None else column.rows
    times, is_event, groups = outcome.times[rows], outcome.status[rows] == EVENT, groups[rows]
    both = column.filled & ~np.isnan(times)
    if column.kind == "number" and _stays_within(column.values[both], times[both]):
        return "never exceeds the follow-up, like the time of something that happened during it"
    if _is_on_calendar(column) and _rises_with(column.values[both], times[both]):
        return "is later where the follow-up is longer, like the date of its end"
    if _rules_out_early_events(column, is_event.nonzero()[0], times, groups):
        return "has values that never come with an early event, as if they took time to reach"
    return None


def _stays_within(values: Floats, times: Floats) -> bool:
    by_chance = np.searchsorted(np.sort(times), values).sum() / max(len(times), 1)
    is_telling = by_chance >= max(_LEAST_EXPECTED / 2, _LEAST_SHARE * len(times))
    return bool(is_telling and np.count_nonzero(values > times) < by_chance / _LEAST_EXPECTED)


def _is_on_calendar(column: ColumnView) -> bool:
    numbers = column.numbers
    holds_years = numbers is not None and ((numbers > 1900) & (numbers < 2100)).all()
    return (
        bool(column.kind == "date" or holds_years) and column.count > 1 and not column.heading.suggests(Meaning.BIRTH)
    )


def _rises_with(values: Floats, times: Floats) -> bool:
    if len(times) < _LEAST_EXPECTED:
        return False
    first, second = (mid_ranks(one, np.ones(len(one))) for one in (values, times))
    return bool(12 * np.cov(first, second)[0, 1] > max(_LEAST_RISE, _LEAST_Z / np.sqrt(len(times))))


def _rules_out_early_events(column: ColumnView, events: Ints, times: Floats, groups: Ints) -> bool:
    """Look for immortal time: a response, or a tenth visit, is never seen in those who died before it."""
    if len(events) < _LEAST_EXPECTED or not (column.is_ordered or column.count <= _MOST_LABELS):
        return False
    codes, times, groups = column.codes[events], times[events], groups[events]
    for limit in np.quantile(times, _EARLY_SHARES):
        early = times <= limit
        is_seen = np.isin(codes, codes[early])
        if column.is_ordered and len(filled := codes[early & (codes >= 0)]):
            is_seen |= (codes >= filled.min()) & (codes <= filled.max())
        # A subject's rows may repeat its one event.
        count, unseen = len(np.unique(groups[early] + 1j * times[early])), 1 - is_seen.mean()
        if unseen >= _LEAST_SHARE and (1 - unseen) ** count < np.exp(-_LEAST_EXPECTED):
            return True
    return False
