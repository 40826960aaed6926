"""Scores by split and by repeat, and which model a comparison favours."""

import numpy as np
import pytest

from foldstudio.engine.plan import Labelling, Plan
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.prediction import OutOfFold, Prediction
from foldstudio.scoring.scorer import Scorer
from foldstudio.scoring.weighting.units import UNITS
from foldstudio.table.derive import derive_dataset
from tests.scoring.builders import folds_of, scores_of
from tests.studies import study_of
from tests.table.builders import codes_of, table_of

TWO_REPEATS = folds_of([0, 0, 1, 1], [0, 1, 0, 1])
PER_REPEAT = {"y": [1, 2, 3, 4], "p_r1": [2, 3, 4, 5], "p_r2": [4, 5, 6, 7]}


@pytest.mark.parametrize(("unit", "expected"), [("record", [4, 2]), ("group", [5.5, 2]), ("weight", [1.09, 2])])
def test_the_score_in_each_fold_follows_the_unit(unit, expected):
    columns = {"group": list("AABC"), "y": [49.5, 49.5, 10, 2], "exposure": [49.5, 49.5, 1, 1], "p": [0] * 4}
    assert scores_of([0, 0, 0, 1], "mae", unit, **columns).predictions[0].by_split == pytest.approx(expected)


@pytest.mark.parametrize("names", [["p"], ["p_"], ["p_r1", "p_r2"], ["p_r2", "p_r1"]])
def test_each_repeat_is_scored_by_its_own_column(names):
    scores = scores_of(TWO_REPEATS, "mae", predictions=names, **PER_REPEAT)
    (model,) = scores.predictions
    assert (model.name, model.by_unit["record"].value, model.by_repeat) == ("p", 2, (1, 3))
    assert model.by_split.tolist() == [1, 1, 3, 3]
    assert not [code for code in codes_of(scores.findings) if "repeat" in code]


def test_one_repeat_s_column_is_scored_on_that_repeat():
    scores = scores_of(TWO_REPEATS, "mae", predictions=["p_r2"], **PER_REPEAT)
    assert scores.predictions[0].by_repeat == (None, 3)
    assert "some-repeats-scored" in codes_of(scores.findings)


def test_class_probabilities_may_come_per_repeat():
    shares = {"r1": (0.5, 0.3, 0.2), "r2": (0.2, 0.2, 0.6)}
    columns = {f"p_{r}_{label}": [share] * 4 for r in shares for label, share in zip("abc", shares[r], strict=True)}
    (model,) = scores_of(TWO_REPEATS, "error-rate", predictions=["p"], y=list("aabc"), **columns).predictions
    assert model.by_repeat == (0.5, 0.75)


def test_a_row_may_be_predicted_anew_by_each_split():
    plan = Plan("splits", (Labelling.of_split([0], [2, 3], 4), Labelling.of_split([0, 1], [3], 4)))
    data = derive_dataset(table_of(y=[1, 2, 3, 4]), outcome="y")
    model = OutOfFold("fitted", tuple(Prediction("fitted", (np.full(4, value),)) for value in (0.0, 3.0)))
    scores = Scorer(data, data.outcome, plan, METRICS["mae"], UNITS["record"]).model(model)
    assert scores.by_split.tolist() == [3.5, 1]


def test_a_model_with_gaps_is_set_beside_the_baseline_on_its_own_rows():
    (model,) = scores_of([0, 0, 1, 1], "mae", y=[1, 3, 2, 100], p=[1, 3, 2, None]).predictions
    assert model.baseline_on_same_rows.value == pytest.approx((50 + 48 + 0) / 3)


@pytest.mark.parametrize("metric", ["auc", "log-loss", "error-rate"])
@pytest.mark.parametrize("names", [["sharp", "blunt"], ["blunt", "sharp"]])
def test_the_better_model_wins_whichever_way_the_metric_runs(metric, names):
    random = np.random.default_rng(1)
    y = random.integers(0, 2, 400)
    columns = {
        name: 1 / (1 + np.exp(skill * (0.5 - y) + random.normal(size=400)))
        for name, skill in (("sharp", 2), ("blunt", 0.3))
    }
    (comparison,) = scores_of(np.arange(400) % 5, metric, predictions=names, y=y, **columns).comparisons
    assert comparison.better == "sharp"


def test_under_a_heavy_tail_the_winner_by_rmse_is_named_with_a_least_gap():
    random = np.random.default_rng(1)
    mean = random.lognormal(size=3000)
    scores = scores_of(
        np.arange(3000) % 5, "rmse", y=mean * random.lognormal(-0.5, 1, 3000), flat=0 * mean + 1.6, p=mean
    )
    (comparison,) = scores.comparisons
    low, high = comparison.interval.bounds
    assert (comparison.better, high) == ("p", None)
    assert 0 < low < comparison.difference.value


def test_within_a_split_each_group_counts_equally_whatever_it_has_in_other_splits():
    frame = {"id": list("ABBAAAB"), "fold": [1, 1, 1, 2, 2, 2, 2], "y": [1.0, 3, 5, 2, 4, 6, 10], "p": 0.0}
    settings = {"group": "id", "target": "known", "fold_column": "fold", "outcome": "y", "prediction": "p"}
    scores = study_of(frame, metric="mae", unit="group", **settings).scores
    assert scores.predictions[0].by_split.tolist() == pytest.approx([(1 + 4) / 2, (4 + 10) / 2])
