"""Works out with plain pandas whether labels keep the promises of their settings. It uses none of the product."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mean_poisson_deviance, root_mean_squared_error

from tests.combinations.draws import PATTERN


def read(path):
    return pd.read_csv(path, dtype=str)


def ids_of(table, settings):
    """Return each row's ID after the rule for blanks, which is missing for a row that is excluded."""
    ids = table[settings["group"]]
    ids = (ids.str.extract(PATTERN)[0] if "group_pattern" in settings else ids).str.upper()
    rule = settings.get("blank_ids")
    return ids.fillna({"own": table["row"], "together": "blank", "fill-down": ids.ffill()}.get(rule, ids))


def groups_of(table, settings, matches):
    """Name each row's group, by passing the smallest ID along links and matches until nothing changes."""
    groups = ids = ids_of(table, settings).dropna()
    keys = [ids, *([table["home"][ids.index]] if "link" in settings else [])]
    if settings.get("join_matches"):
        pairs = matches[["first", "second"]].to_numpy()
        keys += [ids.replace(first.upper(), second.upper()) for first, second in pairs]
    while True:
        before = groups
        for key in keys:
            groups = groups.groupby(key).transform("min").reindex(ids.index).fillna(groups)
        if groups.equals(before):
            return groups.reindex(table.index)


def target_of(settings):
    return settings.get("target", "later" if "time" in settings else "new")


def is_back_test(settings):
    return settings.get("target") in ("later", "new-later")


def splits_of(table, columns):
    """Yield the masks of each split's training, validation and test rows. A holdout of two parts validates its test."""
    for name in columns:
        labels = table[name]
        test = labels == "test"
        if (labels == "train").any():
            validate = labels == "validate"
            yield labels == "train", validate if validate.any() else test, test
        else:
            for fold in sorted(labels[~test].dropna().unique()):
                yield labels.notna() & ~test & (labels != fold), labels == fold, test


def check_claims(table, columns, inner_columns, settings, matches):
    """Assert all that a passed verdict says about these label columns."""
    groups, target = groups_of(table, settings, matches), target_of(settings)
    whole = target in ("new", "new-later")
    mixes_times = "folds" in settings and not is_back_test(settings)
    splits = list(splits_of(table, columns))
    assert len(splits) == settings.get("folds", 1) * settings.get("repeats", 1)
    assert len(inner_columns) == (len(splits) if "inner_folds" in settings else 0)
    if mixes_times and "time" not in settings:
        assert table.loc[groups.notna(), list(columns)].notna().all(axis=None), "a row has no fold"
    for place, (train, validate, test) in enumerate(splits):
        assert train.any() and validate.any()
        if whole or (mixes_times and target == "later"):
            assert set(groups[train]).isdisjoint(groups[validate].dropna()), "a group is on both sides"
        if whole:
            assert set(groups[(train | validate) & ~test]).isdisjoint(groups[test].dropna()), "a test group is known"
        if "time" in settings:
            days = pd.to_datetime(table["day"]).where(groups.notna())
            _check_times(days, train, validate & ~test, test, settings, mixes_times)
            if "test_from" in settings:
                missed = (days >= settings["test_from"]) & ~test
                known = groups.isin(groups[days < settings["test_from"]])
                assert not (missed & ~(known & whole)).any(), "a later row is not tested"
        if inner_columns:
            inner = table[inner_columns[place]]
            assert inner.notna().equals(train) and inner.nunique() == settings["inner_folds"]
            assert target == "known" or inner.groupby(groups).nunique().max() == 1, "a group is in two inner folds"


def _check_times(days, train, validate, test, settings, mixes_times):
    assert days[train | validate | test].notna().all(), "a row without a time is used"
    if start := settings.get("test_from"):
        assert days[train | validate].max() < pd.Timestamp(start) <= days[test].min()
    gap, window = settings.get("gap", 0), settings.get("window")
    for earlier, later in [(train | validate, test), *([] if mixes_times else [(train, validate)])]:
        if later.any():
            last, first = days[earlier].max(), days[later].min()
            assert last < first, "training is not earlier"
            if isinstance(gap, int):
                assert days[(days > last) & (days < first)].nunique() >= gap, "the gap is too short"
            else:
                assert last < first - _offset(gap), "the gap is too short"
    if isinstance(window, int):
        assert days[train].nunique() <= window, "the window is too long"
    elif window:
        assert days[train].min() >= days[train].max() - _offset(window), "the window is too long"


def _offset(duration):
    return pd.DateOffset(**{{"d": "days", "m": "months"}[duration[-1]]: int(duration[:-1])})


def check_predictions(table, columns, settings, summary):
    """Assert that just the held-out rows have exported predictions, and that these give the scores reported."""
    (model,) = summary["predictions"]
    exported = [name for name in table if name.startswith("predicted_")]
    repeats = [columns] if is_back_test(settings) else [[name] for name in columns]
    assert len(exported) == len(repeats)
    of_folds, of_test = [], []
    for name, own in zip(exported, repeats, strict=True):
        splits = list(splits_of(table, own))
        validated = pd.concat([validate for _, validate, _ in splits], axis=1).any(axis=1)
        tested = splits[0][2] & settings.get("score_test", False)
        predicted = table[name].astype(float)
        assert predicted.notna().equals(validated | tested), "other rows are predicted than those held out"
        of_folds.append(_score(table[validated], predicted[validated], settings, summary))
        of_test += [_score(table[tested], predicted[tested], settings, summary)] if tested.any() else []
    reported, unit = summary["predictions"][model], summary["unit"]
    assert reported[unit] == pytest.approx(np.mean(of_folds))
    assert ("test" in reported) == bool(of_test)
    assert not of_test or reported["test"][unit] == pytest.approx(np.mean(of_test))


def _score(rows, predicted, settings, summary):
    known = rows[settings["outcome"]].notna()
    actual, predicted = rows[settings["outcome"]][known], predicted[known]
    weights = rows["years"][known].astype(float) if "weight" in settings else 1 + 0 * predicted
    if settings["outcome"] == "ill":
        return np.average(-np.log(predicted.where(actual == "yes", 1 - predicted)), weights=weights)
    actual = actual.astype(float) / (weights if summary.get("outcome_is") == "total" else 1)
    peer = {"rmse": root_mean_squared_error, "poisson-deviance": mean_poisson_deviance}[summary["metric"]]
    return peer(actual, predicted, sample_weight=weights)
