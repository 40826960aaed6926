"""A time to an event is read, put into folds and cut off in a back-test."""

import numpy as np
import pandas as pd
import pytest

from foldstudio import BalancedGroupKFold, InputError, audit_folds, make_folds, open_project
from foldstudio.base.survival import FollowUp
from foldstudio.charts.data import chart_data
from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.statement import statement
from tests.report.plain_text import report_text
from tests.studies import finding_of, study_of
from tests.trial import TRIAL, trial

ROWS = trial(300)
DIED = (ROWS["Status"] == "Died").to_numpy()
LATER = TRIAL | {"target": "later", "time": "Enrolled"}


def coded(waiting, event, name="Status", **settings):
    frame = ROWS.drop(columns="Status").assign(**{name: np.where(DIED, event, waiting)})
    return study_of(frame, **TRIAL | {"outcome": name, "method": "random"} | settings)


@pytest.mark.parametrize(
    "values", [(0, 1), ("no", "yes"), (False, True), ("censored", "relapse"), ("Active", "Lapsed")]
)
def test_a_plain_status_needs_no_question(values):
    assert (coded(*values).data.outcome.status == DIED).all()


@pytest.mark.parametrize(("values", "name"), [((1, 2), "Status"), ((1, 0), "Censored"), (("A", "B"), "Status")])
def test_an_unclear_status_is_asked_about_and_either_answer_settles_it(values, name):
    with pytest.raises(InputError, match="Which is the event") as asked:
        coded(*values, name)
    assert {one.value for one in asked.value.remedies} == set(map(str, values))
    for answer in ({"positive": values[1]}, {"censored": values[0]}):
        assert (coded(*values, name, **answer).data.outcome.status == DIED).all()


def test_any_other_value_competes():
    frame = trial(300, competing=True)
    frame["Status"] = frame["Status"].map({"Alive": 0, "Transplant": 1, "Died": 2})
    with pytest.raises(InputError, match="competing event"):
        study_of(frame, **TRIAL)
    study = study_of(frame, **TRIAL, positive="2", horizon="2y")
    assert (study.data.outcome.status == frame["Status"].map({0: 0, 1: 2, 2: 1})).all()
    reading = '"2" is the event, "0" is censored and "1" is a competing event; the horizon is 24 months'
    assert reading in finding_of(study, "time-to-event").message
    assert reading in (words := statement(Presenter(study, False)))
    assert "median follow-up" in words
    assert "Aalen-Johansen" in next(one for one in chart_data(study) if one.key == "outcome").caption


def test_two_dates_give_the_follow_up():
    days = (ROWS["Months"] * 30).round()
    frame = ROWS.assign(Seen=pd.to_datetime(ROWS["Enrolled"]) + pd.to_timedelta(days, "D"))
    settings = {"group": "Centre", "outcome": "Status"}
    outcome = study_of(frame, **settings, follow_up=("Enrolled", "Seen")).data.outcome
    assert (outcome.times == days).all()
    assert outcome.horizon % 365 == 0
    assert (days >= outcome.horizon).mean() >= 0.25
    with pytest.raises(InputError, match="Give the start first"):
        study_of(frame, **settings, follow_up=("Seen", "Enrolled"))
    with pytest.raises(InputError, match="two columns of dates"):
        study_of(frame, **settings, follow_up="Seen")


def test_bad_times_are_named():
    with pytest.raises(InputError, match='"Months" is negative in'):
        study_of(ROWS.assign(Months=ROWS["Months"].mask(ROWS.index == 4, -1)), **TRIAL)
    with pytest.raises(InputError, match="No row is followed as far"):
        study_of(ROWS, **TRIAL, horizon=500)
    with pytest.raises(InputError, match="No row has the event by"):
        study_of(ROWS, **TRIAL, horizon=0.01)
    study = study_of(ROWS.assign(Months=ROWS["Months"].mask(ROWS.index < 3)), **TRIAL)
    assert "missing in 3 rows" in finding_of(study, "missing-outcome").message


