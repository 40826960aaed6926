"""Reads a time to an event: a status, and a follow-up that is a duration or lies between two columns."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from foldstudio.base.arrays import Floats, Ints, look_up
from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.outcomes import SurvivalOutcome
from foldstudio.base.settings.durations import DAYS_IN, MICROSECONDS_A_DAY, Duration
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.survival import CENSORED, COMPETING, EVENT
from foldstudio.base.variables import Classes
from foldstudio.base.words import figure, listing, quoted
from foldstudio.table.columns.headings import Meaning, heading_of
from foldstudio.table.columns.kinds import column_kind
from foldstudio.table.columns.view import ColumnView
from foldstudio.table.dataset import Dataset, Times
from foldstudio.table.dates.times import read_times
from foldstudio.table.missing_values import missing_rows, number_codes, refuse_empty, time_codes
from foldstudio.table.numbers.column import read_numbers
from foldstudio.table.outcome.classes import NO, classes_named, read_classes

_NOT_YET = ("censored", "censor", "cens", "alive", "living", "active", "in force", "inforce", "ongoing", "current")
_LOST = ("lost to follow-up", "lost to follow up", "lost to followup", "ltfu")
# Beyond this share of the rows, blanks that outnumber the censored rows are taken to be censored rows themselves.
_SHARE_BLANK = 0.05
_MOST_OFFERED = 6
# The default horizon is the longest round one that this share of the rows is followed to.
_SHARE_REACHING = 0.25
_ROUND_HORIZONS = {
    "days": (7, 14, 28, 30, 60, 90, 180, 365, 730, 1095, 1825, 3650),
    "weeks": (4, 8, 12, 26, 52, 104, 260),
    "months": (3, 6, 12, 24, 36, 60, 120, 240),
}
# Rows are spells if this share of a group's later rows begin where the row before them ends.
_SHARE_CHAINED = 0.5
_ROWS_TRIED = 5000
_UNITS = tuple(Remedy(f"It is in {unit}", "follow_up_unit", unit) for unit in DAYS_IN)


@dataclass(frozen=True)
class FollowUpRequest:
    """Holds what the user has said about a time to an event, apart from its status column and its event."""

    columns: tuple[str, ...] = ()
    censored: tuple[str, ...] = ()
    unit: str | None = None
    horizon: float | str | None = None


def read_survival(
    data: Dataset, name: str, positive: tuple[str, ...], request: FollowUpRequest
) -> tuple[SurvivalOutcome, tuple[Finding, ...]]:
    """Read the status in the column `name`, and its follow-up. The dataset has its groups and any times."""
    columns = tuple(data.table.column(one).name for one in request.columns)
    if not 1 <= len(columns) <= 2 or name in columns:
        raise InputError(
            "The outcome is the status, and the follow-up is another column with the duration, or two with its start "
            "and its end.",
            Remedy("Choose the follow-up", "follow_up"),
        )
    if data.times and data.times.name == columns[-1]:
        raise InputError(
            f"{quoted(columns[-1])} is not known until the follow-up ends, so it cannot put the rows in time order. "
            "Choose the time at which the follow-up starts.",
            Remedy("Choose the time column", "time"),
        )
    classes = read_classes(data.table, name, Remedy("Choose the status as the outcome", "outcome"))
    classes = classes.only(data.groups.included)
    refuse_empty(name, classes.known, "value")
    meanings = _meanings(classes, positive, request.censored)
    starts, ends, in_days, findings = _ends(data, columns)
    unit = request.unit or ("days" if in_days else None)
    times = (ends if starts is None else ends - starts) / (DAYS_IN[str(unit)] if in_days else 1)
    subject = quoted(columns[0]) if starts is None else f"The time from {quoted(columns[0])} to {quoted(columns[1])}"
    if len(rows := np.flatnonzero((times < 0) & data.groups.included)):
        raise InputError(
            f"{subject} is negative in {data.table.rows_named(rows)}, which a follow-up cannot be. "
            + ("Correct those cells." if starts is None else "Give the start first, or correct those cells."),
            *[Remedy("Swap the two", "follow_up", columns[::-1])] if starts is not None else [],
        )
    known = classes.known & ~np.isnan(times)
    refuse_empty(columns[-1], known & (times > 0), "follow-up above 0")
    status = look_up(meanings, classes.codes, missing=-1)
    # Only the events have a date of death, and a status may be blank until something happens.
    lost = np.flatnonzero(np.where(np.isnan(times), status == CENSORED, status < 0) & data.groups.included)
    if len(lost) > max(float(np.sum(known & (status == CENSORED))), _SHARE_BLANK * len(known)):
        raise InputError(
            f"{subject} or {quoted(name)} is missing in most rows without an event ({data.table.rows_named(lost)}), "
            "and leaving them out would make the risk far too high. Give each a status, and the time that it was last "
            "seen."
        )
    findings += missing_rows(
        data,
        known,
        "missing-outcome",
        f"{subject} or {quoted(name)} is missing",
        "Such rows get a fold, but count for nothing in scores. Where the event has not happened yet, fill in the "
        "last time that the row was seen, or the risk will look too high.",
    )
    outcome = SurvivalOutcome(
        name,
        columns,
        np.where(known, times, np.nan),
        np.where(known, status, -1),
        tuple(zip(classes.labels, meanings.tolist(), strict=True)),
        np.inf,
        unit,
        are_spells=_are_spells(data, starts, ends, slack=1 if in_days else 0),
    )
    if data.times:
        outcome = _on_the_clock(outcome, data.times, starts if in_days else None)
    horizon = _default_horizon(outcome) if request.horizon is None else _given_horizon(outcome, request.horizon)
    return replace(outcome, horizon=horizon), findings


def _meanings(classes: Classes, positive: tuple[str, ...], censored: tuple[str, ...]) -> Ints:
    """Say of each value whether it is censored, the event or a competing one. Ask where that is not plain."""
    name, places = quoted(classes.name), set(range(len(classes.labels)))
    shown = listing([quoted(label) for label in classes.labels], most=_MOST_OFFERED)

    def found(texts: tuple[str, ...]) -> set[int]:
        return set(classes_named(classes, pa.array(texts, pa.string())).to_pylist())

    def question(text: str, setting: str, answer: str, among: set[int]) -> InputError:
        labels = [classes.labels[place] for place in sorted(among)][:_MOST_OFFERED]
        remedies = (Remedy(f"{quoted(label)} {answer}", setting, label) for label in labels)
        return InputError(f"{name} holds {shown}. {text}", *remedies)

    events, waiting = found(positive), found(censored)
    if -1 in events or events & waiting:
        raise question("The event must be among them, and not be censored too.", "positive", "is the event", places)
    if -1 in waiting:
        raise question("The censored value must be among them.", "censored", "is censored", places - events)
    if not waiting and events and len(places) <= 2:
        waiting = places - events
    elif not waiting:
        # A "no" means the opposite under a heading such as "censored" or "alive".
        is_plain = not heading_of(classes.name).suggests(Meaning.CENSORING) and not classes.stored
        waiting = (found(_NOT_YET) - {-1} or found(NO if is_plain else ())) - {-1} - events
        # Those who were lost are censored too, unless losing them is the only thing that happens.
        if waiting and places - waiting - (lost := found(_LOST) - {-1} - events):
            waiting |= lost
        if not waiting and events:
            raise question("Which means that nothing has happened yet?", "censored", "is censored", places - events)
    if not (others := places - waiting):
        raise InputError(f"Every row of {name} is censored, so there is no event to predict.")
    if not events and len(others) > 1:
        rest = " Any other that is not censored counts as a competing event." if len(places) > 2 else ""
        raise question(f"Which is the event to predict?{rest}", "positive", "is the event", others)
    meanings = np.full(len(places), COMPETING, np.int8)
    meanings[list(waiting)], meanings[list(events or others)] = CENSORED, EVENT
    return meanings


def _ends(data: Dataset, columns: tuple[str, ...]) -> tuple[Floats | None, Floats, bool, tuple[Finding, ...]]:
    """Return where the follow-up starts, if that is given, and ends, and whether those are known to be in days."""
    table = data.table
    if len(columns) == 1 and pa.types.is_duration((cells := table.column(columns[0]).cells).type):
        return None, cells.to_numpy() / np.timedelta64(1, "D"), True, ()
    dated = [column_kind(table, name) == "date" for name in columns]
    if sum(dated) == 1:
        raise InputError(
            f"{quoted(columns[dated.index(True)])} holds dates, so the follow-up needs two columns of dates: its "
            "start, then its end.",
            Remedy("Choose the follow-up", "follow_up"),
        )
    values, findings = [], tuple[Finding, ...]()
    for name in columns:
        if all(dated):
            times = read_times(table, name)
            if times.doubt:
                raise times.doubt
            values.append(ColumnView(table, name, times=times).values)
            findings += (*times.findings, *time_codes(table, times))
        else:
            numbers = read_numbers(table, name)
            values.append(numbers.values)
            findings += (*numbers.findings, *number_codes(table, name, numbers.values))
    return values[0] if len(values) == 2 else None, values[-1], all(dated), findings


def _given_horizon(outcome: SurvivalOutcome, wanted: float | str) -> float:
    if isinstance(wanted, str):
        length, unit = Duration.parse(wanted), outcome.unit
        if length is None or unit is None:
            raise InputError(f"A horizon of {wanted} needs the follow-up's unit.", *_UNITS)
        days = length.months * DAYS_IN["months"] + length.days + length.minutes / 1440
        wanted = round(days / DAYS_IN[unit], 0 if unit == "days" and days >= 1 else 6)
    if wanted > (longest := float(np.nanmax(outcome.times))):
        message = f"No row is followed as far as the horizon, {figure(wanted)}: the longest is {figure(longest)}."
        raise InputError(message, Remedy("Use the default horizon", "horizon", None))
    if not outcome.rows.has_event_by(wanted).any():
        message = f"No row has the event by the horizon, {figure(wanted)}, so there is no risk to judge."
        raise InputError(message, Remedy("Use the default horizon", "horizon", None))
    return float(wanted)


def _default_horizon(outcome: SurvivalOutcome) -> float:
    samples = [outcome.times]
    if (clock := outcome.clock) is not None:
        # Later rows must reach it to be scored, and earlier ones before the cut, to teach it. With few periods,
        # the middle cut can leave no follow-up at all, so the last counts too.
        for cut in (np.nanmedian(clock), np.nanmax(clock)):
            earlier, later = np.flatnonzero(clock < cut), np.flatnonzero(clock >= cut)
            samples.append(outcome.known_before(earlier, later).times[earlier])
        samples.append(outcome.times[clock >= np.nanmedian(clock)])
    followed = (one[one > 0] for one in samples)
    reached = min(float(np.quantile(one, 1 - _SHARE_REACHING, method="lower")) for one in followed if len(one))
    power = int(np.floor(np.log10(reached)))
    plain = [float(f"{digit}e{power}") for digit in (1, 2, 3, 5)]
    usual = [float(one) for one in _ROUND_HORIZONS.get(str(outcome.unit), ()) if one <= reached]
    return float(max(usual or [one for one in plain if one <= reached]))


def _are_spells(data: Dataset, starts: Floats | None, ends: Floats, slack: float) -> bool:
    """Say whether rows begin where others end. Without a start among the settings, each column of numbers is tried."""
    groups, table = data.groups.codes, data.table
    rows = np.flatnonzero(~np.isnan(ends) & (groups >= 0))
    by_group = rows[np.lexsort((ends[rows], groups[rows]))][:_ROWS_TRIED]
    # The file's own order shows a patient's spells where the group is a centre.
    for order in (by_group, rows[:_ROWS_TRIED]):
        shown = np.sort(order)
        follows = np.diff(ends[order]) > 0
        follows &= np.diff(groups[order]) == 0 if order is by_group else True
        if np.count_nonzero(follows) < 3:
            continue
        others = (ColumnView(table, name, shown) for name in table.names)
        for own in (one.values for one in others if one.kind == "number") if starts is None else [starts[shown]]:
            begins = own[np.searchsorted(shown, order)]
            gaps = (begins[1:] - ends[order][:-1])[follows]
            if np.mean((gaps >= 0) & (gaps <= slack) & (begins < ends[order])[1:][follows]) > _SHARE_CHAINED:
                return True
    return False


def _on_the_clock(outcome: SurvivalOutcome, times: Times, starts: Floats | None) -> SurvivalOutcome:
    """Place the follow-up in time. It starts at the row's own time, unless its dates are given."""
    if outcome.unit is None:
        raise InputError(
            f"A training row's follow-up must not reach into the period that is validated. To cut it there, say what "
            f"unit {quoted(outcome.follow_up[-1])} is in, or give the dates on which it starts and ends.",
            *_UNITS,
        )
    if times.calendar is None:
        if starts is not None or not (pa.types.is_floating(times.distinct.type)):
            message = f"{quoted(times.name)} does not hold dates, so the follow-up cannot be cut where a period begins."
            raise InputError(message, Remedy("Choose the time column", "time"))
        first = last = times.distinct.to_numpy() * DAYS_IN[outcome.unit]
    else:
        first, last = (one.astype("M8[us]").astype(np.int64) / MICROSECONDS_A_DAY for one in times.calendar.periods())
        # A row of a month or a year may have begun at its very end.
        last = first + np.where(last - first > 1, np.ceil(last - first), 0)
    clock, latest = (look_up(one, times.ranks, missing=np.nan) for one in (first, last))
    return replace(outcome, clock=clock, entries=latest if starts is None else starts)
