"""Nested folds and repeated holdouts, and every further plan on its way through a file and a project."""

from contextlib import suppress
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV

from foldstudio import InputError, audit_folds, make_folds, open_project
from tests.studies import portfolio

BOOK = portfolio()
DATED = {"time": "year", "test_from": 2020}
PLANS = {
    "nested": {"inner_folds": 3},
    "nested repeats and test part": {"inner_folds": 2, "repeats": 2, "folds": 3, "test_share": 0.2},
    "nested holdouts": {"inner_folds": 3, "method": "holdout", "repeats": 2, "shares": "60,20,20"},
    "nested rows": {"inner_folds": 2, "target": "known"},
    "holdouts": {"method": "holdout", "repeats": 3},
    "dated holdout": DATED | {"method": "holdout", "inner_folds": 3, "gap": "1y", "window": "5y"},
    "dated folds": DATED | {"repeats": 2, "inner_folds": 2},
    "dated folds of new groups": DATED | {"target": "new", "gap": 1, "weight": "exposure"},
    "dated back-test": DATED | {"target": "later", "folds": 3, "gap": "1y", "window": "2y"},
    "dated back-test of new groups": DATED | {"target": "new-later", "folds": 2},
}


def folds_of(data=BOOK, **settings):
    return make_folds(data, **{"group": "policy", "outcome": "loss"} | settings)


def as_lists(folds):
    return [(train.tolist(), validate.tolist()) for train, validate in folds.split()]


@pytest.mark.parametrize(
    ("name", "suffix"), [*((name, "csv") for name in PLANS), ("nested", "xlsx"), ("nested", "parquet")]
)
def test_a_plan_reopens_the_same_and_its_export_audits_as_sound(name, suffix, tmp_path):
    BOOK.to_csv(tmp_path / "book.csv", index=False)
    made = folds_of(tmp_path / "book.csv", **PLANS[name])
    out, project = made.export(tmp_path / f"out.{suffix}", project=tmp_path / "plan.foldstudio")
    assert made.passed and open_project(project).summary() == made.summary()
    checked = {key: PLANS[name].get(key) for key in ("target", "time", "test_from", "gap", "window")}
    audited = audit_folds(out, group="policy", fold_column=list(made.columns), **checked)
    assert audited.summary()["checks"] == made.summary()["checks"]
    assert (audited.fingerprint, as_lists(audited)) == (made.fingerprint, as_lists(made))


def test_inner_folds_are_balanced_grouped_and_leave_the_outer_folds_alone():
    folds = folds_of(outcome="claim", inner_folds=3)
    assert as_lists(folds) == as_lists(folds_of(outcome="claim"))
    assert list(folds.inner_labels) == [f"inner_{split}" for split in range(1, 6)]
    for split, labels in enumerate(folds.inner_labels.values(), start=1):
        frame = BOOK.assign(inner=labels)
        assert (frame["inner"].isna() == (folds.labels == split)).all()
        assert frame.groupby("policy")["inner"].nunique().max() == 1
        assert np.ptp(frame.groupby("inner")["claim"].agg(["size", "sum"]).to_numpy(), axis=0).max() <= 2


def test_a_search_tunes_on_the_inner_splits_of_a_frame_that_was_sorted_since():
    folds, frame = folds_of(inner_folds=3), BOOK.sort_values("loss")
    for train, _, inner in folds.nested_split(frame):
        rows = frame.iloc[train]
        assert GridSearchCV(Ridge(), {"alpha": [1, 9]}, cv=inner).fit(rows[["year"]], rows["loss"]).n_splits_ == 3
        assert sorted(np.concatenate([held for _, held in inner])) == list(range(len(rows)))
        assert all(set(rows["policy"].iloc[fit]).isdisjoint(rows["policy"].iloc[held]) for fit, held in inner)


def test_inner_columns_avoid_the_users_names():
    folds = folds_of(BOOK.assign(Inner_2=0), folds=2, inner_folds=2)
    assert (*folds.columns, *folds.inner_labels) == ("fold_new", "inner_new_1", "inner_new_2")


def test_too_few_groups_for_the_inner_folds_are_refused():
    with pytest.raises(InputError, match="too few for 4 inner folds"):
        folds_of(portfolio(4), folds=2, inner_folds=4)


def test_repeated_holdouts_overlap_about_as_much_as_random_ones():
    tested = (folds_of(portfolio(600), method="holdout", repeats=5).labels == "test").T
    assert np.allclose(tested.mean(axis=1), 0.2, atol=0.005)
    assert np.mean([(one & other).sum() / one.sum() for one, other in combinations(tested, 2)]) < 0.3


def test_repeats_of_three_parts_share_their_test_part():
    first, second = folds_of(method="holdout", shares="60,20,20", repeats=2).labels.T
    assert ((first == "test") == (second == "test")).all() and (first != second).any()


@pytest.mark.parametrize("seed", range(60))
def test_any_mix_of_settings_on_little_data_passes_its_checks_or_is_refused(seed):
    random = np.random.default_rng(seed)

    def any_of(*values):
        return values[random.integers(len(values))]

    frame = portfolio(any_of(3, 8, 30), seed)
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 700, len(frame)) * any_of(24, 25), "h")
    frame["day"] = days.where(random.random(len(frame)) > any_of(0, 0.1))
    frame["policy"] = frame["policy"].where(random.random(len(frame)) > any_of(0, 0.1))
    method = any_of("time", "time", "holdout", "stratified", "random", "leave-one-out")
    settings = {"method": method, "time": "day", "blank_ids": "exclude", "weight": any_of(None, "exposure")}
    settings |= {"gap": any_of(None, 2, "1m", "20d"), "window": any_of(None, 5, "6m", "200d")}
    if method == "time":
        settings |= {"target": any_of("later", "new-later"), "folds": 2, "test_from": any_of(None, "2021-06")}
    else:
        settings |= {"target": any_of(None, "new", "known"), "inner_folds": any_of(None, 2), "test_from": "2021-03"}
    with suppress(InputError):
        assert folds_of(frame, outcome=any_of("loss", "claim"), **settings).summary()["passed"]
