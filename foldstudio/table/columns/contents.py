"""Says what a column's cells hold: numbers, dates or text. No heading and no choice of the user's changes that."""

from typing import Literal, TypeAlias

import numpy as np
import pyarrow as pa

from foldstudio.base.arrays import Ints
from foldstudio.table.cells.as_text import is_date, is_number, is_text
from foldstudio.table.cells.missing import missing_texts
from foldstudio.table.cells.selection import sample_cells
from foldstudio.table.cells.spellings import Spellings
from foldstudio.table.dates.parsing import looks_like_dates
from foldstudio.table.numbers.column import plain_numbers
from foldstudio.table.numbers.parsing import NumberTexts
from foldstudio.table.table import Column, Table

Contents: TypeAlias = Literal["number", "date", "text", "empty"]
MANY_NUMBERS = 10
_MOSTLY = 0.7


def contents_of(table: Table, name: str) -> Contents:
    """Judge by a sample of the cells, or by all of them if the sample is blank."""
    column, known = table.column(name), table.remember("contents", dict[Column, Contents])
    if column not in known:
        known[column] = _of_cells(table, column.cells)
    return known[column]


def _of_cells(table: Table, cells: pa.ChunkedArray) -> Contents:
    if cells.null_count == len(cells):
        return "empty"
    if is_number(cells) or is_date(cells):
        return "number" if is_number(cells) else "date"
    sample = sample_cells(cells)
    numbers = plain_numbers(sample) if is_text(sample) and not table.settings.missing else None
    if numbers is not None and np.isfinite(numbers).mean() >= _MOSTLY:
        return "number"
    return _of_texts(table, Spellings.of(sample)) or _of_texts(table, Spellings.of(cells)) or "empty"


def present_texts(table: Table, spellings: Spellings) -> tuple[pa.Array, Ints]:
    """Return the texts that do not stand for a missing value, and the number of rows that hold each."""
    present = ~missing_texts(spellings.texts, table.settings)
    return spellings.texts.filter(present), spellings.counts[present]


def are_mostly_numbers(texts: pa.Array, counts: Ints) -> bool:
    """Say whether these are numbers with a few slips. In contrast, 0, 1, 2 and a frequent 3+ are classes."""
    numbers = NumberTexts.of(texts).is_number
    many_numbers = numbers.sum() > MANY_NUMBERS and numbers.mean() > 0.5
    return bool(many_numbers or counts[numbers].sum() >= _MOSTLY * counts.sum())


def _of_texts(table: Table, spellings: Spellings) -> Contents | None:
    texts, counts = present_texts(table, spellings)
    if not len(texts):
        return None
    if are_mostly_numbers(texts, counts):
        return "number"
    return "date" if counts[looks_like_dates(texts)].sum() >= _MOSTLY * counts.sum() else "text"
