"""Weak spots, their rate of false alarms, and the one-way charts."""

import numpy as np
import pytest

from foldstudio.charts.data import chart_data
from foldstudio.report.summary.summary import study_summary
from tests.report.plain_text import report_text
from tests.scoring.measures.weak_spot_worlds import WORLDS, spots_in, world
from tests.studies import study_of


@pytest.mark.parametrize("kind", WORLDS)
def test_a_sound_model_seldom_has_a_weak_spot_and_a_real_one_is_found(kind):
    assert sum(bool(spots_in(kind, seed)) for seed in range(20)) <= 1
    assert sum(("c0", "a") in spots_in(kind, seed, planted=3) for seed in range(5)) >= 3


@pytest.mark.parametrize("repeats", [1, 2])
def test_the_worst_weak_spot_leads_the_list_the_charts_and_the_sentence(repeats):
    frame, settings = world("counts", 1, planted=3)
    study = study_of(frame, **settings | {"prediction": (), "tariff": "p", "repeats": repeats, "prediction_is": "rate"})
    worst, rows = study_summary(study)["predictions"]["p"]["weak_spots"][0], frame[frame["c0"] == "a"]
    assert (worst["column"], worst["level"]) == ("c0", "a")
    assert worst["actual_over_expected"] == pytest.approx(rows["y"].sum() / (rows["p"] * rows["exposure"]).sum())
    assert worst["share"] == pytest.approx(rows["exposure"].sum() / frame["exposure"].sum())
    assert next(one.key for one in chart_data(study) if "factor" in one.key) == "scores:factor:c0"
    assert 'The weakest spot of "p" is where "c0" is "a"' in report_text(study)


def test_only_columns_that_are_known_in_advance_are_factors():
    frame, settings = world("risks", 0)
    study = study_of(frame.assign(paid=frame["y"] * frame["age"]), **settings, exclude="zone", fit="linear")
    assert {one.column for one in study.scores.factors["p"]} == {"x", "age", "c0", "rare"}


def test_a_level_that_may_name_a_person_is_withheld():
    frame, settings = world("risks", 0, planted=3)
    study = study_of(frame.assign(Doctor="Zz" + frame.pop("c0")).drop(columns="c0", errors="ignore"), **settings)
    assert '"Zza"' in report_text(study, show_ids=True)
    assert "Zz" not in report_text(study) + repr(chart_data(study, show_ids=False))


def test_levels_are_written_as_people_write_them_and_stay_distinct():
    frame, settings = world("risks", 0)
    days = np.datetime64("2020-01-01") + frame.index.to_numpy() % 100
    frame = frame.assign(Year=2008 + frame.index % 2, height=51.5 + frame["x"] / 1e4, start=days)
    frame["period"] = 201901 + frame.index % 2
    labels = {one.column: [at.label for at in one.levels] for one in study_of(frame, **settings).scores.factors["p"]}
    assert (labels["Year"], labels["start"][0]) == (["2008", "2009"], "2020-01-01 to 2020-01-10")
    assert labels["period"] == ["201901", "201902"]
    assert len(set(labels["height"])) == 10
