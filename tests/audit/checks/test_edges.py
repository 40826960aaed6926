"""Faults that lie in a single row or a single repeat."""

from dataclasses import replace

import pytest

from foldstudio.audit.checks.time_limits import check_times
from foldstudio.base.errors import InputError
from tests.studies import finding_of, study_of


def time_leak(years, parts):
    study = study_of({"year": years, "part": parts}, no_group=True, target="later", time="year", fold_column="part")
    return finding_of(study, "time-leak")


def test_a_training_row_without_a_time_is_not_known_to_be_earlier():
    parts = ["train", "train", "validate"]
    assert not time_leak([2001, 2002, 2003], parts)
    assert "1 row used for training" in time_leak([2001, None, 2003], parts).message


def test_validation_may_share_a_time_with_the_start_of_the_test_part():
    parts = ["train", "validate", "test"]
    assert not time_leak([2001, 2002, 2002], parts)
    assert time_leak([2001, 2003, 2002], parts)


@pytest.mark.parametrize("columns", [("leaky", "sound"), ("sound", "leaky")])
def test_a_leak_in_any_one_repeat_fails_the_plan(columns):
    frame = {"id": list("AABBCC"), "leaky": [1, 2, 1, 1, 2, 2], "sound": [1, 1, 2, 2, 2, 2]}
    study = study_of(frame, group="id", fold_column=columns)
    assert not study.passed and finding_of(study, "group-leak").groups == (0,)


def test_times_in_doubt_cannot_pass():
    study = study_of({"year": [1, 2, 3, 4]}, no_group=True, target="later", time="year", folds=2)
    doubted = replace(study.data.times, doubt=InputError("Day and month may be swapped."))
    assert study.passed and not check_times(study.plan, doubted).passed
