"""The lookup table: one row per ID as it is spelled in the data, with its fold."""

from typing import BinaryIO

import numpy as np
import pyarrow as pa

from foldstudio.base.arrays import Ints
from foldstudio.base.errors import InputError
from foldstudio.base.remedy import Remedy
from foldstudio.base.words import Noun, quoted
from foldstudio.export.targets import Target
from foldstudio.files.writing.clean import DELIMITERS, write_grid
from foldstudio.files.writing.formulas import runs_as_formula
from foldstudio.files.writing.grid import Grid, is_text, rows_at, texts_of
from foldstudio.files.writing.labels import LabelColumn
from foldstudio.study.study import Study
from foldstudio.table.cell_text import cell_text
from foldstudio.table.table import Column


def why_no_lookup(study: Study) -> str | None:
    """None where each ID has one fold."""
    groups = study.data.groups
    if not groups.columns:
        return "A lookup table gives each ID its fold, and no ID column is chosen."
    if study.plan.shape == "splits" or not study.choices.target.whole_groups:
        return f"A lookup table gives each {groups.noun.one} one fold, and in this plan it can have several."
    return None


def write_lookup(stream: BinaryIO, target: Target, study: Study, exact_text: bool) -> list[str]:
    """Returns what the user should know about the file."""
    keys = [study.table.column(name) for name in study.data.groups.columns]
    rows = _first_row_of_each(keys, np.flatnonzero(study.data.groups.included))
    keys = [rows_at(key, rows) for key in keys]
    if target.suffix in DELIMITERS and not exact_text:
        _refuse_formulas(keys, target)
    labels = [
        rows_at(LabelColumn(name, labelling.codes, labelling.labels).choices, labelling.codes[rows])
        for name, labelling in zip(study.column_names, study.plan.labellings, strict=True)
    ]
    columns = (*keys, *labels)
    write_grid(
        stream, target.suffix, Grid(tuple(column.name for column in columns), columns), exact_text=True
    )
    return []


def _first_row_of_each(keys: list[Column], rows: Ints) -> Ints:
    spellings = {str(place): cell_text(key.cells).take(rows) for place, key in enumerate(keys)}
    firsts = pa.table({**spellings, "row": rows}).group_by(list(spellings)).aggregate([("row", "min")])
    return np.sort(firsts["row_min"].to_numpy())


def _refuse_formulas(keys: list[Column], target: Target) -> None:
    """An apostrophe would keep the key from joining, and without one the file is not safe to open."""
    texts = [
        pa.array([key.name for key in keys]),
        *(texts_of(key.cells) for key in keys if is_text(key.cells)),
    ]
    formulas = pa.concat_arrays([one.filter(runs_as_formula(one)) for one in texts])
    if len(formulas):
        raise InputError(
            f"{target.path.name} would hold {Noun('cell', 'cells').counted(len(formulas))} that a spreadsheet "
            f"would run as a formula, such as {quoted(formulas[0].as_py())}, and a lookup's keys are never "
            "altered. Write it as XLSX or Parquet, or keep the text exact.",
            Remedy("Keep the text exact", "exact_text", True),
        )
