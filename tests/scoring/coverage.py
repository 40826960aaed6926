"""How often the 95% interval holds the true score, on simulated data.

Run it with `python -m tests.scoring.coverage`.
"""

from functools import cache

import numpy as np

from foldstudio.base.variables import Classes, Numbers
from foldstudio.base.words import GROUP
from foldstudio.scoring.intervals import difference_interval, score_interval
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.prediction import Prediction
from foldstudio.scoring.trial import Trial
from foldstudio.scoring.units import UNITS
from foldstudio.scoring.weighting import ScoredRows

_POPULATION_GROUPS = 200_000


def _trials(random, outcomes, metric, group_count):
    """A good model and a weaker one, on groups of 1 to 9 rows whose rows share an effect that neither knows."""
    groups = np.repeat(np.arange(group_count), random.integers(1, 10, group_count))
    signal, noise, blur = random.normal(size=(3, len(groups)))
    unknown = (random.normal(size=group_count)[groups] + noise) / np.sqrt(2)
    if outcomes == "classes":
        outcome = Classes("y", (signal + unknown > 0).astype(int), ("0", "1"))
        models = [1 / (1 + np.exp(-1.7 * one)) for one in (signal, signal + blur / 2)]
    elif outcomes == "normal":
        outcome, models = Numbers("y", signal + unknown), [signal, signal + blur / 2]
    else:
        spread = float(outcomes.removeprefix("lognormal "))
        mean = np.exp(spread**2 / 2)
        outcome, models = Numbers("y", np.exp(spread * unknown)), [mean + 0 * blur, mean + blur / 2]
    rows = ScoredRows(np.arange(len(groups)), groups % 5, 5, groups, random.uniform(0.2, 1, len(groups)))
    forecasts = [Prediction("", (model,)).forecast(outcome, 1, rows.positions) for model in models]
    return [Trial(rows, forecast, METRICS[metric]) for forecast in forecasts]


@cache
def _true_scores(outcomes, metric, unit, group_count):
    return [one.score(UNITS[unit]).value for one in _trials(np.random.default_rng(0), outcomes, metric, group_count)]


def coverage(outcomes, metric, unit, runs, paired=False, population=_POPULATION_GROUPS):
    """Of the intervals given for 100 groups: the share that hold the truth, how many there were, and the cautions."""
    good, weak = _true_scores(outcomes, metric, unit, population)
    random, unit = np.random.default_rng(1), UNITS[unit]
    truth, intervals = good - weak if paired else good, []
    for _ in range(runs):
        first, second = _trials(random, outcomes, metric, 100)
        if paired:
            difference = first.score(unit).value - second.score(unit).value
            intervals.append(difference_interval(first, second, difference, unit, GROUP))
        else:
            intervals.append(score_interval(first, unit, GROUP))
    given = [one for one in intervals if one.bounds]
    covered = sum(one.bounds[0] <= truth <= one.bounds[1] for one in given)
    return covered / len(given), len(given), sum(one.note is not None for one in given)


if __name__ == "__main__":
    print("outcomes       metric      given  cautioned  record  group   fold weight  paired")
    for outcomes, metrics in {
        "normal": ["rmse", "mae"],
        "classes": ["log-loss", "brier", "error-rate", "auc"],
        "lognormal 1": ["rmse", "mae"],
        "lognormal 1.5": ["rmse", "mae"],
    }.items():
        for metric in metrics:
            results = [coverage(outcomes, metric, unit, 1000) for unit in UNITS]
            results.append(coverage(outcomes, metric, "record", 1000, paired=True))
            _, given, cautioned = results[0]
            print(f"{outcomes:15}{metric:11}{given:6}{cautioned:11} ", *(f"{one[0]:6.1%}" for one in results))
