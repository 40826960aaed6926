"""Whatever settings are combined, what the verdict claims is true of the files that were exported.

FOLDSTUDIO_DRAWS=500 runs more draws.
"""

import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from foldstudio import InputError, audit_folds, make_folds, open_project
from tests.combinations.claims import check_claims, check_predictions, groups_of, ids_of, read, splits_of, target_of
from tests.combinations.draws import KINDS_OF_PLAN, draw_settings, draw_table, pick

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
# Between them these few seeds draw every setting. Choose them anew after changing what is drawn.
SEEDS = range(int(os.environ.get("FOLDSTUDIO_DRAWS", "0"))) or (0, 3, 5, 10, 122, 129, 136, 189, 207, 210, 260, 267)
OF_THE_DATA = ("group", "group_pattern", "link", "join_matches", "blank_ids", "outcome", "weight")
OF_THE_PLAN = ("target", "time", "test_from", "gap", "window", "inner_folds")


def only(settings, *names):
    return {name: settings[name] for name in names if name in settings}


def has_lookup(settings):
    return target_of(settings) == "new" and "time" not in settings


def with_earlier_folds(random, frame, settings):
    """Make folds for some of the rows, and return the settings that keep them, with the labels to be kept."""
    earlier = frame.head(len(frame) * 2 // 3)
    earlier.to_csv("earlier.csv", index=False)
    first = {name: value for name, value in settings.items() if name not in ("fit", "inner_folds")}
    folds = make_folds("earlier.csv", **first)
    folds.export(out="earlier_out.csv", lookup="earlier_lookup.csv", force=True)
    kept = read("earlier_out.csv")[folds.columns[0]]
    if pick(random, True, False):
        return settings | {"keep_from": "earlier_lookup.csv"}, kept[earlier["patient"].notna()]
    frame["kept"] = kept
    return settings | {"keep_folds": "kept"}, kept.dropna()


def first_accepted(random):
    """Draw until the product accepts a table with its settings."""
    for _ in range(10):
        frame = draw_table(random)
        settings, kept = draw_settings(random, frame), None
        try:
            if has_lookup(settings) and "repeats" not in settings and random.random() < 0.6:
                settings, kept = with_earlier_folds(random, frame, settings)
            frame.to_csv("data.csv", index=False)
            return make_folds("data.csv", **settings), settings, kept
        except InputError as refusal:
            print("Refused:", refusal.message)
    raise AssertionError("ten draws in a row were refused")


def check_reopening(folds, project):
    reopened = open_project(project)
    assert [list(map(list, one)) for one in reopened.split()] == [list(map(list, one)) for one in folds.split()]
    assert json.loads(json.dumps(reopened.summary(), allow_nan=False)) == json.loads(json.dumps(folds.summary()))
    return reopened


def check_split_files(table, columns, inner_columns):
    def rows(name):
        return set(read(f"splits/{name}.csv")["row"])

    for number, (train, validate, test) in enumerate(splits_of(table, columns), 1):
        assert rows(f"split_{number}_train") == set(table["row"][train])
        own = f"split_{number}_validate"
        assert rows(own if Path(f"splits/{own}.csv").exists() else "test") == set(table["row"][validate])
        if (test & ~validate).any():
            assert rows("test") == set(table["row"][test])
        for fold, sides in enumerate(splits_of(table, inner_columns[number - 1 : number]), 1):
            for side, mask in zip(("train", "validate"), sides, strict=False):
                assert rows(f"inner_{number}_{fold}_{side}") == set(table["row"][mask])


def check_lookup(table, columns, settings):
    lookup, named = read("lookup.csv"), table[table["patient"].notna()]
    listed = lookup[list(columns)].set_index(lookup.iloc[:, 0].str.upper()).loc[lambda rows: rows.index.notna()]
    listed = listed.reset_index(names="id").drop_duplicates().set_index("id")
    assert listed.loc[ids_of(named, settings)].to_numpy().tolist() == named[list(columns)].to_numpy().tolist()


def check_separate_files(table, columns, settings):
    """Audit the sides of the first split as files, and again with a training row's ID in the other file."""
    train, validate, _ = next(splits_of(table, columns))
    table = table.drop(columns=list(columns))
    table[train].to_csv("train.csv", index=False)
    table[validate].to_csv("test.csv", index=False)
    chosen = only(settings, *OF_THE_DATA)
    parts = audit_folds(["train.csv", "test.csv"], **chosen)
    assert parts.passed, parts.findings
    parts.export(project="parts.foldstudio")
    check_reopening(parts, "parts.foldstudio")
    pd.concat([table[validate], table[train & table["patient"].notna()].head(1)]).to_csv("test.csv", index=False)
    assert audit_folds(["train.csv", "test.csv"], **chosen).verdict == "failed"


def check_spoiled_labels(random, table, columns, inner_columns, settings, audit, matches):
    """Give one row another's label. If the audit still passes, then all its claims must still hold."""
    spoiled, name = table.copy(), pick(random, *columns, *inner_columns)
    row = pick(random, *table.index[ids_of(table, settings).notna()])
    spoiled.loc[row, name] = pick(random, *table[name][~table[name].isin([table[name][row]])].unique())
    spoiled.to_csv("spoiled.csv", index=False)
    try:
        passed = audit_folds("spoiled.csv", **audit).passed
    except InputError:
        return
    if passed:
        print("Spoiled:", name, table[name][row], spoiled.loc[row].to_dict())
        check_claims(spoiled, columns, inner_columns, settings, matches)


def check_secrecy(table, columns, audit):
    """Overwrite the outcomes of a test part that is set aside. No score may move."""
    _, validate, test = next(splits_of(table, columns))
    if "outcome" not in audit or not (test & ~validate).any():
        return
    outcomes = table[audit["outcome"]].copy()
    outcomes[test] = "yes" if audit["outcome"] == "ill" else "7"
    table.assign(**{audit["outcome"]: outcomes}).to_csv("other.csv", index=False)
    fixed = {"metric": "brier" if audit["outcome"] == "ill" else "rmse", "fit": "linear", "predictor": "dose"}
    fixed |= {"outcome_is": "total"} if "weight" in audit else {}
    before, after = (audit_folds(name, **audit, **fixed).summary() for name in ("out.csv", "other.csv"))
    for key in ("baselines", "predictions", "leakage"):
        assert before[key] == after[key]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_verdict_is_true_of_the_exported_files(seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(seed)
    folds, settings, kept = first_accepted(random)
    print(settings)
    summary = folds.summary()
    assert folds.passed, folds.findings
    statuses = {one["status"] for one in summary["leaks"]}
    assert "fault" not in statuses, folds.findings
    assert summary["verdict"] == ("suspect" if "suspected" in statuses else "passed")

    lookup = {"lookup": "lookup.csv"} if has_lookup(settings) else {}
    folds.export("out.csv", split_files="splits", project="saved.foldstudio", report="report.html", **lookup)
    table, columns, inner_columns = read("out.csv"), folds.columns, summary.get("inner_columns", [])
    source = read("data.csv").drop(columns="kept", errors="ignore")
    assert table[source.columns].equals(source)
    assert folds.fingerprint in (tmp_path / "report.html").read_text(encoding="utf-8")
    groups = groups_of(table, settings, folds.matches)
    assert summary["groups"] == groups.nunique()
    assert table.loc[groups.isna(), list(columns)].isna().all(axis=None)
    check_claims(table, columns, inner_columns, settings, folds.matches)
    check_split_files(table, columns, inner_columns)
    if "fit" in settings:
        check_predictions(table, columns, settings, summary)
    if lookup:
        check_lookup(table, columns, settings)
    if kept is not None:
        assert table[columns[0]][kept.index].equals(kept)

    check_reopening(folds, "saved.foldstudio").export("again.csv")
    assert read("again.csv").equals(table)

    audit = only(settings, *OF_THE_DATA, *OF_THE_PLAN) | {"fold_column": list(columns)}
    audited = audit_folds("out.csv", **audit)
    assert audited.passed, audited.findings
    assert audited.summary()["checks"] == summary["checks"]
    # An audit also compares the parts, and by rare chance a measurement does differ between them.
    by_chance = [one["columns"] for one in audited.leaks if one["code"] == "shifted-part"] == [["dose"]]
    assert audited.verdict == summary["verdict"] or by_chance
    check_secrecy(table, columns, audit)
    for _ in range(3):
        check_spoiled_labels(random, table, columns, inner_columns, settings, audit, folds.matches)
    # Filling down gives other IDs once the rows are in other files.
    if target_of(settings) == "new" and settings.get("blank_ids") != "fill-down":
        check_separate_files(table, columns, settings)


@pytest.mark.parametrize("seed", range(max(len(SEEDS) // 10, 2)))
@pytest.mark.parametrize("kind", KINDS_OF_PLAN)
def test_the_scores_are_true_of_the_exported_predictions(kind, seed, tmp_path):
    random = np.random.default_rng([kind, seed])
    for _ in range(10):
        frame = draw_table(random)
        settings = {"outcome": "cost"} | draw_settings(random, frame, kind) | {"fit": "linear"}
        if {"test_share", "test_from", "shares"} & settings.keys():
            settings["score_test"] = seed % 3 < 2
        try:
            folds = make_folds(frame, **settings)
            break
        except InputError as refusal:
            print("Refused:", refusal.message)
    print(settings)
    folds.export(tmp_path / "out.csv")
    check_predictions(read(tmp_path / "out.csv"), folds.columns, settings, folds.summary())
