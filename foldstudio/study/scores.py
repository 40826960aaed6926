"""A study's scores: the baselines, the leakage check, and each model's predictions."""

from itertools import combinations

from foldstudio.engine.plan import Plan
from foldstudio.scoring.leakage import check_leakage
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.results import Scores
from foldstudio.scoring.scorer import Scorer
from foldstudio.scoring.units import UNITS
from foldstudio.study.choices import Choices
from foldstudio.study.predictions import read_predictions
from foldstudio.study.score_findings import pooling_findings, prediction_findings, repeat_findings
from foldstudio.study.settings import Settings
from foldstudio.table.dataset import Dataset


def score_study(data: Dataset, plan: Plan, settings: Settings, choices: Choices) -> Scores | None:
    """None without an outcome."""
    if data.outcome is None:
        return None
    predictions = read_predictions(data, settings.prediction, choices.metric)
    scorer = Scorer(data, data.outcome, plan, METRICS[choices.metric], UNITS[choices.unit])
    findings = [finding for one in predictions for finding in prediction_findings(scorer, one)]
    # The last split of a plan in time order covers the most rows.
    leakage = check_leakage(data.outcome, data.positive, data.groups.codes, scorer.first_sides[-1], choices.seed)
    baselines = scorer.baselines()
    findings += pooling_findings(scorer, baselines[0])
    return Scores(
        choices.metric,
        choices.unit,
        baselines,
        tuple(scorer.model(one) for one in predictions),
        tuple(scorer.comparison(*pair) for pair in combinations(predictions, 2)),
        leakage,
        (*findings, *(repeat_findings(scorer) if predictions else ())),
    )
