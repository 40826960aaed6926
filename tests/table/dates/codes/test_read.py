"""Codes that look like dates get their true order or a refusal, and plain numbers stay numbers."""

import numpy as np
import pandas as pd
import pytest

from foldstudio.audit.checks.time_limits import check_times
from foldstudio.base.errors import InputError
from foldstudio.engine.plan import Labelling, Plan
from foldstudio.table.dates.times import read_times
from tests.studies import study_of
from tests.table.builders import offered, table_of

MONTHS = [(year, month) for year in (2019, 2020, 2021) for month in range(1, 13)]
WEEKS = [(year, week) for year in (2020, 2021) for week in range(1, 53)]


def times_of(cells, time_format=None, **settings):
    return read_times(table_of(settings, t=list(cells)).with_time_format(["t"], time_format), "t")


def answered(cells):
    """Read the cells by the first format that the question about them offers."""
    setting, time_format = offered(times_of(cells).doubt)[0]
    assert setting == "time_format"
    return times_of(cells, time_format)


def is_in_order(times):
    return times.doubt is None and times.ranks.tolist() == list(range(len(times.ranks)))


@pytest.mark.parametrize("periods", [MONTHS, WEEKS])
@pytest.mark.parametrize("form", ["{0}{1:02}", "{0}{1}", "{1:02}{0}", "{1}{0}", "{0}.{1:02}", "{1:02}.{0}", "{1}.{0}"])
@pytest.mark.parametrize("stored", [str, float])
def test_a_year_with_a_month_or_week_gets_its_true_order(periods, form, stored):
    assert is_in_order(times_of(stored(form.format(*period)) for period in periods))


@pytest.mark.parametrize("form", ["{0}.{1}", "{0},{1}", "{0}-W{1:02}", "{0}w{1}", "{0}-{1}", "KW {1}/{0}"])
def test_weeks_as_text(form):
    times = times_of([*(form.format(*week) for week in WEEKS), "NA"])
    assert times.ranks.tolist() == [*range(len(WEEKS)), -1]
    assert times.label(9) == "2020-W10"


@pytest.mark.parametrize("periods", [MONTHS, WEEKS])
def test_periods_after_a_point_are_lost_in_a_number(periods):
    texts = [f"{year}.{period}" for year, period in periods]
    assert is_in_order(times_of(texts))
    assert "2021-W12" in str(times_of(map(float, texts)).doubt)


@pytest.mark.parametrize("stored", [str, int])
@pytest.mark.parametrize("step", ["D", "11D", "MS", "ME", "QE"])
@pytest.mark.parametrize("start", ["1998-11-01", "2010-01-01", "2019-06-01"])
@pytest.mark.parametrize(
    ("form", "order"),
    [("%d%m%y", "dmy"), ("%m%d%y", "mdy"), ("%y%m%d", "ymd"), ("%d%m%Y", "dmy"), ("%m%d%Y", "mdy"), ("%Y%m%d", "ymd")],
)
def test_days_in_digits_are_in_order_or_asked_about(form, order, start, step, stored):
    cells = [stored(day) for day in pd.date_range(start, periods=70, freq=step).strftime(form)]
    assert is_in_order(times_of(cells, date_order=order))
    try:
        times = times_of(cells)
        doubt = times.doubt
    except InputError as error:
        doubt = error
    assert ("date_order", order) in offered(doubt) if doubt else is_in_order(times)


@pytest.mark.parametrize(("form", "stored"), [("{1:02}{0}", str), ("{1}{0}", int), ("{1}.{0}", float)])
@pytest.mark.parametrize("periods", [MONTHS, WEEKS])
def test_months_and_weeks_with_a_short_year_are_asked_about(form, stored, periods):
    cells = [stored(form.format(year % 100, period)) for year, period in periods]
    assert is_in_order(answered(cells))


@pytest.mark.parametrize("form", ["%d%m%Y", "%d%m%y", "%m%Y"])
def test_one_slip_does_not_turn_dates_into_numbers(form):
    cells = [*pd.date_range("2020-01-25", periods=20, freq="32D").strftime(form), "999999"]
    assert '"999999" in row 22' in str(times_of(cells).doubt)
    assert times_of(cells, missing=["999999"], date_order="dmy").ranks.tolist() == [*range(20), -1]


