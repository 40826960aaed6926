"""Times Fold Studio, and prints Markdown tables: python -m tests.benchmarks.speed [peer features shapes scale]"""

import argparse
import tempfile
import warnings
from functools import partial
from pathlib import Path
from statistics import median

import foldstudio
from tests.benchmarks import peer, tables
from tests.benchmarks.fronts import USUAL, Job, options, through_api, through_command_line, through_window
from tests.benchmarks.timing import time_call, time_module

MILLION = 1_000_000
OUR_RUNS = 3
READ = (".tsv", ".parquet", ".xlsx", ".xls", ".ods")
MOST_ROWS = {".xlsx": 100_000, ".xls": 60_000, ".ods": 60_000}
PLANS = {
    "greedy": {"method": "greedy"},
    "stratified, two classes": {"outcome": "claim"},
    "exposure, two more columns": {"weight": "exposure", "balance": ("region", "age")},
    "test share": {"test_share": 0.2},
    "random": {"method": "random"},
    "leave-one-out": {"method": "leave-one-out"},
    "holdout": {"method": "holdout"},
    "time": {"method": "time", "time": "start"},
    "repeated holdout": {"method": "holdout", "repeats": 5},
    "nested": {"inner_folds": 3},
    "sliding window": {"method": "time", "time": "start", "gap": "30d", "window": "1y"},
    "out of time": {"time": "start", "test_from": "2022"},
    "reference models": {"fit": ("linear", "trees")},
    "by row": {"target": "known"},
    "kept folds": {"keep_folds": "given"},
    "audit": {"fold_column": "given"},
    "audit, two models": {"fold_column": "given", "prediction": ("predicted", "premium")},
    "audit, tariff by Gini": {"fold_column": "given", "prediction": "predicted", "tariff": "premium", "metric": "gini"},
}
WRITES = (
    *(("out", suffix) for suffix in (".csv", ".tsv", ".parquet", ".xlsx")),
    ("lookup", ".csv"),
    ("report", ".html"),
    ("report", ".pdf"),
    ("project", ".foldstudio"),
)


def line(*cells):
    print("|", " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def heading(*titles):
    print()
    line(*titles)
    line("---", *["--:"] * (len(titles) - 1))


def beside_peer(data):
    def compare(name, theirs, ours):
        seconds = median(ours() for _ in range(OUR_RUNS))
        line(name, theirs, f"{seconds:.3f}", f"{theirs / seconds:.1f}x")

    heading("job", "peer, s", "ours, s", "ratio")
    for rows in (1000, 10_000, 100_000, MILLION):
        frame = data.frame(rows)
        for method, settings in (("stratified", USUAL), ("greedy", {"group": "policy"})):
            theirs = time_call(partial(getattr(peer, method), frame))
            ours = partial(time_call, lambda f=frame, s=settings: foldstudio.make_folds(f, **s).labels)
            compare(f"`make_folds`, {method}, {rows:,} rows", theirs, ours)
    for rows, read, written in ((MILLION, ".csv", ".csv"), (100_000, ".xlsx", ".xlsx"), (100_000, ".csv", ".xlsx")):
        job = Job(data.file(rows, read), writes={"out": written})
        theirs = time_module("tests.benchmarks.peer", job.source, job.request["out"]).seconds
        name = f"{read} to {written}, {rows:,} rows, whole process"
        compare(name, theirs, lambda job=job: through_command_line(job).seconds)


def through_every_door(jobs):
    heading("job", "API", "command", "peak MB", "shown", "preview", "change", "slowest tab", "export", "stall")
    for name, job in jobs:
        api, command, window = through_api(job), through_command_line(job), through_window(job)
        tab = max(seconds for step, seconds in window.items() if step.endswith(" tab"))
        first = (window[step] for step in ("shown", "first preview", "change"))
        line(
            name, api, command.seconds, command.peak_bytes >> 20, *first, tab, window.get("export", ""), window["stall"]
        )


def features(data, rows):
    source = data.file(rows)
    for setting, suffix in WRITES:
        held = min(rows, MOST_ROWS.get(suffix, rows))
        yield f"write {setting} {suffix}, {held:,}", Job(data.file(held), writes={setting: suffix})
    foldstudio.make_folds(source, **USUAL).export(project=source.with_suffix(".foldstudio"), force=True)
    yield f"open project, {rows:,}", Job(source.with_suffix(".foldstudio"))
    for suffix in READ:
        held = min(rows, MOST_ROWS.get(suffix, rows))
        if file := data.file(held, suffix):
            written = suffix if suffix not in tables.BY_LIBREOFFICE else ".xlsx"
            yield f"read {suffix}, write {written}, {held:,}", Job(file, writes={"out": written})
    for name, settings in PLANS.items():
        yield f"{name}, {rows:,}", Job(source, settings)


def shapes(data):
    def job(rows, shape=tables.ordinary, **settings):
        return Job(data.file(rows, shape=shape), settings, {"out": ".csv"})

    yield "ordinary, 100,000", job(100_000)
    yield "ordinary", job(MILLION)
    yield "2,000 columns, 20,000", job(20_000, tables.wide)
    yield "one-row groups", job(MILLION, tables.one_row_groups)
    yield "named people", job(MILLION, tables.named_people)
    yield "named people, matches joined", job(MILLION, tables.named_people, join_matches=True)
    yield "one group with 90%", job(MILLION, tables.one_huge_group)
    yield "long Unicode IDs", job(MILLION, tables.long_unicode_ids)
    yield "100 classes", job(MILLION, tables.many_classes, outcome="region")
    yield "100 folds", job(MILLION, folds=100)
    yield "1,000 folds", job(MILLION, folds=1000)
    yield "ten repeats", job(MILLION, repeats=10)


def scale(data):
    heading("rows, .csv to .csv", "file MB", "seconds", "peak MB", "peak / file")
    for rows in (MILLION, 10 * MILLION):
        job = Job(data.file(rows), writes={"out": ".csv"})
        run = sorted((through_command_line(job) for _ in range(OUR_RUNS)), key=lambda run: run.seconds)[OUR_RUNS // 2]
        size = job.source.stat().st_size
        line(f"{rows:,}", size >> 20, run.seconds, run.peak_bytes >> 20, run.peak_bytes / size)


def separate_parts(data):
    heading("audit of train.csv and test.csv", "API", "command")
    for rows in (2000, MILLION):
        frame, source = data.frame(rows), data.file(rows)
        files = [source.with_name(f"{part}_{rows}.csv") for part in ("train", "test")]
        is_test = frame["policy"].factorize()[0] % 5 == 0
        frame[~is_test].to_csv(files[0], index=False)
        frame[is_test].to_csv(files[1], index=False)
        api = time_call(lambda files=files: foldstudio.audit_folds(files, **USUAL).summary())
        line(f"{rows:,} rows", api, time_module("foldstudio", "audit", *files, *options(USUAL)).seconds)


SECTIONS = {
    "parts": separate_parts,
    "peer": beside_peer,
    "features": lambda data: [through_every_door(features(data, rows)) for rows in (2000, MILLION)],
    "shapes": lambda data: through_every_door(shapes(data)),
    "scale": scale,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", default=list(SECTIONS))
    parser.add_argument("--seed", type=int, default=1, help="of the generated tables")
    parser.add_argument("--keep", type=Path, help="a folder to keep the generated tables in, for the next run")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", UserWarning)
    with tempfile.TemporaryDirectory() as scratch:
        for section in arguments.sections:
            SECTIONS[section](tables.Tables(arguments.keep or Path(scratch), arguments.seed))


if __name__ == "__main__":
    main()
