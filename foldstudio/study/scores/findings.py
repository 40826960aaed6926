"""What a reader of the scores should know about them."""

from collections.abc import Iterator

import numpy as np

from foldstudio.base.arrays import Ints
from foldstudio.base.findings import Finding
from foldstudio.base.outcomes import ClassOutcome
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import ROW, figure, listing, percent, quoted
from foldstudio.scoring.diagnostics import foretells_censoring, is_near_perfect, is_reversed, scale_error, spread_error
from foldstudio.scoring.evaluation import Evaluation
from foldstudio.scoring.prediction import OutOfFold, Prediction
from foldstudio.scoring.results import ModelScores
from foldstudio.scoring.scorer import Scorer
from foldstudio.scoring.wording import score_text
from foldstudio.settings.settings import Settings

_POOLING_BIAS = 0.05
_CHOOSE_PREDICTIONS = Remedy("Choose predictions", "prediction")


def prediction_findings(scorer: Scorer, model: OutOfFold, test: Scorer | None, is_fitted: bool) -> Iterator[Finding]:
    """Yield the findings about one model. `test` is the scorer of the test part, if that has been opened."""
    predicted = scorer.predicted(model)
    evaluations = [scorer.evaluation(repeat, one) for repeat, one in predicted.items()]
    yield from _missing(scorer, model.name, predicted)
    if test:
        yield from _missing(test, model.name, test.predicted(model), "the test part")
    if not model.is_tariff:
        scored = [one.rows.positions for one in evaluations] + ([test.rows(0).positions] if test else [])
        yield from _unscored(scorer, model, scored)
    yield from _repeats_left_out(scorer, model.name, list(predicted))
    yield from _clipped(scorer, model.name, evaluations)
    if any(map(foretells_censoring, evaluations)):
        yield Finding(
            "dependent-censoring",
            "warning",
            f"Rows to which {quoted(model.name)} gives a higher risk are censored sooner, as when it rises with the "
            "date of entry. Scores at the horizon take censoring to be independent of the risk, so they are too good.",
            remedies=(Remedy("Choose a horizon that nearly all rows reach", "horizon"),),
            columns=(model.name,),
        )
    # One repeat's column may be wrong where the others are right. Each kind of fault is told once.
    suspect = (
        # A reference model cannot have the wrong sign, class or units. Where it is off, its scores show that.
        _near_perfect(scorer, one, evaluation) if is_fitted else _suspect(scorer, one, evaluation, model)
        for one, evaluation in zip(predicted.values(), evaluations, strict=True)
    )
    yield from {finding.code: finding for finding in filter(None, suspect)}.values()


def _repeats_left_out(scorer: Scorer, name: str, repeats: list[int]) -> Iterator[Finding]:
    if len(repeats) < scorer.plan.repeats:
        yield Finding(
            "first-repeat-scored" if repeats == [0] else "some-repeats-scored",
            "info",
            f"{quoted(name)} is scored on repeat {listing([str(repeat + 1) for repeat in repeats])} of "
            f"{scorer.plan.repeats}, since one column can be out-of-fold for only one repeat. To score them all, give "
            f"a column for each, with names that end in _r1, _r2 and so on.",
        )


def _missing(
    scorer: Scorer, name: str, predicted: dict[int, Prediction], of: str = "those validated"
) -> Iterator[Finding]:
    missing = np.concatenate([scorer.rows(repeat).positions[~one.present] for repeat, one in predicted.items()])
    if len(rows := np.unique(missing)):
        share = len(missing) / sum(len(one.present) for one in predicted.values())
        yield Finding(
            "missing-prediction",
            "warning",
            f"{quoted(name)} has no prediction for {ROW.counted(len(rows))} "
            f"({percent(share)} of {of}; {scorer.data.table.rows_named(rows)}). Its scores "
            "leave them out, so if they are the hard cases the model looks too good.",
        )


