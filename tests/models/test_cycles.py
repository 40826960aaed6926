import numpy as np
import pandas as pd
import pytest

from foldstudio.models.cycles import Cycles


def added(dates, new):
    days, new_days = (((one - pd.Timestamp(0)) / pd.Timedelta("1D")).to_numpy()[:, None] for one in (dates, new))
    return Cycles(days, np.array([True])).before(lambda rows: rows[:, 1:])(new_days)


@pytest.mark.parametrize(
    ("step", "count", "cycles"), [("D", 800, 2), ("D", 300, 1), ("D", 10, 0), ("MS", 36, 1), ("YS", 20, 0)]
)
def test_only_the_cycles_that_the_training_dates_can_show_are_added(step, count, cycles):
    dates = pd.date_range("2020-01-01", periods=count, freq=step)
    assert added(dates, dates).shape[1] == cycles


def test_cycles_are_right_before_1970_late_in_the_day_and_for_blanks():
    new = pd.DatetimeIndex(["1969-12-28 23:00", "2024-12-29 01:00", None])
    weekdays, days_of_year = added(pd.date_range("2020-01-01", periods=800), new).T
    assert weekdays[0] == weekdays[1]
    assert np.isnan(weekdays[2])
    np.testing.assert_array_equal(days_of_year + 1, new.day_of_year)
