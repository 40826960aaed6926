"""Measures how alike stratified folds are, beside those of scikit-learn's StratifiedGroupKFold.

    python -m tests.benchmarks.balance [FOLDER] [--folds K] [--seeds N]

Without a folder the data sets are generated. A folder holds CSV files and a manifest.json whose "sets"
list gives each one's file, group, outcome and kind (number or class), and optionally folds and best_known.
Numbers are judged by the yardsticks in likeness.py, and classes by their imbalance.
"""

import argparse
import json
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedGroupKFold

import foldstudio
from foldstudio.base.variables import Classes
from tests.benchmarks.likeness import SHAPES, YARDSTICKS, draw, likeness
from tests.engine.problems import imbalance, scatter

# Ratios treat anything this even as perfect.
PERFECT = 1e-4
# Groups, and the mean rows in one, for each shape of a number.
NUMBER_SIZES = ((80, 20), (400, 6), (2000, 4))
# Name: groups, rows in the largest, and classes.
CLASS_SETS = {
    "clinics, 3 classes": (25, 400, 3),
    "schools, 6 classes": (150, 120, 6),
    "patients, 2 classes": (800, 8, 2),
    "policies, 20 classes": (4000, 300, 20),
}


@dataclass(frozen=True)
class DataSet:
    name: str
    # The columns group and outcome.
    frame: pd.DataFrame
    kind: str
    folds: int = 5
    best_known: float | None = None


def generated_sets():
    for seed, shape in enumerate(SHAPES, start=100):
        for groups, mean_rows in NUMBER_SIZES:
            group, outcome = draw(shape, groups, seed, mean_rows)
            yield DataSet(shape, pd.DataFrame({"group": group, "outcome": outcome}), "number")
    for salt, (name, (groups, largest, classes)) in enumerate(CLASS_SETS.items()):
        sizes = np.ceil(largest ** (scatter(groups, salt) ** 2)).astype(int)
        group = np.repeat(np.arange(groups), sizes)
        risk = scatter(groups, 100 + salt)[group] * scatter(len(group), 200 + salt)
        yield DataSet(name, pd.DataFrame({"group": group, "outcome": (risk * classes).astype(int)}), "class")


def listed_sets(folder):
    for entry in json.loads((folder / "manifest.json").read_text(encoding="utf-8"))["sets"]:
        table = pd.read_csv(folder / entry["file"], dtype={entry["group"]: str}, low_memory=False)
        frame = pd.DataFrame({"group": table[entry["group"]], "outcome": table[entry["outcome"]]})
        frame = frame.dropna(subset="group")
        yield DataSet(entry["file"], frame, entry["kind"], entry.get("folds", 5), entry.get("best_known"))


def our_folds(data, folds, seed):
    plan = foldstudio.make_folds(
        data.frame,
        group="group",
        exact_ids=True,
        outcome="outcome",
        outcome_kind=data.kind,
        method="stratified",
        folds=folds,
        seed=seed,
    )
    return np.asarray(plan.labels, int) - 1


def their_folds(data, folds):
    """StratifiedGroupKFold with its defaults. A number's deciles are its classes, and a missing value is one more."""
    outcome = data.frame["outcome"]
    strata = pd.qcut(outcome, 10, labels=False, duplicates="drop") if data.kind == "number" else outcome
    codes = np.empty(len(outcome), int)
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        splits = StratifiedGroupKFold(folds).split(codes, pd.factorize(strata, sort=True)[0], data.frame["group"])
        for fold, (_, rows) in enumerate(splits):
            codes[rows] = fold
    return codes


def geometric_mean(ratios):
    return np.exp(np.log(ratios).mean())


def compare_numbers(data, plans, theirs):
    """scikit-learn's figure over ours for each yardstick, as a geometric mean over our seeds."""
    values = data.frame["outcome"].to_numpy(float)
    ours = pd.DataFrame(likeness(values, plan) for plan in plans).clip(lower=PERFECT)
    return dict(geometric_mean(likeness(values, theirs).clip(lower=PERFECT) / ours))


def compare_classes(data, plans, theirs):
    codes, labels = pd.factorize(data.frame["outcome"], sort=True)
    outcome = Classes("outcome", codes, tuple(labels))
    return {
        "our worst": max(imbalance(plan, outcome) for plan in plans),
        "scikit-learn": imbalance(theirs, outcome),
        "best known": data.best_known if theirs.max() + 1 == data.folds else None,
    }


def compare(data, folds, seeds):
    plans, theirs = [our_folds(data, folds, seed) for seed in range(1, seeds + 1)], their_folds(data, folds)
    figures = (compare_numbers if data.kind == "number" else compare_classes)(data, plans, theirs)
    return {"kind": data.kind, "data": data.name, "groups": data.frame["group"].nunique(), "folds": folds, **figures}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--folds", type=int, help="instead of each data set's own number")
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    sets = listed_sets(arguments.folder) if arguments.folder else generated_sets()
    results = pd.DataFrame(
        compare(data, folds, arguments.seeds)
        for data in sets
        if (folds := arguments.folds or data.folds) <= data.frame["group"].nunique()
    )
    for kind, rows in results.groupby("kind"):
        table = rows.drop(columns="kind").dropna(axis="columns", how="all")
        if kind == "number":
            print(table.to_string(index=False, float_format="{:.2f}".format))
            ratios = table[list(YARDSTICKS)]
        else:
            print(table.to_string(index=False, float_format="{:.6f}".format))
            others = table.filter(["scikit-learn", "best known"]).clip(lower=PERFECT)
            ratios = others.div(table["our worst"].clip(lower=PERFECT), axis="index")
        print(f"Theirs / ours, geometric mean:\n{geometric_mean(ratios).to_string(float_format='{:.2f}'.format)}\n")


if __name__ == "__main__":
    main()
