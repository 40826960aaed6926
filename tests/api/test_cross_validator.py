import pickle

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.feature_selection import RFECV, SequentialFeatureSelector
from sklearn.linear_model import ElasticNetCV, LarsCV, LassoCV, LogisticRegression, LogisticRegressionCV, Ridge, RidgeCV
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_predict, cross_val_score, cross_validate

from foldstudio import BalancedGroupKFold, InputError, make_folds
from tests.studies import portfolio

FRAME = portfolio()
X, GROUPS = FRAME[["year", "exposure"]], FRAME["policy"]
OUTCOMES = {
    "numbers": FRAME["loss"],
    "two classes": FRAME["claim"].to_numpy(),
    "booleans": FRAME["claim"] == 1,
    "words": FRAME["region"].tolist(),
    "categories": FRAME["region"].astype("category"),
    "a column": FRAME[["loss"]].to_numpy(),
    "several": FRAME[["claim", "loss"]],
    "many classes": (FRAME.index % 150).map("kind {}".format),
    "none": None,
}


def folds_of(splits):
    folds = np.zeros(len(FRAME), int)
    for number, (_, validate) in enumerate(splits, 1):
        folds[validate] = number
    return folds


@pytest.mark.parametrize("name", OUTCOMES)
def test_each_row_is_validated_once_and_no_group_is_divided(name):
    splits = list(BalancedGroupKFold(4).split(X, OUTCOMES[name], GROUPS))
    assert len(splits) == 4
    assert sorted(np.concatenate([validate for _, validate in splits])) == list(range(len(FRAME)))
    for train, validate in splits:
        assert len(train) + len(validate) == len(FRAME)
        assert set(GROUPS[train]).isdisjoint(GROUPS[validate])


@pytest.mark.parametrize("outcome", ["loss", "claim"])
def test_the_folds_are_those_of_make_folds_whatever_the_index(outcome):
    shuffled = FRAME.sample(frac=1, random_state=0)
    splits = BalancedGroupKFold(3, random_state=7).split(shuffled, shuffled[outcome], shuffled["policy"].to_numpy())
    assert (folds_of(splits) == make_folds(shuffled, group="policy", outcome=outcome, folds=3, seed=7).labels).all()


def test_integer_classes_reach_every_fold_and_numbers_are_more_alike_than_by_size_alone():
    classes = np.where(GROUPS.str[1:].astype(int) % 24 == 0, 1, 2 * FRAME["claim"])
    assert all(set(classes[rows]) == {0, 1, 2} for _, rows in BalancedGroupKFold().split(X, classes, GROUPS))
    ours, theirs = (
        FRAME["loss"].groupby(folds_of(cv.split(X, FRAME["loss"], GROUPS))).mean().std()
        for cv in (BalancedGroupKFold(), GroupKFold())
    )
    assert ours < theirs / 2


def test_the_seed_decides_the_folds_and_survives_copying():
    cv = BalancedGroupKFold(n_splits=3, shuffle=True, random_state=4)
    first = folds_of(cv.split(X, FRAME["loss"], GROUPS))
    for copy in (cv, clone(LassoCV(cv=cv)).cv, pickle.loads(pickle.dumps(cv))):
        assert (folds_of(copy.split(X, FRAME["loss"], GROUPS)) == first).all()
    for other in (5, np.random.RandomState(0)):
        assert (folds_of(BalancedGroupKFold(3, random_state=other).split(X, FRAME["loss"], GROUPS)) != first).any()
    assert repr(cv) == "BalancedGroupKFold(n_splits=3, random_state=4, shuffle=True)"


class SeenBefore(RegressorMixin, BaseEstimator):
    """Scores the share of rows whose group it was trained on."""

    def __init__(self, knob=0):
        self.knob = knob

    def fit(self, X, y):
        self.seen_ = set(X["policy"])
        return self

    def score(self, X, y):
        return X["policy"].isin(self.seen_).mean()


