"""The lookup table: one row per ID as it is spelled in the data, with its fold."""

from typing import BinaryIO

import numpy as np
import pyarrow as pa

from foldstudio.base.arrays import Bools, Ints
from foldstudio.base.errors import InputError
from foldstudio.base.remedy import Remedy
from foldstudio.base.words import CELL, ROW, agree, quoted
from foldstudio.export.destinations import Destination
from foldstudio.files.writing.clean import DELIMITERS, write_clean
from foldstudio.files.writing.clean_table import CleanTable, rows_at, texts_of
from foldstudio.files.writing.formulas import runs_as_formula
from foldstudio.files.writing.labels import LabelColumn
from foldstudio.study.study import Study
from foldstudio.table.id_column import IdColumn, read_id_column
from foldstudio.table.table import Column


def why_no_lookup(study: Study) -> str | None:
    """None where each ID has one fold."""
    groups = study.data.groups
    if not groups.columns:
        return "A lookup table gives each ID its fold, and no ID column is chosen."
    if study.plan.shape == "splits" or not study.choices.target.whole_groups:
        return f"A lookup table gives each {groups.noun.one} one fold, and in this plan it can have several."
    return None


def write_lookup(stream: BinaryIO, file: Destination, study: Study, exact_text: bool) -> list[str]:
    """Returns what the user should know about the file."""
    settings, groups = study.settings, study.data.groups
    fill_down = settings.blank_ids == "fill-down"
    ids = [read_id_column(study.table, name, settings.exact_ids, fill_down) for name in groups.columns]
    has_id = np.logical_and.reduce([one.codes >= 0 for one in ids])
    if settings.group and settings.blank_ids == "together":
        has_id[:] = True  # A blank is then an ID like any other.
    rows = _first_row_of_each(ids, has_id & groups.included)
    keys = [_key_cells(one, rows) for one in ids]
    labels = [
        LabelColumn(name, labelling.codes[rows], labelling.labels).as_column()
        for name, labelling in zip(study.column_names, study.plan.labellings, strict=True)
    ]
    clean = CleanTable(tuple(column.name for column in (*keys, *labels)), (*keys, *labels))
    if file.suffix in DELIMITERS and not exact_text:
        _refuse_formulas([pa.array(clean.header), *(texts_of(key.cells) for key in keys)], file)
    write_clean(stream, file.suffix, clean, exact_text=True)
    unlisted = int(np.count_nonzero(groups.included & ~has_id))
    return [_unlisted_note(unlisted, file)] if unlisted else []


def _first_row_of_each(ids: list[IdColumn], listed: Bools) -> Ints:
    rows = np.flatnonzero(listed)
    spellings = {str(place): one.spellings.codes[rows] for place, one in enumerate(ids)}
    firsts = pa.table({**spellings, "row": rows}).group_by(list(spellings)).aggregate([("row", "min")])
    return np.sort(firsts["row_min"].to_numpy())


def _key_cells(ids: IdColumn, rows: Ints) -> Column:
    """The cells themselves, so that they keep their type. A merged or filled-down ID first appears in one."""
    codes = ids.spellings.codes
    first_rows = np.full(len(ids.spellings.texts), len(codes))
    np.minimum.at(first_rows, codes, np.arange(len(codes)))
    return rows_at(ids.column, first_rows[codes[rows]])


def _refuse_formulas(texts: list[pa.Array], file: Destination) -> None:
    """An apostrophe would keep the key from joining, and without one the file is not safe to open."""
    formulas = pa.concat_arrays([one.filter(runs_as_formula(one)) for one in texts])
    if len(formulas):
        raise InputError(
            f"{file.path.name} would hold {CELL.counted(len(formulas))} that a spreadsheet would run as a "
            f"formula, such as {quoted(formulas[0].as_py())}, and a lookup's keys are never altered. "
            "Write it as XLSX or Parquet, or keep the text exact.",
            Remedy("Keep the text exact", "exact_text", True),
        )


def _unlisted_note(count: int, file: Destination) -> str:
    return (
        f"{ROW.counted(count)} {agree(count, 'has', 'have')} a fold but no ID to join on, so {file.path.name} "
        f"leaves {agree(count, 'it', 'them')} out. The labelled table has every row's fold."
    )
