"""Pickles plans of every kind, with the splits that they gave. Run it once with each release that has a new format."""

import gzip
import pickle
from pathlib import Path

import pandas as pd

import foldstudio

FRAME = pd.DataFrame(
    {
        "id": [f"P{row // 6:02}" for row in range(72)],
        "year": [2018 + row % 6 for row in range(72)],
        "x": [row * 37 % 101 / 4 for row in range(72)],
    }
)
KINDS = {
    "folds": {},
    "repeats": {"repeats": 2},
    "test part": {"test_share": 0.25},
    "back-test": {"time": "year", "target": "later"},
    "back-test with a gap": {"time": "year", "target": "later", "gap": 1},
    "back-test of new groups": {"time": "year", "target": "new-later"},
}
SINCE_RELEASE_2 = {
    "nested": {"inner_folds": 2},
    "back-test with a test part": {"time": "year", "target": "later", "test_from": "2023"},
}


def listed(splits):
    return [[side.tolist() for side in split] for split in splits]


def record(plan):
    # Using a plan leaves cached values on it, which earlier releases pickled too.
    plan.summary()
    return {"pickle": pickle.dumps(plan), "splits": listed(plan.split()), "labels": plan.labels.tolist()}


if __name__ == "__main__":
    is_first = foldstudio.__version__ == "1.0.0"
    kinds = KINDS if is_first else KINDS | SINCE_RELEASE_2
    records = {name: record(foldstudio.make_folds(FRAME, group="id", folds=3, **kinds[name])) for name in kinds}
    if not is_first:
        splitter = foldstudio.BalancedGroupKFold(3, random_state=1)
        records["splitter"] = {"pickle": pickle.dumps(splitter)}
    Path(__file__).with_name(f"{foldstudio.__version__}.pickle.gz").write_bytes(gzip.compress(pickle.dumps(records)))
