"""A plan finds its rows in data that was sorted afterwards, or refuses the data. It never leaks in silence."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest
from joblib.externals.loky import get_reusable_executor
from scipy import sparse
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score, permutation_test_score

import foldstudio

FEATURES = ["a", "b"]
COPIES = [
    lambda plan: plan,
    copy.deepcopy,
    lambda plan: pickle.loads(pickle.dumps(plan)),
    lambda plan: clone(GridSearchCV(Ridge(), {}, cv=plan)).cv,
]


@pytest.fixture
def frame():
    random = np.random.default_rng(0)
    columns = {name: random.normal(size=120) for name in ("a", "b", "y")}
    return pd.DataFrame({"id": [f"P{row // 4:03}" for row in range(120)], "year": np.arange(120) % 4 + 2020, **columns})


def rows_of(splits, frame):
    return [[sorted(frame["y"].iloc[side]) for side in split] for split in splits]


def unrelated(frame):
    """Features that share no values with the plan's table."""
    return frame[FEATURES] * 2 + 1


@pytest.mark.parametrize("copied", COPIES)
@pytest.mark.parametrize("settings", [{}, {"repeats": 2}, {"test_share": 0.2}, {"time": "year", "target": "later"}])
def test_the_index_of_sorted_rows_is_followed(frame, copied, settings):
    plan = copied(foldstudio.make_folds(frame, group="id", folds=3, **settings))
    expected, moved = rows_of(plan.split(), frame), frame.sort_values("a")
    for data in ((moved,), (unrelated(moved),), (unrelated(moved).to_numpy(), moved["y"], moved["id"])):
        assert rows_of(plan.split(*data), moved) == expected
    assert np.array_equal(plan.labels_for(moved), plan.labels[moved.index])


@pytest.mark.parametrize("index", [["id", "year"], ["b"]])
def test_any_unique_index_is_followed(frame, index):
    frame = frame.set_index(index)
    plan, moved = foldstudio.make_folds(frame, group="id"), frame.sort_values("a")
    assert rows_of(plan.split(moved[["a"]] * 2), moved) == rows_of(plan.split(), frame)


def test_predictions_of_sorted_rows_are_the_same(frame):
    plan, moved = foldstudio.make_folds(frame, group="id"), frame.sort_values("a")
    before, after = (cross_val_predict(Ridge(), one[FEATURES], one["y"], cv=plan) for one in (frame, moved))
    assert after == pytest.approx(before[moved.index])


@pytest.mark.parametrize("copied", COPIES)
@pytest.mark.parametrize("from_file", [False, True])
def test_sorted_rows_without_their_index_are_refused(frame, copied, from_file, tmp_path):
    frame.to_csv(tmp_path / "data.csv", index=False, sep=";", decimal=",")
    plan = copied(foldstudio.make_folds(tmp_path / "data.csv" if from_file else frame, group="id"))
    moved = frame.sort_values("a")
    assert rows_of(plan.split(moved[FEATURES]), moved) == rows_of(plan.split(), frame)
    moved = moved.reset_index(drop=True)
    for data in (
        (moved[FEATURES],),
        (moved[["year"]],),
        (moved[FEATURES].to_numpy(),),
        (moved[FEATURES].to_numpy().tolist(),),
        (unrelated(moved), moved["y"]),
        (sparse.csr_array(moved[FEATURES]), moved["y"].to_numpy()),
    ):
        with pytest.raises(foldstudio.InputError, match="not in the order"):
            plan.split(*data)


def test_row_numbers_that_were_made_afresh_do_not_vouch_for_the_order(frame):
    plan = foldstudio.make_folds(frame.reset_index(), group="id")
    with pytest.raises(foldstudio.InputError, match="not in the order"):
        plan.split(frame[["a"]].sort_values("a", ignore_index=True).reset_index())


def test_an_index_with_repeats_cannot_be_followed(frame):
    frame.index = np.arange(len(frame)) % 60
    plan = foldstudio.make_folds(frame, group="id")
    assert len(list(plan.split(unrelated(frame)))) == 5
    for moved in (unrelated(frame.sort_values("a")), frame.iloc[np.roll(np.arange(120), 60)]):
        with pytest.raises(foldstudio.InputError):
            plan.split(moved)


def test_the_cells_tell_a_fresh_index_from_a_sorted_one(frame):
    frame = frame.sample(frac=1, random_state=1)
    plan = foldstudio.make_folds(frame, group="id")
    for data in (frame.reset_index(drop=True), frame.sort_index(), frame.set_index("id")):
        assert rows_of(plan.split(unrelated(data), data["y"]), data) == rows_of(plan.split(), frame)
    with pytest.raises(foldstudio.InputError, match="another index"):
        plan.split(unrelated(frame).reset_index(drop=True))


