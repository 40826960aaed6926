"""A long gap leaves the first split of a back-test enough to train on."""

import pandas as pd
import pytest

from tests.studies import study_of


def sides(gap):
    days = pd.DataFrame({"day": pd.date_range("2020-01-01", periods=1000)})
    plan = study_of(days, no_group=True, time="day", target="later", folds=4, gap=gap).plan
    return [(len(train), len(validate)) for train, validate in plan.splits()]


@pytest.mark.parametrize("gap", [280, "280d"])
def test_the_first_period_grows_where_the_gap_would_use_it_up(gap):
    assert sides(gap) == [(80, 160), (240, 160), (400, 160), (560, 160)]


def test_a_short_gap_moves_no_cut():
    assert sides("30d") == [(170, 200), (370, 200), (570, 200), (770, 200)]
