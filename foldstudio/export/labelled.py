"""The labelled table: every row of the data with its fold."""

from typing import BinaryIO

import numpy as np
import pyarrow.compute as pc

from foldstudio.base.words import Noun, agree
from foldstudio.engine.plan import Labelling
from foldstudio.export.targets import Target
from foldstudio.files.writing.clean import labelled_grid, write_grid
from foldstudio.files.writing.labels import LabelColumn
from foldstudio.study.study import Study
from foldstudio.table.cell_text import cell_text
from foldstudio.table.table import Table

_CELL = Noun("text cell", "text cells")


def write_labelled(stream: BinaryIO, target: Target, study: Study, exact_text: bool) -> list[str]:
    """Returns what the user should know about the file."""
    named = zip(study.column_names, study.plan.labellings, strict=True)
    labels = [_label_column(study.table, name, labelling) for name, labelling in named]
    guarded = write_grid(stream, target.suffix, labelled_grid(study.table, labels), exact_text)
    return [_apostrophe_note(guarded, target)] if guarded else []


def _label_column(table: Table, name: str, labelling: Labelling) -> LabelColumn:
    position = table.find(name)
    if position is None:
        return LabelColumn(name, labelling.codes, labelling.labels)
    texts = cell_text(table.columns[position].cells).fill_null("")
    blank = pc.equal(pc.utf8_trim_whitespace(texts), "").to_numpy()
    return LabelColumn(name, np.where(blank, labelling.codes, -1), labelling.labels, position)


def _apostrophe_note(count: int, target: Target) -> str:
    return (
        f"{_CELL.counted(count)} in {target.path.name} got a leading apostrophe, so that a spreadsheet will not "
        f"run {agree(count, 'it as a formula', 'them as formulas')}."
    )
