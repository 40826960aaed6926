"""Hashes of the cells that a study rests on, which stay the same when their file is merely saved again."""

from decimal import ROUND_HALF_UP, Context

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Floats
from foldstudio.study.fingerprint import text_hash
from foldstudio.study.settings.settings import Settings
from foldstudio.table.cells.as_text import cell_text
from foldstudio.table.cells.spellings import spellings_of
from foldstudio.table.table import Table

_LONG_FRACTION = r"^-?\d+\.\d+(e[+-]?\d+)?$"
# Excel stores 17 digits of a number, LibreOffice 15, and Python's libraries 16.
_DIGITS_ALL_KEEP = 15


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


def cell_hashes(table: Table, name: str) -> tuple[str, ...]:
    """Hash a column's cells in order, once for each way in which programs round long numbers as they save them."""
    spellings = spellings_of(table, table.column(name))
    is_long = pc.and_(
        pc.greater(pc.binary_length(spellings.texts), _DIGITS_ALL_KEEP),
        pc.match_substring_regex(spellings.texts, _LONG_FRACTION),
    )
    forms = [spellings.texts]
    if table.source and table.source.sheet is not None and is_long.true_count:
        numbers = spellings.texts.filter(is_long).cast(pa.float64()).to_numpy()
        shorter = _rounded(numbers, _DIGITS_ALL_KEEP + 1)
        rounded = (_rounded(numbers, _DIGITS_ALL_KEEP), _rounded_half_up(numbers), _rounded_half_up(shorter))
        texts = (cell_text(pa.array(one)).cast(pa.large_string()) for one in rounded)
        forms = [pc.replace_with_mask(spellings.texts, is_long, one) for one in texts]
    hashes = (text_hash(one.take(spellings.codes)) for one in forms)
    return tuple(dict.fromkeys(f"{one:016x}" for one in hashes))


def _rounded(numbers: Floats, digits: int) -> Floats:
    """Rounds in decimal, exactly as a program does that writes so many digits."""
    return np.strings.mod(f"%.{digits}g", numbers).astype(np.float64)


def _rounded_half_up(numbers: Floats) -> Floats:
    """Round as LibreOffice does: from a number's shortest spelling, with a last 5 going away from zero."""
    shorten = Context(_DIGITS_ALL_KEEP, ROUND_HALF_UP).create_decimal
    return np.fromiter(map(shorten, map(repr, numbers.tolist())), np.float64, len(numbers))
