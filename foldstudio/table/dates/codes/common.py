"""Holds what the readers of time codes share: the column's texts, their errors and calendar arithmetic."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.base.errors import InputError
from foldstudio.base.words import listing, quoted
from foldstudio.table.cells.spellings import Spellings
from foldstudio.table.dates.column import among_all, order_remedies
from foldstudio.table.dates.parsing import CENTURY_TURN
from foldstudio.table.table import Column, Table

YEAR = r"(?:19|20)\d\d"
PERIOD = r"(?:0?[1-9]|[1-4]\d|5[0-3])"
MARK = r"(?:[-/_ ]|[-/_. ]?(?:w|wk|cw|kw) ?)"
MONTHS, WEEKS = 12, 53
# When this share of a column's different values are dates, the others are slips and the column is no plain count.
MOSTLY = 0.7
# Day counts such as Excel's 42005 can pass for dates, but the last two digits then scatter over the century.
MOST_YEARS = 30
IN_FULL = "Write days as 2021-03-25, months as 2021-03 or weeks as 2021-W12."


@dataclass(frozen=True, eq=False)
class TimeCodes:
    """Holds the distinct texts of a column that may be time codes, for each reader to try."""

    table: Table
    column: Column
    spellings: Spellings
    # Which of the spellings are not missing, and their tidied texts.
    present: Bools
    texts: pa.Array

    @property
    def first_rows(self) -> Ints:
        """Give the position of the first row that holds each text."""
        return np.unique(self.spellings.codes, return_index=True)[1][self.present]

    def fields(self, pattern: str) -> list[Ints]:
        """Extract the numbers in the pattern's named groups, with 0 for a text that does not match."""
        parts = pc.extract_regex(self.texts, f"^{pattern}$").flatten()
        return [part.fill_null("0").cast(pa.int64()).to_numpy() for part in parts]

    def doubt(self, problem: str, *orders: str) -> InputError:
        example = self.spellings.commonest(self.present, 1)[0].strip()
        return InputError(
            f"{quoted(self.column.name)} holds codes such as {example}. {problem}", *order_remedies(orders)
        )

    def strays(self, fits: Bools) -> InputError:
        faults = among_all(self.present, ~fits)
        shown = listing([quoted(text, 30) for text in self.spellings.commonest(faults)], int(faults.sum()))
        return InputError(
            f"{quoted(self.column.name)} looks like dates written as digits, but no one reading also fits {shown} in "
            f"{self.table.rows_named(self.spellings.rows_of(faults))}. Correct those cells, or name them as missing "
            f"values. {IN_FULL}"
        )


def is_year(year: Ints) -> Bools:
    return (year >= 1900) & (year < 2100)


def full_year(year: Ints) -> Ints:
    """Add the century to years of two digits."""
    return year + np.where(year < CENTURY_TURN, 2000, 1900)


def day_numbers(year: Ints, month: Ints, day: Ints) -> Floats:
    """Count days from 1970, with NaN where the three make no date."""
    months = ((year - 1970) * MONTHS + month - 1).astype("M8[M]")
    days = months.astype("M8[D]") + (day - 1)
    is_date = is_year(year) & (month >= 1) & (month <= MONTHS) & (days.astype("M8[M]") == months)
    return np.where(is_date, days.astype(np.int64), np.nan)


def same_order(numbers: Ints, days: Floats) -> bool:
    """Say whether sorting by the numbers also sorts the days."""
    return bool((np.diff(days[np.argsort(numbers)]) >= 0).all())
