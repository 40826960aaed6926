"""Carries the folds of an earlier lookup file over to this table's rows."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from foldstudio.audit.incidence import distinct_pairs
from foldstudio.base.arrays import Ints
from foldstudio.base.errors import InputError
from foldstudio.base.words import listing, quoted
from foldstudio.files.reading.read import read_table
from foldstudio.study.fold_labels import read_labels
from foldstudio.study.settings import Settings
from foldstudio.table.cell_text import cell_text
from foldstudio.table.derive import derive_dataset
from foldstudio.table.table import Column, Table


def labels_from_lookup(path: Path, table: Table, settings: Settings) -> tuple[Ints, tuple[str, ...]]:
    """Each row's place among the lookup's labels, or -1 for a new ID, and those labels."""
    lookup = read_table(path)
    if absent := [quoted(name) for name in settings.group if lookup.find(name) is None]:
        raise InputError(f"The lookup {quoted(path.name)} has no column {listing(absent)} to match the IDs on.")
    codes, labels = read_labels(_fold_column(lookup, settings, path).cells)

    # One table of both files' IDs, so that they match by the very rules that make groups.
    columns = [Column(name, _ids_of_both(lookup, table, name)) for name in settings.group]
    both = Table(settings.group, columns, np.concatenate([lookup.row_numbers, table.row_numbers]))
    ids = derive_dataset(both, group=settings.group, blank_ids="together", exact_ids=settings.exact_ids).groups
    earlier, now = ids.codes[: len(lookup)], ids.codes[len(lookup) :]

    known, label = distinct_pairs(earlier[codes >= 0], codes[codes >= 0], ids.count, len(labels))
    if len(torn := known[1:][known[1:] == known[:-1]]):
        raise InputError(
            f"The lookup {quoted(path.name)} gives {ids.noun.one} {ids.name(int(torn[0]))} more than one fold, on "
            f"{lookup.rows_named(np.flatnonzero(earlier == torn[0]))}. Give it one."
        )
    label_of_id = np.full(ids.count, -1, dtype=np.int32)
    label_of_id[known] = label
    return label_of_id[now], labels


def _ids_of_both(lookup: Table, table: Table, name: str) -> pa.ChunkedArray:
    texts = [cell_text(one.column(name).cells).cast(pa.large_string()) for one in (lookup, table)]
    return pa.chunked_array([chunk for text in texts for chunk in text.chunks])


def _fold_column(lookup: Table, settings: Settings, path: Path) -> Column:
    keys = {lookup.column(name).name for name in settings.group}
    others = [name for name in lookup.names if name not in keys]
    folds = [name for name in others if name.casefold().startswith("fold")] or others
    if len(folds) != 1:
        raise InputError(f"The lookup {quoted(path.name)} needs exactly one column of folds beside the IDs.")
    return lookup.column(folds[0])
