"""A format that the user gives puts any times in order, or names the cells that it does not fit."""

import pandas as pd
import pytest

from foldstudio.base.errors import InputError
from foldstudio.report.command import command_words
from foldstudio.settings.settings import Settings
from foldstudio.table.dates.times import read_times
from tests.studies import study_of
from tests.table.builders import table_of

DAYS = pd.date_range("1998-11-02", "2001-03-01", freq="7D")


def times_of(cells, time_format):
    return read_times(table_of(t=list(cells)).with_time_format(["t"], time_format), "t")


@pytest.mark.parametrize(
    ("form", "stored"),
    [
        *((form, str) for form in ("%j/%y", "%d|%b|%y", "%Y.%j", "day %j of %Y", "%G-%V-%u")),
        *((form, kind) for form in ("%d%m%y", "%y%m%d", "%j%y", "%Y%d%m", "%d%m%Y%H%M") for kind in (str, int, float)),
        ("%Y.%j", float),
        ("%j.%Y", float),
        ("%Y/%W", str),
    ],
)
def test_days_get_their_dates(form, stored):
    times = times_of([*map(stored, DAYS.strftime(form)), None], form)
    assert times.ranks.tolist() == [*range(len(DAYS)), -1]
    assert times.distinct.to_pylist() == list(DAYS)


def test_iso_weeks_need_no_weekday():
    times = times_of([5220, 5320, 121], "%V%y")
    assert times.distinct.to_pylist() == ["2020-W52", "2020-W53", "2021-W01"]


def test_a_short_year_lies_from_1950_to_2049():
    assert times_of(["49", "50", "00"], "%y").ranks.tolist() == [2, 0, 1]


def test_cells_stored_as_dates_ignore_the_format():
    assert times_of(DAYS, "%j/%y").count == len(DAYS)


@pytest.mark.parametrize(
    ("cells", "form", "reason"),
    [
        (["001/21", "400/21"], "%j/%y", '"400/21" in row 3'),
        (["365/21", "366/21"], "%j/%y", '"366/21" in row 3'),
        (["20211101", "2021111"], "%Y%m%d", '"2021111" in row 3'),
        ([2021.1, 2021.11], "%Y.%m", "Store the column as text"),
        (["1/1"], "%d/%d", "no format for times"),
        (["1"], "%G", "no format for times"),
    ],
)
def test_what_does_not_fit_is_refused(cells, form, reason):
    with pytest.raises(InputError, match=reason):
        times_of(cells, form)


@pytest.mark.parametrize("form", ["", "dd/mm/yy", "%Q", "%Y%", "%d" * 100])
def test_only_a_strptime_format_is_taken(form):
    with pytest.raises(InputError, match="strptime format"):
        Settings(time_format=form)


def test_a_format_makes_the_back_test_of_the_dates():
    settings = {"no_group": True, "time": "t", "target": "later", "gap": "30d", "test_from": "2001"}
    coded = study_of({"t": DAYS.strftime("%j/%y")}, time_format="%j/%y", **settings)
    dated = study_of({"t": DAYS}, **settings)
    assert coded.passed
    assert "--time-format %j/%y" in " ".join(command_words(coded))
    assert [one.codes.tolist() for one in coded.plan.labellings] == [
        one.codes.tolist() for one in dated.plan.labellings
    ]
