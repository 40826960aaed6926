"""Finds quotation marks that were not meant to open a cell, and so swallow the cells after them."""

import numpy as np

from foldstudio.base.arrays import Bools, Ints
from foldstudio.base.errors import InputError
from foldstudio.files.records import CR, LF, QUOTE, Records


def first_stray_quote(records: Records, delimiter: str, first_row: int) -> tuple[int, InputError] | None:
    """Its row, and what to tell the user."""
    data = records.data
    cells = np.flatnonzero((records.ends > records.starts) & (data.take(records.starts, mode="clip") == QUOTE))
    if not len(cells):
        return None
    starts, ends = records.starts[cells], records.ends[cells]
    rows = np.searchsorted(records.first_cells, cells, side="right") - 1

    def count(is_wanted: Bools) -> Ints:
        positions = np.flatnonzero(is_wanted)
        return np.searchsorted(positions, ends) - np.searchsorted(positions, starts)

    is_odd = count(data == QUOTE) % 2 == 1
    line_ends = np.maximum(count(data == LF), count(data == CR))
    is_unclosed = ((line_ends > 0) & (is_odd | (data[ends - 1] != QUOTE))) | (is_odd & (ends == len(data)))
    # Two marks that each stand alone in a cell, with whole rows between them or in a row that is now short.
    breaks = [ord(delimiter), CR, LF]
    is_ditto = np.isin(data.take(starts + 1, mode="clip"), breaks) & np.isin(data[ends - 2], breaks) & ~is_unclosed
    if is_ditto.any():
        separators, widths = count(data == ord(delimiter)), records.widths[rows]
        is_ditto &= (separators > 0) & ((separators == line_ends * (widths - 1)) | (widths < records.widths[0]))
    for place in np.flatnonzero(is_unclosed | is_ditto)[:1]:
        row = int(rows[place]) + first_row
        return row, _ditto_mark(row) if is_ditto[place] else unclosed_quote(row)
    return None


def unclosed_quote(row: int) -> InputError:
    return InputError(
        f"A quotation mark on row {row} opens a cell and is never closed, so the file was cut off or the mark is "
        "a stray one. Save the file again, or take the mark out."
    )


def _ditto_mark(row: int) -> InputError:
    return InputError(
        f"A quotation mark stands alone in a cell on row {row}, like a ditto mark, and would join all up to the next "
        "one into one cell. Replace each such mark with the value that it stands for."
    )