def test_data_without_plain_columns_is_taken_by_position(frame):
    frame = frame.assign(tags=[[1, 2], [3]] * 60, mixed=[{"a": 1}, 3] * 60)
    plan = foldstudio.make_folds(frame, group="id")
    for X in (frame, frame.to_numpy(), ["text"] * 120, [[1], [1, [2]]] * 60, [np.eye(2)] * 120, np.zeros((120, 2, 2))):
        assert rows_of(plan.split(X), frame) == rows_of(plan.split(), frame)


def test_an_outcome_or_a_feature_may_be_shuffled_on_purpose(frame):
    plan = foldstudio.make_folds(frame, group="id", outcome="y")
    score, _, _ = permutation_test_score(Ridge(), frame[FEATURES], frame["y"], cv=plan, n_permutations=2)
    assert score == pytest.approx(cross_val_score(Ridge(), frame[FEATURES], frame["y"], cv=list(plan.split())).mean())
    assert rows_of(plan.split(frame.assign(a=frame["a"].to_numpy()[::-1])), frame) == rows_of(plan.split(), frame)


def test_lightgbms_placeholders_are_taken_and_its_labels_checked(frame):
    plan, labels = foldstudio.make_folds(frame, group="id"), frame["y"].to_numpy(np.float32)
    placeholders = {"X": np.empty(len(frame)), "groups": np.zeros(len(frame), np.int32)}
    assert rows_of(plan.split(y=labels, **placeholders), frame) == rows_of(plan.split(), frame)
    with pytest.raises(foldstudio.InputError, match="not in the order"):
        plan.split(y=np.sort(labels), **placeholders)


@pytest.mark.parametrize("copied", COPIES)
def test_a_copy_still_warns_of_failed_checks_and_refuses_divided_groups(frame, copied):
    with pytest.warns(UserWarning, match="failed their checks"):
        copied(foldstudio.audit_folds(frame, group="id", fold_column="year")).split(frame)
    with pytest.raises(foldstudio.InputError, match="divide the groups"):
        copied(foldstudio.make_folds(frame, group="id")).split(groups=np.arange(len(frame)) % 7)


def test_a_pickled_plan_holds_no_index_label_or_cell(frame):
    saved = pickle.dumps(foldstudio.audit_folds(frame.set_index(["id", "a"]), group="id", fold_column="year"))
    assert b"P00" not in saved
    assert frame["a"].iloc[0].tobytes() not in saved


def test_editing_the_frame_afterwards_changes_nothing(frame, tmp_path):
    plan, before = foldstudio.make_folds(frame, group="id", outcome="y"), frame.copy()
    frame.loc[:, "a"] = 0.0
    frame.iloc[0, [0, 4]] = ["other", 9.0]
    plan.export(tmp_path / "out.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "out.parquet").drop(columns="fold"), before)


FORMS_OF_X = {
    "few values": lambda frame: frame[["year"]],
    "transformed": unrelated,
    "transformed array": lambda frame: unrelated(frame).to_numpy(),
    "sparse": lambda frame: sparse.csr_array(frame[FEATURES]),
}


def permutation_scores(X, y, cv, **options):
    score, permuted, _ = permutation_test_score(Ridge(), X, y, cv=cv, n_permutations=3, **options)
    return [score, *permuted]


@pytest.mark.parametrize("form", FORMS_OF_X)
def test_a_permutation_test_keeps_the_true_rows_folds(frame, form):
    plan, moved = foldstudio.make_folds(frame, group="id", outcome="y"), frame.sort_values("a")
    for data, y, groups in (
        (frame, frame["y"], None),
        (frame, frame["y"].to_numpy(), None),
        (moved, moved["y"], None),
        (moved, moved["y"], moved["id"]),
    ):
        X = FORMS_OF_X[form](data)
        expected = permutation_scores(X, y, list(plan.split(data)), groups=groups)
        assert permutation_scores(X, y, plan, groups=groups) == pytest.approx(expected)


def test_a_permutation_test_keeps_its_folds_in_other_processes(frame, request):
    # joblib keeps its workers for the next call, and other tests count this process's children.
    request.addfinalizer(lambda: get_reusable_executor().shutdown())
    plan, moved = foldstudio.make_folds(frame, group="id"), frame.sort_values("a")
    X, y = unrelated(moved).to_numpy(), moved["y"]
    assert permutation_scores(X, y, plan, n_jobs=2) == pytest.approx(permutation_scores(X, y, list(plan.split(moved))))


def test_sorted_rows_are_still_refused_in_and_after_a_permutation_test(frame):
    plan, moved = foldstudio.make_folds(frame, group="id"), frame.sort_values("a", ignore_index=True)
    X = unrelated(moved).to_numpy()
    permutation_scores(X, frame["y"], plan)
    for run in (permutation_test_score, cross_val_score):
        with pytest.raises(foldstudio.InputError, match="not in the order"):
            run(Ridge(), X, moved["y"], cv=plan)
