"""Baselines from totals equal baselines fitted split by split, for every shape of plan."""

import numpy as np
import pytest

from foldstudio.engine.plan import TEST, TRAIN, VALIDATE, Labelling, Plan
from tests.scoring.builders import folds_of, scores_of
from tests.studies import study_of

ROWS = 120
RANDOM = np.random.default_rng(2)
GROUP = RANDOM.integers(0, 30, ROWS)
PERIOD = RANDOM.integers(0, 4, ROWS)
EXPOSURE = RANDOM.uniform(0.2, 2, ROWS)
Y = np.where(RANDOM.random(ROWS) < 0.1, np.nan, RANDOM.integers(0, 3, ROWS))


def window(period):
    return Labelling.of_parts(np.select([period > PERIOD, period == PERIOD], [0, 1], -1), (TRAIN, VALIDATE))


PLANS = {
    "grouped": folds_of(GROUP % 4),
    "leaking": folds_of(PERIOD),
    "repeats": folds_of(GROUP % 4, PERIOD),
    "test share": folds_of(PERIOD, test_share=0.25),
    "each row left out": folds_of(np.arange(ROWS)),
    "holdout": Plan("holdout", (Labelling.of_parts(PERIOD % 3, (TRAIN, VALIDATE, TEST)),)),
    "time": Plan("splits", tuple(window(period) for period in (1, 2, 3))),
}


def loss_of(metric, unit, row, trained):
    weights = EXPOSURE[trained] if unit == "weight" else np.ones(len(trained))
    if metric == "mse":
        return (np.average(Y[trained] / EXPOSURE[trained], weights=weights) - Y[row] / EXPOSURE[row]) ** 2
    shares = np.bincount(Y[trained].astype(int), weights, minlength=3) / weights.sum()
    if metric == "brier":
        return ((shares - np.eye(3)[int(Y[row])]) ** 2).sum()
    return -np.log(max(shares[int(Y[row])], 1e-15))


def fitted_split_by_split(plan, metric, unit, by_group):
    for train, validate in plan.splits():
        train = train[~np.isnan(Y[train])]
        own = {row: train[GROUP[train] == GROUP[row]] for row in validate[~np.isnan(Y[validate])]}
        yield [loss_of(metric, unit, row, rows if by_group and len(rows) else train) for row, rows in own.items()]


@pytest.mark.parametrize(("metric", "few_classes"), [("mse", 3), ("brier", 3), ("brier", 2), ("log-loss", 3)])
@pytest.mark.parametrize("shape", PLANS)
@pytest.mark.parametrize("unit", ["record", "weight"])
def test_totals_give_what_fitting_gives(unit, shape, metric, few_classes, monkeypatch):
    monkeypatch.setattr("foldstudio.scoring.metrics.probabilities._FEW_CLASSES", few_classes)
    scores = scores_of(PLANS[shape], metric, unit=unit, group=GROUP, y=Y, exposure=EXPOSURE)
    for baseline, by_group in zip(scores.baselines[:2], (False, True), strict=True):
        losses = list(fitted_split_by_split(PLANS[shape], metric, unit, by_group))
        by_split = [np.mean(split) if split else np.nan for split in losses]
        assert unit == "weight" or baseline.by_split == pytest.approx(by_split, nan_ok=True)
        assert baseline.by_unit["record"].value == pytest.approx(np.concatenate(losses).mean())
        weights = [EXPOSURE[rows[~np.isnan(Y[rows])]] for _, rows in PLANS[shape].splits()]
        by_exposure = [np.average(split, weights=own) for split, own in zip(losses, weights, strict=True) if split]
        assert baseline.by_unit["fold"].value == pytest.approx(np.mean(by_exposure))


@pytest.mark.parametrize(
    ("fold", "y", "name", "expected"),
    [
        ([0, 1] * 4, [0, 10, 20, 30], "group-mean", 0),
        ([0, 0, 1, 1, 2, 2, 3, 3], [0, 10, 20, 30], "group-mean", 2000 / 9),
        ([0, 0, 1, 1, 2, 2], [2, 8, 14], "overall-mean", 54),
    ],
)
def test_clinics_of_two_rows(fold, y, name, expected):
    scores = scores_of(fold, "mse", group=np.repeat(list("ABCD")[: len(y)], 2), y=np.repeat(y, 2))
    assert {one.name: one.by_unit["record"].value for one in scores.baselines}[name] == pytest.approx(expected)


def median_of(values, weights):
    """The midpoint of the values whose weighted absolute error is least."""
    errors = np.abs(values[:, None] - values) @ weights
    best = values[errors <= errors.min() + 1e-9]
    return (best.min() + best.max()) / 2