@pytest.mark.parametrize("form", ["%d%m%Y%H%M", "%m%d%Y%H%M%S"])
def test_digits_with_a_clock_time_are_asked_about(form):
    assert is_in_order(answered(pd.date_range("2020-01-25", periods=20, freq="32D").strftime(form)))


@pytest.mark.parametrize(
    "numbers",
    [
        range(1, 1500),
        range(1950, 2030),
        range(2001, 2013),
        range(100, 1300, 100),
        [110, 120, 210, 220],
        range(1001, 1400),
        [year * 100 + month for year in (19, 20, 21) for month in range(1, 13)],
        np.arange(1, 30, 0.5),
        np.arange(10, 300) / 10,
        [0, 7, 14, 28, 56, 112, 224],
        [1, 2, 3, 101, 102, 201, 202],
        [1, 1.1, 1.2, 2, 2.1, 3],
        [0.25, 0.5, 1, 1.25, 1.5, 2, 4, 8],
        np.arange(2019, 2022, 0.25),
        np.arange(2019, 2022, 1 / 12).round(2),
        [year * 100 + month for year in (2010, 2011, 2012) for month in range(1, 13)],
        [year * 100 + week for year in (2011, 2012) for week in range(1, 53)],
        [year * 10 + quarter for year in (2019, 2020) for quarter in range(1, 5)],
        [year * 1000 + day for year in (2019, 2020) for day in range(1, 366)],
        range(40200, 41200),
        range(42005, 43000, 30),
        range(100_001, 103_000),
        range(1_600_000_000, 1_700_000_000, 999_983),
    ],
)
def test_plain_numbers_keep_their_order(numbers):
    assert is_in_order(times_of(numbers))
    assert is_in_order(times_of(map(str, numbers), date_order="dmy"))


@pytest.mark.parametrize("form", ["{0.day}{0.month}{0.year}", "{0.year}{0.month}{0.day}", "{0:%Y%d%m}"])
def test_days_in_no_usual_form_are_refused(form):
    assert times_of(map(form.format, pd.date_range("2021-01-01", periods=100, freq="3D"))).doubt


def test_year_first_months_that_cross_2000_are_asked_about():
    cells = [9810, 9811, 9812, 9901, 9912, 1, 2, 12, 101]
    assert is_in_order(answered(cells))


def test_eight_digits_with_the_year_first_need_no_question():
    assert is_in_order(times_of([20010107, 20010206]))


def test_financial_years_are_no_weeks():
    times = times_of(["2019/20", "2020/21"])
    assert (is_in_order(times), times.label(0)) == (True, "2019/20")


def test_days_without_a_year_are_not_taken_for_months():
    assert "a day or a year" in str(times_of(pd.date_range("2021-03-01", periods=60).strftime("%b %d")).doubt)
    assert is_in_order(times_of(pd.date_range("2005-01-01", periods=240, freq="MS").strftime("%b-%y")))


def test_times_in_doubt_make_no_plan_and_fail_a_stored_one():
    days = ["010221", "020121", "030321", "040121"]
    with pytest.raises(InputError, match="Say what their order is"):
        study_of({"id": list("abcd"), "day": days}, group="id", time="day", target="later", folds=2)
    stored = Plan("splits", [Labelling.of_split([0, 1], [2, 3], 4)])
    assert not check_times(stored, times_of(days)).passed


@pytest.mark.parametrize("stored", [str, float])
@pytest.mark.parametrize(
    "numbers",
    [
        [101, 102, 103, 201, 202, 203],
        [1.2, 1.9, 1.11, 2.3, 2.12],
        [121, 221, 1221, 122, 222],
        [250321, 260321, 110421, 120421],
    ],
)
def test_numbers_that_look_like_codes_can_be_declared_plain(numbers, stored):
    cells = list(map(stored, sorted(numbers)))
    assert ("date_order", "numbers") in offered(times_of(cells).doubt)
    assert is_in_order(times_of(cells, date_order="numbers"))


def test_declaring_numbers_plain_leaves_written_dates_alone():
    assert is_in_order(times_of(["25/03/2020", "01/04/2020"], date_order="numbers"))


@pytest.mark.parametrize("form", ["{0}M{1:02}", "{0}m{1}", "{0}-M{1:02}", "{0}_{1:02}"])
def test_months_as_statistics_offices_write_them(form):
    times = times_of(form.format(*month) for month in MONTHS)
    assert is_in_order(times)
    assert times.label(9) == "2019-10-01"


