"""This module works out all the measures of a study's models."""

from collections.abc import Sequence
from dataclasses import replace

from foldstudio.base.progress import report_progress
from foldstudio.scoring.measures.calibration import actual_over_expected, calibration_slope, undefined
from foldstudio.scoring.measures.gain import gain
from foldstudio.scoring.measures.lift import double_lift_bins, lift_bins, lorenz_curve, roc_curve
from foldstudio.scoring.measures.ranking import rank
from foldstudio.scoring.measures.segments import Segmentation, score_segments
from foldstudio.scoring.measures.thresholds import ranked_risks
from foldstudio.scoring.measures.values import Calibration, DoubleLift, Measures, ModelMeasures
from foldstudio.scoring.prediction import OutOfFold
from foldstudio.scoring.results import Scores
from foldstudio.scoring.scorer import Scorer
from foldstudio.scoring.uncertainty.margins import Claims


def measure_models(
    scorer: Scorer,
    models: Sequence[OutOfFold],
    scores: Scores,
    by: Segmentation | None,
    claims: Claims,
    test: Scorer | None,
) -> Measures:
    """Return each model's gain, calibration, curve and segments, their ranking, and the best one's double lift."""
    measures = {model.name: _measure(scorer, model, by, claims) for model in models}
    if test:
        measures = {one.name: replace(measures[one.name], test=_measure(test, one, None, claims)) for one in models}
    values = {
        one.name: value for one in scores.predictions if (value := one.by_unit[scorer.unit.name].value) is not None
    }
    if not values:
        return Measures(measures, by=by.name if by else None)
    baseline = scores.baseline
    is_guessing = scorer.metric.chance is not None and not baseline.by_group
    to_beat = scorer.metric.chance if is_guessing else baseline.by_unit[scorer.unit.name].value
    tariffs = [model.name for model in models if model.is_tariff]
    ranking = rank(values, measures, scores.comparisons, scorer.metric, (baseline.name, to_beat or 0), tariffs)
    best = [model for name in ranking.order for model in models if model.name == name]
    best = [model for model in best if not (model.is_labels or model.is_score)]
    # A tariff is what the best model would replace, so those two are the pair to compare.
    if best and not best[0].is_tariff:
        best[1:] = sorted(best[1:], key=lambda model: not model.is_tariff)
    # Of more than two classes, two models' likeliest classes differ, so they predict no common quantity.
    is_one_quantity = not scorer.outcome.predicted_labels
    double_lift = None
    if (
        is_one_quantity
        and len(best) > 1
        and (pairs := [one for one in scorer.paired(*best[:2]) if one[0].has_weight(scorer.unit)])
    ):
        double_lift = DoubleLift(best[0].name, best[1].name, double_lift_bins(pairs, scorer.unit))
    is_within = any(one.has_interval_within_group for own in measures.values() for one in own.segments)
    note = by.members.note(scorer.data.groups.noun) if by and by.members and is_within else None
    return Measures(measures, ranking, double_lift, by.name if by else None, note)


def _measure(scorer: Scorer, model: OutOfFold, by: Segmentation | None, claims: Claims) -> ModelMeasures:
    report_progress(f"Measuring {model.name}")
    unit, noun, repeats = scorer.unit, scorer.data.groups.noun, scorer.evaluations(model)
    if not repeats:
        return ModelMeasures(undefined("There are no rows to score."))
    pairs = [scorer.beside_baseline(*item) for item in scorer.predicted(model).items()]
    over_baseline = gain(pairs, unit, noun, claims, by_group=scorer.baseline.by_group)
    segments = tuple(score_segments(by, repeats, unit, noun, is_labels=model.is_labels or model.is_score)) if by else ()
    if model.is_labels:
        return ModelMeasures(over_baseline, segments=segments)
    risks = ranked_risks(repeats, unit)
    curve = roc_curve(risks) if risks else lorenz_curve(repeats, unit)
    if model.is_score:
        return ModelMeasures(over_baseline, None, curve, segments)
    report_progress(f"Measuring {model.name}")
    calibration = Calibration(
        actual_over_expected(repeats, unit, noun),
        calibration_slope(repeats, unit, noun),
        lift_bins(repeats, unit, noun),
        model.is_rebased,
    )
    return ModelMeasures(over_baseline, calibration, curve, segments, risks)
