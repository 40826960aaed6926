import runpy

import pytest

from foldstudio import make_folds
from foldstudio.base.resources import resource_path
from foldstudio.study.sample_data import SAMPLE_PATH, SAMPLE_SETTINGS
from tests.studies import finding_of


@pytest.fixture(scope="module")
def generator():
    return runpy.run_path(str(resource_path("simulate_portfolio.py")))


def test_the_sample_is_what_its_generator_writes(generator):
    assert SAMPLE_PATH.read_text(encoding="utf-8") == generator["portfolio_csv"]()


def test_the_sample_shows_a_dominant_fleet():
    assert finding_of(make_folds(SAMPLE_PATH, **SAMPLE_SETTINGS.given()), "dominant-group")
