"""Reads the outcome, with one reader for each kind."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from foldstudio.base.arrays import Bools
from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.growth import seems_to_be
from foldstudio.base.outcomes import NumberOutcome, Outcome
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import quoted
from foldstudio.table.columns.contents import contents_of
from foldstudio.table.columns.kinds import variable_kind
from foldstudio.table.dataset import Dataset
from foldstudio.table.missing_values import missing_rows, number_codes, outcome_by_design, refuse_empty
from foldstudio.table.numbers.column import counted_once, read_numbers, refuse_unlike_merges
from foldstudio.table.outcome.classes import read_classes, with_positive
from foldstudio.table.outcome.flags import ask_about_flags, without_flags
from foldstudio.table.outcome.follow_up import FollowUpRequest, read_survival

_Read: TypeAlias = tuple[Outcome, tuple[Finding, ...]]
_AS_CLASSES = Remedy("Treat the values as classes", "outcome_kind", "class")
_AS_NUMBERS = Remedy("Treat the values as numbers", "outcome_kind", "number")
_NO_POSITIVE = Remedy("Name no positive class", "positive", None)


@dataclass(frozen=True)
class OutcomeRequest:
    """Holds what the user has said about the outcome."""

    name: str
    # None where the cells are to decide it.
    kind: str | None
    positive: tuple[str, ...]
    # Whether a number is a "total", which is divided by any exposure, or a "rate". None where the data is to decide.
    outcome_is: str | None
    follow_up: FollowUpRequest


def with_outcome(data: Dataset, request: OutcomeRequest) -> Dataset:
    """Add the outcome to a dataset that already has its groups and its exposure."""
    request = replace(request, name=data.table.column(request.name).name)
    kind = request.kind or ("class" if request.positive else variable_kind(data.table, request.name))
    outcome, findings = _READERS[kind](data, request)
    data = replace(data, outcome=outcome, findings=(*data.findings, *findings))
    return _per_exposure(data, outcome, request.outcome_is) if isinstance(outcome, NumberOutcome) else data


def _per_exposure(data: Dataset, outcome: NumberOutcome, stated: str | None) -> Dataset:
    if data.exposure is None:
        return data
    name, reading = outcome.name, stated or _reading(data, outcome)
    rates = outcome.values / np.where(data.exposure > 0, data.exposure if reading == "total" else 1, np.nan)
    refuse_empty(name, ~np.isnan(rates), "value with a positive exposure")
    return replace(data, outcome=NumberOutcome(name, rates, data.exposure), outcome_is=reading)


def is_no_total(data: Dataset, outcome: NumberOutcome) -> bool:
    """Say whether the outcome clearly does not grow with the exposure. Something else may keep counts from growing."""
    assert data.exposure is not None
    shape = seems_to_be((outcome.totals or outcome).values, data.exposure, data.groups.codes)
    return shape == "rate" and not outcome.is_count


def _reading(data: Dataset, outcome: NumberOutcome) -> str:
    """Decide between a total and a rate, or ask."""
    if not is_no_total(data, outcome):
        return "total"
    if (outcome.values[outcome.known] % 1).any():
        return "rate"
    raise InputError(
        f"{quoted(outcome.name)} holds whole numbers, but does not grow with {quoted(str(data.exposure_name))} as a "
        "total would. Say whether it is a total, which is divided by the exposure, or an average or a rate already.",
        Remedy("It is an average or a rate", "outcome_is", "rate"),
        Remedy("It is a total", "outcome_is", "total"),
    )


def _classes(data: Dataset, request: OutcomeRequest) -> _Read:
    table, name = data.table, request.name
    if request.kind is None:
        ask_about_flags(table, name, _AS_NUMBERS, _AS_CLASSES)
    as_numbers = _NO_POSITIVE if request.positive else _AS_NUMBERS
    classes = read_classes(table, name, *[as_numbers] if contents_of(table, name) == "number" else [])
    if not data.groups.included.all():
        classes = classes.only(data.groups.included)
    findings = _about_missing(data, name, classes.known)
    return with_positive(classes, request.positive), findings


def _numbers(data: Dataset, request: OutcomeRequest) -> _Read:
    table, name = data.table, request.name
    if request.positive:
        raise InputError(f"{quoted(name)} is read as numbers, so it has no positive class.", _NO_POSITIVE, _AS_CLASSES)
    outcome, findings = table.remember(("outcome", name, request.kind), lambda: _plain_numbers(data, request))
    if not data.groups.included.all():
        outcome = outcome.only(data.groups.included)
    if data.exposure_name is not None:
        refuse_unlike_merges(table, name, data.exposure_name)
    if table.column(name).merged:
        values, merged = counted_once(table, name, outcome.values)
        outcome, findings = NumberOutcome(name, values), findings + merged
    return outcome, findings + _about_missing(data, name, outcome.known)


def _plain_numbers(data: Dataset, request: OutcomeRequest) -> tuple[NumberOutcome, tuple[Finding, ...]]:
    """Read the cells as numbers. Flags are dropped only once the user has said that these are numbers."""
    table, name, notes = data.table, request.name, tuple[Finding, ...]()
    try:
        numbers = read_numbers(table, name, _AS_CLASSES)
    except InputError:
        if request.kind is None:
            ask_about_flags(table, name, _AS_NUMBERS, _AS_CLASSES)
            raise
        table, notes = without_flags(table, name)
        numbers = read_numbers(table, name, _AS_CLASSES)
    return NumberOutcome(name, numbers.values), (*notes, *numbers.findings, *number_codes(table, name, numbers.values))


def _about_missing(data: Dataset, name: str, known: Bools) -> tuple[Finding, ...]:
    refuse_empty(name, known, "value")
    return outcome_by_design(data, name, known) or missing_rows(
        data,
        known,
        "missing-outcome",
        f"{quoted(name)} is missing",
        "Such rows still get a fold, but count for nothing in the outcome's balance or in scores.",
    )


_READERS: dict[str, Callable[[Dataset, OutcomeRequest], _Read]] = {
    "number": _numbers,
    "class": _classes,
    "survival": lambda data, request: read_survival(data, request.name, request.positive, request.follow_up),
}
