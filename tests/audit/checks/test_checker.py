from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from foldstudio.engine.methods.custom import fault_in_pairs
from tests.studies import finding_of, study_of

rows = st.lists(st.tuples(st.integers(0, 6), st.integers(1, 3), st.integers(0, 5)), min_size=2, max_size=25)


def frame_of(cells):
    return dict(zip(("id", "fold", "time"), map(list, zip(*cells, strict=True)), strict=True))


def faults_of(study, code):
    return next(check.faults.tolist() for check in study.checks if check.code == code)


@given(rows)
def test_leaking_groups_are_counted_as_by_comparing_each_splits_sides(cells):
    frame = frame_of(cells)
    study = study_of(frame, group="id", fold_column="fold")
    ids = np.array(frame["id"])
    expected = [len(set(ids[train]) & set(ids[held])) for train, held in study.plan.splits()]
    assert faults_of(study, "group-leak") == expected
    assert (finding_of(study, "group-leak") is not None) == any(expected)


@given(rows)
def test_late_training_rows_are_counted_as_by_comparing_each_splits_sides(cells):
    frame = frame_of(cells)
    study = study_of(frame, group="id", fold_column="fold", time="time")
    times = np.array(frame["time"])
    expected = [int((times[train] >= times[held].min()).sum()) for train, held in study.plan.splits()]
    assert faults_of(study, "time-leak") == expected
    assert (finding_of(study, "time-leak") is not None) == any(expected)


@pytest.mark.parametrize("parts", list(permutations(["train", "validate", "test"])))
def test_a_holdout_in_time_passes_only_with_training_first_and_the_test_part_last(parts):
    study = study_of({"id": list("abc"), "f": parts, "year": [1, 2, 3]}, group="id", fold_column="f", time="year")
    assert study.passed == (parts == ("train", "validate", "test"))


@pytest.mark.parametrize(("years", "late"), [([1, 3, 4, 2], "training"), ([1, 1, 3, 2], "validation")])
def test_rows_after_the_test_part_are_named_by_their_use(years, late):
    frame = {"id": list("abcd"), "f": ["train", "train", "validate", "test"], "year": years}
    study = study_of(frame, group="id", fold_column="f", time="year")
    assert f"1 row used for {late}" in finding_of(study, "time-leak").message


def test_a_validation_row_without_a_time_fails():
    frame = {"id": list("abc"), "f": ["train", "validate", "validate"], "year": [1, 2, None]}
    study = study_of(frame, group="id", fold_column="f", time="year")
    assert "1 row used for validation is without a time" in finding_of(study, "time-leak").message


def test_a_leak_names_its_groups_but_not_in_the_anonymous_text():
    study = study_of({"policy": ["AX1", "AX1", "BX2", "CX3"], "fold": [1, 2, 1, 2]}, group="policy", fold_column="fold")
    leak = finding_of(study, "group-leak")
    assert not study.passed
    assert "1 of 3 policies is on both sides of a split (AX1), with 2 rows" in leak.message
    assert "AX1" not in leak.anonymous


@pytest.mark.parametrize("labels", [["train", "test", "validate", "train"], ["1", "test", "2", "1"]])
def test_a_group_shared_with_the_test_part_is_a_leak(labels):
    assert finding_of(study_of({"id": list("aabc"), "f": labels}, group="id", fold_column="f"), "group-leak")


def test_a_known_target_allows_groups_on_both_sides():
    assert study_of({"id": list("aabb"), "f": [1, 2, 1, 2]}, group="id", fold_column="f", target="known").passed


@pytest.mark.parametrize(
    ("labels", "settings", "words"),
    [
        ([1, 1, 1, 1], {}, "nothing to train on"),
        (["train"] * 4, {}, "nothing to validate"),
        ([1, 2, None, 2], {}, "never validated (row 3)"),
        ([1, 2, 1, 2], {"folds": 5}, "2 splits, not 5"),
    ],
)
def test_an_incomplete_plan_fails(labels, settings, words):
    study = study_of({"id": list("abcd"), "f": labels}, group="id", fold_column="f", **settings)
    assert not study.passed
    assert words in finding_of(study, "invalid-plan").message


@pytest.mark.parametrize(
    ("train", "held", "words"),
    [
        ([0, 1], [1, 2], "both trains and validates"),
        ([0], [3], "outside 0 to 2"),
        ([-1], [0], "outside 0 to 2"),
        ([], [0], "no training rows"),
        ([0.0], [1], "whole-number positions"),
        ([0], [1, 1], "twice"),
    ],
)
def test_faulty_positions_are_named(train, held, words):
    assert words in fault_in_pairs([(np.array(train), np.array(held))], 3)
