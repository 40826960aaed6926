"""Measures the whole search for leaks: its ambers on clean public tables, and the planted leaks that it finds.

    python -m tests.benchmarks.leaks FOLDER [--manifest FILE] [--held-out]

FOLDER holds each table of the manifest as PACKAGE_ITEM.csv, without its row names. Those for tuning are in Rdatasets,
and the held-out ones in the data folders of R packages, as Debian 12 or conda-forge has them. The manifest gives the
group, the outcome, and the columns to drop because they restate the outcome. Every held-out table that still leaks has
a label that says how. A planted leak counts only if it lifts the R² of extra trees, which the search does not use, over
that of honest folds or honest columns.
"""

import argparse
import json
import zlib
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesRegressor

import foldstudio
from tests.benchmarks.planted_leaks import PLANTERS, Case

MIN_INFLATION = 0.03
MAX_PLANTED_ROWS = 600
SAME_ROWS = {"duplicate-rows", "twin-rows", "same-entity"}
CODES = {
    "copies": SAME_ROWS,
    "twins": SAME_ROWS,
    "entities": {"crossing-column", "similar-ids", "same-entity", "twin-rows"},
    "formulas": {"giveaway-column"},
    "summaries": {"giveaway-column"},
}


def read_case(folder, entry):
    frame = pd.read_csv(folder / f"{entry['table'].replace('/', '_')}.csv").drop(columns=entry["drop"])
    frame = frame.dropna(subset=list(filter(None, [entry["group"], entry["outcome"]]))).reset_index(drop=True)
    return Case(frame, entry["group"], entry["outcome"])


def suspicions(case):
    """The message of each open suspicion, by its code and columns."""
    folds = foldstudio.make_folds(case.frame, group=case.group, no_group=not case.group, outcome=case.outcome, seed=1)
    raised = [one for one in folds.findings if any(remedy.setting == "dismiss" for remedy in one.remedies)]
    assert bool(raised) == (folds.verdict != "passed"), "a check failed or a search broke off"
    return {(one.code, tuple(one.columns)): one.message for one in raised}


def r_squared(case, units, without=()):
    columns = case.frame.drop(columns=[case.outcome, *without, *filter(None, [case.group])])
    for name in columns.select_dtypes(exclude="number"):
        columns[name] = pd.factorize(columns[name], sort=True)[0]
    x = columns.fillna(columns.median()).fillna(0).to_numpy(float)
    y = case.y.to_numpy(float) if case.is_amount else pd.get_dummies(case.y).to_numpy(float)
    fold = np.random.default_rng(0).permutation(units.max() + 1)[units] % 3
    predicted = np.zeros_like(y)
    for held in (fold == n for n in range(3)):
        trees = ExtraTreesRegressor(15, random_state=0).fit(x[~held], y[~held])
        predicted[held] = trees.predict(x[held]).reshape(y[held].shape)
    return 1 - ((y - predicted) ** 2).sum() / ((y - y.mean(axis=0)) ** 2).sum()


def inflation(case):
    honest = case.units if case.source is None else pd.factorize(case.source)[0]
    return r_squared(case, case.units) - r_squared(case, honest, case.planted)


def planted_cases(name, case):
    """Each leak that suits the table and inflates its score, with its kind and its planter's name."""
    units = case.units
    order = np.random.default_rng(0).permutation(units.max() + 1)
    kept = order[np.bincount(units)[order].cumsum() <= MAX_PLANTED_ROWS]
    case = replace(case, frame=case.frame[np.isin(units, kept)].reset_index(drop=True))
    # A few very large groups leave too little to plant a leak in.
    for kind, planters in PLANTERS.items() if len(kept) > 4 else ():
        for planter in planters:
            planted = planter(case, np.random.default_rng(zlib.crc32(f"{name} {planter.__name__}".encode())))
            if planted and inflation(planted) >= MIN_INFLATION:
                yield kind, planter.__name__, planted


def is_found(kind, planted, raised, when_clean):
    return any(
        code in CODES[kind]
        and (code, columns) not in when_clean
        and (not planted.planted or {*columns} & {*planted.planted})
        for code, columns in raised
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--manifest", type=Path, default=Path(__file__).with_name("leak_tables.json"))
    parser.add_argument("--held-out", action="store_true", help="in place of the tables that were tuned on")
    options = parser.parse_args()
    entries = [one for one in json.loads(options.manifest.read_text()) if one["held_out"] == options.held_out]
    tables, ambers, tried, found = Counter(), Counter(), Counter(), Counter()
    for entry in entries:
        case = read_case(options.folder, entry)
        when_clean = suspicions(case)
        label = "labelled as leaky" if "leak" in entry else "with no leak labelled"
        tables[label] += 1
        ambers[label] += bool(when_clean)
        for (code, _), message in when_clean.items():
            print(f"{entry['table']}, {code}: {message}")
        for kind, variant, planted in planted_cases(entry["table"], case):
            tried[kind, variant] += 1
            found[kind, variant] += is_found(kind, planted, suspicions(planted), when_clean)
    for label, count in tables.items():
        print(f"\n{ambers[label]} of {count} tables {label} are amber.")
    print("\n| kind | variant | planted | found |\n|---|---|---|---|")
    for (kind, variant), count in sorted(tried.items()):
        print(f"| {kind} | {variant} | {count} | {found[kind, variant]} |")
    print(f"| all | | {tried.total()} | {found.total()} |")


if __name__ == "__main__":
    main()
