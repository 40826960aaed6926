"""A study's scores: the baselines, the leakage check, and each model's predictions."""

from collections.abc import Sequence
from itertools import combinations

from foldstudio.engine.plan import Plan
from foldstudio.scoring.baselines.leakage import check_leakage
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.prediction import OutOfFold
from foldstudio.scoring.results import Scores
from foldstudio.scoring.scorer import Scorer
from foldstudio.scoring.weighting.units import UNITS
from foldstudio.study.scores.findings import pooling_findings, prediction_findings, table_notes, zero_finding
from foldstudio.study.scores.predictions import out_of_fold, read_predictions
from foldstudio.study.settings.choices import Choices
from foldstudio.study.settings.settings import Settings
from foldstudio.table.dataset import Dataset


def score_study(
    data: Dataset, plan: Plan, settings: Settings, choices: Choices, fitted: Sequence[OutOfFold] = ()
) -> Scores | None:
    """None without an outcome."""
    if data.outcome is None:
        return None
    columns = read_predictions(data, settings.prediction, choices.metric)
    models = (*out_of_fold(columns, plan, settings.fold_column), *fitted)
    scorer = Scorer(data, data.outcome, plan, METRICS[choices.metric], UNITS[choices.unit])
    # The last split of a plan in time order covers the most rows.
    leakage = check_leakage(data.outcome, data.positive, data.groups.codes, scorer.first_split_rows[-1], choices.seed)
    baselines = scorer.baselines()
    pooling = list(pooling_findings(scorer, baselines[0]))
    findings = [*(finding for model in models for finding in prediction_findings(scorer, model)), *pooling]
    if scorer.metric.rewards_median and scorer.zero_share > 0.5:
        baselines += (scorer.zero_baseline(),)
        findings.append(zero_finding(scorer, baselines[-1]))
    return Scores(
        choices.metric,
        choices.unit,
        baselines,
        tuple(scorer.model(model) for model in models),
        tuple(scorer.comparison(*pair) for pair in combinations(models, 2)),
        leakage,
        tuple(findings),
        positive=data.positive_label,
        is_pooling_biased=bool(pooling),
        notes=tuple(table_notes(scorer, baselines, bool(models))),
    )
