"""Reads any column as a predictor: numbers, dates as days, or the codes of categories."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Floats
from foldstudio.base.errors import InputError
from foldstudio.table.cells.arrow import replaced
from foldstudio.table.cells.missing import missing_texts
from foldstudio.table.cells.spellings import spellings_of
from foldstudio.table.dates.column import read_dates
from foldstudio.table.numbers.column import read_numbers
from foldstudio.table.numbers.decimal_mark import decimal_mark
from foldstudio.table.numbers.parsing import NumberTexts
from foldstudio.table.outcome.classes import class_keys
from foldstudio.table.profile import column_kind, has_labelled_classes
from foldstudio.table.table import Table

_MICROSECONDS_A_DAY = 86_400_000_000
# A column of so few values loses little as categories, and keeps those such as "3+" that are no number.
_FEW_VALUES = 20


@dataclass(frozen=True, eq=False)
class Predictor:
    """Holds one column as a model takes it."""

    name: str
    # NaN where missing.
    values: Floats
    is_category: bool = False
    # The cells that were taken for missing, since they hold words among numbers.
    unread: int = 0


def read_predictor(table: Table, name: str) -> Predictor:
    """Read a column by what most of its cells hold. Raise InputError for dates that cannot be read with certainty."""
    kind = column_kind(table, name)
    if kind == "date":
        moments = read_dates(table, table.column(name)).cast(pa.int64()).cast(pa.float64(), safe=False)
        return Predictor(name, moments.to_numpy(zero_copy_only=False) / _MICROSECONDS_A_DAY)
    if kind != "number" or has_labelled_classes(table, name):
        return read_categories(table, name)
    try:
        return Predictor(name, read_numbers(table, name).values)
    except InputError:
        return _numbers_among_words(table, name)


def _numbers_among_words(table: Table, name: str) -> Predictor:
    spellings = spellings_of(table, table.column(name))
    if len(spellings.texts) <= _FEW_VALUES:
        return read_categories(table, name)
    numbers, missing = NumberTexts.of(spellings.texts), missing_texts(spellings.texts, table.settings)
    values = numbers.values(table.settings.decimal or max(numbers.marks_shown, default=decimal_mark(table) or "."))
    # Larger numbers cannot be squared and added up.
    is_read = np.abs(values) < 1e150
    unread = int(spellings.counts[~is_read & ~missing].sum())
    return Predictor(name, np.where(is_read & ~missing, values, np.nan)[spellings.codes], unread=unread)


def read_categories(table: Table, name: str) -> Predictor:
    """Number the categories in the order of the alphabet, whatever their case and spacing."""
    spellings = spellings_of(table, table.column(name))
    missing = missing_texts(spellings.texts, table.settings)
    ranks = pc.rank(replaced(class_keys(spellings.texts), pa.array(missing), None), tiebreaker="dense").to_numpy()
    return Predictor(name, np.where(missing, np.nan, ranks - 1.0)[spellings.codes], is_category=True)
