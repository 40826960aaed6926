"""Says what a column seems to hold, for choosing columns and for the kind of an outcome."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Ints
from foldstudio.table.cells.arrow import flags, trimmed
from foldstudio.table.cells.as_text import is_date, is_number
from foldstudio.table.cells.missing import missing_texts
from foldstudio.table.cells.selection import sample_cells
from foldstudio.table.cells.spellings import Spellings, spellings_of
from foldstudio.table.cells.value_labels import labels_of
from foldstudio.table.dates.parsing import looks_like_dates
from foldstudio.table.numbers.parsing import NumberTexts
from foldstudio.table.outcome.classes import MOST_CLASSES, class_keys
from foldstudio.table.table import Table

_MOSTLY = 0.7
_MANY_NUMBERS = 10


@dataclass(frozen=True)
class ColumnProfile:
    name: str
    # number, date, text or empty.
    kind: str
    # Different texts, not counting the blank.
    distinct: int
    blanks: int


def profile_column(table: Table, name: str) -> ColumnProfile:
    """Give a column's kind, and count its different texts and its blanks."""
    column = table.column(name)
    spellings = Spellings.of(column.cells)
    blank = flags(pc.equal(trimmed(spellings.texts), ""))
    blanks = int(spellings.counts[blank].sum())
    return ColumnProfile(column.name, column_kind(table, name), int(np.count_nonzero(~blank)), blanks)


def column_kind(table: Table, name: str) -> str:
    """Return "number", "date", "text" or "empty", judging by a sample of the cells."""
    cells = table.column(name).cells
    if cells.null_count == len(cells):
        return "empty"
    if is_number(cells) or is_date(cells):
        return "number" if is_number(cells) else "date"
    return _kind(table, Spellings.of(sample_cells(cells))) or _kind(table, Spellings.of(cells)) or "empty"


def has_labelled_classes(table: Table, name: str) -> bool:
    """Say whether most of a column's different values have value labels, and are few enough to be classes."""
    column = table.column(name)
    if not column.value_labels:
        return False
    texts, _ = _present(table, spellings_of(table, column))
    return len(texts) <= MOST_CLASSES and bool(2 * labels_of(column, texts).null_count < len(texts))


def variable_kind(table: Table, name: str) -> str:
    """Return "class" for text, two values or labelled values, else "number". Row order does not matter."""
    column = table.column(name)

    def decide() -> str:
        if has_labelled_classes(table, name):
            return "class"
        present, _ = _present(table, Spellings.of(sample_cells(column.cells)))
        if _distinct_count(present) > _MANY_NUMBERS and NumberTexts.of(present).is_number.all():
            return "number"
        texts, counts = _present(table, spellings_of(table, column))
        return "number" if _distinct_count(texts) != 2 and _mostly_numbers(texts, counts) else "class"

    return table.remember(("kind", column.name), decide)


def _distinct_count(texts: pa.Array) -> int:
    return len(pc.unique(class_keys(texts)))


def _present(table: Table, spellings: Spellings) -> tuple[pa.Array, Ints]:
    present = ~missing_texts(spellings.texts, table.settings)
    return spellings.texts.filter(present), spellings.counts[present]


def _mostly_numbers(texts: pa.Array, counts: Ints) -> bool:
    """Say whether these are numbers with a few slips. In contrast, 0, 1, 2 and a frequent 3+ are classes."""
    numbers = NumberTexts.of(texts).is_number
    many_numbers = numbers.sum() > _MANY_NUMBERS and numbers.mean() > 0.5
    return bool(many_numbers or counts[numbers].sum() >= _MOSTLY * counts.sum())


def _kind(table: Table, spellings: Spellings) -> str | None:
    texts, counts = _present(table, spellings)
    if not len(texts):
        return None
    if _mostly_numbers(texts, counts):
        return "number"
    return "date" if counts[looks_like_dates(texts)].sum() >= _MOSTLY * counts.sum() else "text"