@pytest.mark.parametrize("form", ["{0:02}", "{0}", "{0:02}{1:02}"])
@pytest.mark.parametrize("stored", [str, int])
def test_short_years_across_2000_are_asked_about(form, stored):
    cells = [stored(form.format(year % 100, (year + 1) % 100)) for year in range(1994, 2008)]
    times = answered(cells)
    assert is_in_order(times)
    assert times.label(0) == "1994"


@pytest.mark.parametrize("cells", [range(100), [0, 1, 7, 14, 30, 90], [0, 4, 12, 52], range(0, 99, 7), range(90, 100)])
def test_counts_up_to_99_are_no_years(cells):
    assert is_in_order(times_of(cells))


def test_a_short_year_before_a_point_is_asked_about():
    assert is_in_order(answered([f"{year:02}.{month}" for year in (0, 1, 2) for month in range(1, 13)]))


def test_days_without_a_year_are_no_decimals():
    days = pd.date_range("2021-01-02", periods=40, freq="5D")
    assert is_in_order(answered([f"{day.day}.{day.month}" for day in days]))
    assert is_in_order(times_of(f"{tenths / 10}" for tenths in range(10, 310, 3)))


def days_of_years(step="D", mark="."):
    return [f"{day.year}{mark}{day.day_of_year}" for day in pd.date_range("2020-01-07", "2021-12-31", freq=step)]


@pytest.mark.parametrize("mark", [".", ","])
@pytest.mark.parametrize("step", ["D", "7D", "MS"])
def test_a_year_with_the_number_of_its_day_is_asked_about(step, mark):
    assert is_in_order(answered(days_of_years(step, mark)))


@pytest.mark.parametrize("last", [60, 99, 365])
def test_numbered_days_are_dates(last):
    times = answered([*(f"2021.{day}" for day in range(7, last + 1)), "NA"])
    assert times.ranks.tolist() == [*range(last - 6), -1]
    assert times.label(0) == "2021-01-07"


def test_numbered_days_that_could_be_decimal_years_are_asked_about():
    cells = ["2021.7", "2021.45", "2021.123", "2021.365"]
    assert offered(times_of(cells).doubt) == [("time_format", "%Y.%j"), ("date_order", "numbers")]
    assert is_in_order(answered(cells))
    assert times_of(cells, date_order="numbers").ranks.tolist() == [3, 2, 0, 1]


@pytest.mark.parametrize("order", [None, "ymd"])
def test_numbered_days_are_lost_in_a_number(order):
    doubt = times_of(map(float, days_of_years()), date_order=order).doubt
    assert offered(doubt) == [("time_format", ...), ("date_order", "numbers")]


@pytest.mark.parametrize("slip", ["999999", "2021.366", "2021.400", "2021.0", "2021.07"])
def test_one_slip_does_not_turn_numbered_days_into_decimals(slip):
    assert f'"{slip}"' in str(times_of([*days_of_years(), slip]).doubt)


def test_numbered_days_without_a_point_are_refused_if_they_sort_wrongly():
    assert is_in_order(answered(days_of_years(mark="")))
    assert is_in_order(times_of(f"2021{day}" for day in range(1, 366)))


@pytest.mark.parametrize("stored", [str, float])
@pytest.mark.parametrize(
    "cells",
    [
        ["2021.25", "2021.5", "2021.75", "2022.25"],
        ["2021.25", "2021.50", "2021.75"],
        ["2021.083", "2021.167", "2021.25", "2021.333"],
        ["2021.1", "2021.2", "2021.9"],
        [f"{2021 + day / 365:.3f}" for day in range(730)],
        [f"{2021 + week / 52:.2f}" for week in range(104)],
    ],
)
def test_decimal_years_stay_numbers(cells, stored):
    times = times_of(map(stored, cells))
    assert is_in_order(times)
    assert times.distinct.to_pylist() == list(map(float, cells))


@pytest.mark.parametrize("stored", [str, int])
@pytest.mark.parametrize("form", ["%j%y", "%j%Y", "%W%y"])
def test_numbered_days_and_weeks_before_their_year_are_asked_about(form, stored):
    days = pd.date_range("2020-01-01", periods=70, freq="7D")
    assert is_in_order(answered([stored(day) for day in days.strftime(form)]))
