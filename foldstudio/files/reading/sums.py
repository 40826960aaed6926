"""Checks a row's figures against the rows above it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.files.reading.grid import Grid, Rows
from foldstudio.files.reading.total_labels import Statistic
from foldstudio.table.number_text import MARKS, NumberTexts
from foldstudio.table.spellings import Spellings

MOST_COLUMNS_SUMMED = 8
_ROWS_TRIED_FIRST = 1_000


def spellings_in(grid: Grid, column: int, rows: Ints) -> Spellings:
    return Spellings.of(grid.column(column, "", Rows(rows)).cells)


def readings(grid: Grid, columns: Sequence[int], rows: Ints) -> Iterator[Floats]:
    """Each column's numbers under each decimal mark that makes a difference; NaN for any other cell."""
    for column in columns:
        spellings = spellings_in(grid, column, rows)
        numbers = NumberTexts.of(spellings.texts)
        for mark in MARKS if numbers.marks_shown or numbers.two_ways.any() else MARKS[:1]:
            values = numbers.values(mark)[spellings.codes]
            yield np.where(np.abs(values) < 1e150, values, np.nan)


def is_same_sum(found: Floats, claimed: Floats) -> Bools:
    return np.isclose(found, claimed, rtol=1e-9, atol=0.0051)


def digit_count(number: float) -> int:
    """Without the zeros at its ends. The more digits, the less a sum can be met by chance."""
    return len(f"{abs(number):.2f}".replace(".", "").strip("0"))


@dataclass(frozen=True, eq=False)
class Claim:
    """That the last of `rows` sums up the others in one of `columns`."""

    grid: Grid
    columns: Sequence[int]
    rows: Ints

    def holds(self, statistic: Statistic) -> bool:
        tolerance = 1e-5 if statistic is np.sum else 2e-3
        return any(
            # One value alone equals its own sum by chance too often.
            np.count_nonzero(values) > 1 and np.isclose(statistic(values), claimed, rtol=tolerance, atol=0.005)
            for values, claimed in self._figures(self.columns, self.rows)
        )

    def is_sum_beyond_chance(self) -> bool:
        """For a row with no label to vouch for it."""
        return any(
            is_same_sum(values.sum(), np.array(claimed)) and _is_beyond_chance(values, claimed)
            for values, claimed in self._figures(list(filter(self._could_be_sum, self.columns)), self.rows)
        )

    def _could_be_sum(self, column: int) -> bool:
        """Spares a long table from being added up for an ordinary last row."""
        return len(self.rows) <= _ROWS_TRIED_FIRST or any(
            len(values) and abs(claimed) > max(np.abs(values).max(), abs(values.sum()) / 2)
            for values, claimed in self._figures([column], self.rows[-_ROWS_TRIED_FIRST:])
        )

    def _figures(self, columns: Sequence[int], rows: Ints) -> Iterator[tuple[Floats, float]]:
        for values in readings(self.grid, columns, rows):
            yield values[:-1][~np.isnan(values[:-1])], values[-1]


def _is_beyond_chance(values: Floats, total: float) -> bool:
    count = np.count_nonzero(values)
    return bool((count >= 3 and digit_count(total) >= 4) or (count >= 8 and abs(total) > 3 * np.abs(values).max()))
