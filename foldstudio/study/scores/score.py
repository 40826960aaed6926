"""A study's scores: the baselines, the leakage check, and each model's predictions."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations

from foldstudio.base.errors import InputError
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.variables import Classes
from foldstudio.engine.plan import Plan
from foldstudio.scoring.baselines.leakage import check_leakage
from foldstudio.scoring.final_score import plan_of_test_part
from foldstudio.scoring.measures.measure import measure_models
from foldstudio.scoring.metrics import metrics_with
from foldstudio.scoring.prediction import OutOfFold
from foldstudio.scoring.results import Scores
from foldstudio.scoring.scorer import Scorer
from foldstudio.scoring.weighting.units import UNITS
from foldstudio.study.scores.findings import (
    pooling_findings,
    prediction_findings,
    table_notes,
    zero_finding,
)
from foldstudio.study.scores.predictions import table_models
from foldstudio.study.scores.segments import read_segments
from foldstudio.study.settings.choices import Choices
from foldstudio.study.settings.settings import Settings
from foldstudio.table.dataset import Dataset


def score_study(
    data: Dataset, plan: Plan, settings: Settings, choices: Choices, fitted: Sequence[OutOfFold] = ()
) -> Scores | None:
    """None without an outcome."""
    if data.outcome is None:
        return None
    models = (*table_models(data, plan, settings, choices.metric), *fitted)
    metrics = metrics_with(power := settings.in_force("tweedie_power"))
    scorer = Scorer(data, data.outcome, plan, metrics[choices.metric], UNITS[choices.unit], tuple(metrics.values()))
    test = replace(scorer, plan=_test_plan(plan)) if settings.score_test else None
    # The last split of a plan in time order covers the most rows.
    leakage = check_leakage(data.outcome, data.positive, data.groups.codes, scorer.first_split_rows[-1], choices.seed)
    baselines = scorer.baselines()
    # Only a model that was trained on the other folds can be biased by how the folds differ.
    pooling = [] if models and all(one.is_tariff for one in models) else list(pooling_findings(scorer, baselines[0]))
    findings = [*(finding for model in models for finding in prediction_findings(scorer, model, test)), *pooling]
    if scorer.is_zero_to_beat:
        baselines += (scorer.zero_baseline(),)
        findings.append(zero_finding(scorer, baselines[-1]))
    predictions = tuple(scorer.model(model) for model in models)
    if test:
        final = (*test.baselines(), *([test.zero_baseline()] if scorer.is_zero_to_beat else []))
        baselines = tuple(replace(one, test=own) for one, own in zip(baselines, final, strict=True))
        predictions = tuple(replace(one, test=test.model(own)) for one, own in zip(predictions, models, strict=True))
    notes = [f"The Tweedie power is {power:g}."] if choices.metric == "tweedie-deviance" else []
    scores = Scores(
        choices.metric,
        choices.unit,
        baselines,
        predictions,
        tuple(scorer.comparison(*pair) for pair in combinations(models, 2)),
        leakage,
        tuple(findings),
        positive=data.positive_label,
        is_pooling_biased=bool(pooling),
        notes=(*notes, *table_notes(scorer, baselines, bool(models))),
    )
    if not models:
        return scores
    by = read_segments(data, settings.by) if settings.by else None
    return replace(scores, work_out_measures=partial(measure_models, scorer, models, scores, by))


def refuse_unscorable(data: Dataset, plan: Plan, settings: Settings, choices: Choices) -> None:
    """Raise InputError for scoring settings that cannot be followed, before anyone looks at the scores."""
    if settings.prediction_is == "total" and isinstance(data.outcome, Classes):
        raise InputError("A probability or a class cannot be a total.", Remedy("Do without it", "prediction_is", None))
    table_models(data, plan, settings, choices.metric)
    if settings.by:
        data.table.column(settings.by)
    if settings.score_test:
        _test_plan(plan)


def _test_plan(plan: Plan) -> Plan:
    if (test := plan_of_test_part(plan)) is None:
        raise InputError("These folds set aside no test part to score.", Remedy("Do without it", "score_test", None))
    return test
