"""Dictionary-encodes a column as its distinct texts and a code per row, so that each text is worked on once."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools, Ints
from foldstudio.base.cached import cached_property
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import listing, quoted
from foldstudio.table.cells.arrow import one_array
from foldstudio.table.cells.as_text import cell_text, plain_cells
from foldstudio.table.cells.selection import spread_cells
from foldstudio.table.table import Column, Table


@dataclass(frozen=True, eq=False)
class Spellings:
    # Never null: a blank cell is "".
    texts: pa.Array
    # Each row's place in `texts`.
    codes: Ints

    @classmethod
    def of(cls, cells: pa.ChunkedArray) -> Self:
        cells = plain_cells(cells)
        if pa.types.is_nested(cells.type) or isinstance(cells.type, pa.BaseExtensionType):
            cells = cell_text(cells)
        encoded = one_array(pc.dictionary_encode(cells, null_encoding="encode"))
        texts = cell_text(encoded.dictionary).cast(pa.large_string())
        return cls(texts.fill_null("") if texts.null_count else texts, encoded.indices.to_numpy())

    @cached_property
    def counts(self) -> Ints:
        """Count the rows that hold each text."""
        return np.bincount(self.codes, minlength=len(self.texts))

    def rows_of(self, texts: Bools) -> Ints:
        return np.flatnonzero(texts[self.codes])

    def per_row(self, present: Bools, values: pa.Array) -> pa.Array:
        """Give each row its text's value, or null. `values` holds one for each text that is marked in `present`."""
        places = np.cumsum(present) - 1
        return values.take(pa.array(places[self.codes], mask=~present[self.codes]))

    def commonest(self, texts: Bools, most: int = 5) -> list[str]:
        places = np.flatnonzero(texts)
        return list(self.texts.take(places[np.argsort(-self.counts[places], kind="stable")[:most]]).to_pylist())


def spellings_of(table: Table, column: Column) -> Spellings:
    """Encode a column, with merged cells spread out, and remember the result on its table."""
    return table.remember(("spellings", column.name), lambda: Spellings.of(spread_cells(column)))


def where_spelled(table: Table, spellings: Spellings, texts: Bools) -> str:
    """Say which the marked texts are and where they stand, as in '"?" and "n.d." in rows 4 and 9'."""
    shown = listing([quoted(text.strip(), 30) for text in spellings.commonest(texts)], int(texts.sum()))
    return f"{shown} in {table.rows_named(spellings.rows_of(texts))}"


def wrong_cells(table: Table, name: str, wanted: str, spellings: Spellings, texts: Bools) -> str:
    """Word the refusal of a column whose marked texts are not what is `wanted`."""
    where = where_spelled(table, spellings, texts)
    return f"{quoted(name)} should hold {wanted}, but has {where}. Correct those cells or choose another column."


def as_missing(table: Table, spellings: Spellings, texts: Bools) -> list[Remedy]:
    """Offer to treat the marked texts as missing values, if they are few enough to be named."""
    words = [text.strip() for text in spellings.commonest(texts)]
    label = f"Treat {listing([quoted(word, 30) for word in words])} as missing"
    return [Remedy(label, "missing", (*table.settings.missing, *words))] if len(words) == texts.sum() else []
