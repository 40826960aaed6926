"""Measures the imbalance of stratified folds beside scikit-learn's, in one run.

    python -m tests.benchmarks.balance [FOLDER] [--folds K] [--seeds N]

Without a folder the data sets are generated. A folder holds CSV files and a manifest.json whose "sets"
list gives each one's file, group, outcome and kind (number or class), and optionally folds and best_known.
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
from foldstudio.base.variables import Classes, Numbers
from tests.engine.problems import imbalance, scatter, strata_by_part

# Ratios treat anything this even as perfect.
PERFECT = 1e-4
# Name: groups, rows in the largest, and the outcome's classes, or None for a number.
GENERATED = {
    "clinics, number": (25, 400, None),
    "clinics, 3 classes": (25, 400, 3),
    "schools, number": (150, 120, None),
    "schools, 6 classes": (150, 120, 6),
    "patients, number": (800, 8, None),
    "patients, 2 classes": (800, 8, 2),
    "policies, number": (4000, 300, None),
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

    def variable(self):
        if self.kind == "number":
            return Numbers("outcome", self.frame["outcome"].to_numpy(float))
        codes, labels = pd.factorize(self.frame["outcome"], sort=True)
        return Classes("outcome", codes, tuple(labels))


def generated_sets():
    """Skewed group sizes, and an outcome that depends as much on the group as on the row."""
    for salt, (name, (groups, largest, classes)) in enumerate(GENERATED.items()):
        sizes = np.ceil(largest ** (scatter(groups, salt) ** 2)).astype(int)
        group = np.repeat(np.arange(groups), sizes)
        risk = scatter(groups, 100 + salt)[group] * scatter(len(group), 200 + salt)
        outcome = (risk * classes).astype(int) if classes else 1 / (1.01 - risk)
        yield DataSet(name, pd.DataFrame({"group": group, "outcome": outcome}), "class" if classes else "number")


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
    """StratifiedGroupKFold with its defaults, given a number's decile bands as classes."""
    codes = np.empty(len(data.frame), int)
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        splits = StratifiedGroupKFold(folds).split(codes, data.variable().strata, data.frame["group"])
        for fold, (_, rows) in enumerate(splits):
            codes[rows] = fold
    return codes


def absences(codes, outcome):
    """How often a fold lacks a class. Our search lowers this first, even at some cost in balance."""
    return np.count_nonzero(strata_by_part(codes, outcome) == 0) if isinstance(outcome, Classes) else 0


def compare(data, folds, seeds):
    outcome = data.variable()
    plans, theirs = [our_folds(data, folds, seed) for seed in range(1, seeds + 1)], their_folds(data, folds)
    ours = [imbalance(plan, outcome) for plan in plans]
    return {
        "data": data.name,
        "groups": data.frame["group"].nunique(),
        "folds": folds,
        "ours": np.median(ours),
        "our worst": max(ours),
        "scikit-learn": imbalance(theirs, outcome),
        "best known": data.best_known if folds == data.folds else None,
        "classes gained": absences(theirs, outcome) - max(absences(plan, outcome) for plan in plans),
    }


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
    ).dropna(axis="columns", how="all")
    print(results.to_string(index=False, float_format="{:.6f}".format))
    for other in results.columns.intersection(["scikit-learn", "best known"]):
        ratios = results[other].clip(lower=PERFECT) / results["ours"].clip(lower=PERFECT)
        print(f"{other} / ours, geometric mean: {np.exp(np.log(ratios).mean()):.3f}")
    behind = results["our worst"] > results["scikit-learn"] * (1 + 1e-9)
    print(f"Behind scikit-learn for some seed: {behind.sum()} of {len(results)}")
    print(f"Of those, with fewer classes missing from folds: {(behind & (results['classes gained'] > 0)).sum()}")


if __name__ == "__main__":
    main()
