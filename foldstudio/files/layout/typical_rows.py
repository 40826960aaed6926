"""Describes what a table's rows usually look like, so that a title, header or note can be told from them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import filterfalse
from typing import TypeAlias

from foldstudio.base.cached import cached_property
from foldstudio.table.cells.missing import MISSING_WORDS

# Cells without surrounding spaces; "" is a blank.
Row: TypeAlias = tuple[str, ...]

# A number, date or time in any usual dress. It need only be told from a word, not understood.
_VALUE = re.compile(r"\W*\d[\d\W]*(?:(?:[eET][-+]?\d[\d\W]*)Z?|[AaPp][Mm])?")
_RULE = re.compile(r"[-=_`~+ ]{2,}")
_NOT_WORDS = frozenset((*MISSING_WORDS, "none", "unknown", "missing", "inf", "-inf", "true", "false"))


def is_value(cell: str) -> bool:
    return cell.isdecimal() or _VALUE.fullmatch(cell) is not None


def is_word(cell: str) -> bool:
    """Returns whether a cell is text that could name something, and not a number, date, boolean or missing value."""
    return not is_value(cell) and cell.casefold() not in _NOT_WORDS and any(map(str.isalpha, cell))


def is_ruled_line(row: Row) -> bool:
    """Returns whether a row is only a line drawn with characters, such as -----."""
    return all(map(_RULE.fullmatch, filter(None, row)))


def has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def filled_count(row: Row) -> int:
    return len(row) - row.count("")


@dataclass(frozen=True, eq=False)
class TypicalRows:
    """Typical rows are a table's first rows, with a summary of what each column usually holds."""

    rows: Sequence[Row]

    @cached_property
    def usual_count(self) -> int:
        """Returns how many cells a well-filled row has."""
        counts = sorted(map(filled_count, self.rows))
        return counts[len(counts) * 3 // 4]

    @cached_property
    def columns(self) -> list[Counter[str]]:
        """Returns how often each column holds each text, in the rows that are more than a stray remark."""
        rows = [row for row in self.rows if 2 * filled_count(row) > self.usual_count]
        return [Counter(cells) for cells in zip(*rows, strict=True)]

    @cached_property
    def value_columns(self) -> list[int]:
        """Returns the columns that mostly hold numbers or dates."""
        return [column for column, cells in enumerate(self.columns) if _mostly_values(cells)]

    def is_among_codes(self, column: int, cell: str) -> bool:
        """Returns whether a word without a digit stands where every other row has a code, such as P001, or a number."""
        others = [one for one in self.columns[column] if one != cell and (is_value(one) or is_word(one))]
        is_plain = is_word(cell) and not has_digit(cell)
        # "img_cover" may be one of the family of "img_001".
        return is_plain and bool(others) and all(has_digit(one) and not _begin_alike(cell, one) for one in others)

    def is_header(self, row: Row) -> bool:
        """Returns whether a word stands over every column of values."""
        return bool(self.value_columns) and all(is_word(row[column]) for column in self.value_columns)


def _begin_alike(cell: str, other: str) -> bool:
    start = re.match(r"[^\W_]+[-_/\\]", cell)
    return start is not None and other.startswith(start[0])


def _mostly_values(cells: Counter[str]) -> bool:
    others = list(filterfalse(is_value, cells))
    values = cells.total() - sum(cells[cell] for cell in others)
    # A word counts once, or a column with many a "pending" would pass for text.
    return values > 0 and values >= sum(map(is_word, others))
