"""Puts a table's cells in the two forms that a spreadsheet takes from the clipboard."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Ints
from foldstudio.base.errors import InputError
from foldstudio.base.progress import report_progress
from foldstudio.files.text.write_new import with_apostrophes
from foldstudio.table.cells.arrow import matches
from foldstudio.table.cells.as_text import cell_text
from foldstudio.ui.models.grids.grid import GridColumn

MOST_COPIED_CELLS = 1_000_000
_COPIED_AT_ONCE = 20_000
# What a spreadsheet shows unchanged: a whole number with no leading zero and under twelve digits, or an ISO date.
_WHOLE = r"-?(0|[1-9]\d{0,10})"
_AS_IT_IS = rf"{_WHOLE}|\d{{4}}-\d\d-\d\d"
_FIGURE = rf"{_AS_IT_IS}|\+?{_WHOLE}([.,]\d+)*(e[+-]?\d+)?%?"
# The style is Excel's way to mark a cell as text, and the attribute is LibreOffice's.
_PAGE = (
    '<html><head><meta charset="utf-8"><style>.t{{mso-number-format:"\\@"}} br{{mso-data-placement:same-cell}}</style>'
    "</head><body><table>{}</table></body></html>"
)
_TEXT_CELL = '<td class="t" sdnum="1033;0;@">'
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\n": "<br>"}


@dataclass(frozen=True)
class Pasted:
    """Holds cells as tab-separated text, and as HTML, which can say that 007 or 1-2 is text."""

    text: str
    html: str


def as_pasted(columns: Sequence[GridColumn], rows: Ints, with_header: bool) -> Pasted:
    """Return these cells with no text that a spreadsheet would run as a formula, or turn into a number or a date."""
    if len(rows) * len(columns) > MOST_COPIED_CELLS:
        raise InputError(f"At most {MOST_COPIED_CELLS:,} cells can be copied. Export the table instead.")
    text, html = io.StringIO(), io.StringIO()
    writer = csv.writer(text, "excel-tab", lineterminator="\n")
    for batch in _batches(columns, rows, with_header):
        texts = [_harmless(cells) for cells in batch]
        writer.writerows(zip(*(cells.to_pylist() for cells in texts), strict=True))
        marked = [_marked_up(cells, column.numeric) for cells, column in zip(texts, columns, strict=True)]
        html.writelines(pc.binary_join_element_wise("<tr>", *marked, "</tr>", "").to_pylist())
    return Pasted(text.getvalue().removesuffix("\n"), _PAGE.format(html.getvalue()))


def words_as_pasted(header: Sequence[str], rows: Sequence[Sequence[str]], text_columns: int) -> Pasted:
    """Return a small table that is already in words. Its columns after the first `text_columns` hold figures."""
    columns = [
        GridColumn(name, pa.chunked_array([[row[place] for row in rows]], pa.string()), place >= text_columns)
        for place, name in enumerate(header)
    ]
    return as_pasted(columns, np.arange(len(rows)), with_header=True)


def _batches(columns: Sequence[GridColumn], rows: Ints, with_header: bool) -> Iterator[list[pa.Array]]:
    if with_header:
        yield [pa.array([column.name]) for column in columns]
    for start in range(0, len(rows), _COPIED_AT_ONCE):
        report_progress("Copying", start / len(rows))
        yield [cell_text(one.cells.take(rows[start : start + _COPIED_AT_ONCE])).combine_chunks() for one in columns]


def _harmless(cells: pa.Array) -> pa.Array:
    return with_apostrophes(cells.cast(pa.string()).fill_null(""))


def _marked_up(texts: pa.Array, numeric: bool) -> pa.Array:
    starts = pc.if_else(matches(texts, _FIGURE if numeric else _AS_IT_IS), "<td>", _TEXT_CELL)
    for sign, escape in _ESCAPES.items():
        texts = pc.replace_substring(texts, sign, escape)
    return pc.binary_join_element_wise(starts, texts, "</td>", "")
