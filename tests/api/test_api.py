import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_score

import foldstudio
from tests.studies import portfolio

FEATURES = ["year", "exposure"]


@pytest.fixture
def frame():
    return portfolio().sample(frac=1, random_state=3)


def test_a_plan_is_a_splitter_by_position_whatever_the_index(frame):
    plan = foldstudio.make_folds(frame, group="policy", outcome="loss")
    ours, by_labels = (
        cross_val_score(Ridge(), frame[FEATURES], frame["loss"], cv=cv) for cv in (plan, PredefinedSplit(plan.labels))
    )
    assert ours.tolist() == by_labels.tolist()
    assert sorted(set(plan.labels)) == [1, 2, 3, 4, 5]
    assert frame.assign(fold=plan.labels).groupby("policy")["fold"].nunique().max() == 1


def test_a_grid_search_can_be_nested_and_saved_without_the_data(frame):
    plan = foldstudio.make_folds(frame, group="policy", folds=3, repeats=2)
    search = GridSearchCV(Ridge(), {"alpha": [1, 10]}, cv=plan).fit(frame[FEATURES], frame["loss"])
    saved = pickle.dumps(search)
    assert (search.n_splits_, plan.labels.shape) == (6, (len(frame), 2))
    assert np.array_equal(pickle.loads(saved).cv.labels, plan.labels)
    assert b"P001" not in saved


def test_data_of_another_length_is_an_error(frame):
    plan = foldstudio.make_folds(frame, group="policy")
    with pytest.raises(foldstudio.InputError, match="but the data has 10"):
        cross_val_score(Ridge(), frame[FEATURES][:10], frame["loss"][:10], cv=plan)


def test_test_and_excluded_rows_are_in_no_split(frame):
    frame.iloc[0, 0] = None
    plan = foldstudio.make_folds(frame, group="policy", test_share=0.2, blank_ids="exclude")
    aside = {0, *np.flatnonzero(plan.labels == "test")}
    assert plan.labels[0] is None
    assert len(aside) / len(frame) == pytest.approx(0.2, abs=0.01)
    for train, held in plan.split(frame):
        assert set(range(len(frame))) - {*train, *held} == aside


def test_a_frame_a_file_and_a_table_give_the_same_folds(frame, tmp_path):
    frame.to_csv(tmp_path / "data.csv", index=False)
    frame.to_excel(tmp_path / "data.xlsx", index=False)
    forms = (frame, tmp_path / "data.csv", str(tmp_path / "data.xlsx"), foldstudio.read_table(tmp_path / "data.csv"))
    assert len({foldstudio.make_folds(data, group="policy", outcome="loss").fingerprint for data in forms}) == 1


def test_export_writes_the_labels_of_a_frame(frame, tmp_path):
    plan = foldstudio.make_folds(frame, group="policy")
    (written,) = plan.export(tmp_path / "out.csv")
    assert pd.read_csv(written)["fold"].tolist() == plan.labels.tolist()


def test_failed_folds_warn_when_they_are_used(frame):
    plan = foldstudio.audit_folds(frame, group="policy", fold_column="region")
    assert not plan.passed
    with pytest.warns(UserWarning, match="failed their checks"):
        plan.split(frame)


def test_a_misspelt_keyword_gets_the_nearest_name(frame):
    with pytest.raises(foldstudio.InputError, match="Did you mean outcome_kind"):
        foldstudio.make_folds(frame, group="policy", outcome_knd="class")


def test_making_folds_loads_neither_qt_nor_scikit_learn():
    program = (
        "import sys, pandas, foldstudio\n"
        "foldstudio.make_folds(pandas.DataFrame({'id': range(9)}), group='id').summary()\n"
        "print([name for name in ('PySide6', 'pyqtgraph', 'sklearn') if name in sys.modules])"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "[]\n"


def test_groups_in_another_order_are_refused(frame):
    plan = foldstudio.make_folds(frame, group="policy")
    assert len(list(plan.split(frame, groups=frame["policy"]))) == 5
    with pytest.raises(foldstudio.InputError, match="not in the order"):
        plan.split(groups=frame.sort_index()["policy"].to_numpy())


def test_a_setting_for_files_is_refused_for_a_frame(frame):
    with pytest.raises(foldstudio.InputError, match="no use for sheet"):
        foldstudio.make_folds(frame, group="policy", sheet="Claims")