def _unscored(scorer: Scorer, model: OutOfFold, scored: list[Ints]) -> Iterator[Finding]:
    unscored = np.logical_or.reduce([one.present for one in set(model.by_labelling) if one]) & scorer.outcome.known
    unscored[np.concatenate(scored)] = False
    if len(rows := np.flatnonzero(unscored)):
        yield Finding(
            "unscored-prediction",
            "info",
            f"{quoted(model.name)} has predictions for {ROW.counted(len(rows))} that no split validates "
            f"({scorer.data.table.rows_named(rows)}). They are not scored.",
        )


def _clipped(scorer: Scorer, name: str, evaluations: list[Evaluation]) -> Iterator[Finding]:
    least = scorer.metric.clips_at
    if len(rows := np.unique(np.concatenate([evaluation.clipped_positions for evaluation in evaluations]))):
        yield Finding(
            "clipped-probability",
            "warning",
            f"In {ROW.counted(len(rows))} ({scorer.data.table.rows_named(rows)}), {quoted(name)} gives "
            f"no chance to what happened. Those probabilities are taken as {least:g}, and the score depends on that. "
            "Predict probabilities above 0 and below 1.",
        )


def _suspect(scorer: Scorer, prediction: Prediction, evaluation: Evaluation, model: OutOfFold) -> Finding | None:
    """The likeliest reason, if any, to think that these are not the predictions that the user meant to score."""
    name = quoted(prediction.name)
    if prediction.name == scorer.outcome.name:
        message = f"{name} is the outcome itself, so its perfect score means nothing."
        return Finding("prediction-is-outcome", "warning", message, remedies=(_CHOOSE_PREDICTIONS,))
    if not len(evaluation.rows):
        return None
    if not model.is_score and is_reversed(evaluation):
        return _reversed(scorer, prediction)
    # A premium holds costs and profit too, and a published score is scored to find out how far off it is.
    if (
        not (prediction.is_labels or model.is_tariff or model.is_score)
        and (ratio := scale_error(evaluation)) is not None
    ):
        return _off_by_factor(scorer, name, ratio)
    if not model.is_score and (ratio := spread_error(evaluation)) is not None:
        message = (
            f"{name} varies {figure(ratio, 2)} times as much as would fit {quoted(scorer.outcome.name)}. "
            "Check that it is in the outcome's units."
        )
        return Finding("prediction-scale", "warning", message, remedies=(_CHOOSE_PREDICTIONS,))
    return _near_perfect(scorer, prediction, evaluation)


def _near_perfect(scorer: Scorer, prediction: Prediction, evaluation: Evaluation) -> Finding | None:
    if not (len(evaluation.rows) and is_near_perfect(evaluation)):
        return None
    message = (
        f"{quoted(prediction.name)} predicts {quoted(scorer.outcome.name)} almost perfectly, which is rare on unseen "
        "rows. Check that no predictor gives the outcome away, and that each row was predicted by a model not trained "
        "on it."
    )
    return Finding("near-perfect-prediction", "warning", message, columns=(prediction.name,))


def _reversed(scorer: Scorer, prediction: Prediction) -> Finding:
    outcome, name = scorer.outcome, quoted(prediction.name)

    def check_that(cause: str) -> Finding:
        message = f"{name} runs against {quoted(outcome.name)}, and does worse than guessing. Check that {cause}."
        return Finding("reversed-prediction", "warning", message, remedies=(_CHOOSE_PREDICTIONS,))

    if not isinstance(outcome, ClassOutcome):
        return check_that("its sign is not reversed")
    if outcome.positive is None or prediction.is_labels or len(prediction.columns) > 1:
        return check_that("its classes are not swapped")
    taken, other = outcome.labels[outcome.positive], outcome.labels[1 - outcome.positive]
    instead = outcome.members(1 - outcome.positive) if outcome.undivided else other
    return Finding(
        "reversed-prediction",
        "warning",
        f"{name} is scored as the probability that {quoted(outcome.name)} is {quoted(taken)}, and does worse than "
        f"guessing. It looks like the probability of {quoted(other)}. If it is, its scores here are wrong.",
        remedies=(Remedy(f"Score it as the probability of {quoted(other)}", "positive", instead),),
    )


