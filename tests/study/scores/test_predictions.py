"""Predictions are numbers, probabilities or labels; missing ones are named and impossible ones refused."""

import numpy as np
import pytest

from foldstudio.base.errors import InputError
from foldstudio.settings.settings import Settings
from foldstudio.study.scores.predictions import default_metric
from foldstudio.table.derive import derive_dataset
from tests.scoring.builders import folds_of, scores_of
from tests.table.builders import codes_of, offered, table_of

FOLDS = [0, 0, 1, 1]
PETS = ["cat", "dog", "fish", "cat"]


def record_score(scores):
    return scores.predictions[0].by_unit["record"].value


def test_a_probability_is_of_the_positive_class():
    columns = {"y": ["yes", "no", "yes", "no"], "p": ["90%", "10%", "90%", "10%"]}
    assert record_score(scores_of(FOLDS, "brier", **columns)) == pytest.approx(0.01)
    assert record_score(scores_of(FOLDS, "brier", positive="no", **columns)) == pytest.approx(0.81)


@pytest.mark.parametrize(
    ("y", "labels", "positive"),
    [
        (PETS, ["Cat ", "dog", "cat", "cat"], None),
        (["yes", "no", "yes", "no"], ["YES", "no", "no", "no"], None),
        ([1, 2, 1, 2], [1, 2, 2, 2], None),
        ([1, 0, 1, 0], [1, 0, 0, 0], "0"),
    ],
)
def test_labels_are_scored_by_error_rate_alone(y, labels, positive):
    scores = scores_of(FOLDS, "error-rate", positive=positive, y=y, p=labels)
    assert (record_score(scores), list(scores.predictions[0].by_metric)) == (0.25, ["error-rate"])
    data = derive_dataset(table_of(y=y, p=labels), outcome="y", positive=(positive,) if positive else ())
    assert default_metric(data, Settings(prediction=("p",))) == "error-rate"
    with pytest.raises(InputError, match="needs probabilities") as raised:
        scores_of(FOLDS, "log-loss", positive=positive, y=y, p=labels)
    assert offered(raised.value) == [("metric", "error-rate")]


def test_zeros_and_ones_are_scored_by_error_rate_by_default():
    data = derive_dataset(table_of(y=[0, 1, 0, 1], hard=[0, 1, 1, None], soft=[0, 1, 0.5, 1]), outcome="y")
    metrics = [default_metric(data, Settings(prediction=(name,))) for name in ("hard", "soft")]
    assert metrics == ["error-rate", "log-loss"]


def test_a_prefix_names_one_column_per_class():
    columns = {"p_Fish": [0.2] * 4, "p_cat": [0.5] * 4, "p_dog": [0.3] * 4}
    scores = scores_of(FOLDS, "log-loss", predictions=["p_"], y=PETS, **columns)
    assert record_score(scores) == pytest.approx(-np.log([0.5, 0.3, 0.2, 0.5]).mean())


@pytest.mark.parametrize(
    ("metric", "columns", "message"),
    [
        ("brier", {"y": [0, 1, 0, 1], "p": [0.1, 1.2, 0, -0.1]}, "rows 3 and 5: the first is 1.2"),
        ("brier", {"y": [0, 1, 0, 1], "p": ["0.1", "0.2", "0.3", "oops"]}, '"oops" in row 5'),
        ("poisson-deviance", {"y": [0, 1, 2, 3], "p": [1, 1, -1, 1]}, '"p" is below 0 in row 4'),
        ("poisson-deviance", {"y": [-1, 1, 2, 3], "p": [1] * 4}, '"y" is below 0 in row 2'),
        ("error-rate", {"y": PETS, "p": ["cat", "cow", "cat", "cat"]}, '"cow" in row 3'),
        ("brier", {"y": PETS, "p_cat": [1] * 4, "p_dog": [0] * 4}, 'no column "pfish"'),
        ("brier", {"y": PETS, "pcat": [1] * 4, "pdog": [0] * 4, "pfish": [0, 0, 0.5, 0]}, "add up to 1.*row 4"),
        ("brier", {"y": PETS}, 'no column "p"'),
    ],
)
def test_impossible_predictions_are_an_error_that_names_them(metric, columns, message):
    with pytest.raises(InputError, match=message):
        scores_of(FOLDS, metric, predictions=["p"], **columns)


def test_missing_predictions_are_counted_and_named():
    scores = scores_of(FOLDS, "mae", y=[1, 2, 3, None], p=["1", "NA", "5", ""])
    assert (record_score(scores), scores.predictions[0].scored_rows) == (1, 2)
    assert "no prediction for 1 row (33% of those validated; row 3)" in scores.findings[0].message


@pytest.mark.parametrize("metric", ["rmse", "log-loss", "auc"])
def test_a_column_with_no_predictions_scores_null(metric):
    scores = scores_of(FOLDS, metric, y=[0, 1, 0, 1], p=[None] * 4, q=[0.5] * 4)
    assert (record_score(scores), scores.comparisons[0].difference.value) == (None, None)
    assert scores.predictions[0].by_unit["record"].reason == "There are no rows to score."


def test_clipping_is_told():
    scores = scores_of(FOLDS, "log-loss", y=[0, 1, 0, 1], p=[0, 0, 0, 1])
    assert record_score(scores) == pytest.approx(-np.log(1e-15) / 4)
    assert codes_of(scores.findings) == ["clipped-probability"]


def test_test_rows_and_later_repeats_are_not_scored():
    plan = folds_of([0, 1, 0, 2], [1, 0, 0, 2], test_share=0.25)
    scores = scores_of(plan, "mae", y=[1, 2, 3, 400], p=[0] * 4)
    assert (record_score(scores), len(scores.predictions[0].by_split)) == (2, 4)
    assert codes_of(scores.findings) == ["unscored-prediction", "first-repeat-scored"]


def test_totals_given_for_rates_are_read_as_totals():
    columns = {"y": [10, 20, 30, 40], "exposure": [10] * 4}
    assert record_score(scores_of(FOLDS, "mae", p=[25] * 4, **columns)) == 1
    assert scores_of(FOLDS, "mae", p=[2.5] * 4, **columns).findings == ()