@pytest.mark.parametrize("outer", [BalancedGroupKFold(3), make_folds(FRAME, group="policy", folds=3)])
def test_routed_groups_stay_whole_in_both_loops_of_a_nested_search(outer):
    search = GridSearchCV(SeenBefore(), {"knob": [0, 1]}, cv=BalancedGroupKFold(2))
    with sklearn.config_context(enable_metadata_routing=True):
        result = cross_validate(
            search, FRAME, FRAME["loss"], cv=outer, params={"groups": GROUPS}, return_estimator=True
        )
    assert result["test_score"].tolist() == [0, 0, 0]
    assert [fitted.best_score_ for fitted in result["estimator"]] == [0, 0, 0]


def test_a_plan_takes_routed_groups_and_does_without_them():
    plan = make_folds(FRAME, group="policy", outcome="loss")
    plain = cross_val_score(Ridge(), X, FRAME["loss"], cv=plan)
    with sklearn.config_context(enable_metadata_routing=True):
        for params in ({"groups": GROUPS}, None):
            assert (cross_val_score(Ridge(), X, FRAME["loss"], cv=plan, params=params) == plain).all()
        clone(GridSearchCV(Ridge(), {"alpha": [1]}, cv=plan)).fit(X, FRAME["loss"], groups=GROUPS)
        with pytest.raises(InputError, match="divide the groups"):
            cross_val_score(Ridge(), X, FRAME["loss"], cv=plan, params={"groups": FRAME["year"]})


def test_it_works_without_routing():
    predicted = cross_val_predict(LogisticRegression(), X, FRAME["claim"], groups=GROUPS, cv=BalancedGroupKFold())
    assert len(predicted) == len(FRAME)


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        (None, "needs groups"),
        (GROUPS.mask(FRAME.index == 3), "missing"),
        (pd.Series(FRAME.index % 2), "too few"),
        (GROUPS[:9], "inconsistent"),
    ],
)
def test_bad_groups_are_refused(groups, message):
    with pytest.raises(ValueError, match=message):
        BalancedGroupKFold().split(X, FRAME["loss"], groups)


TUNERS = {
    "lasso": lambda cv: LassoCV(cv=cv),
    "elastic net": lambda cv: ElasticNetCV(cv=cv),
    "lars": lambda cv: LarsCV(cv=cv),
    "ridge": lambda cv: RidgeCV(cv=cv),
    "logistic": lambda cv: LogisticRegressionCV(Cs=2, cv=cv),
    "elimination": lambda cv: RFECV(Ridge(), cv=cv),
    "selection": lambda cv: SequentialFeatureSelector(Ridge(), n_features_to_select=1, cv=cv),
    "calibration": lambda cv: CalibratedClassifierCV(LogisticRegression(), cv=cv),
}


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("name", TUNERS)
def test_a_model_that_tunes_itself_splits_by_its_groups_and_never_by_row(name, monkeypatch):
    seen, split = [], BalancedGroupKFold.split
    features = X - X.mean()
    with pytest.raises(InputError, match="needs groups"):
        TUNERS[name](BalancedGroupKFold(3)).fit(features, FRAME["claim"])

    def watched(self, X=None, y=None, groups=None):
        splits = list(split(self, X, y, groups))
        seen.extend(splits)
        return splits

    monkeypatch.setattr(BalancedGroupKFold, "split", watched)
    with sklearn.config_context(enable_metadata_routing=True):
        TUNERS[name](BalancedGroupKFold(3)).fit(features, FRAME["claim"], groups=GROUPS)
    assert len(seen) >= 3
    assert all(set(GROUPS[train]).isdisjoint(GROUPS[validate]) for train, validate in seen)


def test_a_lasso_gets_the_same_errors_from_the_splitter_and_from_a_plan():
    with sklearn.config_context(enable_metadata_routing=True):
        routed = LassoCV(cv=BalancedGroupKFold(3)).fit(X, FRAME["loss"], groups=GROUPS)
    planned = LassoCV(cv=make_folds(FRAME, group="policy", outcome="loss", folds=3)).fit(X, FRAME["loss"])
    assert routed.mse_path_ == pytest.approx(planned.mse_path_)
