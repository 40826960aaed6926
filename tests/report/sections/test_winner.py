"""The better score is the one named, whether a metric's scores should be high or low."""

import numpy as np
import pytest

from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.ranking import comparison_table
from foldstudio.report.sections.scores import answer_sentence
from tests.studies import study_of

POLICY = np.arange(600) // 6
RISK = np.where(POLICY % 2, 0.85, 0.15)
FRAME = {
    "policy": POLICY,
    "claim": (np.random.default_rng(0).random(600) < RISK).astype(int),
    "good": RISK,
    "poor": np.random.default_rng(1).uniform(0.2, 0.8, 600),
}


@pytest.mark.parametrize("metric", ["auc", "brier"])
def test_the_score_to_beat_is_the_best_baseline(metric):
    study = study_of(FRAME, group="policy", outcome="claim", metric=metric, target="known")
    assert "predicting each policy's" in answer_sentence(Presenter(study, show_ids=False))


@pytest.mark.parametrize("metric", ["auc", "brier"])
@pytest.mark.parametrize("models", [("good", "poor"), ("poor", "good")])
def test_the_better_model_wins_a_comparison(metric, models):
    study = study_of(FRAME, group="policy", outcome="claim", metric=metric, prediction=models)
    ((ahead, behind, lead, limits, rows, verdict),) = comparison_table(study.scores, study.scores.comparisons).rows
    low, high = map(float, limits.split(" to "))
    assert (ahead, behind, rows, verdict) == ("good", "poor", "600", "Yes")
    assert 0 < low < float(lead) < high
