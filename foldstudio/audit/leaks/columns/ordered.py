"""Reads any column as ordered codes: numbers by value, dates by time and text by the alphabet."""

from dataclasses import dataclass
from typing import Literal, Self, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.base.cached import cached_property
from foldstudio.table.cells.arrow import matches, trimmed
from foldstudio.table.cells.missing import missing_texts
from foldstudio.table.cells.spellings import Spellings
from foldstudio.table.dates.parsing import ORDERS, DateTexts, looks_like_dates
from foldstudio.table.numbers.parsing import MARKS, NumberTexts
from foldstudio.table.read_settings import ReadSettings

Kind: TypeAlias = Literal["number", "date", "text"]
_TEXTS_TRIED = 40
_MOSTLY = 0.7
_MICROSECONDS_A_DAY = 86_400e6


@dataclass(frozen=True, eq=False)
class OrderedColumn:
    """Holds each row's place among the column's distinct values, in rising order."""

    kind: Kind
    # -1 for a blank.
    codes: Ints
    # One spelling of each value.
    texts: pa.Array
    # The values of a column of numbers. The last is NaN if some cells are words.
    numbers: Floats | None = None

    @classmethod
    def of(cls, cells: pa.ChunkedArray, settings: ReadSettings) -> Self:
        """Read cells of any type. Nothing is refused: words among numbers or dates count as one more value."""
        spellings = Spellings.of(cells)
        present = ~missing_texts(spellings.texts, settings)
        texts = trimmed(spellings.texts.filter(present))
        kind, keys = _sort_keys(texts, settings)
        values, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
        codes = np.full(len(present), -1, np.int32)
        codes[present] = places
        return cls(kind, codes[spellings.codes], texts.take(firsts), values if kind == "number" else None)

    @property
    def count(self) -> int:
        return len(self.texts)

    @cached_property
    def filled(self) -> Bools:
        return self.codes >= 0

    @cached_property
    def sizes(self) -> Ints:
        """Count the rows that hold each value."""
        return np.bincount(self.codes + 1, minlength=self.count + 1)[1:]

    @cached_property
    def chance_alike(self) -> float:
        """Give the chance that two filled cells, drawn with replacement, are equal."""
        return float(np.square(self.sizes / self.sizes.sum()).sum()) if self.count else 1.0

    @property
    def has_fractions(self) -> bool:
        return self.numbers is not None and bool((self.numbers > np.floor(self.numbers)).any())


def counting_ranks(texts: pa.Array) -> Ints:
    """Rank IDs as they were counted, which puts P9 before P10: by their length, and then by the alphabet."""
    keys = pa.table({"length": pc.utf8_length(texts), "text": texts})
    return np.argsort(pc.sort_indices(keys, [("length", "ascending"), ("text", "ascending")]).to_numpy())


def _sort_keys(texts: pa.Array, settings: ReadSettings) -> tuple[Kind, Floats]:
    tried = texts.take(np.arange(0, len(texts), len(texts) // _TEXTS_TRIED + 1))
    if len(texts) and (numbers := _numbers(texts, tried, settings)) is not None:
        return "number", numbers
    is_date = len(texts) and matches(tried, r".*\d\d.*").mean() >= _MOSTLY and looks_like_dates(tried).mean() >= _MOSTLY
    # Dates that start with their year are in order already, which spares parsing them.
    if is_date and not matches(tried, r"\d{4}-\d\d-\d\d.*").all():
        dates = DateTexts.of(texts)
        orders = [settings.date_order] if settings.date_order in ORDERS else ORDERS
        days = min((dates.days[order] for order in orders), key=lambda days: np.isnan(days).sum())
        return "date", days + dates.microseconds / _MICROSECONDS_A_DAY
    return "date" if is_date else "text", pc.rank(texts, tiebreaker="dense").to_numpy().astype(np.float64)


def _numbers(texts: pa.Array, tried: pa.Array, settings: ReadSettings) -> Floats | None:
    if settings.decimal != ",":
        try:
            # A cast that fails is slow, so a few texts are tried first.
            tried.cast(pa.float64())
            return np.array(texts.cast(pa.float64()).to_numpy()).clip(-1e300, 1e300)
        except pa.ArrowInvalid:
            pass
    if matches(tried, r"\PL*").mean() == 0 or NumberTexts.of(tried).is_number.mean() < _MOSTLY:
        return None
    numbers = NumberTexts.of(texts)
    return numbers.values(settings.decimal or max(MARKS, key=lambda mark: numbers.fits[mark].sum()))
