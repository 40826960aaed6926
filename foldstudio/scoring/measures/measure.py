"""This module works out all the measures of a study's models."""

from collections.abc import Sequence

from foldstudio.base.progress import report_progress
from foldstudio.scoring.measures.calibration import actual_over_expected, calibration_slope, undefined
from foldstudio.scoring.measures.gain import gain
from foldstudio.scoring.measures.lift import double_lift_bins, lift_bins, ranking_curve
from foldstudio.scoring.measures.ranking import rank
from foldstudio.scoring.measures.segments import Segmentation, score_segments
from foldstudio.scoring.measures.values import Calibration, DoubleLift, Measures, ModelMeasures
from foldstudio.scoring.prediction import OutOfFold
from foldstudio.scoring.results import Scores
from foldstudio.scoring.scorer import Scorer


def measure_models(scorer: Scorer, models: Sequence[OutOfFold], scores: Scores, by: Segmentation | None) -> Measures:
    """Return each model's gain, calibration, curve and segments, their ranking, and the best one's double lift."""
    measures = {model.name: _measure(scorer, model, by) for model in models}
    values = {
        one.name: value for one in scores.predictions if (value := one.by_unit[scorer.unit.name].value) is not None
    }
    if not values:
        return Measures(measures, by=by.name if by else None)
    baseline = scores.baselines[-1 if scorer.is_zero_to_beat else 0]
    to_beat = baseline.by_unit[scorer.unit.name].value if scorer.metric.chance is None else scorer.metric.chance
    tariffs = [model.name for model in models if model.is_tariff]
    ranking = rank(values, measures, scores.comparisons, scorer.metric, (baseline.name, to_beat or 0), tariffs)
    best = [model for name in ranking.order for model in models if model.name == name and not model.is_labels]
    # A tariff is what the best model would replace, so those two are the pair to compare.
    if best and not best[0].is_tariff:
        best[1:] = sorted(best[1:], key=lambda model: not model.is_tariff)
    # Of more than two classes, two models' likeliest classes differ, so they predict no common quantity.
    is_one_quantity = scorer.outcome.kind == "number" or scorer.data.positive is not None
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


def _measure(scorer: Scorer, model: OutOfFold, by: Segmentation | None) -> ModelMeasures:
    report_progress(f"Measuring {model.name}")
    unit, noun, predicted = scorer.unit, scorer.data.groups.noun, scorer.predicted(model)
    repeats = [one for one in (scorer.evaluation(*item) for item in predicted.items()) if one.has_weight(unit)]
    if not repeats:
        return ModelMeasures(undefined("There are no rows to score."))
    over_baseline = gain([scorer.beside_baseline(*item) for item in predicted.items()], unit, noun)
    segments = tuple(score_segments(by, repeats, unit, noun, is_labels=model.is_labels)) if by else ()
    if model.is_labels:
        return ModelMeasures(over_baseline, segments=segments)
    report_progress(f"Measuring {model.name}")
    calibration = Calibration(
        actual_over_expected(repeats, unit, noun),
        calibration_slope(repeats, unit, noun),
        lift_bins(repeats, unit, noun),
    )
    return ModelMeasures(over_baseline, calibration, ranking_curve(repeats, unit), segments)
