"""Writes each split's training and validation rows as files of their own, for tools that take no fold column."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa

from foldstudio.base.arrays import Ints
from foldstudio.base.errors import InputError
from foldstudio.base.progress import report_progress
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import listing
from foldstudio.engine.plan import TEST, Plan
from foldstudio.export.destinations import Destination
from foldstudio.export.labelled import apostrophe_notes, column_uses
from foldstudio.export.number_columns import censored_columns, number_column
from foldstudio.files.text.write_new import text_lines
from foldstudio.files.writing.new_file import labelled_table
from foldstudio.files.writing.new_table import LabelColumn, NewTable, rows_at
from foldstudio.files.writing.staging import Staging, explaining_failure
from foldstudio.files.writing.text_bytes import bytes_of
from foldstudio.study.study import Study
from foldstudio.table.ids.column import read_id_column

# Each split holds nearly the whole table again.
MOST_SPLITS = 200
_TEST_FILE = "test.csv"
_OWN_NAME = re.compile(r"(split|inner_\d+)_\d+_(train|validate)\.csv|test(_\d+)?\.csv", re.IGNORECASE)
_BLOCK_ROWS = 100_000


def why_no_split_files(study: Study) -> str | None:
    """Returns the reason why this plan cannot be written as a file for each side, or None if it can."""
    plan = study.plan
    if (count := plan.split_count + sum(len(one.validated) for one in plan.inner)) > MOST_SPLITS:
        inner = " with its inner ones" if plan.inner else ""
        return f"Split files are for up to {MOST_SPLITS} splits, and this plan has {count:,}{inner}."
    return None


def split_destinations(study: Study, folder: Path) -> list[Destination]:
    """Lists the files to write, and refuses a folder where another plan's files would be taken for this one's."""
    names = [name for name, _ in _files(study.plan)]
    with explaining_failure(folder):
        present = sorted(path.name for path in folder.iterdir()) if folder.is_dir() else []
    if strays := [name for name in present if _OWN_NAME.fullmatch(name) and name not in names]:
        raise InputError(
            f"{folder} holds {listing(strays)} from another plan. Mixed with these splits, that could leak. "
            "Remove what is left there, or choose another folder.",
            Remedy("Choose another folder", "split_files"),
        )
    return [Destination("split file", folder / name) for name in names]


def write_split_files(staging: Staging, folder: Path, study: Study, exact_text: bool) -> list[str]:
    """Stages every file, and returns notes for the user. Rows are turned into text once, unless splits add to them."""
    source = study.table.source
    # Where the separator is a semicolon, numbers have decimal commas and the user's tools expect both.
    delimiter = ";" if source and source.delimiter == ";" else ","
    censored = censored_columns(study)

    @lru_cache(1)
    def text_of(split: str | None) -> tuple[pa.Array, pa.Array, int]:
        columns = censored[split].items() if split else ()
        added = [number_column(name, values, "," if delimiter == ";" else ".") for name, values in columns]
        blocks = list(text_lines(_with_every_id(study, added), delimiter, exact_text))
        lines = pa.concat_arrays([block.cast(pa.large_string()) for block, _ in blocks[1:]])
        return blocks[0][0], lines, sum(guarded for _, guarded in blocks)

    staging.make_folder(folder)
    for name, rows in _files(study.plan):
        # A holdout's test rows are those that its one split validates.
        split = next((one for one in censored if name.startswith((f"{one}_", f"{one}."))), None)
        header, lines, apostrophes = text_of(
            split or ("split_1" if name == _TEST_FILE and "split_1" in censored else None)
        )
        with staging.open(folder / name) as stream:
            stream.write(bytes_of(header))
            for start in range(0, len(rows), _BLOCK_ROWS):
                report_progress(f"Writing {name}", start / len(rows))
                stream.write(bytes_of(lines.take(rows[start : start + _BLOCK_ROWS]).cast(pa.string())))
    return list(apostrophe_notes(apostrophes, Destination("split file", folder)))


def _with_every_id(study: Study, added: list[LabelColumn]) -> NewTable:
    """Returns the table with each ID and time on all the rows that it stands for, which a split may part."""
    table, uses, times = study.table, column_uses(study), study.data.times
    new_table = labelled_table(table, added, ".csv", replace(uses, ids={*uses.ids, *([times.name] if times else [])}))
    if study.settings.blank_ids != "fill-down":
        return new_table
    columns, rows = list(new_table.columns), np.arange(len(table))
    exact = study.settings.exact_ids
    for ids in study.data.groups.ids:
        above = np.maximum.accumulate(np.where(read_id_column(table, ids.name, exact).codes >= 0, rows, 0))
        for name in ids.file_columns:
            # A text in which a pattern finds no ID is still the user's own.
            is_blank = read_id_column(table, name, exact).codes < 0
            place = table.names.index(name)
            columns[place] = rows_at(columns[place], np.where(is_blank, above, rows))
    return replace(new_table, columns=tuple(columns))


def _files(plan: Plan) -> Iterator[tuple[str, Ints]]:
    """Yields each file's name and rows. Test rows that all splits share go to one file, even where they validate."""
    tests = [np.flatnonzero(one.test_rows) for one in plan.labellings]
    shared = tests[0] if all(np.array_equal(tests[0], one) for one in tests) else tests[0][:0]
    for number, (train, validate) in enumerate(plan.splits(), 1):
        yield f"split_{number}_train.csv", train
        if not np.array_equal(validate, shared):
            yield f"split_{number}_validate.csv", validate
    for number, inner in enumerate(plan.inner, 1):
        for fold, (train, validate) in enumerate(inner.splits(), 1):
            yield f"inner_{number}_{fold}_train.csv", train
            yield f"inner_{number}_{fold}_validate.csv", validate
    if len(shared):
        yield _TEST_FILE, shared
    for number, (one, test) in enumerate(zip(plan.labellings, tests, strict=True), 1):
        if len(test) and not len(shared) and one.labels.index(TEST) not in one.validated:
            yield f"test_{number}.csv", test
