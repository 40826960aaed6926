"""Gaps, windows and out-of-time test parts give the rows that a user would count out by hand."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import TimeSeriesSplit

from foldstudio import InputError
from foldstudio.report.summary.summary import study_summary
from tests.studies import finding_of, portfolio, study_of

BOOK = portfolio()
DAYS = pd.date_range("2020-01-01", "2021-12-31")


def back_test(times, **settings):
    study = study_of({"t": times}, **{"no_group": True, "method": "time", "time": "t"} | settings)
    assert study.passed
    return study


def splits(study):
    return [(train.tolist(), validate.tolist()) for train, validate in study.plan.splits()]


def roles(study):
    labelling = study.plan.labellings[0]
    return np.array([*labelling.labels, ""])[labelling.codes]


def first_tested(times, start, **settings):
    study = back_test(times, method="holdout", test_from=start, **settings)
    return roles(study).tolist().index("test")


def test_a_counted_window_slides_as_in_scikit_learn():
    theirs = TimeSeriesSplit(5, max_train_size=70, gap=3).split(np.arange(600))
    assert splits(back_test(range(600), window=70, gap=3)) == [(list(a), list(b)) for a, b in theirs]


@pytest.mark.parametrize(
    ("times", "gap", "window"),
    [
        (DAYS, "2d", "5d"),
        (DAYS.strftime("%d/%m/%Y"), "48h", "5 days"),
        (DAYS.strftime("%Y%m%d").astype(int), "2d", 5),
        (DAYS.tz_localize("Europe/London"), "2d", "5d"),
        (pd.date_range("2019-01-31", periods=60, freq="ME"), "2m", "5m"),
        (pd.date_range("2019-01-01", periods=60, freq="MS"), 2, "5m"),
        (pd.period_range("2019-01", periods=60, freq="M").strftime("%Y%m").astype(int), "2m", "5m"),
        (pd.date_range("2019-01-07", periods=90, freq="7D").strftime("%G-W%V"), "2w", "5w"),
        (pd.date_range("2021-03-27", periods=50, freq="h", tz="Europe/London"), "2h", "5h"),
        (range(1970, 2020), "2y", "60m"),
    ],
)
def test_on_regular_times_a_duration_equals_a_count(times, gap, window):
    assert splits(back_test(times, gap=gap, window=window, folds=23)) == splits(
        back_test(times, gap=2, window=5, folds=23)
    )


@pytest.mark.parametrize("seed", range(5))
def test_durations_on_irregular_timestamps_match_pandas(seed):
    minutes = np.random.default_rng(seed).integers(0, 2 * 365 * 1440, 400)
    times = pd.Series(pd.Timestamp("2020-01-01") + pd.to_timedelta(minutes, "min"))
    for train, validate in splits(back_test(times, gap="30d", window="3m", folds=8)):
        end = times[validate].min() - pd.Timedelta(days=30)
        assert train == np.flatnonzero((times < end) & (times >= end - pd.DateOffset(months=3))).tolist()


@pytest.mark.parametrize(
    "lengths", [{"gap": "1m", "window": "1m"}, {"gap": "5h", "window": "1m"}, {"gap": "1d", "window": "30h"}]
)
def test_month_ends_and_clock_changes_pass_the_checks(lengths):
    times = pd.date_range("2021-01-01", "2021-12-31", freq="5h", tz="America/New_York")
    assert back_test(times, folds=200, **lengths).plan.split_count == 200


@pytest.mark.parametrize(
    ("times", "start", "row"),
    [
        (DAYS, 2021, 366),
        (DAYS, "2020-03", 60),
        (DAYS, "March 2020", 60),
        (DAYS, "2020 Q2", 91),
        (DAYS, pd.Timestamp("2020-01-05"), 4),
        (DAYS[::2].strftime("%d/%m/%Y"), "1/2/2020", 16),
        (DAYS[::2].strftime("%m/%d/%Y"), "1/2/2020", 1),
        (DAYS[::2].strftime("%d.%m.%y"), "01.02.20", 16),
        (DAYS.tz_localize("Asia/Tokyo"), "2021", 366),
        (DAYS.tz_localize("Asia/Tokyo"), "2021-01-01 00:00Z", 367),
        (DAYS.strftime("%Y%m%d").astype(int), "2021", 366),
        (DAYS.strftime("%Y%m").astype(int), "2020-02", 31),
        (range(2006, 2011), 2010, 4),
        (range(2006, 2011), "2009-01-01", 3),
        ([1, 2, 4, 8], "2.5", 2),
        (["2018/19", "2019/20", "2020/21"], "2019/20", 1),
        (["2020-W50", "2020-W52", "2021-W02", "2021-W09"], "2021-W3", 3),
    ],
)
def test_the_test_part_starts_where_the_user_says(times, start, row):
    assert first_tested(times, start) == row


@pytest.mark.parametrize(
    ("times", "settings", "reason"),
    [
        (DAYS, {"test_from": "1/2/2021"}, "more than one order"),
        (DAYS, {"test_from": "soon"}, "not a time like"),
        (DAYS, {"test_from": "2022"}, "no row lies from then on"),
        (DAYS, {"test_from": "2020"}, "no row lies before"),
        (DAYS, {"gap": "2y"}, "too few for 5 folds"),
        (DAYS, {"gap": "3 ages"}, "such as 12h"),
        (DAYS, {"window": "0d"}, "from 1 up"),
        (DAYS, {"window": "2h"}, "window is too short"),
        (DAYS, {"inner_folds": 3}, "tune a model on the future"),
        (DAYS, {"method": "holdout", "test_from": 2021, "shares": "50,50"}, "alone decides"),
        (DAYS, {"method": "holdout", "test_from": 2021, "gap": "2y"}, "no rows to train on"),
        (DAYS, {"method": "greedy", "test_from": 2021, "test_share": 0.2}, "already the rows"),
        (range(2000, 2020), {"test_from": "2010-07-01"}, "whole years"),
        (range(2000, 2020), {"gap": "6m"}, "whole years"),
        (range(20), {"window": "30d"}, "does not hold dates"),
    ],
)
def test_what_cannot_be_done_is_refused_with_a_reason(times, settings, reason):
    with pytest.raises(InputError, match=reason):
        back_test(times, **settings)


@pytest.mark.parametrize("method", [None, "holdout", "random", "leave-one-out", "time"])
def test_all_later_rows_are_the_test_part_ahead_of_any_method(method):
    study = study_of(BOOK, group="policy", outcome="loss", time="year", test_from=2020, method=method)
    assert study.passed and ((roles(study) == "test") == (BOOK["year"] >= 2020)).all()
    if study.plan.is_k_fold:
        assert BOOK.assign(fold=roles(study)).query("year < 2020").groupby("policy")["fold"].nunique().max() == 1


def test_later_outcomes_do_not_change_the_folds():
    changed = BOOK.assign(loss=BOOK["loss"].where(BOOK["year"] < 2020, -BOOK["loss"]))
    first, second = (
        study_of(one, group="policy", outcome="loss", time="year", test_from=2020) for one in (BOOK, changed)
    )
    assert (roles(first) == roles(second)).all()


def test_for_new_groups_the_later_rows_of_known_ones_are_left_out_and_named():
    frame = {"id": list("AABBCCDE"), "year": [1, 2, 1, 1, 1, 2, 2, 2]}
    study = study_of(frame, group="id", target="new", method="holdout", time="year", test_from=2)
    assert study.passed and roles(study).tolist() == ["train", "", "train", "train", "train", "", "test", "test"]
    assert study.table.rows_named(np.array([1, 5])) in finding_of(study, "rows-left-out").message


@pytest.mark.parametrize("settings", [{"target": "new"}, {"target": "new-later", "folds": 3, "window": 2}])
def test_a_closed_panel_gives_up_a_fifth_of_its_groups(settings):
    panel = pd.DataFrame({"id": np.repeat(np.arange(50), 6), "year": np.tile(np.arange(2005, 2011), 50)})
    study = study_of(panel, group="id", time="year", test_from=2010, **settings)
    tested = panel["id"][roles(study) == "test"]
    assert study.passed and len(tested) == 10
    assert all(not panel["id"][np.append(*split)].isin(tested).any() for split in study.plan.splits())


def test_rows_without_a_time_are_left_out_and_a_gap_precedes_the_test_part():
    study = back_test([None, 1, 2, 3, 4, 5, 6], method="greedy", folds=2, test_from=6, gap=1, window=3)
    assert [role and role.isdecimal() for role in roles(study)] == ["", "", True, True, True, "", False]
    assert "1 with no time" in finding_of(study, "rows-left-out").message


def test_splits_are_named_by_their_dates_and_keep_their_numbers_in_json():
    study = back_test(range(2001, 2007), folds=2)
    assert study.plan.split_labels == ("2003 to 2004", "2005 to 2006") and study.column_names == ("split_1", "split_2")
    first = study_summary(study)["folds"][0]
    assert (first["label"], first["period"], first["train_to"]) == ("1", "2003 to 2004", "2002")
    assert back_test(DAYS[:6] + pd.Timedelta(hours=9), folds=2).plan.split_labels[0] == "2020-01-03 to 2020-01-04"


def test_an_audit_of_folds_ahead_of_a_later_test_part_offers_to_check_just_that():
    made = study_of(BOOK, group="policy", time="year", test_from=2020)
    audited = study_of(BOOK.assign(fold=roles(made)), group="policy", time="year", fold_column="fold")
    assert [(one.setting, one.value) for one in finding_of(audited, "time-leak").remedies] == [("test_from", "2020")]


def test_a_holdout_by_date_reports_its_left_out_rows_once_and_claims_no_balancing():
    study = study_of(BOOK, group="policy", outcome="loss", time="year", test_from=2020, method="holdout", target="new")
    assert finding_of(study, "rows-left-out") and not finding_of(study, "unused-rows") and not study.choices.stratifies
