"""Simulates how often the intervals of the measures miss the truth. Run it as a module; it takes the number of runs."""

import sys
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache

import numpy as np

from foldstudio.base.words import GROUP
from foldstudio.scoring.evaluation import Evaluation
from foldstudio.scoring.forecast import NumberForecast
from foldstudio.scoring.measures.calibration import actual_over_expected, calibration_slope
from foldstudio.scoring.measures.gain import gain
from foldstudio.scoring.measures.lift import lift_bins
from foldstudio.scoring.measures.values import Estimate
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.weighting.units import UNITS
from tests.scoring.uncertainty.coverage import CLASSES, _evaluations

SHAPES = ("normal", "exponential", "lognormal 1.25", "Pareto 3", "Tweedie", "counts", "even classes", "rare class")
SIZES = ((25, 6), (100, 4), (400, 4))


def _measures(random, shape, size, unit):
    sound, weak = _evaluations(random, shape, *size)
    metric = METRICS["brier" if shape in CLASSES else "rmse"]
    constant = NumberForecast(sound.numbers.actual, np.full(len(sound.rows), 0.3 if shape in CLASSES else 2.0))
    baseline = Evaluation(sound.rows, constant, METRICS["mse" if shape in CLASSES else "rmse"])
    top = lift_bins([sound], unit, GROUP)[-1]
    return {
        "actual over expected": actual_over_expected([weak], unit, GROUP),
        "slope": calibration_slope([weak], unit, GROUP),
        "gain": gain([(replace(sound, metric=metric), baseline)], unit, GROUP),
        "gini": gain([(replace(sound, metric=METRICS["gini"]), baseline)], unit, GROUP),
        "top bin": Estimate(top.actual, top.interval),
    }


@cache
def _truths(shape, most_rows, unit, population):
    measures = _measures(np.random.default_rng(0), shape, (population, most_rows), UNITS[unit])
    return {name: one.value for name, one in measures.items()}


def simulate(shape, size, runs, unit="record", population=200_000, seed=1):
    """For each measure, the share of runs with a `wrong` limit, with `any` and with `both`."""
    truths, random, counts = (
        _truths(shape, size[1], unit, population),
        np.random.default_rng(seed),
        defaultdict(Counter),
    )
    for _ in range(runs):
        for name, estimate in _measures(random, shape, size, UNITS[unit]).items():
            low, high = estimate.interval.bounds or (None, None)
            counts[name].update(
                wrong=int((low is not None and truths[name] < low) or (high is not None and truths[name] > high)),
                any=int(low is not None or high is not None),
                both=int(low is not None and high is not None),
            )
    return {name: {key: count / runs for key, count in one.items()} for name, one in counts.items()}


def main(runs=300, unit="record", seed=3):
    print("Per cent of runs with a wrong limit / any limit / both limits, at each size:", *SIZES)
    for shape in SHAPES:
        results = [simulate(shape, size, int(runs), unit, seed=int(seed)) for size in SIZES]
        for name in results[0]:
            cells = ("{wrong:5.1%}/{any:4.0%}/{both:4.0%}".format(**one[name]).replace("%", "") for one in results)
            print(f"{shape:17}{name:22}", *cells, sep="  ", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
