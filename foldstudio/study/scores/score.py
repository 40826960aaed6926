"""A study's scores: the baselines, the leakage check, and each model's predictions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations

from foldstudio.base.errors import InputError
from foldstudio.base.settings.remedy import Remedy
from foldstudio.engine.plan import Plan
from foldstudio.scoring.baselines.leakage import check_leakage
from foldstudio.scoring.baselines.rules import ZERO
from foldstudio.scoring.final_score import plan_of_test_part
from foldstudio.scoring.measures.factors import measure_factors
from foldstudio.scoring.measures.measure import measure_models
from foldstudio.scoring.measures.sites import measure_sites
from foldstudio.scoring.measures.thresholds import predicts_one_risk
from foldstudio.scoring.metrics import metrics_with
from foldstudio.scoring.prediction import OutOfFold
from foldstudio.scoring.results import Leakage, Scores
from foldstudio.scoring.scorer import Scorer
from foldstudio.scoring.uncertainty.margins import Claims
from foldstudio.scoring.weighting.units import UNITS
from foldstudio.settings.settings import Settings
from foldstudio.study.choices import Choices
from foldstudio.study.ladder.results import FittedLadder, ladder_findings
from foldstudio.study.scores.crossings import find_crossings
from foldstudio.study.scores.drift import drift_findings
from foldstudio.study.scores.findings import pooling_findings, prediction_findings, zero_finding
from foldstudio.study.scores.predictions import table_models
from foldstudio.study.scores.segments import read_factors, read_segments, read_sites, site_findings
from foldstudio.table.columns.roles import Columns
from foldstudio.table.dataset import Dataset
from foldstudio.table.ids.sites import are_sites


def score_study(
    data: Dataset,
    plan: Plan,
    settings: Settings,
    choices: Choices,
    fitted: Sequence[OutOfFold] = (),
    columns: Columns | None = None,
    rungs: FittedLadder | None = None,
    refitted: Mapping[str, Leakage] | None = None,
) -> Scores | None:
    """None without an outcome. `refitted` is the leakage check of each fitted model."""
    if data.outcome is None or data.outcome.why_unscorable:
        return None
    models = (*table_models(data, plan, settings, choices.metric), *fitted)
    metrics = metrics_with(power := settings.in_force("tweedie_power"))
    scorer = Scorer(data, data.outcome, plan, metrics[choices.metric], UNITS[choices.unit], tuple(metrics.values()))
    test = replace(scorer, plan=_test_plan(plan), chosen_baseline=scorer.baseline) if settings.score_test else None
    baselines = tuple(scorer.baselines.values())
    # Only a model that was trained on the other folds can be biased by how the folds differ.
    pooling = [] if models and all(one.is_tariff for one in models) else list(pooling_findings(scorer, baselines[0]))
    findings = [one for model in models for one in prediction_findings(scorer, model, test, model in fitted)] + pooling
    findings += [zero_finding(scorer, scorer.baselines[ZERO])] if ZERO in scorer.baselines else []
    findings += drift_findings(scorer, test, models) if test else ()
    predictions = tuple(scorer.model(model) for model in models)
    if test:
        baselines = tuple(replace(one, test=test.rule_scores(rule)) for rule, one in scorer.baselines.items())
        predictions = tuple(replace(one, test=test.model(own)) for one, own in zip(predictions, models, strict=True))
    notes = [f"The Tweedie power is {power:g}."] if choices.metric == "tweedie-deviance" else []
    if models and data.outcome.follow_up and scorer.trains_on_the_past and plan.splits_per_repeat > 1:
        notes.append("C and the AUC compare only rows of the same split.")
    columns = columns or Columns.of(data)
    crossings = tuple(find_crossings(columns, [scorer.errors(one) for one in models])) if models else ()
    by_site = read_sites(data) if models and are_sites(data.groups) else None
    sites = {one.name: own for one in models if by_site and (own := measure_sites(scorer, one, by_site))}
    findings += site_findings(sites, data.groups.noun)
    pairs = list(combinations(models, 2))
    ladder = rungs.scored(scorer) if rungs else None
    findings += ladder_findings(ladder) if ladder else ()
    # A copy holds none of the cells that have been read so far.
    unread = replace(columns)
    scores = Scores(
        choices.metric,
        choices.unit,
        baselines,
        next(one for one in baselines if one.name == scorer.baseline.name),
        predictions,
        tuple(scorer.comparison(*pair, Claims(len(pairs), crossings)) for pair in pairs),
        tuple(findings),
        positive=data.positive_label,
        fitted=tuple(one.name for one in fitted),
        is_pooling_biased=bool(pooling),
        notes=tuple(notes),
        ladder=ladder,
        sites=sites,
        work_out_factors=lambda: measure_factors(scorer, models, read_factors(unread, settings)),
        work_out_leakage=partial(_leakage, scorer, choices.seed, refitted or {}),
        readings=tuple(model.reading for model in models if model.reading),
    )
    if not models:
        return scores
    by = read_segments(data, settings.by) if settings.by else None
    claims = Claims(len(models), crossings)
    return replace(scores, work_out_measures=partial(measure_models, scorer, models, scores, by, claims, test))


def _leakage(scorer: Scorer, seed: int, refitted: Mapping[str, Leakage]) -> Leakage | None:
    # The last split of a plan in time order covers the most rows.
    leakage = check_leakage(scorer.outcome, scorer.data.groups.codes, scorer.split_rows(0)[-1], seed)
    return leakage and replace(leakage, models=refitted)


def refuse_unscorable(data: Dataset, plan: Plan, settings: Settings, choices: Choices) -> None:
    """Raise InputError for scoring settings that cannot be followed, before anyone looks at the scores."""
    if data.outcome and (reason := data.outcome.why_unscorable):
        if asked := [name for name in ("prediction", "tariff", "fit") if getattr(settings, name)]:
            raise InputError(reason, *(Remedy("Do without it", name, None) for name in asked))
        return
    if settings.prediction_is == "total" and data.outcome and data.outcome.has_probabilities:
        raise InputError("A probability or a class cannot be a total.", Remedy("Do without it", "prediction_is", None))
    if settings.threshold and data.outcome and not predicts_one_risk(data.outcome):
        message = "A threshold needs a yes-or-no outcome, or a time to an event."
        raise InputError(message, Remedy("Do without it", "threshold", None))
    table_models(data, plan, settings, choices.metric)
    if settings.by:
        data.table.column(settings.by)
    if settings.score_test:
        _test_plan(plan)


def _test_plan(plan: Plan) -> Plan:
    if (test := plan_of_test_part(plan)) is None:
        raise InputError("These folds set aside no test part to score.", Remedy("Do without it", "score_test", None))
    return test
