"""Hashes of the cells that a study rests on, which stay the same when their file is merely saved again."""

from decimal import ROUND_HALF_UP, Context

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Floats
from foldstudio.settings.settings import Settings
from foldstudio.table.cells.arrow import text_hash
from foldstudio.table.cells.as_text import SURE_DIGITS, cell_text
from foldstudio.table.cells.spellings import Spellings, spellings_of
from foldstudio.table.ids.labelled import as_labels, comparable_ids, labels_are_ids
from foldstudio.table.table import Table

_LONG_FRACTION = r"^-?\d+\.\d+(e[+-]?\d+)?$"
_OF_LABELS = "labels:"


def named_columns(table: Table, settings: Settings) -> set[str]:
    """The columns that the settings name, or that start with a prefix which they give."""
    names: set[str] = set()
    for setting, value in settings.given().items():
        if settings.declarations()[setting].names_column:
            for name in value if isinstance(value, tuple) else (value,):
                names.update(_columns_meant(table, name))
    return names


def _columns_meant(table: Table, name: str) -> list[str]:
    """Return the column of this name, or else all those that start with it."""
    prefixed = [own for own in table.names if own.casefold().startswith(name.strip().casefold())]
    return prefixed if table.find(name) is None else [table.column(name).name]


def hashes_to_store(table: Table, name: str, settings: Settings) -> tuple[str, ...]:
    """Hash a column's cells, and also their value labels if those are the IDs."""
    is_id = name in {table.column(one).name for one in (*settings.group, *settings.link)}
    return (*cell_hashes(table, name), *(_label_hashes(table, name) if is_id else ()))


def has_same_cells(table: Table, name: str, stored: tuple[str, ...]) -> bool:
    """Compare a column with its stored hashes. Labelled IDs go by their labels, since the same codes may be others'."""
    if any(one.startswith(_OF_LABELS) for one in stored) and (of_labels := _label_hashes(table, name)):
        return of_labels[0] in stored
    return not set(cell_hashes(table, name)).isdisjoint(one.removeprefix(_OF_LABELS) for one in stored)


def _label_hashes(table: Table, name: str) -> tuple[str, ...]:
    column = table.column(name)
    ids = comparable_ids(table, column)
    if ids is column and not labels_are_ids(column):
        return ()
    labels = Spellings.of(as_labels(ids).cells)
    return (f"{_OF_LABELS}{text_hash(labels.texts.take(labels.codes)):016x}",)


def cell_hashes(table: Table, name: str) -> tuple[str, ...]:
    """Hash a column's cells in order, once for each way in which programs round long numbers as they save them."""
    spellings = spellings_of(table, table.column(name))
    is_long = pc.and_(
        pc.greater(pc.binary_length(spellings.texts), SURE_DIGITS),
        pc.match_substring_regex(spellings.texts, _LONG_FRACTION),
    )
    forms = [spellings.texts]
    # Excel stores 17 digits of a number, LibreOffice 15, and Python's libraries 16.
    if table.source and table.source.sheet is not None and is_long.true_count:
        numbers = spellings.texts.filter(is_long).cast(pa.float64()).to_numpy()
        shorter = _rounded(numbers, SURE_DIGITS + 1)
        rounded = (_rounded(numbers, SURE_DIGITS), _rounded_half_up(numbers), _rounded_half_up(shorter))
        texts = (cell_text(pa.array(one)).cast(pa.large_string()) for one in rounded)
        forms = [pc.replace_with_mask(spellings.texts, is_long, one) for one in texts]
    hashes = (text_hash(one.take(spellings.codes)) for one in forms)
    return tuple(dict.fromkeys(f"{one:016x}" for one in hashes))


def _rounded(numbers: Floats, digits: int) -> Floats:
    """Rounds in decimal, exactly as a program does that writes so many digits."""
    return np.strings.mod(f"%.{digits}g", numbers).astype(np.float64)


def _rounded_half_up(numbers: Floats) -> Floats:
    """Round as LibreOffice does: from a number's shortest spelling, with a last 5 going away from zero."""
    shorten = Context(SURE_DIGITS, ROUND_HALF_UP).create_decimal
    return np.fromiter(map(shorten, map(repr, numbers.tolist())), np.float64, len(numbers))
