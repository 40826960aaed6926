"""The reference models find the shapes that an analyst would: cycles, bends, codes and skew."""

import numpy as np
import pandas as pd
import pytest

from foldstudio.report.sections.models import model_facts
from tests.study.fitting.clinic import with_models

ROWS = 1500


@pytest.fixture
def random():
    return np.random.default_rng(0)


def fit(x, y, **settings):
    frame = pd.DataFrame({"patient": [f"P{row}" for row in range(len(y))], "x": x, "y": y})
    return with_models(frame, **{"outcome": "y", "predictor": ("x",), "folds": 2} | settings)


def unexplained(study, truth):
    """Each model's squared error against the true means, as a share of their variance."""
    return [
        np.nanmean([np.square(one.columns[0] - truth) for one in model.predictions.by_labelling]) / truth.var()
        for model in study.fits.models
    ]


@pytest.mark.parametrize("plan", [{}, {"target": "later", "time": "x"}])
@pytest.mark.parametrize("written", [None, "%d/%m/%Y", "%Y-%m-%d %H:%M"])
def test_dates_give_their_weekday_and_season_and_stay_one_predictor(random, plan, written):
    dates = pd.date_range("2011-01-01 09:30", periods=2 * ROWS)
    truth = np.asarray(2.0 * (dates.day_of_week >= 5) + np.sin(dates.day_of_year / 58))
    study = fit(dates.strftime(written) if written else dates, truth + random.normal(0, 0.5, len(dates)), **plan)
    assert max(unexplained(study, truth)) < 0.1
    assert list(study.fits.strength) == ["x"]
    assert all(dict(one.importance).keys() == {"x"} and one.importance[0][1] > 1 for one in study.fits.models)


@pytest.mark.parametrize("family", ["normal", "poisson", "binomial", "gamma"])
def test_the_linear_model_follows_a_bend(random, family):
    age = random.uniform(18, 80, 2 * ROWS)
    truth = 0.1 + 0.8 * np.square((age - 49) / 31)
    outcomes = {
        "normal": random.normal(truth, 0.3),
        "poisson": random.poisson(truth),
        "binomial": random.binomial(1, truth),
        "gamma": random.gamma(2, truth / 2),
    }
    study = fit(np.where(random.random(len(age)) < 0.01, np.nan, age), outcomes[family], fit=("linear",))
    assert study.fits.family.name == family
    assert unexplained(study, truth)[0] < 0.15


def test_codes_written_as_numbers_do_as_well_as_text(random):
    codes = random.integers(0, 20, 2 * ROWS)
    truth = np.exp(random.normal(0, 0.5, 20))[codes]
    counts = random.poisson(truth)
    as_numbers, as_text = (fit(x, counts, fit=("linear",)) for x in (codes, [f"T{code}" for code in codes]))
    assert unexplained(as_numbers, truth)[0] < unexplained(as_text, truth)[0] + 0.02


def test_an_outcome_without_noise_is_fitted(random):
    codes = random.integers(0, 6, ROWS)
    truth = np.array([-3, 8, 1, 0, 9, -4.5])[codes]
    assert max(unexplained(fit(codes, truth), truth)) < 0.01


@pytest.mark.parametrize(
    ("draw", "family"),
    [
        (lambda random, x: random.gamma(1, np.exp(7 + x)), "gamma"),
        (lambda random, x: random.lognormal(x / 2, 1.5), "gamma"),
        (lambda random, x: random.gamma(1, np.exp(7 + x)) * (random.random(ROWS) > 0.05), "tweedie"),
        (lambda random, x: random.normal(170 + 5 * x, 7), "normal"),
        (lambda random, x: random.normal(np.exp(x) + 5, 1), "normal"),
    ],
    ids=["gamma", "lognormal", "a few zeros", "heights", "skewed by its predictor alone"],
)
def test_the_family_of_positive_amounts(random, draw, family):
    x = random.normal(size=ROWS)
    study = fit(np.exp(x), draw(random, x))
    assert study.fits.family.name == family
    assert not study.fits.notes


def test_an_amount_in_proportion_to_a_size_is_predicted_so(random):
    size = random.gamma(2, 100, ROWS)
    study = fit(size, random.gamma(10, size / 10), fit=("linear",))
    assert study.fits.family.name == "gamma"
    assert unexplained(study, size)[0] < 0.02


def test_a_validation_row_that_the_gamma_family_rules_out_leaves_the_importances_finite(random):
    x = random.normal(size=ROWS)
    study = fit(x, np.append(random.gamma(1, np.exp(x[1:])), -1))
    assert study.fits.notes
    assert all(np.isfinite(one.importance[0][1]) for one in study.fits.models)


def test_amounts_over_many_orders_of_magnitude_do_not_throw_the_trees_off(random):
    x = random.uniform(0, 9, ROWS)
    predicted = fit(x, random.gamma(5, np.exp(x) / 5)).fits.models[1].predictions.by_labelling[0].columns[0]
    assert np.abs(np.log(predicted) - x).mean() < 0.25


def test_a_scale_is_not_called_a_count(random):
    study = fit(random.normal(size=200), random.integers(0, 7, 200))
    assert dict(model_facts(study, study.fits))["Family"] == "Poisson, as the outcome is a small whole number"
