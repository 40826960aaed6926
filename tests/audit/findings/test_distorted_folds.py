"""Folds that are less alike than random ones get a warning, and random ones seldom do."""

import numpy as np
import pytest

from tests.studies import finding_of, study_of

POLICY = np.repeat(np.arange(1500), 4)


def distortion(y, fold, **settings):
    study = study_of({"policy": POLICY, "y": y, "fold": fold}, outcome="y", fold_column="fold", **settings)
    return finding_of(study, "distorted-folds")


def outcome_of(kind, random):
    risk = random.normal(size=1500)[POLICY] + random.normal(size=len(POLICY)) / 2
    losses = np.exp(2 * risk + 5) * (risk + random.normal(size=len(risk)) > 0.5)
    return {"losses": losses, "normal": 100 + risk, "classes": np.where(risk > 1, "ill", "well")}[kind], risk


@pytest.mark.parametrize(("kind", "words"), [("losses", "or more"), ("normal", "highest"), ("classes", '"ill"')])
def test_a_fold_stripped_of_high_values_is_named(kind, words):
    y, risk = outcome_of(kind, np.random.default_rng(0))
    is_risky = (np.bincount(POLICY, risk) > 3)[POLICY]
    message = distortion(y, np.where(is_risky, POLICY % 4 + 2, POLICY % 5 + 1), group="policy").message
    assert message.startswith("Fold 1 has")
    assert words in message


@pytest.mark.parametrize("kind", ["losses", "normal", "classes"])
def test_random_folds_of_groups_with_like_rows_are_no_cause_for_alarm(kind):
    random = np.random.default_rng(1)
    found = [
        distortion(outcome_of(kind, random)[0], random.permutation(1500)[POLICY] % 5 + 1, group="policy")
        for _ in range(25)
    ]
    assert sum(map(bool, found)) <= 1
