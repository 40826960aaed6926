"""The times of separate files are each read by themselves, and compared only if they can be."""

import pandas as pd
import pytest

from foldstudio.existing_folds.parts.stack import stacked
from foldstudio.table.dates.times import read_times
from foldstudio.table.read_settings import ReadSettings
from tests.table.builders import table_of

LATE, EARLY = pd.date_range("2023-03-13", periods=40, freq="8D"), pd.date_range("2022-01-13", periods=40, freq="8D")
FORMS = {
    "ISO": lambda days: days.strftime("%Y-%m-%d"),
    "dates": lambda days: days.date,
    "zoned": lambda days: days.tz_localize("Asia/Tokyo"),
    "day first": lambda days: days.strftime("%d/%m/%Y"),
    "digits": lambda days: days.strftime("%Y%m%d").astype(int),
    "digits, day first": lambda days: days.strftime("%d%m%Y"),
    "short digits": lambda days: days.strftime("%y%m%d"),
    "months": lambda days: days.strftime("%Y%m"),
    "months first": lambda days: days.strftime("%m%Y"),
    "weeks": lambda days: days.strftime("%G-W%V"),
    "quarters": lambda days: days.to_period("Q").astype(str),
    "years": lambda days: days.year,
    "numbered quarters": lambda days: days.year * 10 + days.quarter,
    "numbered days": lambda days: days.strftime("%Y%j"),
    "Excel": lambda days: (days - pd.Timestamp("1899-12-30")).days,
    "Stata": lambda days: (days - pd.Timestamp("1960-01-01")).days,
    "seconds": lambda days: days.as_unit("s").asi8,
    "milliseconds": lambda days: days.as_unit("ms").asi8,
}


def times_of(train, test, time_format=None):
    tables = [table_of(t=list(train)), table_of(t=list(test))]
    table = stacked(tables, ["train", "test"], ["train.csv", "test.csv"], ReadSettings())
    return read_times(table.with_time_format(["t"], time_format), "t")


def is_earlier(times, rows):
    return times.doubt is None and times.ranks[:rows].max() < times.ranks[rows:].min()


@pytest.mark.parametrize("form", FORMS)
def test_earlier_times_never_pass_for_later_ones(form):
    # The quarter 20231 is also a day in Stata, so nothing can tell these two apart.
    for other in FORMS.keys() - ({"Stata"} if form == "numbered quarters" else set()):
        times = times_of(FORMS[form](LATE), FORMS[other](EARLY))
        assert times.doubt or times.ranks[:40].min() > times.ranks[40:].max(), other
        assert not (other == form and times.doubt) or form == "short digits"


def test_day_counts_beside_dates_are_refused_with_both_files_named():
    doubt = times_of(range(45000, 45010), range(20220101, 20220110)).doubt
    assert '45000 in "train.csv" and 2022-01-01 in "test.csv", which cannot be compared' in doubt.message


@pytest.mark.parametrize(
    ("train", "test"),
    [
        (["112021", "122021"], ["012022"]),
        (["112021", "122021"], ["202201", "202202"]),
        (["2021-11", "2021-12"], ["20220105"]),
        ([2020, 2021], ["2022-01-01"]),
        (range(202140, 202153), [202201, 202202]),
        (["2021-51", "2021-52"], ["2022-01"]),
        (range(1, 1500), range(1500, 1600)),
        ([1], [12]),
        ([44000, 44001], [45000]),
    ],
)
def test_times_that_can_be_compared_are(train, test):
    assert is_earlier(times_of(train, test), len(train))


@pytest.mark.parametrize(
    ("train", "test"),
    [
        (["2022-02", "2022-03"], ["2022-03-15", "2022-03-16"]),
        (["2021Q4", "2022Q1"], ["2022-02", "2022-03"]),
        ([2021, 2022], [202203, 202204]),
        (["2022-W09", "2022-W10"], ["2022-03-09"]),
        (["2022-03-08", "2022-03-09"], ["2022-03-09 14:00"]),
        (["2022-01-01", "2022-02-01", "2022-03-01"], ["2022-03-31", "2022-04-30", "2022-05-31"]),
    ],
)
def test_a_period_is_not_earlier_than_a_time_within_it(train, test):
    assert "overlap" in times_of(train, test).doubt.message


def test_codes_that_turn_over_between_the_files_are_asked_about():
    train, test = ["9910", "9911", "9912"], ["0001", "0002"]
    assert times_of(train, test).doubt
    assert is_earlier(times_of(train, test, "%y%m"), 3)
