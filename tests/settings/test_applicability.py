import pytest

from foldstudio import InputError
from foldstudio.settings.applicability import applicable_methods, applicable_settings, without_inapplicable
from foldstudio.settings.settings import Settings
from tests.studies import finding_of, portfolio, study_of


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"group": None}, "which column holds the ID"),
        ({"no_group": True}, "a group column is chosen"),
        ({"shares": "80,20"}, "it is for holdout"),
        ({"time": "year"}, "it is for time"),
        ({"method": "time"}, "in time order"),
        ({"method": "time", "time": "year", "target": "new"}, "for predicting later dates"),
        ({"method": "greedy", "time": "year", "target": "later"}, "training has to come first"),
        ({"method": "greedy", "balance": "region"}, "the method is greedy"),
        ({"method": "leave-one-out", "folds": 3}, "the method is leave-one-out"),
        ({"method": "custom"}, "needs your splitting function"),
        ({"unit": "weight"}, "needs an exposure column"),
        ({"positive": "1"}, "no outcome is chosen"),
        ({"keep_folds": "claim", "repeats": 2}, "kept folds are one plan"),
        ({"fold_column": "year", "repeats": 2}, "it is for making folds"),
        ({"outcome": "Policy"}, "both the group and the outcome"),
        ({"balance": "policy"}, "cannot be evened out"),
        ({"outcome": "loss", "outcome_kind": "number", "metric": "auc"}, "auc scores classes"),
        ({"folds": 1}, "from 2 to 1,000"),
        ({"folds": 2.5}, "whole number"),
        ({"folds": 121}, "only 120 policies"),
        ({"test_share": 20}, "between 0 and 1"),
        ({"method": "holdout", "shares": "70,20"}, "add up to 100"),
        ({"method": "best"}, "greedy"),
    ],
)
def test_senseless_settings_are_refused_with_the_reason(settings, words):
    with pytest.raises(InputError, match=words):
        study_of(portfolio(), **{"group": "policy", **settings})


def test_an_unused_seed_is_not_passed_over_in_silence():
    assert finding_of(study_of(portfolio(), group="policy", method="leave-one-out", seed=3), "unused-setting")


def test_a_changed_target_sheds_the_settings_of_the_old_one():
    settings = Settings(group="policy", target="new", method="time", time="year", gap=1, unit="weight", folds=3)
    assert without_inapplicable(settings) == Settings(group="policy", target="new", folds=3)


def test_the_target_decides_what_is_offered():
    later = Settings(group="policy", target="later")
    assert applicable_methods(later) == ("time",)
    assert {"time", "gap"} <= applicable_settings(later) - applicable_settings(Settings(group="policy"))
