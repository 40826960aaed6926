"""The script that an analyst would write: python -m tests.benchmarks.peer SOURCE TARGET"""

import sys
import time

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupKFold, StratifiedGroupKFold


def stratified(frame):
    bands = pd.qcut(frame["loss"], 10, labels=False, duplicates="drop")
    return _labels(StratifiedGroupKFold(5).split(frame, bands, frame["policy"]), frame)


def greedy(frame):
    return _labels(GroupKFold(5).split(frame, groups=frame["policy"]), frame)


def _labels(splits, frame):
    labels = np.zeros(len(frame), dtype=int)
    for fold, (_, held_out) in enumerate(splits, start=1):
        labels[held_out] = fold
    return labels


def main(source, target):
    """Label the file, and print the seconds that the folds alone took."""
    frame = pd.read_csv(source) if source.endswith(".csv") else pd.read_excel(source, engine="calamine")
    start = time.perf_counter()
    frame["fold"] = stratified(frame)
    print(time.perf_counter() - start)
    if target.endswith(".csv"):
        frame.to_csv(target, index=False)
    else:
        frame.to_excel(target, index=False, engine="xlsxwriter")


if __name__ == "__main__":
    main(*sys.argv[1:])