@pytest.mark.parametrize("group", ["Patient", "Centre"])
@pytest.mark.parametrize("follow_up", [("from", "to"), "to"])
def test_spells_are_folded_but_not_scored(group, follow_up):
    ends = ROWS["Months"].to_numpy()[:, None] * [0, 0.3, 0.6, 1]
    frame = ROWS.loc[ROWS.index.repeat(3)].assign(**{"from": ends[:, :3].ravel(), "to": ends[:, 1:].ravel()})
    frame["Status"] = frame["Status"].where(np.arange(len(frame)) % 3 == 2, "Alive")
    settings = TRIAL | {"group": group, "follow_up": follow_up}
    study = study_of(frame, **settings)
    assert study.passed
    assert study.scores is None
    with pytest.raises(InputError, match="spells"):
        study_of(frame, **settings, tariff="Marker")


def worst_gap(splits):
    rows, grid = FollowUp(ROWS["Months"].to_numpy(), DIED * 1), np.linspace(0, 50, 100)
    return max(np.abs(rows.only(held).incidence(grid) - rows.incidence(grid)).max() for _, held in splits)


def test_the_folds_curves_lie_close_together():
    by_status = worst_gap(make_folds(ROWS, group="Patient", outcome="Status").split())
    assert worst_gap(make_folds(ROWS, **TRIAL | {"group": "Patient"}).split()) < by_status / 2
    for y in (np.rec.fromarrays([DIED, ROWS["Months"]]), np.rec.fromarrays([ROWS["Months"], DIED * 1])):
        assert worst_gap(BalancedGroupKFold().split(ROWS, y, ROWS["Patient"])) < by_status / 2


@pytest.mark.parametrize("plan", [{"method": "holdout"}, {"inner_folds": 3}, {"no_group": True, "group": None}, LATER])
def test_a_project_keeps_the_outcome(plan, tmp_path):
    ROWS.to_csv(tmp_path / "trial.csv", index=False)
    folds = make_folds(tmp_path / "trial.csv", **TRIAL | plan, horizon=12)
    folds.export(project=tmp_path / "trial.foldstudio")
    reopened = open_project(tmp_path / "trial.foldstudio").summary()
    assert (reopened["passed"], reopened["horizon"], reopened["censored"]) == (True, 12, ["Alive"])
    assert (reopened["fingerprint"], reopened["baselines"]) == (folds.fingerprint, folds.summary()["baselines"])


def test_folds_are_kept_and_audited():
    frame = ROWS.assign(fold=make_folds(ROWS, **TRIAL).labels)
    assert audit_folds(frame, **TRIAL, fold_column="fold").passed
    kept = make_folds(frame.assign(fold=frame["fold"].where(frame["Centre"] > "C05")), **TRIAL, keep_folds="fold")
    assert (kept.labels == frame["fold"])[frame["Centre"] > "C05"].all()


def test_a_back_test_asks_for_the_unit():
    with pytest.raises(InputError, match="what unit") as asked:
        study_of(ROWS, **LATER | {"follow_up_unit": None})
    assert asked.value.remedies[0].as_option() == "--follow-up-unit days"


def test_a_back_test_s_horizon_is_one_that_training_can_see():
    assert [study_of(ROWS, **plan).data.outcome.horizon for plan in (TRIAL, LATER)] == [36, 12]


def test_a_row_of_a_whole_year_is_taken_to_begin_at_its_end():
    frame = ROWS.assign(Enrolled=ROWS["Enrolled"].str[:4].astype(int))
    folds = make_folds(frame, **LATER, folds=3)
    longest = folds.censored["censored_time_split_3"].groupby(frame["Enrolled"]).max()
    assert longest[:3].tolist() == pytest.approx([24, 12, 0], abs=0.1)
    assert folds.summary()["horizon"] == 12
    assert "In 2 splits no training row reaches" in next(one.message for one in folds.findings if "cens" in one.code)


