"""Lists the jobs that go through all three fronts, each with its name."""

import foldstudio
from tests.benchmarks import tables
from tests.benchmarks.fronts import USUAL, Job

# Spreadsheets and web pages of more rows than this are rare, and slow to make.
MOST_ROWS = {".xlsx": 100_000, ".xls": 60_000, ".ods": 60_000, ".html": 100_000}
AUDIT = {"fold_column": "given"}


def _reading(data, rows, suffixes):
    for read, written in suffixes.items():
        held = min(rows, MOST_ROWS.get(read, rows))
        if file := data.file(held, read):
            yield f"{read} to {written}, {held:,}", Job(file, writes={"out": written})


def _planning(data, rows, plans):
    for name, settings in plans.items():
        yield f"{name}, {rows:,}", Job(data.file(rows), settings)


def formats(data, rows):
    copied = {suffix: suffix for suffix in (".sav", ".dta", ".xpt", ".csv.gz")}
    yield from _reading(data, rows, copied | {".csv.zip": ".csv", ".html": ".csv"})
    yield f"write report .docx, {rows:,}", Job(data.file(rows), writes={"report": ".docx"})
    yield f"write split files, {rows:,}", Job(data.file(rows), writes={"split_files": ""})


def plans(data, rows):
    settings = {
        "nested": {"inner_folds": 3},
        "out of time": {"time": "start", "test_from": "2022"},
        "sliding window": {"method": "time", "time": "start", "gap": "30d", "window": "1y"},
        "repeated holdout": {"method": "holdout", "repeats": 5},
    }
    yield from _planning(data, rows, settings)
    yield f"train.csv and test.csv, {rows:,}", Job(data.parts(rows))


def features(data, rows):
    within_names, holders = (data.file(rows, shape=one) for one in (tables.ids_within_names, tables.named_holders))
    yield f"group pattern, {rows:,}", Job(within_names, {"group_pattern": "^([^_]+)_"})
    yield f"matches joined, {rows:,}", Job(holders, {"join_matches": True})
    followed = data.file(rows, shape=tables.followed_at_places)
    survival = {"outcome": "claim", "follow_up": "days", "prediction": "chance"}
    places = {"target": "new-places", "latitude": "latitude", "longitude": "longitude"}
    flagged = {"outcome": "claim", "prediction": "chance", "tariff": "tariff", "by": "region", "threshold": 0.1}
    yield f"audit, time to an event, {rows:,}", Job(followed, AUDIT | survival)
    yield f"new places, {rows:,}", Job(followed, places)
    yield f"audit, tariff, sites, threshold, {rows:,}", Job(followed, AUDIT | flagged)
    settings = {
        "audit, tariff, by region": AUDIT | {"prediction": "predicted", "tariff": "premium", "by": "region"},
        "reference models": {"fit": ("linear", "trees"), "long_fit": True},
    }
    yield from _planning(data, rows, settings)


def files(data, rows):
    outs = [("out", suffix) for suffix in (".csv", ".tsv", ".parquet", ".xlsx")]
    for setting, suffix in (*outs, ("lookup", ".csv"), ("report", ".html"), ("report", ".pdf")):
        held = min(rows, MOST_ROWS.get(suffix, rows)) if setting == "out" else rows
        yield f"write {setting} {suffix}, {held:,}", Job(data.file(held), writes={setting: suffix})
    source = data.file(rows)
    yield f"write project, {rows:,}", Job(source, writes={"project": ".foldstudio"})
    foldstudio.make_folds(source, **USUAL).export(project=source.with_suffix(".foldstudio"), force=True)
    yield f"open project, {rows:,}", Job(source.with_suffix(".foldstudio"))
    copied = {suffix: suffix for suffix in (".tsv", ".parquet", ".xlsx")}
    yield from _reading(data, rows, copied | dict.fromkeys(tables.BY_LIBREOFFICE, ".xlsx"))


def methods(data, rows):
    settings = {
        "greedy": {"method": "greedy"},
        "stratified, two classes": {"outcome": "claim"},
        "exposure, two more columns": {"weight": "exposure", "balance": ("region", "age")},
        "test share": {"test_share": 0.2},
        "random": {"method": "random"},
        "leave-one-out": {"method": "leave-one-out"},
        "holdout": {"method": "holdout"},
        "time": {"method": "time", "time": "start"},
        "by row": {"target": "known"},
        "kept folds": {"keep_folds": "given"},
        "audit": AUDIT,
        "audit, two models": AUDIT | {"prediction": ("predicted", "premium")},
        "audit, tariff by Gini": AUDIT | {"prediction": "predicted", "tariff": "premium", "metric": "gini"},
    }
    yield from _planning(data, rows, settings)


def shapes(data, rows):
    def job(name, shape=tables.ordinary, rows=rows, **settings):
        return f"{name}, {rows:,}", Job(data.file(rows, shape=shape), settings, {"out": ".csv"})

    yield job("2,000 columns", tables.wide, rows // 50)
    yield job("one-row groups", tables.one_row_groups)
    yield job("one-row groups of named people", tables.named_people)
    yield job("one group with 90%", tables.one_huge_group)
    yield job("long Unicode IDs", tables.long_unicode_ids)
    yield job("100 classes", tables.many_classes, outcome="region")
    yield job("100 folds", folds=100)
    yield job("1,000 folds", folds=1000)
    yield job("ten repeats", repeats=10)
