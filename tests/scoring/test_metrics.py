"""Every metric under every unit agrees with scikit-learn under the same weights."""

from functools import partial

import numpy as np
import pytest
from sklearn import metrics

from foldstudio.scoring.metrics import METRICS
from tests.scoring.builders import scores_of, values_of

ROWS = 400


def error_rate(y, probabilities, sample_weight):
    likeliest = probabilities > 0.5 if probabilities.ndim == 1 else probabilities.argmax(axis=1)
    return metrics.zero_one_loss(y, likeliest, sample_weight=sample_weight)


def gini(y, predicted, sample_weight):
    """By trapezoids under the ordered Lorenz curve for numbers, and from scikit-learn's AUC for two classes."""
    weights = np.ones(len(y)) if sample_weight is None else sample_weight
    if set(y) == {0, 1}:
        return 2 * metrics.roc_auc_score(y, predicted, sample_weight=weights) - 1

    def area(order):
        below = [order <= value for value in (-np.inf, *np.unique(order))]
        curve = [[amounts[rows].sum() / amounts.sum() for rows in below] for amounts in (weights, weights * y)]
        return 0.5 - metrics.auc(*curve)

    return area(predicted) / area(y)


PEERS = {
    "gini": gini,
    "gamma-deviance": metrics.mean_gamma_deviance,
    "tweedie-deviance": partial(metrics.mean_tweedie_deviance, power=1.5),
    "rmse": metrics.root_mean_squared_error,
    "mse": metrics.mean_squared_error,
    "mae": metrics.mean_absolute_error,
    "poisson-deviance": metrics.mean_poisson_deviance,
    "log-loss": metrics.log_loss,
    "brier": metrics.brier_score_loss,
    "error-rate": error_rate,
    "auc": lambda *arrays, sample_weight: metrics.roc_auc_score(
        *arrays, sample_weight=sample_weight, multi_class="ovr"
    ),
}
CASES = [
    (name, classes) for name, one in METRICS.items() for classes in {"number": (0,), "class": (2, 3)}.get(one.kind, ())
]


@pytest.mark.parametrize(("metric", "classes"), [*CASES, ("gini", 2)])
def test_agrees_with_scikit_learn(metric, classes):
    random = np.random.default_rng(1)
    group = (40 * random.random(ROWS) ** 2).astype(int)
    fold, exposure = group % 3, random.uniform(0.1, 2, ROWS)
    y = random.integers(0, classes or 5, ROWS) + (metric == "gamma-deviance")
    # Coarse predictions, so that there are ties.
    counts = random.integers(1, 6, (ROWS, 3))
    predicted = counts / counts.sum(axis=1, keepdims=True) if classes == 3 else counts[:, 0] / 6
    columns = {f"p_{code}": predicted[:, code] for code in range(3)} if classes == 3 else {"p_": predicted}
    actual = y if classes else y / exposure

    def peer(rows=slice(None), weights=None):
        return PEERS[metric](actual[rows], predicted[rows], sample_weight=weights)

    kind = "class" if classes else "number"
    (model,) = scores_of(
        fold, metric, "group", ["p_"], kind=kind, group=group, y=y, exposure=exposure, **columns
    ).predictions
    by_fold = [peer(fold == one, exposure[fold == one]) for one in range(3)]
    assert values_of(model.by_unit) == pytest.approx(
        {
            "group": peer(weights=1 / np.bincount(group)[group]),
            "record": peer(),
            "fold": np.mean(by_fold),
            "weight": peer(weights=exposure),
        }
    )
    in_folds = [(fold == one, group[fold == one]) for one in range(3)]
    assert model.by_split == pytest.approx([peer(rows, 1 / np.bincount(own)[own]) for rows, own in in_folds])
    assert (next(iter(model.by_unit)), next(iter(model.by_metric)), len(model.by_metric)) == (
        "group",
        metric,
        {0: 7, 2: 5, 3: 4}[classes],
    )


@pytest.mark.parametrize(
    ("group", "fold", "y", "expected"),
    [
        ("AAAABBC", [0] * 4 + [1] * 3, [0.5] * 4 + [3, 3, 0], {"record": 8 / 7, "group": 7 / 6, "fold": 1.25}),
        ("AAABBBBB", [0] * 3 + [1] * 5, [2] * 3 + [4] * 5, {"record": 3.25, "group": 3, "fold": 3}),
        ("A" * 10 + "BBC", [0] * 10 + [1, 1, 2], [1] * 10 + [2, 2, 6], {"record": 20 / 13, "group": 3, "fold": 3}),
    ],
)
def test_units_give_different_answers_and_say_why(group, fold, y, expected):
    (model,) = scores_of(fold, "mae", group=list(group), y=y, p=[0] * len(y)).predictions
    assert values_of(model.by_unit) == pytest.approx(expected)
    assert "count less when each group counts equally" in model.why_units_differ
    assert "a small fold counts like a large one" in model.why_units_differ


def test_auc_in_a_fold_of_one_class_is_null_with_a_reason():
    (model,) = scores_of([0, 0, 1, 1], "auc", y=[0, 1, 0, 0], p=[0.1, 0.9, 0.2, 0.3]).predictions
    assert values_of(model.by_unit) == {"record": 1, "group": 1, "fold": None}
    assert model.by_unit["fold"].reason.startswith("Undefined in 1 of 2 folds")


def test_a_poisson_mean_of_zero_is_fine_only_where_nothing_happened():
    fine, infinite = scores_of([0, 1], "poisson-deviance", y=[0, 2], a=[0, 2], b=[1, 0]).predictions
    assert (fine.by_unit["record"].value, infinite.by_unit["record"].value) == (0, None)


@pytest.mark.parametrize(("large", "quoted"), [(1, True), (5, False)])
def test_a_contrast_is_quoted_only_where_it_explains_the_gap(large, quoted):
    group, y = list("A" * 8 + "BBBC"), [large] * 8 + [0, 0, 0, 16]
    (model,) = scores_of([0] * 8 + [1] * 4, "mae", group=group, y=y, p=[0] * 12).predictions
    assert model.by_unit["group"].value > model.by_unit["record"].value
    assert ("Groups with many rows are predicted better" in model.why_units_differ) == quoted