def test_a_fold_without_events_is_pointed_out():
    assert finding_of(study_of(ROWS.assign(Status=(ROWS.index < 2) * 1), **TRIAL), "few-events")


def test_a_back_test_exports_only_what_was_known_at_the_cut(tmp_path):
    folds = make_folds(ROWS, **LATER)
    folds.export(tmp_path / "out.csv", split_files=tmp_path / "splits")
    assert "follow-up-censored" in [one.code for one in folds.findings]
    out, entered = pd.read_csv(tmp_path / "out.csv"), pd.to_datetime(ROWS["Enrolled"])
    for number, (train, held) in enumerate(folds.split(), 1):
        room = ((entered[held].min() - entered[train]).dt.days / 30.4375).to_numpy()
        months, names = ROWS["Months"][train], [f"censored_{one}_split_{number}" for one in ("time", "status")]
        expected = np.column_stack([np.minimum(months, room), DIED[train] & (months < room)])
        own_file = pd.read_csv(tmp_path / "splits" / f"split_{number}_train.csv")
        for exported in (out.loc[train], folds.censored.loc[train], own_file):
            assert exported[names].to_numpy() == pytest.approx(expected)
        assert (out[names[0]][held] == ROWS["Months"][held]).all()
    audited = audit_folds(tmp_path / "out.csv", **LATER, fold_column=list(folds.columns))
    assert audited.verdict == folds.verdict == "passed"


@pytest.mark.parametrize("blank", ["Months", "Status"])
def test_blanks_in_place_of_censoring_are_refused(blank):
    with pytest.raises(InputError, match="missing in most rows without an event"):
        study_of(ROWS.assign(**{blank: ROWS[blank].where(DIED)}), **TRIAL)


def test_those_lost_to_follow_up_are_censored_unless_that_is_the_event():
    frame = ROWS.assign(Status=ROWS["Status"].mask(~DIED & (ROWS.index < 60), "Lost to follow-up"))
    assert (study_of(frame, **TRIAL).data.outcome.status == DIED).all()
    assert (coded("Active", "LTFU").data.outcome.status == DIED).all()


def test_a_difference_of_dates_is_a_follow_up_in_days():
    days = (ROWS["Months"] * 30).round().mask(ROWS.index == 3)
    study = study_of(ROWS.assign(Months=pd.to_timedelta(days, "D")), **TRIAL | {"follow_up_unit": None})
    assert study.data.outcome.unit == "days"
    assert study.data.outcome.times == pytest.approx(days.to_numpy(), nan_ok=True)


def test_a_back_test_is_not_ordered_by_the_end_of_the_follow_up():
    frame = ROWS.assign(Seen=pd.to_datetime(ROWS["Enrolled"]) + pd.to_timedelta((ROWS["Months"] * 30).round(), "D"))
    with pytest.raises(InputError, match="not known until the follow-up ends"):
        study_of(frame, **LATER | {"follow_up": ("Enrolled", "Seen"), "time": "Seen"})


def test_one_long_follow_up_does_not_dominate():
    frame = ROWS.assign(Status=(ROWS.index > 2) * 1)
    assert finding_of(study_of(frame, **TRIAL), "dominant-outcome") is None


def test_a_risk_that_only_foretells_censoring_is_suspected_until_all_rows_reach_the_horizon():
    random = np.random.default_rng(0)
    entry, death = random.random(1500), random.exponential(60, 1500)
    room = 62 - 50 * entry
    frame = pd.DataFrame({"time": np.minimum(death, room), "died": death < room, "entry": entry})
    settings = {"no_group": True, "outcome": "died", "follow_up": "time", "tariff": "entry", "metric": "auc"}
    late, early = (study_of(frame, **settings, horizon=horizon) for horizon in (36, 12))
    assert (late.verdict, finding_of(late, "dependent-censoring").columns) == ("suspect", ("entry",))
    assert early.verdict == "passed"
    assert "by the horizon, 12 units of " in " ".join(report_text(early).split())
