"""How often a claim of "beyond chance" is false, and how often a real gain is found, where the truth is known.

Run it with `python -m tests.scoring.uncertainty.false_claims`.
"""

import sys
from functools import partial
from itertools import product

import numpy as np

from foldstudio.base.outcomes import ClassOutcome
from foldstudio.base.words import GROUP
from foldstudio.scoring.evaluation import Evaluation
from foldstudio.scoring.forecast import NumberForecast
from foldstudio.scoring.measures.gain import gain
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.prediction import Prediction
from foldstudio.scoring.uncertainty.comparisons import difference_interval
from foldstudio.scoring.uncertainty.margins import Claims, Crossing
from foldstudio.scoring.weighting.units import UNITS
from foldstudio.scoring.weighting.weights import ScoredRows

UNIT = UNITS["record"]
# About these, the regression is as good as the overall mean.
WEAK_SIGNALS = (0, 0.1, 0.2, 0.3, 0.4)


def _rows(groups):
    return ScoredRows(np.arange(len(groups)), groups % 5, 5, groups, None)


def _by_rmse(rows, actual, predictions):
    return [Evaluation(rows, NumberForecast(actual, one), METRICS["rmse"]) for one in predictions]


def _winner(first, second, claims):
    """1 if the first is named, -1 if the second is, and 0 if neither."""
    difference = first.score(UNIT).value - second.score(UNIT).value
    return -np.sign(difference) * difference_interval([(first, second)], difference, UNIT, GROUP, claims).excludes_zero


def _gains(model, baseline, claims):
    estimate = gain([(model, baseline)], UNIT, GROUP, claims)
    return estimate.interval.excludes_zero and estimate.value > 0


def shared_shocks(random, is_real, count, is_time, is_allowed_for=True):
    """Is a winner named, where a fifth of the variance of the outcome and of each model's noise is shared?

    There are 100 groups. A back-test scores the later half of `count` periods; each of 12 rows has any of the agents.
    With `is_real`, the first model's RMSE is 10% lower.
    """
    size = count // 2 if is_time else 12
    groups = np.repeat(np.arange(100), size)
    codes = np.tile(np.arange(size), 100) if is_time else random.integers(count, size=len(groups))
    shared, own = random.normal(size=(3, count))[:, codes], random.normal(size=(3, len(groups)))
    actual, one, other = shared * 0.2**0.5 + own * 0.8**0.5
    first, second = _by_rmse(_rows(groups), actual, (one * (0.112 if is_real else 0.5), other * 0.5))
    winner = _winner(first, second, Claims(1, (Crossing("", codes, is_time),) * is_allowed_for))
    return winner > 0 if is_real else winner != 0


def best_of_twenty(random, is_real, is_allowed_for=True):
    """Does the best of 20 columns beat guessing on 600 rows? With `is_real`, one of them has an AUC of 0.64."""
    rows, classes = _rows(np.arange(600) // 3), random.integers(2, size=600)
    columns = random.normal(size=(20, 600))
    columns[0] += classes * is_real / 2
    outcome = ClassOutcome("y", classes, ("0", "1"), positive=1)
    forecasts = (Prediction("", (1 / (1 + np.exp(-one)),)).forecast(outcome, rows.positions) for one in columns)
    best = max((Evaluation(rows, one, METRICS["auc"]) for one in forecasts), key=lambda one: one.score(UNIT).value)
    return _gains(best, best, Claims(20 if is_allowed_for else 1))


def pair_of_twenty(random, is_real, is_allowed_for=True):
    """Do any two of 20 columns differ on 600 rows? With `is_real`, does one with a 10% lower RMSE beat the next?"""
    noise = random.normal(size=(20, 600)) / 2
    noise[0] *= 0.224 if is_real else 1
    models = _by_rmse(_rows(np.arange(600) // 3), random.normal(size=600), noise)
    claims = Claims(190 if is_allowed_for else 1)
    if is_real:
        return _winner(models[0], models[1], claims) > 0
    # To save time, only the five best are held against the five worst.
    models.sort(key=lambda one: one.score(UNIT).value)
    return any(_winner(*pair, claims) for pair in product(models[:5], models[-5:]))


def group_level_predictors(random, signal):
    """Fit a ridge regression on 20 traits of 40 groups, which explain `signal` of the variance between groups.

    Return whether it is said to beat the overall mean, and whether its five fits really do on new groups.
    """
    groups, folds = np.repeat(np.arange(40), 10), np.arange(40) % 5
    traits, slopes = random.normal(size=(40, 20)), np.full(20, (signal / 20) ** 0.5)
    means = traits @ slopes + random.normal(size=40) * (1 - signal) ** 0.5
    actual = means[groups] + random.normal(size=400) / 2
    seen, predicted, true_gain = actual.reshape(40, 10).mean(1), np.zeros((2, 40)), 0
    for fold in range(5):
        trains = folds != fold
        centre, level = traits[trains].mean(0), seen[trains].mean()
        design = traits[trains] - centre
        fitted = np.linalg.solve(design.T @ design + 10 * np.eye(20), design.T @ (seen[trains] - level))
        predicted[0, ~trains], predicted[1, ~trains] = level + (traits[~trains] - centre) @ fitted, level
        true_gain += signal + level**2 - np.square(fitted - slopes).sum() - (level - centre @ fitted) ** 2
    return _gains(*_by_rmse(_rows(groups), actual, predicted[:, groups]), Claims()), true_gain > 0


def group_level_claims(runs, signals, seed=1):
    """Count the false claims, the true ones, and the runs in which there was a gain to find."""
    random = np.random.default_rng(seed)
    claimed, real = np.array([group_level_predictors(random, signals[run % len(signals)]) for run in range(runs)]).T
    return int((claimed & ~real).sum()), int((claimed & real).sum()), int(real.sum())


CASES = {
    "12 periods": partial(shared_shocks, count=12, is_time=True),
    "36 periods": partial(shared_shocks, count=36, is_time=True),
    "20 agents": partial(shared_shocks, count=20, is_time=False),
    "best of 20": best_of_twenty,
    "pair of 20": pair_of_twenty,
}


def share(case, runs, seed=1, **options):
    random = np.random.default_rng(seed)
    return np.mean([CASES[case](random, **options) for _ in range(runs)])


def main(runs=400):
    print("Runs with a false claim by group alone and uncorrected / with a false claim / that find a real gain")
    for case in CASES:
        plain = share(case, int(runs), 3, is_real=False, is_allowed_for=False)
        false, found = (share(case, int(runs), 3, is_real=is_real) for is_real in (False, True))
        print(f"{case:12}{plain:7.1%}{false:7.1%}{found:7.1%}", flush=True)
    print("Group-level predictors: false claims, true claims, real gains")
    for signals in (WEAK_SIGNALS, (0.9,)):
        print(signals, *group_level_claims(10 * int(runs), signals, 3))


if __name__ == "__main__":
    main(*sys.argv[1:])
