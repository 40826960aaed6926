"""Simulated portfolios, on which the rate of false weak spots and the power to find a real one are measured."""

import numpy as np
import pandas as pd

from foldstudio.scoring.measures.segment_values import weak_spots
from tests.studies import study_of

# Each has its number of groups, the rows in each, and the spread of an effect that a group's rows share.
WORLDS = {
    "risks": (600, 5, 0.5),
    "risks in sites": (12, 250, 0.5),
    "counts": (600, 5, 0.5),
    "amounts": (600, 5, 0.5),
    "changes": (600, 5, 0.5),
    "times": (600, 5, 0.3),
}


def world(kind, seed, planted=1.0):
    """Return a table and its settings. The model is sound, but the truth is `planted` times it where c0 is "a"."""
    random, (count, size, spread) = np.random.default_rng(seed), WORLDS[kind]
    groups, rows = np.repeat(np.arange(count), size), count * size
    frame = pd.DataFrame({"policy": groups, "x": random.normal(size=rows), "age": random.normal(50, 9, count)[groups]})
    frame["c0"] = random.choice(list("abcde"), rows)
    frame["rare"] = random.choice(list("abcdefgh"), rows, p=[0.6, 0.2, 0.1, 0.05, 0.02, 0.015, 0.01, 0.005])
    frame["zone"] = random.choice(list("abcd"), count)[groups]
    frame["p"] = (0.12 * np.exp(0.4 * frame["x"])).clip(0, 0.4)
    factor = random.gamma(spread**-2, spread**2, count)[groups] * np.where(frame["c0"] == "a", planted, 1)
    mean, settings = frame["p"] * factor, {"group": "policy", "outcome": "y", "prediction": "p", "method": "random"}
    if kind.startswith("risks"):
        frame["y"] = (random.random(rows) < mean).astype(int)
    elif kind == "changes":
        frame["p"] = frame["x"].round(1)
        frame["y"] = frame["p"] + factor - 1 + random.standard_t(4, rows)
    elif kind == "times":
        # One zone is followed for far less long, which must not look like a lower risk.
        ends = random.exponential(np.where(frame["zone"] == "a", 1, 5))
        times = random.exponential(-1 / np.log1p(-mean.clip(0, 0.99)))
        frame["y"], frame["years"] = (times < ends).astype(int), np.minimum(times, ends)
        settings |= {"follow_up": "years", "horizon": 1}
    else:
        frame["exposure"] = random.uniform(0.1, 2, rows)
        frame["y"] = random.poisson(mean * frame["exposure"])
        if kind == "amounts":
            frame["y"], frame["p"] = frame["y"] * random.lognormal(6, 1.2, rows), frame["p"] * np.exp(6.72)
        settings |= {"weight": "exposure", "outcome_is": "total", "outcome_kind": "number"}
    return frame, settings


def spots_in(kind, seed, planted=1.0):
    frame, settings = world(kind, seed, planted)
    return [(column, level.label) for column, level in weak_spots(study_of(frame, **settings).scores.factors["p"])]


if __name__ == "__main__":
    for kind in WORLDS:
        false = np.mean([bool(spots_in(kind, seed)) for seed in range(1000, 1200)])
        power = np.mean([("c0", "a") in spots_in(kind, seed, 2) for seed in range(2000, 2050)])
        print(f"{kind}: a false weak spot in {false:.1%} of 200 runs; the real one in {power:.0%} of 50")
