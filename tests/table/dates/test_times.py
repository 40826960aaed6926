"""Dates as people type them, and plain numbers, put rows in order."""

import datetime

import pyarrow as pa
import pytest

from foldstudio.base.errors import InputError
from foldstudio.table.dates.times import read_times
from foldstudio.table.table import Column
from tests.table.builders import codes_of, offered, table_of


def labels_of(cells, **read_settings):
    times = read_times(table_of(read_settings, t=cells), "t")
    return [times.label(rank) if rank >= 0 else None for rank in times.ranks]


@pytest.mark.parametrize(
    "cells",
    [
        ["2020-03-04", "2019-12-25"],
        ["2020/3/4", " 2019/12/25 "],
        ["04/03/2020", "25/12/2019"],
        ["3/4/2020", "12/25/2019"],
        ["3/4/20", "12/25/19"],
        ["4.3.2020", "25.12.2019"],
        ["4 Mar 2020", "25th December 2019"],
        ["Wednesday, March 4, 2020", "Dec. 25, 2019"],
        ["04MAR2020", "25DEC2019"],
        ["04-Mar-20", "25-Dec-19"],
        ["4. März 2020", "25 déc. 2019"],
        ["2020年3月4日", "2019年12月25日"],
        ["20200304", "20191225"],
        [4032020, 25122019],
        ["2020-03-04", "25/12/2019"],
        [datetime.date(2020, 3, 4), datetime.date(2019, 12, 25)],
        [datetime.datetime(2020, 3, 4), datetime.datetime(2019, 12, 25)],
    ],
)
def test_spellings_of_a_day(cells):
    assert labels_of([*cells, None]) == ["2020-03-04", "2019-12-25", None]
    assert read_times(table_of(t=cells), "t").ranks.tolist() == [1, 0]


@pytest.mark.parametrize("text", ["2020-04", "04/2020", "04.2020", "Apr 2020", "Apr-20", "2020Q2", "Q2 2020"])
def test_a_month_or_quarter_is_its_first_day(text):
    assert labels_of([text, "NA"]) == ["2020-04-01", None]


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("25/12/2019 2:30 PM", "2019-12-25 14:30:00"),
        ("25/12/2019 12:05 a.m.", "2019-12-25 00:05:00"),
        ("2019-12-25T14:30:01.25Z", "2019-12-25 14:30:01.25"),
        ("2019-12-25 00:30:00+01:00", "2019-12-24 23:30:00"),
    ],
)
def test_clock_times(text, moment):
    assert labels_of([text]) == [moment]


def test_plain_numbers_sort_as_numbers():
    assert read_times(table_of(t=["10", "9", "", "9,0", "100"]), "t").ranks.tolist() == [1, 0, -1, 0, 2]


def test_an_order_that_nothing_settles_is_asked_about():
    cells = ["03/04/2020", "05/01/2020"]
    with pytest.raises(InputError, match="03/04/2020") as raised:
        labels_of(cells)
    assert offered(raised.value) == [("date_order", "dmy"), ("date_order", "mdy")]
    assert labels_of(cells, date_order="mdy") == ["2020-03-04", "2020-05-01"]
    assert labels_of(["01/01/2020", "01/01/2021"]) == ["2020-01-01", "2021-01-01"]


def test_two_digit_years_are_found_by_how_the_dates_spread():
    assert labels_of(["01/03/21", "28/03/21"]) == ["2021-03-01", "2021-03-28"]
    assert labels_of(["21/03/01", "21/03/28"]) == ["2021-03-01", "2021-03-28"]
    assert labels_of(["31/12/99", "13/01/00"]) == ["1999-12-31", "2000-01-13"]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["25/12/2019", "26/12/2019", "12/25/2019"], "all run day, month, year.*row 4"),
        (["2020-02-28", "2020-02-30"], "row 3"),
        (["2020-02-28", "soon"], '"soon" in row 3'),
        (["2020-02-28", "2020-02-27", "43891"], "row 4"),
    ],
)
def test_what_is_no_date_is_named(cells, message):
    with pytest.raises(InputError, match=message):
        labels_of(cells)


@pytest.mark.parametrize(("day", "findings"), [(4, ["swapped-dates"]), (14, [])])
def test_dates_that_a_spreadsheet_has_swapped_get_a_finding(day, findings):
    typed = pa.StructArray.from_arrays([pa.array([datetime.datetime(2020, 3, day), None])], ["date"])
    column = Column("t", pa.chunked_array([[f"2020-03-{day:02}", "25/04/2020"]]), typed)
    times = read_times(table_of(t=column), "t")
    assert codes_of(times.findings) == findings
    assert bool(times.doubt) == bool(findings)


def test_a_long_column_of_other_text_is_refused_at_once():
    with pytest.raises(InputError, match="neither dates nor numbers"):
        labels_of([f"P{number}" for number in range(20_000)])


def test_monthly_dates_with_short_years_are_not_settled_by_their_spread():
    cells = [f"{year}/{month:02}/01" for year in range(10, 20) for month in range(1, 13)]
    with pytest.raises(InputError, match="more than one order"):
        labels_of(cells)


def test_a_stored_date_can_be_named_as_missing():
    cells = [datetime.date(2020, 3, 4), datetime.date(2999, 12, 31)]
    assert labels_of(cells, missing=["2999-12-31"]) == ["2020-03-04", None]
