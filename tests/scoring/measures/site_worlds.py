"""Simulated hospitals, for the tests of figures by site."""

import numpy as np
import pandas as pd


def hospitals(seed=0, count=12, size=300, spread=0.7):
    """The prediction "p" is right but for a shift in each hospital's log odds, whose deviation is `spread`."""
    random = np.random.default_rng(seed)
    sites = np.repeat(np.arange(count), random.integers(size // 2, size * 3 // 2, count))
    score, shifts = random.normal(-1.3, 0.9, len(sites)), random.normal(0, spread, count)
    died = random.random(len(sites)) < 1 / (1 + np.exp(-score - shifts[sites]))
    names = np.array([f"Saint{site}" for site in range(count)])
    return pd.DataFrame({"hospital": names[sites], "died": died.astype(int), "p": 1 / (1 + np.exp(-score))})
