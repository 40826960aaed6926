"""What a reader of the scores should know about them."""

from collections.abc import Iterator

import numpy as np

from foldstudio.base.findings import Finding
from foldstudio.base.remedy import Remedy
from foldstudio.base.variables import Numbers
from foldstudio.base.words import ROW, figure, percent, quoted
from foldstudio.scoring.forecast import ClassForecast
from foldstudio.scoring.prediction import Prediction
from foldstudio.scoring.results import ModelScores
from foldstudio.scoring.scorer import Scorer
from foldstudio.scoring.trial import Trial

# Predictions that are this many times too large or small as rates, yet about right as totals, are totals.
_FAR_OFF, _ABOUT_RIGHT = 1.5, 1.2
_POOLING_BIAS = 0.05


def prediction_findings(scorer: Scorer, prediction: Prediction) -> Iterator[Finding]:
    trial = scorer.trial(prediction, prediction.present)
    yield from _copy_of_outcome(scorer, prediction)
    yield from _missing(scorer, prediction)
    yield from _unscored(scorer, prediction)
    yield from _clipped(scorer, prediction, trial)
    yield from _totals_for_rates(scorer, prediction, trial)


def repeat_findings(scorer: Scorer) -> Iterator[Finding]:
    if scorer.plan.repeats > 1:
        yield Finding(
            "first-repeat-scored",
            "info",
            f"Predictions are scored on the first of the {scorer.plan.repeats} repeats, since one column can be "
            "out-of-fold for only one. The baselines are averaged over all of them.",
        )


def _copy_of_outcome(scorer: Scorer, prediction: Prediction) -> Iterator[Finding]:
    if prediction.name == scorer.outcome.name:
        message = f"{quoted(prediction.name)} is the outcome itself, so its perfect score means nothing."
        yield Finding(
            "prediction-is-outcome", "warning", message, remedies=(Remedy("Choose predictions", "prediction"),)
        )


def _missing(scorer: Scorer, prediction: Prediction) -> Iterator[Finding]:
    positions = scorer.first_rows.positions
    missing = ~prediction.present[positions]
    if len(rows := np.unique(positions[missing])):
        yield Finding(
            "missing-prediction",
            "warning",
            f"{quoted(prediction.name)} has no prediction for {ROW.counted(len(rows))} "
            f"({percent(float(missing.mean()))} of those validated; {scorer.data.table.rows_named(rows)}). Its scores "
            "leave them out and the baselines do not, so if they are the hard cases the model looks too good.",
        )


def _unscored(scorer: Scorer, prediction: Prediction) -> Iterator[Finding]:
    unscored = prediction.present & scorer.outcome.known
    unscored[scorer.first_rows.positions] = False
    if len(rows := np.flatnonzero(unscored)):
        yield Finding(
            "unscored-prediction",
            "info",
            f"{quoted(prediction.name)} has predictions for {ROW.counted(len(rows))} that no split validates "
            f"({scorer.data.table.rows_named(rows)}). They are not scored.",
        )


def _clipped(scorer: Scorer, prediction: Prediction, trial: Trial) -> Iterator[Finding]:
    least = scorer.metric.clips_at
    if least is None or not isinstance(trial.forecast, ClassForecast):
        return
    if len(rows := np.unique(trial.rows.positions[trial.forecast.probability_of_actual() < least])):
        yield Finding(
            "clipped-probability",
            "warning",
            f"In {ROW.counted(len(rows))} ({scorer.data.table.rows_named(rows)}), {quoted(prediction.name)} gives "
            f"no chance to what happened. To keep {scorer.metric.title} finite, those probabilities are clipped at "
            f"{least:g}, so the score depends on that choice. Predict probabilities above 0 and below 1.",
        )


def _totals_for_rates(scorer: Scorer, prediction: Prediction, trial: Trial) -> Iterator[Finding]:
    outcome, rows = scorer.outcome, trial.rows.positions
    if not isinstance(outcome, Numbers) or outcome.exposure is None:
        return
    exposure, predicted = outcome.exposure[rows], prediction.columns[0][rows]
    actual = float((outcome.values[rows] * exposure).sum())
    if actual <= 0:
        return
    as_rates, as_totals = float((predicted * exposure).sum()) / actual, float(predicted.sum()) / actual
    if 1 / _ABOUT_RIGHT < as_totals < _ABOUT_RIGHT and not 1 / _FAR_OFF < as_rates < _FAR_OFF:
        yield Finding(
            "prediction-scale",
            "warning",
            f"{quoted(prediction.name)} is scored as a rate per unit of {quoted(str(scorer.data.exposure_name))}, "
            f"and then predicts {figure(as_rates, 2)} times what happened. It looks like a total for each row. "
            "If it is, divide it by the exposure.",
        )


def pooling_findings(scorer: Scorer, overall_mean: ModelScores) -> Iterator[Finding]:
    """A fold that is rich in a class trains on rows that are poor in it, which biases a ranking over all folds."""
    metric, score = scorer.metric, overall_mean.by_unit[scorer.unit.name].value
    if metric.chance is not None and score is not None and abs(score - metric.chance) > _POOLING_BIAS:
        yield Finding(
            "pooling-bias",
            "warning",
            f"On these folds a model that knows nothing scores {figure(score, 2)} by {metric.title}, not "
            f"{metric.chance}, because the folds differ in their class shares. A real model's score is biased in "
            "the same way. Use stratified folds, or score each fold on its own.",
            remedies=(Remedy("Score each fold on its own", "unit", "fold"),),
        )
