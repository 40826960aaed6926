"""Codes for missing get a finding, whose remedy gives what blank cells would have given."""

from datetime import date, datetime

import numpy as np
import pytest

from foldstudio.table.derive import derive_dataset
from tests.table.builders import table_of

WEIGHTS = [round(55 + 1.7 * step, 1) for step in range(30)]
DAYS = [date(2020 + step % 3, 1 + step % 12, 13 + step % 15) for step in range(30)]


def found(cells, role, missing=()):
    data = derive_dataset(table_of({"missing": missing}, x=cells), **{role: ("x",) if role == "balance" else "x"})
    return data, [finding for finding in data.findings if finding.code == "missing-code"]


def remedied(cells, role):
    _, (finding,) = found(cells, role)
    (remedy,) = finding.remedies
    assert remedy.setting == "missing"
    data, left = found(cells, role, remedy.value)
    assert not left
    return data


@pytest.mark.parametrize(
    "codes", [[-99], [-99, -98, -96, -95], [-1], [-9, -8], [999], [999.9], [9998, 9999], [-999, 888]]
)
@pytest.mark.parametrize("spell", [float, "{:.1f}".format, lambda value: f"{value:.1f}".replace(".", ",")])
@pytest.mark.parametrize("role", ["outcome", "balance"])
def test_codes_among_numbers(codes, spell, role):
    (variable,) = remedied([spell(value) for value in WEIGHTS + codes], role).variables
    assert variable.values[variable.known].tolist() == WEIGHTS


def test_a_code_in_the_exposure():
    assert remedied([*WEIGHTS, 9999], "weight").exposure.tolist() == [*WEIGHTS, 0]


def test_without_its_code_an_outcome_has_two_classes():
    assert remedied(["0.0", "1.0"] * 20 + ["9.0"], "outcome").outcome.labels == ("0.0", "1.0")


@pytest.mark.parametrize("code", [date(2999, 12, 31), date(9999, 12, 31), date(2099, 12, 31), date(1900, 1, 1)])
@pytest.mark.parametrize(
    "spell", [lambda day: day, lambda day: datetime(day.year, day.month, day.day), str, "{:%d/%m/%Y}".format]
)
def test_codes_among_dates(code, spell):
    times = remedied([spell(day) for day in [*DAYS, code]], "time").times
    assert np.flatnonzero(times.ranks < 0).tolist() == [len(DAYS)]


@pytest.mark.parametrize(("times", "code"), [([2019, 2020, 2021], 9999), ([20190113, 20200214, 20210315], 99991231)])
def test_codes_among_times_that_are_numbers(times, code):
    assert remedied([*times, code], "time").times.ranks.tolist() == [0, 1, 2, -1]


@pytest.mark.parametrize(
    "cells",
    [
        list(range(100)),
        list(range(-9, 30)),
        [-1, 0, 1] * 9,
        [*range(18, 91), 99],
        [12, 180, 410, 760, 999],
        [*WEIGHTS, 4321],
        [9, 99, 999],
        [9, 28, 42],
        [91, 92, 93, 99] * 5,
    ],
)
def test_ordinary_numbers_are_left_alone(cells):
    assert not found(cells, "outcome")[1]


def test_the_first_day_of_a_long_series_is_no_code():
    assert not found([date(year, 1, 1) for year in range(1900, 2000, 5)], "time")[1]
    assert not found([date(year, 1, 1) for year in range(1700, 1900, 5)], "time")[1]
