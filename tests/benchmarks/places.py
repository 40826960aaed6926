"""Judges folds for places on simulated fields: python -m tests.benchmarks.places bias|detector|speed

The peer is a plain kNNDM-style blocking written here, not the R package CAST.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial import KDTree
from scipy.stats import ks_2samp, wasserstein_distance
from sklearn.ensemble import ExtraTreesRegressor

from foldstudio import make_folds
from foldstudio.engine.places.blocks import matched_blocks
from foldstudio.engine.places.geometry import in_place_order, prediction_distances

SIDE, FOLDS, WAVES = 60_000, 5, 150
DESIGNS = ("uniform", "villages", "towns", "roads")
METRES = {"easting": "easting", "northing": "northing"}


def sample(design, random, rows=500):
    if design == "uniform":
        return random.uniform(0, SIDE, (rows, 2))
    if design == "roads":
        starts, ends = random.uniform(0, SIDE, (2, 8, 2))[:, random.integers(8, size=rows)]
        return starts + random.random((rows, 1)) * (ends - starts) + random.normal(0, 100, (rows, 2))
    count, spread = (80, 300) if design == "villages" else (20, 1000)
    sizes = random.lognormal(0, 0.6, count)
    centres = random.uniform(0, SIDE, (count, 2))[random.choice(count, rows, p=sizes / sizes.sum())]
    return centres + random.normal(0, spread, (rows, 2))


def observed(points, random, reach):
    """Four Matérn fields, as sums of waves, of which one is hidden. Without a reach they are noise."""
    fields = random.normal(size=(4, len(points)))
    for field in fields if reach else ():
        waves = random.normal(size=(2, WAVES)) / np.sqrt(random.chisquare(3, WAVES) / 3) / reach
        field[:] = np.cos(points @ waves + random.uniform(0, 2 * np.pi, WAVES)).sum(axis=1) * np.sqrt(2 / WAVES)
    a, b, c, hidden = fields
    outcome = np.tanh(2 * a) + 0.5 * b**2 - 0.5 * c + hidden + random.normal(0, 0.5, len(points))
    return pd.DataFrame({"easting": points[:, 0], "northing": points[:, 1], "a": a, "b": b, "c": c, "y": outcome})


def peer_folds(points, area, random):
    """Deal clusters in turn along the first principal axis, and keep the deal whose distances match best."""
    tree, wanted = linkage(points, "ward"), KDTree(points).query(area)[0]
    along = points @ np.linalg.svd(points - points.mean(axis=0), full_matrices=False)[2][0]
    deals = [random.permutation(len(points)) % FOLDS]
    for count in np.unique(np.geomspace(FOLDS, len(points) - 2, 40).astype(int)):
        clusters = fcluster(tree, count, "maxclust") - 1
        deals.append(np.argsort(np.argsort(np.bincount(clusters, along) / np.bincount(clusters)))[clusters] % FOLDS)

    def mismatch(folds):
        gaps = [KDTree(points[folds != one]).query(points[folds == one])[0] for one in range(FOLDS)]
        return wasserstein_distance(np.concatenate(gaps), wanted)

    return min((one for one in deals if np.bincount(one).max() <= len(points) / 2), key=mismatch)


def squared_errors(train, test):
    model = ExtraTreesRegressor(20, min_samples_leaf=2, random_state=0).fit(train[:, :-1], train[:, -1])
    return (model.predict(test[:, :-1]) - test[:, -1]) ** 2


def bias(seeds=60):
    results, path = [], Path(tempfile.mkdtemp()) / "area.csv"
    for design in DESIGNS:
        for seed in range(100, 100 + seeds):
            random = np.random.default_rng([seed, DESIGNS.index(design)])
            points, area = sample(design, random), sample("uniform", random, 1500)
            world = observed(np.vstack([points, area]), random, (3000, 8000)[seed % 2])
            frame, rows = world[: len(points)], world.to_numpy()[: len(points)]
            world[len(points) :].to_csv(path)
            truth = squared_errors(rows, world.to_numpy()[len(points) :]).mean() ** 0.5
            ours = make_folds(frame, outcome="y", target="new-places", area=path, **METRES)
            plans = {"ours": np.asarray(ours.labels, int) - 1, "peer": peer_folds(points, area, random)}
            for name, folds in (plans | {"random": random.permutation(len(rows)) % FOLDS}).items():
                sides = [(rows[folds != one], rows[folds == one]) for one in range(FOLDS)]
                error = np.concatenate([squared_errors(*side) for side in sides]).mean() ** 0.5 / truth - 1
                worst = max(ks_2samp(test[:, -1], rows[:, -1], method="asymp").statistic for _, test in sides)
                results.append((design, name, error, abs(error), worst if ours.blocks.max() >= 50 else np.nan))
    table = pd.DataFrame(results, columns=["design", "folds", "bias", "miss", "KS from 50 blocks"])
    figures = {"bias": ["mean", "sem"], "miss": "mean", "KS from 50 blocks": ["mean", "count"]}
    print(table.groupby(["design", "folds"]).agg(figures).round(3))


def detector(seeds=25):
    """Only clustered samples of a field with a reach should be suspected."""
    for design in DESIGNS:
        for reach in (0, 3000, 8000):
            codes = []
            for seed in range(100, 100 + seeds):
                random = np.random.default_rng([seed, reach, DESIGNS.index(design)])
                frame = observed(sample(design, random, (150, 500)[seed % 2]), random, reach)
                codes += [one.code for one in make_folds(frame, no_group=True, outcome="y").findings]
            counts = {code: codes.count(code) for code in ("nearby-places", "twin-rows")}
            print(f"{design}, reach {reach} m, of {seeds}: {counts}")


def blocks_of(points):
    order = in_place_order(points)
    return matched_blocks(points, order, np.arange(len(points)), prediction_distances(points[order]), 0.2, FOLDS)


def speed():
    for rows in (1000, 100_000):
        random = np.random.default_rng(0)
        points = sample("towns", random, rows)
        frame = observed(points, random, 0)
        jobs = {
            "blocks": lambda at=points: blocks_of(at),
            "make_folds": lambda frame=frame: make_folds(frame, outcome="y", target="new-places", **METRES),
        }
        for name, job in jobs.items():
            times = []
            for _ in range(4):
                start = np.array([time.perf_counter(), time.process_time()])
                job()
                times.append([time.perf_counter(), time.process_time()] - start)
            print("{:,} points, {}: {:.2f} s, {:.2f} s of CPU".format(rows, name, *np.median(times[1:], axis=0)))


if __name__ == "__main__":
    {"bias": bias, "detector": detector, "speed": speed}[sys.argv[1]]()
