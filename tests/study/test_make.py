import numpy as np
import pandas as pd
import pytest

from tests.studies import finding_of, portfolio, study_of

PLANS = [
    {"method": "greedy"},
    {"method": "stratified", "balance": ("region", "claim"), "weight": "exposure"},
    {"method": "random", "repeats": 2},
    {"method": "leave-one-out"},
    {"method": "holdout", "shares": "70,15,15"},
    {"test_share": 0.2, "size_by": "groups"},
    {"target": "known"},
    {"target": "later", "time": "year", "gap": 1, "folds": 3},
    {"target": "new-later", "time": "year", "folds": 3},
]


def labels_of(study):
    return np.array([np.array([*one.labels, ""])[one.codes] for one in study.plan.labellings]).T


@pytest.mark.parametrize("settings", PLANS, ids=str)
def test_every_plan_passes_and_is_the_same_in_any_row_order(settings):
    frame = portfolio()
    shuffled = frame.sample(frac=1, random_state=1)
    first, second = (study_of(rows, group="policy", outcome="loss", **settings) for rows in (frame, shuffled))
    assert first.passed
    assert first.fingerprint == second.fingerprint
    assert np.array_equal(labels_of(first)[shuffled.index], labels_of(second))


@pytest.mark.parametrize("settings", PLANS, ids=str)
def test_auditing_our_own_columns_gives_the_same_splits(settings):
    frame = portfolio()
    made = study_of(frame, group="policy", outcome="loss", **settings)
    frame[list(made.column_names)] = labels_of(made)
    of_checks = {name: settings[name] for name in ("target", "time") if name in settings}
    prefix = made.column_names[0].rstrip("1")
    audited = study_of(frame, group="policy", fold_column=prefix, **of_checks)
    assert audited.passed
    assert (audited.fingerprint, audited.plan.shape) == (made.fingerprint, made.plan.shape)
    for own, read in zip(made.plan.splits(), audited.plan.splits(), strict=True):
        assert all(map(np.array_equal, own, read))


def test_the_fingerprint_tells_plans_apart():
    assert len({study_of(portfolio(), group="policy", seed=seed).fingerprint for seed in range(3)}) == 3


def test_new_columns_take_no_name_of_the_users():
    frame = portfolio().assign(Fold=1, fold_r2=1)
    assert study_of(frame, group="policy").column_names == ("fold_new",)
    assert study_of(frame, group="policy", repeats=2).column_names == ("fold_new_r1", "fold_new_r2")


def test_labels_made_elsewhere_are_read_as_people_write_them():
    frame = pd.DataFrame({"id": list("abcdef"), "f": ["Fold10", "fold10 ", "Fold2", "Fold2", "TEST", "Testing"]})
    (labelling,) = study_of(frame, group="id", fold_column="f").plan.labellings
    assert (labelling.labels, labelling.codes.tolist()) == (("Fold2", "Fold10", "test"), [1, 1, 0, 0, 2, 2])
    assert [train.tolist() for train, _ in labelling.splits()] == [[0, 1], [2, 3]]


def test_predictions_are_vouched_for_only_by_the_folds_that_came_with_them():
    frame = portfolio().assign(model=20, given=lambda rows: rows["policy"].str[-1])
    scored = {"group": "policy", "outcome": "loss", "prediction": "model"}
    assert finding_of(study_of(frame, **scored), "predictions-unverified")
    assert not finding_of(study_of(frame, fold_column="given", **scored), "predictions-unverified")


def test_few_groups_are_stratified_only_when_balance_is_asked_for():
    settings = {"group": "policy", "outcome": "loss"}
    assert study_of(portfolio(20), **settings).choices.method == "greedy"
    assert study_of(portfolio(20), balance="region", **settings).choices.method == "stratified"


def test_folds_sized_by_exposure_hold_equal_exposure():
    frame = {"id": range(12), "exposure": [11] + [1] * 11}
    study = study_of(frame, group="id", weight="exposure", folds=2)
    assert sorted(study.balances[0].rows.tolist()) == [1, 11]
