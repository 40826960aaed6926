import numpy as np
import pandas as pd
import pytest

from foldstudio import audit_folds, make_folds
from tests.study.fitting.clinic import PREDICTORS, clinic

FIT = {"group": "patient", "fit": "linear", "predictor": PREDICTORS, "folds": 2}


def score(folds):
    return folds.scores.predictions[0].by_unit["record"].value


@pytest.mark.parametrize(
    ("outcome", "settings", "prediction"),
    [
        ("normal", {}, "predicted_linear"),
        ("binomial", {"repeats": 2}, "predicted_linear"),
        ("multinomial", {}, "predicted_linear_"),
        ("poisson", {"weight": "years"}, "predicted_linear"),
    ],
)
def test_exported_predictions_score_the_same_when_read_back(outcome, settings, prediction, tmp_path):
    made = make_folds(clinic(40), outcome=outcome, **FIT, **settings)
    (out,) = made.export(tmp_path / "out.csv")
    scoring = {"outcome": outcome, "prediction": prediction, "weight": settings.get("weight")}
    assert score(audit_folds(out, group="patient", fold_column=made.columns, **scoring)) == pytest.approx(score(made))


@pytest.mark.parametrize("target", ["csv", "xlsx", "parquet"])
@pytest.mark.parametrize("source", ["csv", "xlsx", "parquet"])
def test_predictions_are_numbers_in_every_format_and_blank_in_the_test_part(source, target, tmp_path):
    path, kinds = tmp_path / f"data.{source}", {"xlsx": "excel"}
    getattr(clinic(40), f"to_{kinds.get(source, source)}")(path, index=False)
    (out,) = make_folds(path, outcome="normal", test_share=0.2, **FIT).export(tmp_path / f"out.{target}")
    written = getattr(pd, f"read_{kinds.get(target, target)}")(
        out, **({"dtype": object, "engine": "openpyxl"} if target == "xlsx" else {})
    )
    assert all(isinstance(value, float) for value in written["predicted_linear"])
    assert (written["predicted_linear"].isna() == (written["fold"] == "test")).all()


def test_a_copy_keeps_its_decimal_comma_and_its_own_column_of_that_name(tmp_path):
    clinic(40).assign(predicted_linear="mine").to_csv(tmp_path / "data.csv", sep=";", decimal=",", index=False)
    (out,) = make_folds(tmp_path / "data.csv", outcome="normal", **FIT).export(tmp_path / "out.csv")
    written = pd.read_csv(out, sep=";", decimal=",")
    assert set(written["predicted_linear"]) == {"mine"}
    assert written["predicted_linear_new"].dtype == np.float64


def test_a_back_test_gets_one_column(tmp_path):
    made = make_folds(clinic(40), outcome="normal", target="later", time="year", **FIT)
    written = pd.read_csv(made.export(tmp_path / "out.csv")[0])
    validated = (written[list(made.columns)] == "validate").any(axis=1)
    assert (written["predicted_linear"].notna() == validated).all()
