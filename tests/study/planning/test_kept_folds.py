import pandas as pd
import pytest

from foldstudio import InputError, make_folds
from tests.studies import portfolio, study_of


def last_month(**settings):
    frame = portfolio(policies=150)
    old = frame[frame["policy"] < "P100"].drop_duplicates("policy")
    plan = make_folds(old, group="policy", **settings)
    return frame, old.assign(fold=plan.labels), plan


@pytest.mark.parametrize("settings", [{"folds": 3}, {"folds": 7}, {"test_share": 0.2}, {"method": "holdout"}], ids=str)
def test_old_groups_keep_their_fold_and_new_rows_inherit_it(settings, tmp_path):
    frame, old, old_plan = last_month(**settings)
    old_plan.export(lookup=tmp_path / "lookup.csv")
    same = {"group": "policy", "method": settings.get("method")}
    from_column = make_folds(frame.assign(fold=old["fold"]), keep_folds="fold", **same)
    from_lookup = make_folds(
        frame.assign(policy=frame["policy"].str.lower()), keep_from=tmp_path / "lookup.csv", **same
    )
    for plan in (from_column, from_lookup):
        fold_of = pd.Series(plan.labels).groupby(frame["policy"]).agg(set)
        assert fold_of[old["policy"]].tolist() == [{label} for label in old["fold"]]
        assert set(plan.labels) == set(old["fold"])
        assert plan.passed
        assert plan.imbalance < 0.05
    assert from_column.columns == ("fold",)


def test_folds_numbered_from_zero_keep_their_numbers():
    frame = pd.DataFrame({"id": list("abcd"), "fold": [0, 1, None, None]})
    assert sorted(make_folds(frame, group="id", keep_folds="fold").labels) == [0, 0, 1, 1]


def test_labels_that_contradict_each_other_name_the_group():
    frame = pd.DataFrame({"policy": ["A7", "A7", "B", "C"], "fold": [1, 2, 1, None]})
    with pytest.raises(InputError, match="policy A7 has more than one fold: 1 and 2"):
        make_folds(frame, group="policy", keep_folds="fold")


def test_fewer_folds_than_the_labels_need_are_refused():
    frame, old, _ = last_month(folds=7)
    with pytest.raises(InputError, match="7 folds, not 5"):
        make_folds(frame.assign(fold=old["fold"]), group="policy", keep_folds="fold", folds=5)


def test_a_test_share_that_is_set_overrules_that_of_the_kept_labels():
    frame = {"id": range(100), "fold": ["1", "2", "test", "test"] + [None] * 96}
    study = study_of(frame, group="id", keep_folds="fold", test_share=0.2)
    assert study.balances[0].rows.tolist() == [40, 40, 20]


def test_folds_below_the_lowest_kept_label_are_filled_too():
    frame = {"id": range(30), "fold": ["2", "3"] + [None] * 28}
    assert study_of(frame, group="id", keep_folds="fold").plan.labellings[0].labels == ("1", "2", "3", "4", "5")