def _off_by_factor(scorer: Scorer, name: str, ratio: float) -> Finding:
    message = f"In total, {name} predicts {figure(ratio, 2)} times what happened. "
    remedies: tuple[Remedy, ...] = ()
    if scorer.outcome.has_probabilities:
        message += "If the model was trained on reweighted or resampled classes, recalibrate its probabilities."
    elif scorer.data.exposure is None:
        message += "Check that it is in the outcome's units. "
        message += "If it is a rate and the outcome a total, name the exposure."
        remedies = (Remedy("Choose the exposure", "weight"),)
    else:
        exposure = quoted(str(scorer.data.exposure_name))
        message += f"Check its units, and whether it is a total or a rate per unit of {exposure}."
        remedies = (Remedy("Say whether it is a total", "prediction_is"),)
    return Finding("prediction-scale", "warning", message, remedies=remedies)


def zero_finding(scorer: Scorer, zero: ModelScores) -> Finding:
    return Finding(
        "mae-rewards-zero",
        "warning",
        f"{quoted(scorer.outcome.name)} is mostly zero ({percent(min(scorer.zero_share, 1))} of what is scored), so "
        f"{scorer.metric.title} rewards predicting zero. Always predicting 0 scores "
        f"{score_text(zero.by_unit[scorer.unit.name])}, and a model that gets the average right can do worse.",
        remedies=(Remedy("Use the default metric", "metric", None),),
    )


def pooling_findings(scorer: Scorer, overall_mean: ModelScores) -> Iterator[Finding]:
    """A fold that is rich in a class trains on rows that are poor in it, which biases a ranking over all folds."""
    metric, score = scorer.metric, overall_mean.by_unit[scorer.unit.name].value
    if (
        metric.chance is not None
        and score is not None
        and abs(score - metric.chance) > 2 * _POOLING_BIAS * (1 - metric.chance)
    ):
        by_fold = overall_mean.by_unit["fold"].value is not None
        differ_in = "class shares" if scorer.outcome.has_probabilities else "mean outcomes"
        yield Finding(
            "pooling-bias",
            "warning",
            f"With all folds ranked together, a model that knows nothing scores {figure(score, 2)} by {metric.title}, "
            f"because the folds differ in their {differ_in}. A real model's score can be biased in the same way. "
            + ("Go by the mean of the folds' own scores." if by_fold else "Use folds that each hold every class."),
            remedies=(Remedy("Average the folds' own scores", "unit", "fold"),) if by_fold else (),
        )


def opened_test_findings(settings: Settings) -> Iterator[Finding]:
    """Put on record that the test part has been scored, now or earlier."""
    if settings.score_test or settings.test_opened:
        yield Finding(
            "test-part-opened",
            "info",
            f"The test part {'was opened' if settings.score_test else 'was opened earlier'} for a final score. That "
            "score vouches only for a model that was chosen before it was seen.",
        )


def unverified_findings(settings: Settings) -> Iterator[Finding]:
    """Warn of predictions that are older than the new folds they are scored on. A tariff needs no folds of its own."""
    names = [name for name in settings.prediction if name not in settings.tariff]
    if names and not settings.keeps_earlier_folds:
        as_tariffs = (
            Remedy(f"{quoted(name)} is a tariff, not fitted to these rows", "tariff", (*settings.tariff, name))
            for name in names[:2]
        )
        yield Finding(
            "predictions-unverified",
            "warning",
            "These folds were made after the predictions, so they cannot vouch for them. Audit the folds that the "
            "model was fitted on.",
            remedies=(Remedy("Choose the fold column", "fold_column"), *as_tariffs),
        )
