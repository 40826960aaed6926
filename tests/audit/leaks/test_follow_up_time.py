"""A status beside its follow-up time is suspected, kept from the models, and one click from a time to an event."""

import numpy as np
import pandas as pd
import pytest

from foldstudio.settings.settings import Settings
from foldstudio.study.fitting.fit import choose_predictors
from foldstudio.study.make import make_study
from foldstudio.ui.models.form.editing import edited
from tests.studies import finding_of, study_of
from tests.trial import TRIAL, trial

ROWS = trial(400).assign(Status=lambda rows: (rows["Status"] == "Died") * 1)
PLAN = {"group": "Centre", "method": "random"}


def predictors(study):
    return [one.name for one in choose_predictors(study)[0]]


@pytest.mark.parametrize(
    ("status", "time"), [("status", "time"), ("death", "futime"), ("rel", "edrel"), ("Churn", "tenure")]
)
@pytest.mark.parametrize("time_is_outcome", [False, True])
def test_either_half_as_the_outcome_is_suspected(status, time, time_is_outcome):
    outcome, other = (time, status) if time_is_outcome else (status, time)
    study = study_of(ROWS.rename(columns={"Status": status, "Months": time}), **PLAN, outcome=outcome)
    finding = finding_of(study, "follow-up-time")
    assert (study.verdict, finding.columns, finding.remedies[0].label) == (
        "suspect",
        (other,),
        "Treat as time to event",
    )
    assert other not in predictors(study)
    after = make_study(study.table, edited(study.settings, finding.remedies[0].changes))
    assert (after.data.outcome.name, after.data.outcome.follow_up) == (status, (time,))
    assert finding_of(after, "follow-up-time") is None
    assert predictors(after) == predictors(study)


@pytest.mark.parametrize("codes", [{0: 1, 1: 2}, {0: "Alive", 1: "Dead"}])
def test_other_codes_are_suspected(codes):
    assert finding_of(study_of(ROWS.replace({"Status": codes}), **PLAN, outcome="Status"), "follow-up-time")


def test_a_study_s_end_shows_without_any_heading():
    frame = ROWS.assign(Status=ROWS["Status"] * (ROWS["Months"] < 24), Months=ROWS["Months"].clip(upper=24))
    study = study_of(frame.rename(columns={"Status": "y", "Months": "v7"}), **PLAN, outcome="y")
    assert finding_of(study, "follow-up-time").columns == ("v7",)


def test_two_dates_are_a_follow_up():
    seen = pd.to_datetime(ROWS["Enrolled"]) + pd.to_timedelta((ROWS["Months"] * 30).round(), "D")
    study = study_of(ROWS.drop(columns="Months").assign(Seen=seen), **PLAN, outcome="Status")
    assert finding_of(study, "follow-up-time").remedies[0].value == ("Enrolled", "Seen")


def test_a_tenure_that_is_known_in_advance_can_be_dismissed():
    study = study_of(ROWS, **PLAN, outcome="Status", dismiss="follow-up-time:Months=Known at renewal")
    assert finding_of(study, "follow-up-time").severity == "info"
    assert "Months" in predictors(study)


def test_a_strong_predictor_or_an_unrelated_duration_is_not_suspected():
    random = np.random.default_rng(0)
    noise = random.exponential(20, (2, len(ROWS))).round(1)
    frame = ROWS.drop(columns="Months").assign(Marker=noise[0] * (2 - 1.5 * ROWS["Status"]), travel_days=noise[1])
    assert finding_of(study_of(frame, **PLAN, outcome="Status"), "follow-up-time") is None


def test_another_endpoint_is_kept_out_of_a_time_to_an_event():
    relapse = np.random.default_rng(0).exponential(60, len(ROWS)).round(1)
    frame = ROWS.assign(rtime=np.minimum(relapse, ROWS["Months"]), recur=(relapse < ROWS["Months"]) * 1)
    study = make_study(study_of(frame, **PLAN).table, Settings(**TRIAL | PLAN))
    assert {one.columns for one in study.findings if one.code == "follow-up-time"} == {("rtime",), ("recur",)}
    assert not {"rtime", "recur", "Months"} & set(predictors(study))


def later_columns(rows):
    random, months = np.random.default_rng(0), rows["Months"]
    return {
        "visits": random.poisson(months / 2),
        "died in a year": (rows["Status"] == "Died") & (months < 12),
        "responded": np.where((months > 12) & (random.random(len(rows)) < 0.6), "yes", "no"),
        "operated": pd.Series(random.exponential(30, len(rows)).round(1)).where(lambda at: at < months),
        "seen": (pd.to_datetime(rows["Enrolled"]) + pd.to_timedelta(months * 30, "D")).dt.year,
    }


def test_what_was_recorded_during_the_follow_up_is_kept_out_and_strong_risk_factors_stay():
    rows = trial(600)
    plain, later = study_of(rows, **TRIAL | PLAN), later_columns(rows)
    study = study_of(rows.assign(**later), **TRIAL | PLAN)
    assert (plain.verdict, study.verdict) == ("passed", "suspect")
    assert {one.columns[0] for one in study.findings if one.code == "follow-up-time"} == set(later)
    assert predictors(study) == predictors(plain)


def test_the_end_of_a_spell_is_a_follow_up():
    frame = ROWS.assign(Months=ROWS["Months"].to_numpy()[::-1]).rename(columns={"Months": "tstop"})
    assert finding_of(study_of(frame, **PLAN, outcome="Status"), "follow-up-time").columns == ("tstop",)


@pytest.mark.parametrize(("first", "is_suspected"), [("setosa", False), ("died", True)])
def test_of_several_words_one_must_be_an_event(first, is_suspected):
    kind = np.arange(300) % 3
    length = np.random.default_rng(0).exponential(1 + 3 * kind).round(1)
    frame = pd.DataFrame({"kind": np.array([first, "moved", "stayed"])[kind], "length": length})
    assert bool(finding_of(study_of(frame, no_group=True, outcome="kind"), "follow-up-time")) == is_suspected
