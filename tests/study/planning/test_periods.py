"""A gap is left after the end of the last period trained on, and a window holds only whole periods."""

import numpy as np
import pandas as pd
import pytest

from foldstudio import InputError
from tests.studies import finding_of, study_of

QUARTERS, MONTHS, WEEKS, YEARS, DAYS = (
    pd.period_range("2018-01-01", periods=16, freq=step) for step in ("Q", "M", "W", "Y", "D")
)
OFFSETS = {"h": "hours", "d": "days", "w": "weeks", "m": "months"}
WRITTEN = [
    *((QUARTERS, QUARTERS.strftime(form), "2m") for form in ("%YQ%q", "Q%q %Y", "%Y-Q%q", "%b-%Y")),
    *((MONTHS, MONTHS.strftime(form), "2w") for form in ("%Y-%m", "%B %Y", "%m%Y", "%YM%m", "%m.%Y", "%b-%y")),
    *((WEEKS, WEEKS.start_time.strftime(form), "3d") for form in ("%G-W%V", "KW %V/%G", "%Y-%m-%d")),
    *(
        (periods, cells, gap)
        for periods, gap in ((QUARTERS, "4m"), (MONTHS, "30d"), (WEEKS, "10d"), (YEARS, "6m"), (DAYS, "12h"))
        for cells in (
            periods.start_time,
            periods.end_time.normalize(),
            periods.start_time.tz_localize("Asia/Tokyo"),
            periods.start_time.strftime("%Y%m%d"),
        )
    ),
    (MONTHS, MONTHS.end_time, "2w"),
    (MONTHS, MONTHS.start_time + pd.Timedelta(days=14), "2w"),
    (MONTHS, pd.date_range("2018-01-01", periods=16, freq="BME"), "2w"),
    (QUARTERS, pd.date_range("2018-01-01", periods=16, freq="BQS"), "2m"),
    (QUARTERS, QUARTERS, "2m"),
    (MONTHS, MONTHS, "2w"),
]


def back_test(cells, **settings):
    return study_of({"t": cells}, no_group=True, target="later", time="t", folds=3, **settings)


def audit(cells, labels, **settings):
    return study_of({"t": cells, "part": labels}, no_group=True, time="t", fold_column="part", **settings)


@pytest.mark.parametrize(("periods", "cells", "gap"), WRITTEN)
def test_the_periods_that_reach_into_the_gap_are_left_out_and_no_others(periods, cells, gap):
    study = back_test(cells, gap=gap)
    assert study.passed
    for train, validate in study.plan.splits():
        limit = periods[validate.min()].start_time - pd.DateOffset(**{OFFSETS[gap[-1]]: int(gap[:-1])})
        assert train.tolist() == np.flatnonzero(periods.end_time < limit).tolist()


@pytest.mark.parametrize(("periods", "cells", "gap"), WRITTEN)
def test_an_audit_finds_no_gap_between_neighbouring_periods(periods, cells, gap):
    assert finding_of(audit(cells, ["train"] * 12 + ["test"] * 4, gap=gap), "gap-too-short")
    assert audit(cells, ["train"] * 10 + [None] * 2 + ["test"] * 4, gap=gap).passed


@pytest.mark.parametrize(("later", "passes"), [("2018Q2", False), ("2018Q3", True)])
def test_two_quarters_are_quarters(later, passes):
    assert audit(["2018Q1", later] * 2, ["train", "test"] * 2, gap="2m").passed == passes


def test_a_month_among_days_lasts_to_its_end():
    cells, labels = ["2018-01-05", "2018-02", "2018-03-05", "2018-03-06"], ["train", "train", "test", "test"]
    assert audit(cells, labels, gap="4d").passed
    assert not audit(cells, labels, gap="5d").passed


def test_a_window_holds_whole_periods_just_before_the_gap():
    study = back_test(QUARTERS.astype(str), gap="2m", window="6m")
    assert study.passed
    assert all(train.tolist() == [test[0] - 3, test[0] - 2] for train, test in study.plan.splits())
    with pytest.raises(InputError, match="window is too short"):
        back_test(QUARTERS.astype(str), window="2m")


@pytest.mark.parametrize(("window", "passes"), [("4m", False), ("6m", True)])
def test_an_audit_counts_the_last_period_into_the_window(window, passes):
    assert audit(QUARTERS[:4].astype(str), ["train", "train", "test", "test"], window=window).passed == passes


@pytest.mark.parametrize("form", ["%Y-%q", "%Y0%q", "%q/%Y"])
def test_quarters_that_pass_for_months_measure_no_duration(form):
    with pytest.raises(InputError, match="could hold quarters"):
        back_test(QUARTERS.strftime(form), gap="2m")
    audited = audit(QUARTERS.strftime(form), ["train"] * 12 + ["test"] * 4, gap="2m")
    assert "could hold quarters" in finding_of(audited, "gap-too-short").message
