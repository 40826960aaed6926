"""Snapshots of the wording. To accept a change, run these with FOLDSTUDIO_UPDATE_SNAPSHOTS=1 and read the diff.

The labels are fixed here, so that a better search changes no snapshot.
"""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from foldstudio.base.version import __version__
from foldstudio.engine.plan import Labelling, Plan
from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.statement import statement
from foldstudio.scoring.wording import limits_text
from tests.report.plain_text import report_text
from tests.report.plans import FAILING, PLANS, planned
from tests.studies import ids_of_sizes, study_of

SNAPSHOTS = Path(__file__).parent / "snapshots"


def claims(sizes=(2, 3, 4, 5) * 15):
    policy = np.repeat(np.arange(len(sizes)), sizes)
    row = np.arange(len(policy))
    loss = 100.0 + 10 * (policy * 7 % 11) + row * 5 % 13
    return pd.DataFrame(
        {
            "Policy": ids_of_sizes(sizes),
            "Year": 2019 + row % 4,
            "Loss": loss,
            "Claim": np.where(row * 7 % 10 < 3, "yes", "no"),
            "by policy": policy % 3 + 1,
            "by row": row % 3 + 1,
            "GLM": loss + row * 3 % 17 - 8,
            "Trees": loss + row * 5 % 23 - 11,
        }
    )


def dominated():
    frame = claims([150, *[2, 3] * 20]).drop(columns=["GLM", "Trees"])
    study = study_of(frame, group="Policy", outcome="Loss", folds=3, metric="mae", unit="group")
    codes = study.data.groups.codes
    return replace(study, plan=Plan("folds", (Labelling.of_folds(np.where(codes, codes // 21 + 1, 0), 3),)))


def in_time_order():
    frame = claims().drop(columns=["GLM", "Trees"])
    for split, year in enumerate((2021, 2022), start=1):
        frame[f"split_{split}"] = np.select([frame["Year"] < year, frame["Year"] == year], ["train", "validate"], "")
    return study_of(frame, group="Policy", outcome="Loss", fold_column="split_", time="Year")


STUDIES = {
    "two_models": lambda: study_of(
        claims(), group="Policy", outcome="Loss", fold_column="by policy", prediction=["GLM", "Trees"]
    ),
    "failed_audit": lambda: study_of(claims(), group="Policy", outcome="Claim", fold_column="by row"),
    "dominant_group": dominated,
    "time_order": in_time_order,
}


@pytest.mark.parametrize("name", STUDIES)
def test_the_report_reads_as_its_snapshot(name):
    text = report_text(STUDIES[name]()).replace(__version__, "VERSION")
    snapshot = SNAPSHOTS / f"{name}.txt"
    if os.environ.get("FOLDSTUDIO_UPDATE_SNAPSHOTS"):
        snapshot.write_text(text, encoding="utf-8")
    assert text == snapshot.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "phrases"),
    [
        ("stratified", ["Five-fold cross-validation grouped by policy: each of 120 policies is held out whole, once."]),
        ("stratified", ["stratified by loss, region and claim.", f"made with Fold Studio {__version__} (seed 1)."]),
        ("random", ["The folds are not stratified."]),
        ("audited names", ["made elsewhere and checked with"]),
        ("repeats", ["Three-fold", "repeated four times", "once in each repeat"]),
        ("test share", ["12-fold", "A test part of", "is set aside"]),
        ("excluded", ["rows without an ID are left out"]),
        ("known", ["cross-validation by row", "The same policy may be on both sides"]),
        ("no groups", ["cross-validation by row", "Scores are log loss, with each row counting equally."]),
        ("leave-one-out", ["Leave-one-out cross-validation grouped by policy: each of 120 policies"]),
        ("three parts", ["A holdout grouped by policy: the model is trained on", "A test part of"]),
        ("time", ["Back-testing in four splits", "a gap of 1 value of year", "The same policy may be on both"]),
        ("new and later", ["Back-testing in three splits grouped by policy", "of other policies"]),
        ("custom", ["Validation on three splits"]),
        ("audited with blank IDs", ["Two-fold", "is used only for training"]),
        ("exposure", ["with each row weighted by its exposure"]),
    ],
)
def test_the_statement_describes_the_plan(name, phrases):
    text = statement(Presenter(planned(name), False))
    assert [phrase for phrase in phrases if phrase not in text] == []


@pytest.mark.parametrize("name", PLANS)
def test_every_plan_gets_its_verdict_metric_and_unit_and_no_false_claim(name):
    study = planned(name)
    text = report_text(study)
    assert ("[Checks passed" in text) == (name not in FAILING)
    # Without groups, the policies cross folds.
    assert ("a leak is not ruled out]" in text) == (name == "no groups")
    assert ("[Checks failed" in text) == (name in FAILING)
    assert ("Measure: Scores are " if study.data.outcome else "Measure: No metric was chosen.") in text
    assert (" once." in statement(Presenter(study, False)).replace(" in each repeat", "")) == (
        study.passed and study.plan.shape == "folds"
    )


def test_the_statement_counts_what_is_scored_and_a_lone_event_is_a_finding():
    frame = claims().assign(Claim=lambda frame: np.where(frame["by policy"] == 2, "no", "yes"))
    frame.loc[[0, 1, 2, 5], "Claim"] = [None, "no", "yes", "no"]
    frame["by policy"] = frame["by policy"].astype(str).replace("3", "test")
    text = report_text(study_of(frame, group="Policy", outcome="Claim", fold_column="by policy", positive="yes"))
    assert "scores 139 rows of 40 policies, and not the 1 without a usable outcome." in text
    assert 'is "yes" in 69 of those rows, 1 to 68 per fold.' in text
    assert 'under 5 rows where "Claim" is "yes" (the fewest is 1)' in text


def test_limits_are_written_to_the_same_decimals():
    assert limits_text(-0.00002171, 0.0312) == "0.000 to 0.031"
    assert limits_text(1234.4, 1236.1) == "1,234.4 to 1,236.1"


def test_stored_folds_are_said_to_be_stored():
    assert "saved in the project file" in report_text(replace(planned("random"), origin="stored"))


def test_without_an_outcome_a_metric_is_named_only_if_it_was_chosen():
    text = report_text(study_of(claims(), group="Policy"))
    assert "rmse" not in text and "squared error" not in text and "each row counting equally" in text
    assert "mean absolute error" in report_text(study_of(claims(), group="Policy", metric="mae"))
