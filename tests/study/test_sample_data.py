import runpy

import pandas as pd
import pytest

from foldstudio import make_folds
from foldstudio.base.resources import resource_path
from foldstudio.study.sample_data import SAMPLE_PATH, SAMPLE_SETTINGS
from tests.studies import finding_of, study_of


@pytest.fixture(scope="module")
def generator():
    return runpy.run_path(str(resource_path("simulate_portfolio.py")))


def test_the_sample_is_what_its_generator_writes(generator):
    assert SAMPLE_PATH.read_text(encoding="utf-8") == generator["portfolio_csv"]()


def test_the_sample_shows_a_dominant_fleet():
    assert finding_of(make_folds(SAMPLE_PATH, **SAMPLE_SETTINGS.given()), "dominant-group")


def test_the_sample_raises_no_suspicion_but_names_its_give_away():
    study = study_of(pd.read_csv(SAMPLE_PATH), **SAMPLE_SETTINGS.given())
    assert study.verdict == "passed"
    assert [(one.severity, one.columns) for one in study.leaks.findings] == [("info", ("Claim",))]


def test_the_sample_shows_a_row_wise_leak():
    leakage = make_folds(SAMPLE_PATH, **SAMPLE_SETTINGS.given()).summary()["leakage"]
    assert leakage["row_wise"] < 0.95 * leakage["grouped"]
