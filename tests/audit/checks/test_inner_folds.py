"""The check of inner folds fails each way in which they can be wrong."""

import pytest

from tests.studies import study_of


def audited(inner, **settings):
    columns = {"fold": "111122222", "inner_1": inner, "inner_2": "1122-----"}
    frame = {name: [None if one == "-" else one for one in cells] for name, cells in columns.items()}
    return study_of({"id": list("ABCDEFGHH"), **frame}, group="id", fold_column="fold", **settings)


def test_sound_inner_folds_pass():
    assert [(check.code, check.passed) for check in audited("----11222").checks][-1] == ("inner-leak", True)


@pytest.mark.parametrize(
    ("inner", "settings", "fault"),
    [
        ("1---11222", {}, "does not train on"),
        ("-----1222", {}, "have no inner fold"),
        ("----11221", {}, "in two inner folds"),
        ("----11111", {}, "below 2"),
        ("----11233", {"inner_folds": 2}, "not 2"),
    ],
)
def test_broken_inner_folds_fail(inner, settings, fault):
    study = audited(inner, **settings)
    assert not study.passed and fault in study.checks[-1].finding.message
    assert study.checks[-1].faults.tolist() == [1, 0]


@pytest.mark.parametrize(
    ("first", "second", "passes"),
    [("12121212", "11221122", False), ("12121212", "1122----", False), ("59385721", "44907312", True)],
)
def test_inner_folds_over_all_the_rows_fail_but_measurements_of_that_name_are_left_alone(first, second, passes):
    columns = {"id": "ABCDEFGH", "fold": "11112222", "inner_1": first, "inner_2": second}
    frame = {name: [None if one == "-" else one for one in cells] for name, cells in columns.items()}
    assert study_of(frame, group="id", fold_column="fold").passed == passes


def test_the_latest_inner_folds_of_kept_folds_are_the_ones_checked():
    columns = {"id": "ABCDEFGH", "fold": "11112222", "inner_1": "----12--", "inner_2": "12------"}
    columns |= {"inner_new_1": "----1212", "inner_new_2": "1212----"}
    frame = {name: [None if one == "-" else one for one in cells] for name, cells in columns.items()}
    study = study_of(frame, group="id", fold_column="fold")
    assert study.passed and study.plan.inner_names == ("inner_new_1", "inner_new_2")


@pytest.mark.parametrize(("inner", "failed"), [("---122-", []), ("---121-", ["inner-leak"])])
def test_inner_folds_ahead_of_a_later_test_part_must_keep_groups_whole(inner, failed):
    columns = {"id": "ABCDEEA", "year": "1212123", "inner_1": inner, "inner_2": "112----"}
    frame = {name: [None if one == "-" else one for one in cells] for name, cells in columns.items()}
    study = study_of(frame | {"fold": [*"111222", "test"]}, group="id", fold_column="fold", time="year", test_from=3)
    assert [check.code for check in study.checks if not check.passed] == failed