def credibility_mean(values, weights, groups, own):
    """Bühlmann and Straub's estimator, as a textbook has it."""
    overall, each = np.average(values, weights=weights), [groups == one for one in np.unique(groups)]
    sizes = np.array([weights[rows].sum() for rows in each])
    means = np.array([np.average(values[rows], weights=weights[rows]) for rows in each])
    squares = sum(weights[rows] @ (values[rows] - mean) ** 2 for rows, mean in zip(each, means, strict=True))
    within = squares / (len(values) - len(each))
    between = (sizes @ (means - overall) ** 2 - (len(each) - 1) * within) / (sizes.sum() - sizes @ sizes / sizes.sum())
    if between <= 0 or not own.any():
        return overall
    credibility = weights[own].sum() / (weights[own].sum() + within / between)
    return credibility * np.average(values[own], weights=weights[own]) + (1 - credibility) * overall


@pytest.mark.parametrize("shape", [shape for shape in PLANS if shape != "grouped"])
@pytest.mark.parametrize("weighted", [False, True])
def test_medians_and_credibility_give_what_fitting_gives(shape, weighted):
    exposure = EXPOSURE if weighted else np.ones(ROWS)
    rates = Y + GROUP % 5 + 1
    scores = scores_of(PLANS[shape], "mae", unit="weight", group=GROUP, y=rates * exposure, exposure=exposure)
    expected = {"overall-median": [], "group-median": [], "credibility-mean": []}
    for train, validate in PLANS[shape].splits():
        train, validate = (rows[~np.isnan(Y[rows])] for rows in (train, validate))
        values, weights, predicted = rates[train], exposure[train], []
        for own in (GROUP[train] == GROUP[row] for row in validate):
            seen = own if own.any() else ~own
            medians = median_of(values, weights), median_of(values[seen], weights[seen])
            predicted.append((*medians, credibility_mean(values, weights, GROUP[train], own)))
        for name, column in zip(expected, np.reshape(predicted, (-1, 3)).T, strict=True):
            errors = abs(column - rates[validate])
            expected[name].append(np.average(errors, weights=exposure[validate]) if len(errors) else np.nan)
    for one in scores.baselines[2:]:
        assert one.by_split == pytest.approx(expected.pop(one.name), nan_ok=True), one.name
    assert not expected


def test_a_split_with_no_outcome_to_train_on_is_not_scored():
    overall, _ = scores_of([0, 0, 1], "mse", y=[1, 2, None]).baselines
    assert (overall.scored_rows, overall.by_unit["record"].value) == (0, None)


@pytest.mark.parametrize("leaks", [False, True])
@pytest.mark.parametrize("effect", [0, 3])
def test_the_leakage_check_sees_a_group_effect_whatever_the_folds(effect, leaks):
    random = np.random.default_rng(3)
    group = np.repeat(np.arange(200), 10)
    y = effect * random.normal(size=200)[group] + random.normal(size=2000)
    scores = scores_of(np.arange(2000) % 5 if leaks else group % 5, "mse", group=group, y=y)
    # A group's mean over about 7 other rows adds a seventh to the noise.
    assert scores.leakage.row_wise == pytest.approx(1.14, rel=0.1)
    assert scores.leakage.grouped == pytest.approx(y.var(), rel=0.03)
    assert leaks or scores.leakage.grouped == pytest.approx(scores.baselines[1].by_unit["record"].value)


def test_there_is_no_leakage_check_without_groups():
    assert scores_of([0, 1, 0, 1], "mse", y=[1, 2, 3, 4]).leakage is None


def test_leaving_out_each_of_many_groups_needs_no_table_of_groups_by_folds():
    group = np.arange(100_000) // 2
    overall, _ = scores_of(group, "mse", group=group, y=group % 2).baselines
    assert overall.by_unit["fold"].value == pytest.approx(0.25, rel=1e-3)


@pytest.mark.parametrize("metric", ["log-loss", "brier", "mse"])
@pytest.mark.parametrize("unit", ["record", "group", "fold", "weight"])
def test_no_constant_beats_the_baseline_however_rows_are_weighted(unit, metric):
    random = np.random.default_rng(4)
    sizes = random.choice([1, 8], 1500)
    group = np.repeat(np.arange(1500), sizes)
    exposure = random.uniform(0.05, 1, len(group))
    # Events are commoner with long exposure and in large groups, so each unit has another best constant.
    y = random.random(len(group)) < 0.5 * exposure + 0.04 * sizes[group]
    best = {"record": None, "group": 1 / sizes[group]}.get(unit, exposure)
    frame = {"id": group, "y": y.astype(int), "years": exposure, "flat": np.average(y, weights=best)}
    settings = {"group": "id", "outcome": "y", "weight": "years", "outcome_is": "rate", "prediction": "flat"}
    gain = study_of(frame, **settings, metric=metric, unit=unit, method="random").scores.measures.models["flat"].gain
    assert abs(gain.value) < 0.2
