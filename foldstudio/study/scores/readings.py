"""Decides from the data how a column of predictions is meant: as a total or a rate, or which way a score points."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.deviance import tweedie_deviances
from foldstudio.base.findings import Finding
from foldstudio.base.growth import seems_to_be
from foldstudio.base.outcomes import NumberOutcome, Outcome
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import quoted
from foldstudio.engine.plan import Plan
from foldstudio.scoring.prediction import Prediction
from foldstudio.scoring.weighting.weights import Weighting
from foldstudio.settings.settings import Settings
from foldstudio.table.dataset import Dataset
from foldstudio.table.outcome.read import is_no_total

_BEYOND_CHANCE = 3


def rate_findings(data: Dataset, settings: Settings) -> Iterator[Finding]:
    """Say so if the data has made the outcome a rate, or if an older project divides what seems to be one."""
    if settings.outcome_is or not isinstance(data.outcome, NumberOutcome) or data.exposure is None:
        return
    seen = f"{quoted(data.outcome.name)} does not grow with {quoted(str(data.exposure_name))} as a total would"
    as_total = Remedy("It is a total", "outcome_is", "total")
    if data.outcome_is == "rate":
        message = (
            f"{seen}, so it is read as an average or a rate already: it is weighted by the exposure, and not divided "
            "by it."
        )
        yield Finding("outcome-is-rate", "info", message, remedies=(as_total,))
    elif is_no_total(data, data.outcome):
        message = (
            f"{seen}, but this project was saved with it divided by the exposure. If it is an average or a rate "
            "already, the project's means and scores are wrong."
            + ("" if settings.fold_column else " Reading it anew makes new folds, unless you keep these by a lookup.")
        )
        remedies = (Remedy("It is an average or a rate", "outcome_is", "rate"), as_total)
        yield Finding("outcome-is-rate", "warning", message, remedies=remedies)


def as_rate(
    data: Dataset, plan: Plan, prediction: Prediction, stated: str | None, *, is_tariff: bool
) -> tuple[Prediction, str]:
    """Return a prediction per unit of exposure, and a sentence if the data overruled the usual reading."""
    outcome, given = data.outcome, prediction.columns[0]
    if not isinstance(outcome, NumberOutcome) or outcome.exposure is None:
        return prediction, ""
    rates = {"rate": given, "total": given / np.where(outcome.exposure > 0, outcome.exposure, np.nan)}
    usual = stated or (data.outcome_is if is_tariff else "rate")
    other = "rate" if usual == "total" else "total"
    if not stated:
        rows, is_rebased = _open_rows(outcome, plan, prediction), is_tariff and outcome.is_amount
        evidence = _evidence(data, rows, rates[usual], rates[other], is_rebased=is_rebased)
        # A model that is merely too high or too low may fit better the other way, but does not grow that way.
        shape = seems_to_be(given[rows], outcome.exposure[rows], data.groups.codes[rows])
        if shape != usual and evidence > (0 if shape else _BEYOND_CHANCE):
            exposure = quoted(str(data.exposure_name))
            words = {"rate": f"a rate per unit of {exposure}", "total": "a total for each row"}
            sentence = f"{quoted(prediction.name)} is read as {words[other]}, which fits better than {words[usual]}."
            return replace(prediction, columns=(rates[other],)), sentence
    return replace(prediction, columns=(rates[usual],)), ""


def _open_rows(outcome: Outcome, plan: Plan, prediction: Prediction) -> Ints:
    """Return the rows that have an outcome and a prediction, without a test part that is set aside."""
    is_open = np.zeros(len(outcome.known), bool)
    for one in plan.labellings:
        is_open |= one.in_splits
    return np.flatnonzero(is_open & outcome.known & prediction.present)


def _evidence(data: Dataset, rows: Ints, usual: Floats, other: Floats, *, is_rebased: bool) -> float:
    """Return by how many cluster-robust standard errors the other reading fits the outcome better."""
    assert isinstance(data.outcome, NumberOutcome)
    assert data.exposure is not None
    actual, exposure, losses = data.outcome.values[rows], data.exposure[rows], []
    is_positive = (actual >= 0).all() and (usual[rows] > 0).all()
    with np.errstate(all="ignore"):
        for predicted in (usual[rows], other[rows]):
            scaled = predicted * (actual @ exposure) / (predicted @ exposure) if is_rebased else predicted
            losses.append(exposure * (tweedie_deviances(actual, scaled, 1) if is_positive else (actual - scaled) ** 2))
        saved = np.bincount(data.groups.codes[rows], losses[0] - losses[1])
        saved = saved[np.bincount(data.groups.codes[rows]) > 0]
        # Where the exposure does not vary, two rebased readings differ only by rounding.
        if len(saved) < 2 or not saved.sum() > 1e-9 * losses[0].sum():
            return 0
        return float(saved.mean() / saved.std(ddof=1) * np.sqrt(len(saved)))


def pointing_up(data: Dataset, plan: Plan, score: Prediction) -> tuple[Prediction, str]:
    """Turn a score so that it rises with the outcome, and say which way it ran."""
    assert data.outcome is not None
    rows = _open_rows(data.outcome, plan, score)
    ordering = Prediction.gathered([(score, rows)]).forecast(data.outcome, rows).numbers.ordering
    falls = len(rows) and ordering.scores(Weighting(len(rows)))[0] < 0
    name, events = quoted(data.outcome.name), data.outcome.events
    positive = events[0] if data.outcome.follow_up and events else data.positive_label
    effect = f"a higher {name}" if positive is None else f"that {name} is likelier to be {quoted(positive)}"
    sentence = (
        f"{quoted(score.name)} is scored only by its order: a {'lower' if falls else 'higher'} value means {effect}."
    )
    return replace(score, columns=(-score.columns[0],)) if falls else score, sentence
