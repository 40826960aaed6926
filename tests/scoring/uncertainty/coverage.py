"""How often a printed limit is wrong, on simulated data.

Run it with `python -m tests.scoring.uncertainty.coverage`.
"""

import sys
from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np

from foldstudio.base.outcomes import ClassOutcome, NumberOutcome
from foldstudio.base.words import GROUP
from foldstudio.scoring.evaluation import Evaluation
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.prediction import Prediction
from foldstudio.scoring.uncertainty.comparisons import difference_interval
from foldstudio.scoring.uncertainty.intervals import score_interval
from foldstudio.scoring.weighting.units import UNITS
from foldstudio.scoring.weighting.weights import ScoredRows

# Each draws outcomes with mean `mean`, given a standard normal `z` that the rows of a group partly share.
NUMBERS = {
    "normal": lambda random, mean, z: mean + z / 6,
    "Laplace": lambda random, mean, z: (mean + z * np.sqrt(random.exponential(size=len(z))) / 10).clip(0),
    "Student 4": lambda random, mean, z: (mean + z / np.sqrt(random.chisquare(4, len(z)) / 4) / 30).clip(0),
    "exponential": lambda random, mean, z: mean * random.exponential(size=len(z)) * np.exp(z / 4 - 1 / 32),
    "lognormal 0.75": lambda random, mean, z: mean * np.exp(0.75 * z - 0.75**2 / 2),
    "lognormal 1.25": lambda random, mean, z: mean * np.exp(1.25 * z - 1.25**2 / 2),
    "lognormal 2": lambda random, mean, z: mean * np.exp(2 * z - 2),
    "Weibull 0.5": lambda random, mean, z: mean * random.weibull(0.5, len(z)) / 2,
    "inverse Gaussian": lambda random, mean, z: random.wald(mean, 1),
    "Pareto 3": lambda random, mean, z: mean * 2 * random.pareto(3, len(z)),
    "Pareto 4": lambda random, mean, z: mean * 3 * random.pareto(4, len(z)),
    "Tweedie": lambda random, mean, z: random.gamma(2 * random.poisson(mean * np.exp(z / 2 - 1 / 8) / 10), 5),
    "counts": lambda random, mean, z: random.poisson(mean * np.exp(z / 3 - 1 / 18)).astype(float),
}
# The threshold that sets the positive class's share, and how bold the predictions are.
CLASSES = {"even classes": (0, 1.7), "rare class": (2.2, 1.7), "overconfident": (0.7, 6)}
# Groups, and the most rows in one.
SIZES = ((20, 1), (22, 8), (50, 1), (70, 10), (200, 3), (500, 7))


def _evaluations(random, shape, group_count, most_rows):
    """A sound model, and one that is noisier and too low, on groups whose rows share an effect that neither knows."""
    groups = np.repeat(np.arange(group_count), random.integers(1, most_rows + 1, group_count))
    signal, noise, blur = random.normal(size=(3, len(groups)))
    unknown = (random.normal(size=group_count)[groups] + noise) / np.sqrt(2)
    if shape in CLASSES:
        threshold, boldness = CLASSES[shape]
        outcome = ClassOutcome("y", (signal + unknown > threshold).astype(int), ("0", "1"), positive=1)
        models = [1 / (1 + np.exp(boldness * (threshold - one))) for one in (signal, signal + blur / 2 - 0.2)]
    else:
        mean = 2 * np.exp(signal / 8)
        outcome = NumberOutcome("y", NUMBERS[shape](random, mean, unknown))
        gap = 0.04 if shape in ("normal", "Laplace", "Student 4") else 0.25
        models = [mean, mean * np.exp(gap * (blur - 1))]
    rows = ScoredRows(np.arange(len(groups)), groups % 5, 5, groups, random.uniform(0.2, 1, len(groups)))
    return [
        Evaluation(rows, Prediction("", (one,)).forecast(outcome, rows.positions), METRICS["mse"]) for one in models
    ]


def metrics_for(shape):
    has_zeros = shape in ("Laplace", "Student 4", "Tweedie", "counts")
    suited = (one for one in METRICS.values() if one.kind == ("class" if shape in CLASSES else "number"))
    return [metric.name for metric in suited if not (metric.refuses_zero and has_zeros)]


@cache
def _true_scores(shape, most_rows, unit, population):
    evaluations = _evaluations(np.random.default_rng(0), shape, population, most_rows)
    return {
        metric: [replace(one, metric=METRICS[metric]).score(UNITS[unit]).value for one in evaluations]
        for metric in metrics_for(shape)
    }


def simulate(shape, size, runs, unit="record", population=300_000, seed=1):
    """For each metric and for its comparison, the share of runs with a `wrong` limit, with `any` and with `both`."""
    truths, random, unit = _true_scores(shape, size[1], unit, population), np.random.default_rng(seed), UNITS[unit]
    counts = {(metric, kind): Counter() for metric in truths for kind in ("score", "comparison")}
    for _ in range(runs):
        drawn = _evaluations(random, shape, *size)
        for metric, (good, weak) in truths.items():
            first, second = (replace(one, metric=METRICS[metric]) for one in drawn)
            difference = (first.score(unit).value or 0) - (second.score(unit).value or 0)
            for kind, truth, interval in (
                ("score", good, score_interval([first], unit, GROUP)),
                ("comparison", good - weak, difference_interval([(first, second)], difference, unit, GROUP)),
            ):
                low, high = interval.bounds or (None, None)
                counts[metric, kind].update(
                    wrong=int((low is not None and truth < low) or (high is not None and truth > high)),
                    any=int(low is not None or high is not None),
                    both=int(low is not None and high is not None),
                )
    return {key: {name: count / runs for name, count in one.items()} for key, one in counts.items()}


def main(runs=500, unit="record", seed=3):
    print("Per cent of runs with a wrong limit / any limit / both limits, at each size:", *SIZES)
    for shape in (*NUMBERS, *CLASSES):
        results = [simulate(shape, size, int(runs), unit, seed=int(seed)) for size in SIZES]
        for key in results[0]:
            cells = ("{wrong:5.1%}/{any:4.0%}/{both:4.0%}".format(**one[key]).replace("%", "") for one in results)
            print(f"{shape:17}{key[0]:17}{key[1]:11}", *cells, sep="  ", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
