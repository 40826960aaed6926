"""Searches for a status and a duration that are really one time to an event, so that each gives the other away."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from foldstudio.audit.leaks.columns.out_of_fold import mid_ranks
from foldstudio.audit.leaks.columns.recorded_later import sign_of_later_record
from foldstudio.audit.leaks.columns.sample import sample_of
from foldstudio.audit.leaks.search import LeakContext, Search, SearchResult
from foldstudio.base.arrays import Floats
from foldstudio.base.findings import Finding, Severity
from foldstudio.base.outcomes import SurvivalOutcome
from foldstudio.base.settings.dismissals import reason_for
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import quoted
from foldstudio.table.columns.headings import Meaning, heading_of
from foldstudio.table.columns.roles import Columns, Role
from foldstudio.table.columns.view import ColumnView
from foldstudio.table.outcome.classes import NO

_MOST_STATUSES, _FEWEST_TIMES, _FEWEST_ROWS, _MOST_DATES = 5, 8, 5, 8
# One status is tied to shorter times if they tell it from the rest with this AUC, and by this many standard errors.
_LEAST_AUC, _LEAST_Z = 0.65, 3
# Follow-up starts at 0, so its shortest times are at most this share of its median. Those of an age or a year are not.
_NEAR_ZERO = 0.25
# A study's end stops this share of one status at the longest time, and hardly any of the others.
_PILED_UP = 0.3


@dataclass(frozen=True)
class Pair:
    status: str
    # A duration, or a start and an end.
    follow_up: tuple[str, ...]
    # The one of them that is no part of the outcome, and so must not be a predictor.
    other: str
    # Beside a time to an event, what shows that the other is not known at the start.
    sign: str = "seems to record another event during the follow-up"


def follow_up_pairs(columns: Columns) -> list[Pair]:
    """Find the pairs that the outcome is half of. Beside a time to an event, find what came during it."""
    outcome = columns.data.outcome
    if outcome is None:
        return []
    own, others = columns[outcome.name], list(columns.views(Role.PREDICTOR))
    statuses = [one for one in others if 2 <= one.count <= _MOST_STATUSES]
    durations = [one for one in others if _may_be_duration(one)]
    if _may_be_duration(own) and own.count > _MOST_STATUSES:
        return [Pair(one.name, (own.name,), one.name) for one in statuses if _is_pair(one, own, is_sought=True)]
    if not 2 <= own.count <= _MOST_STATUSES:
        return []
    if not isinstance(outcome, SurvivalOutcome):
        pairs = [Pair(own.name, (one.name,), one.name) for one in durations if _is_pair(own, one)]
        return [*pairs, *_dated_pairs(own, columns)]
    followed = columns[outcome.follow_up[-1]]
    # Another endpoint's time ends with the follow-up wherever neither event came first.
    times = [one for one in durations if np.mean(one.values == followed.values) > _PILED_UP]
    ends = [one for one in statuses if any(_is_pair(one, time, is_sought=True) for time in times)]
    pairs = [Pair(own.name, outcome.follow_up, one.name) for one in (*times, *ends)]
    rest = (one for one in others if one not in (*times, *ends) and not outcome.are_spells)
    signs = ((one.name, sign_of_later_record(one, outcome, columns.data.groups.codes)) for one in rest)
    return pairs + [Pair(own.name, outcome.follow_up, name, sign) for name, sign in signs if sign]


def follow_up_columns(columns: Columns, dismissals: Iterable[str]) -> list[str]:
    """Name the columns to keep out of the models, which are those whose suspicion has not been dismissed."""
    suspicions = (Finding("follow-up-time", "warning", "", columns=(one.other,)) for one in follow_up_pairs(columns))
    return [one.columns[0] for one in suspicions if reason_for(one, dismissals) is None]


def _may_be_duration(column: ColumnView) -> bool:
    if column.numbers is None or column.count < _FEWEST_TIMES or column.heading.suggests(Meaning.AGE):
        return False
    return bool(column.numbers[0] >= 0 or np.nanquantile(column.values, 0.01) >= 0)


def _is_pair(status: ColumnView, time: ColumnView, is_sought: bool = False) -> bool:
    """Weigh the headings and the data. A status that `is_sought` among many columns must be named as one."""
    values = time.values
    if time.heading.suggests(Meaning.EARLIER):
        return False
    names_status = status.heading.suggests(Meaning.STATUS, Meaning.EVENT, Meaning.CENSORING)
    if names_status and time.heading.suggests(Meaning.FOLLOW_UP):
        return True
    if np.nanmin(values) > _NEAR_ZERO * np.nanmedian(values):
        return False
    stem, name = ("".join(one.heading.words) for one in (status, time))
    is_namesake = len(stem) > 2 and stem in name
    is_named = time.heading.suggests(Meaning.DURATION, Meaning.FOLLOW_UP)
    if is_named and (names_status or is_namesake):
        return _is_tied(status, values, least_auc=0.5) or name.endswith(("time", "stop"))
    if is_sought and not (is_namesake or names_status):
        return False
    if is_namesake or (is_named and not is_sought and not _are_kinds(status)):
        return _is_tied(status, values, events_first=True)
    return _piles_up(status, values)


def _are_kinds(status: ColumnView) -> bool:
    """Say whether the values are several words and none is an event. Of several species, one is always the shortest."""
    words = map(heading_of, status.texts.to_pylist())
    is_status = any(one.suggests(Meaning.STATUS, Meaning.EVENT, Meaning.CENSORING) for one in words)
    return status.count > 2 and not status.is_ordered and not is_status


def _is_tied(status: ColumnView, times: Floats, least_auc: float = _LEAST_AUC, events_first: bool = False) -> bool:
    """Say whether some status comes with shorter times. With `events_first`, that must not be a 0 or a "no"."""
    rows = status.filled & ~np.isnan(times)
    codes, ranks = status.codes[rows], mid_ranks(times[rows], np.ones(np.count_nonzero(rows)))
    for code in range(events_first and status.texts[0].as_py().lower() in NO, status.count):
        own, rest = ranks[codes == code], ranks[codes != code]
        if min(len(own), len(rest)) >= _FEWEST_ROWS:
            lead, error = rest.mean() - own.mean(), np.sqrt((1 / len(own) + 1 / len(rest)) / 12)
            if lead > max(least_auc - 0.5, _LEAST_Z * error):
                return True
    return False


def _piles_up(status: ColumnView, times: Floats) -> bool:
    last = status.codes[status.filled & (times == np.nanmax(times))]
    if len(last) < _FEWEST_ROWS:
        return False
    shares = np.sort(np.bincount(last, minlength=status.count) / status.sizes)
    return bool(shares[-1] >= _PILED_UP and shares[-2] < shares[-1] / 10)


def _dated_pairs(status: ColumnView, columns: Columns) -> Iterator[Pair]:
    """Yield for each date that always comes after another, and sooner for one status, the latest such start."""
    dates = [one for one in columns.views(Role.PREDICTOR, Role.TIME) if one.kind == "date"][:_MOST_DATES]
    found: dict[str, tuple[float, str]] = {}
    least_auc = 0.5 if status.heading.suggests(Meaning.STATUS, Meaning.CENSORING) else _LEAST_AUC
    for start, end in permutations((one for one in dates if not one.heading.suggests(Meaning.BIRTH)), 2):
        days = end.values - start.values
        if (days > 0).any() and np.mean(days < 0) < 0.01 and _is_tied(status, days, least_auc, events_first=True):
            found[end.name] = min(found.get(end.name, (np.inf, "")), (float(np.nanmean(days)), start.name))
    return (Pair(status.name, (start, end), end) for end, (_, start) in found.items())


def _search(context: LeakContext) -> SearchResult:
    outcome = context.data.outcome
    if outcome is None:
        return SearchResult(unchecked="no outcome is chosen", applies=False)
    findings = []
    for pair in follow_up_pairs(sample_of(context).columns):
        other, excluded = quoted(pair.other), context.excluded_columns
        remedies = [Remedy("Confirm that no model will use it", "exclude", (*excluded, pair.other))]
        if outcome.follow_up:
            message = f"{other} {pair.sign}. If it is not known at the start of the follow-up, it inflates any score."
        else:
            time = "the time from " * (len(pair.follow_up) - 1) + " to ".join(map(quoted, pair.follow_up))
            message = (
                f"{quoted(pair.status)} and {time} look like a status and its follow-up time. If so, {other} is not "
                "known in advance and inflates any score, and censored rows are taken for finished ones."
            )
            also: tuple[tuple[str, object], ...] = (("outcome", pair.status),) if pair.status != outcome.name else ()
            also += (("weight", None),) if context.data.exposure_name else ()
            remedies.insert(0, Remedy("Treat as time to event", "follow_up", pair.follow_up, also))
        if pair.other in excluded:
            message, remedies = f"{message} You have left it out.", remedies[:-1]
        # Leaving out the status does not make censored times exact.
        is_open = pair.other not in excluded or pair.status != outcome.name
        severity: Severity = "warning" if is_open else "info"
        findings.append(Finding("follow-up-time", severity, message, None, tuple(remedies), columns=(pair.other,)))
    return SearchResult(tuple(findings))


SEARCH = Search("follow-up-time", "A follow-up time used as a predictor", _search)
