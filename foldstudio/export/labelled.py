"""The labelled table: every row of the data with its fold."""

from typing import BinaryIO

import numpy as np

from foldstudio.base.variables import Numbers
from foldstudio.base.words import Noun, agree
from foldstudio.engine.plan import Labelling
from foldstudio.export.targets import Target
from foldstudio.files.writing.clean import ColumnUses, labelled_grid, write_grid
from foldstudio.files.writing.labels import LabelColumn
from foldstudio.study.fold_labels import read_labels
from foldstudio.study.study import Study
from foldstudio.table.table import Table

_CELL = Noun("text cell", "text cells")


def write_labelled(stream: BinaryIO, target: Target, study: Study, exact_text: bool) -> list[str]:
    """Returns what the user should know about the file."""
    named = zip(study.column_names, study.plan.labellings, strict=True)
    labels = [_label_column(study.table, name, labelling) for name, labelling in named]
    grid = labelled_grid(study.table, labels, target.suffix, _column_uses(study))
    guarded = write_grid(stream, target.suffix, grid, exact_text)
    return [_apostrophe_note(guarded, target)] if guarded else []


def _label_column(table: Table, name: str, labelling: Labelling) -> LabelColumn:
    if name not in table.names:
        return LabelColumn(name, labelling.codes, labelling.labels)
    position = table.names.index(name)
    blank = read_labels(table.columns[position].cells)[0] < 0
    return LabelColumn(name, np.where(blank, labelling.codes, -1), labelling.labels, position)


def _column_uses(study: Study) -> ColumnUses:
    data = study.data
    ids = {study.table.column(name).name for name in (*study.settings.group, *study.settings.link)}
    amounts = {one.name for one in data.variables if isinstance(one, Numbers)}
    return ColumnUses(ids, amounts | {data.exposure_name} if data.exposure_name else amounts)


def _apostrophe_note(count: int, target: Target) -> str:
    return (
        f"{_CELL.counted(count)} in {target.path.name} got a leading apostrophe, so that a spreadsheet "
        f"will not run {agree(count, 'it as a formula', 'them as formulas')}."
    )
