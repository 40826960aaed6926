"""Finds quotation marks that were not meant to open a cell, and so swallow the cells after them."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools, Ints
from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.files.text.dialect import Dialect
from foldstudio.files.text.records import CR, LF, Records, without_escaped

# The row of a stray quotation mark, and what to tell the user: an error stops the reading.
StrayQuote = tuple[int, InputError | Finding]


def strays_in_quoted_text(records: Records, dialect: Dialect, first_row: int) -> list[StrayQuote]:
    """Returns the first unclosed quotation mark, the first ditto mark, and the first quoted cell
    that holds whole rows.
    """
    data, quote, delimiter = without_escaped(records.data, dialect), ord(dialect.quote), ord(dialect.delimiter)
    cells = np.flatnonzero((records.ends > records.starts) & (data.take(records.starts, mode="clip") == quote))
    if not len(cells):
        return []
    starts, ends = records.starts[cells], records.ends[cells]
    rows = np.searchsorted(records.first_cells, cells, side="right") - 1

    def count(is_wanted: Bools) -> Ints:
        positions = np.flatnonzero(is_wanted)
        return np.searchsorted(positions, ends) - np.searchsorted(positions, starts)

    is_odd = count(data == quote) % 2 == 1
    line_ends = np.maximum(count(data == LF), count(data == CR))
    is_unclosed = ((line_ends > 0) & (is_odd | (data[ends - 1] != quote))) | (is_odd & (ends == len(data)))
    separators, widths = count(data == delimiter), records.widths[rows]
    # The marks may stand in different columns, which leaves the joined row short or long.
    usual = np.bincount(records.widths).argmax()
    are_rows = (separators == line_ends * (widths - 1)) & (separators > 0)
    are_rows |= separators + widths - 1 == (line_ends + 1) * (usual - 1)
    holds_rows = are_rows & (line_ends > 0) & ~is_unclosed
    # Two marks that each stand alone in a cell, with whole rows between them or in a row that is now short.
    breaks = [delimiter, CR, LF]
    is_ditto = np.isin(data.take(starts + 1, mode="clip"), breaks) & np.isin(data[ends - 2], breaks) & ~is_unclosed
    is_ditto &= (separators > 0) & (holds_rows | (widths < records.widths[0]))
    kinds = (is_unclosed, unclosed_quote), (is_ditto, _ditto_mark), (holds_rows & ~is_ditto, _rows_within_cell)
    return [(row, told(row)) for is_kind, told in kinds for row in (rows[is_kind][:1] + first_row).tolist()]


def strays_in_unquoted_text(cells: pa.Table, first_row: int) -> list[StrayQuote]:
    """Returns each column's first ditto mark and first cell starting with a quotation mark, in text
    read without quoting.
    """
    strays: list[StrayQuote] = []
    for column in cells.columns:
        if (place := pc.index(column, '"').as_py()) >= 0:
            strays.append((first_row + place, _ditto_mark(first_row + place)))
        if (place := pc.index(pc.starts_with(column, '"'), True).as_py()) >= 0:
            strays.append((first_row + place, _kept_as_text(first_row + place)))
    return strays


def unclosed_quote(row: int) -> InputError:
    return InputError(
        f"A quotation mark on row {row} opens a cell and is never closed, so the file was cut off or the mark is "
        "a stray one. Save the file again, or take the mark out.",
        Remedy("Choose the separator", "delimiter"),
        Remedy("Choose the quoting", "quoting"),
    )


def _ditto_mark(row: int) -> InputError:
    return InputError(
        f"A quotation mark stands alone in a cell on row {row}, like a ditto mark. "
        "Replace each such mark with the value that it stands for."
    )


def _rows_within_cell(row: int) -> Finding:
    message = (
        f"A quoted cell on row {row} runs over lines that each look like a row. It was read as one cell. "
        "If they are rows, the quotation marks are stray ones and those rows have no fold."
    )
    return Finding("stray-quotes", "warning", message, remedies=(Remedy("Read them as rows", "quoting", "none"),))


def _kept_as_text(row: int) -> Finding:
    message = (
        f"A cell on row {row} begins with a stray quotation mark. Such marks were read as plain text and each line "
        "as a row. Other programs may join the lines up to the next mark into one cell."
    )
    remedy = Remedy("Read them as one cell", "quoting", "standard")
    return Finding("stray-quotes", "warning", message, remedies=(remedy,))
