"""What a column seems to hold, for choosing columns and for the kind of an outcome."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.table.cell_text import is_date, is_number
from foldstudio.table.classes import class_keys
from foldstudio.table.date_text import looks_like_dates
from foldstudio.table.missing import missing_texts
from foldstudio.table.number_text import NumberTexts
from foldstudio.table.spellings import Spellings, flags, sample_cells, spellings_of
from foldstudio.table.table import Table
from foldstudio.table.tidy_text import trimmed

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
    column = table.column(name)

    def profile() -> ColumnProfile:
        spellings = Spellings.of(column.cells)
        blank = flags(pc.equal(trimmed(spellings.texts), ""))
        blanks = int(spellings.counts[blank].sum())
        return ColumnProfile(column.name, column_kind(table, name), int(np.count_nonzero(~blank)), blanks)

    return table.remember(("profile", column.name), profile)


def column_kind(table: Table, name: str) -> str:
    """number, date, text or empty, from a sample of the cells."""
    cells = table.column(name).cells
    if cells.null_count == len(cells):
        return "empty"
    if is_number(cells) or is_date(cells):
        return "number" if is_number(cells) else "date"
    return _kind(table, Spellings.of(sample_cells(cells))) or _kind(table, Spellings.of(cells)) or "empty"


def variable_kind(table: Table, name: str) -> str:
    """class for text or two values, else number. Every cell has a say, so that row order has none."""
    column = table.column(name)

    def decide() -> str:
        sample = Spellings.of(sample_cells(column.cells))
        present = sample.texts.filter(~missing_texts(sample.texts, table.settings))
        if _distinct_count(present) > _MANY_NUMBERS and NumberTexts.of(present).is_number.all():
            return "number"
        spellings = spellings_of(table, column)
        present = spellings.texts.filter(~missing_texts(spellings.texts, table.settings))
        return "number" if _distinct_count(present) != 2 and _kind(table, spellings) == "number" else "class"

    return table.remember(("kind", column.name), decide)


def _distinct_count(texts: pa.Array) -> int:
    return len(pc.unique(class_keys(texts)))


def _kind(table: Table, spellings: Spellings) -> str | None:
    """A few words among numbers are slips, whereas 0, 1, 2 and 3+ are classes."""
    present = ~missing_texts(spellings.texts, table.settings)
    if not present.any():
        return None
    texts, counts = spellings.texts.filter(present), spellings.counts[present]
    numbers = NumberTexts.of(texts).is_number
    many_numbers = numbers.sum() > _MANY_NUMBERS and numbers.mean() > 0.5
    if many_numbers or counts[numbers].sum() >= _MOSTLY * counts.sum():
        return "number"
    return "date" if counts[looks_like_dates(texts)].sum() >= _MOSTLY * counts.sum() else "text"
