"""How often a winner is named between two models that are truly equal, and between two that are not.

Run it with `python -m tests.scoring.uncertainty.false_winners`.
"""

import sys

import numpy as np

from foldstudio.base.words import GROUP
from foldstudio.scoring.evaluation import Evaluation
from foldstudio.scoring.forecast import NumberForecast
from foldstudio.scoring.measures.gain import gain
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.uncertainty.comparisons import difference_interval
from foldstudio.scoring.weighting.units import UNITS
from foldstudio.scoring.weighting.weights import ScoredRows

# Each draws multipliers whose mean is 1.
SHAPES = {
    "Weibull 0.4": lambda random, n: random.weibull(0.4, n) / 3.32335,
    "inverse Gaussian": lambda random, n: random.wald(1, 0.1, n),
    "inverse gamma 1.8": lambda random, n: 0.8 / random.gamma(1.8, size=n),
    "log-logistic 1.7": lambda random, n: np.exp(random.logistic(size=n) / 1.7) * np.sinc(1 / 1.7),
    "gamma 0.05": lambda random, n: random.gamma(0.05, 20, n),
    "rare Pareto 2.2": lambda random, n: (random.random(n) < 0.15) * random.pareto(2.2, n) * 8,
}
# The logs of two models' predictions, given a risk and noise. Of the first pair, one is always lower: the hardest case.
PAIRS = {
    "level": lambda risk, noise: (risk - 0.5, risk + 0.5),
    "slope": lambda risk, noise: (risk * 0.4, risk * 1.6),
    "noise": lambda risk, noise: (risk + noise[0] / 2, risk + noise[1] / 2),
}
METRIC_NAMES = ("rmse", "poisson-deviance", "tweedie-deviance")
SIZES = (30, 200, 1200)


def _break_even(metric, predictions):
    """The mean outcome at which two predictions are equally good. The gap in loss is linear in the outcome."""
    at_one, at_two = (
        np.subtract(*(metric.measure(NumberForecast(np.full(len(one), y), one)).losses for one in predictions))
        for y in (1.0, 2.0)
    )
    return 1 - at_one / (at_two - at_one)


def _draw(random, shape, pair, metric, group_count):
    groups = np.repeat(np.arange(group_count), random.integers(1, 5, group_count))
    risk, shared = random.normal(size=(2, group_count))[:, groups]
    logs = PAIRS[pair](risk * 0.8, random.normal(size=(2, len(groups)))) if pair else (risk, risk * 0 + 0.5)
    predictions = np.exp(logs)
    mean = _break_even(metric, predictions) if pair else predictions[0]
    actual = mean * np.exp(shared / 2 - 1 / 8) * SHAPES[shape](random, len(groups))
    rows = ScoredRows(np.arange(len(groups)), groups % 5, 5, groups, None)
    return tuple(Evaluation(rows, NumberForecast(actual, one), metric) for one in predictions)


def least_gains(shape, metric, group_count, runs, seed=1):
    """Return the true mean's gain over a constant, and each run's lower limit for it, or 0 where that is lower."""
    random, metric, unit = np.random.default_rng(seed), METRICS[metric], UNITS["record"]
    own, constant = (one.score(unit).value for one in _draw(random, shape, None, metric, 300_000))
    gains = (gain([_draw(random, shape, None, metric, group_count)], unit, GROUP) for _ in range(runs))
    return 100 * (1 - own / constant), np.array([max(one.interval.bounds[0] or 0, 0) for one in gains])


def share_with_a_winner(shape, pair, metric, group_count, runs, seed=1):
    """Without a `pair`, the true mean is held against a constant, and only the right winner counts."""
    random, metric, unit, named = np.random.default_rng(seed), METRICS[metric], UNITS["record"], 0
    for _ in range(runs):
        first, second = _draw(random, shape, pair, metric, group_count)
        difference = first.score(unit).value - second.score(unit).value
        interval = difference_interval([(first, second)], difference, unit, GROUP)
        named += interval.excludes_zero and bool(pair or difference < 0)
    return named / runs


def main(runs=200):
    print("Per cent of runs with a winner, by", *METRIC_NAMES, "at", *SIZES, "groups")
    for shape in SHAPES:
        for pair in (*PAIRS, None):
            shares = (share_with_a_winner(shape, pair, one, size, int(runs)) for one in METRIC_NAMES for size in SIZES)
            print(f"{shape:19}{pair or 'real':6}", *(f"{100 * share:5.1f}" for share in shares), flush=True)
    print("True gain, median lower limit and per cent of runs with a limit above the truth, at", *SIZES, "groups")
    for shape in SHAPES:
        for metric in METRIC_NAMES:
            results = (least_gains(shape, metric, size, int(runs)) for size in SIZES)
            cells = (f"{true:5.1f}{np.median(lows):5.1f}{100 * np.mean(lows > true):5.1f}" for true, lows in results)
            print(f"{shape:19}{metric:17}", *cells, sep="  ", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
