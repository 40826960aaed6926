"""Files saved by released versions. They stay as they are for good: a change of format adds a folder."""

import copy
import pickle
from pathlib import Path

import pytest

from foldstudio import make_folds, open_project

FORMAT_1 = Path(__file__).parent / "format_1" / "clinics.foldstudio"


def test_format_1_opens_whole():
    plan = open_project(FORMAT_1)
    summary = plan.summary()
    assert ["".join(str(label or "-")[0] for label in column) for column in plan.labels.T] == [
        "ttttt2222t33111333323322211111-",
        "ttttt1111t22333333312211122223-",
    ]
    assert (plan.passed, plan.columns, plan.get_n_splits()) == (True, ("fold_r1", "fold_r2"), 6)
    stored = {"fingerprint": "391c342e1a826d54", "method": "greedy", "seed": 7, "metric": "mae", "unit": "group"}
    assert stored.items() <= summary.items()


# The first letter of each row's label in each column, the fingerprint, and the rows, all as release 1.0.0 gave them.
SAVED = {
    "subtotals": ("1122222221111333333", "2ed665cccb81a337", [*range(4, 10), *range(12, 19), *range(20, 26)]),
    "footer": ("2233333311122221113", "5116d1c394f7152d", range(3, 22)),
    "time": (f"{'tv----' * 4} {'ttvv--' * 4} {'ttttvv' * 4}", "e35e67b7d6acf789", range(2, 26)),
    "audit": ("112233" * 4, "ce88d3bdfdee2f5f", range(2, 26)),
    "exposure": ("11tt11223322tt22331133tt", "2497a2e273fa0b2f", range(2, 26)),
    "kept": ("32t2313t121t31", "c14718335d378242", range(2, 16)),
    "stratified": ("112222111122221111221122", "af6393e5a6ec72f9", range(2, 26)),
    "workbook": ("112222221122113333331133", "ce1caa82db0c432b", range(4, 28)),
}


def letters(plan):
    columns = plan.labels.reshape(len(plan.labels), -1).T
    return " ".join("".join(str(label or "-")[0] for label in column) for column in columns)


@pytest.mark.parametrize("name", SAVED)
def test_format_1_gives_the_same_rows_labels_and_defaults(name, tmp_path):
    labels, fingerprint, rows = SAVED[name]
    plan = open_project(FORMAT_1.with_stem(name))
    assert (plan.passed, plan.fingerprint, plan.summary()["unit"]) == (True, fingerprint, "record")
    plan.export(project=tmp_path / "again.foldstudio")
    for opened in (plan, open_project(tmp_path / "again.foldstudio")):
        assert (letters(opened), opened._study.table.row_numbers.tolist()) == (labels, list(rows))
        assert opened.summary()["unit"] == "record"


@pytest.mark.parametrize(("name", "is_best"), [("workbook", True), ("stratified", False)])
def test_format_1_folds_are_called_best_only_by_a_measure_that_still_holds(name, is_best):
    assert open_project(FORMAT_1.with_stem(name))._study.plan.proved_best == is_best


def test_look_alikes_that_format_1_kept_apart_are_reported_as_a_leak():
    plan = open_project(FORMAT_1.with_stem("look_alikes"))
    assert (letters(plan), plan.passed) == ("112211332323", False)
    assert {"group-leak", "fingerprint-changed"} <= {finding.code for finding in plan._study.findings}


def test_padding_that_format_1_read_as_empty_cells_is_still_read_so(tmp_path):
    plan = open_project(FORMAT_1.with_stem("aligned"))
    plan.export(project=tmp_path / "again.foldstudio")
    again = open_project(tmp_path / "again.foldstudio")
    assert plan.passed and letters(again) == letters(plan) and again.summary()["groups"] == 6


def test_a_new_project_of_that_file_keeps_its_padding(tmp_path):
    plan = make_folds(FORMAT_1.with_name("aligned.txt"), group="id", folds=2)
    plan.export(project=tmp_path / "new.foldstudio")
    assert open_project(tmp_path / "new.foldstudio").fingerprint == plan.fingerprint


def test_the_warning_about_a_lost_row_outlasts_saving_again(tmp_path):
    plan = open_project(FORMAT_1.with_stem("lost_row"))
    plan.export(project=tmp_path / "again.foldstudio")
    for opened in (plan, open_project(tmp_path / "again.foldstudio")):
        assert [finding.code for finding in opened.findings].count("rows-without-fold") == 1


def test_pickled_folds_and_back_tests_load_with_their_splits():
    folds, back_test = pickle.loads(FORMAT_1.with_name("plans.pickle").read_bytes())
    for plan, splits in (folds, back_test, copy.deepcopy(back_test)):
        assert [(train.tolist(), held.tolist()) for train, held in plan.split(range(8))] == splits
        assert (plan.get_n_splits(), len(plan.labels)) == (2, 8)
