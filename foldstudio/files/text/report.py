"""Reads a printed report, whose columns have fixed widths, into a cell grid with a row for each line."""

from collections.abc import Iterator, Sequence
from functools import reduce
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.errors import InputError
from foldstudio.base.progress import report_progress
from foldstudio.base.settings.remedy import Remedy
from foldstudio.files.cell_grid import CellGrid
from foldstudio.files.text.decoding import TextFile
from foldstudio.files.text.ruler import RULE, Ruler, find_ruler
from foldstudio.table.cells.arrow import flags, matches, replaced
from foldstudio.table.read_settings import ReadSettings
from foldstudio.table.size_limits import check_shape
from foldstudio.table.source import Source

# Past this many cells there must be a byte for each, or a wide header over empty lines could take gigabytes.
_MOST_UNWRITTEN_CELLS = 5_000_000
_START_BYTES = 2**17


def read_report(path: Path, settings: ReadSettings) -> tuple[CellGrid, Source]:
    file = TextFile(path, settings.encoding)
    text = b"".join(file.pieces()).removesuffix(b"\x1a").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if (ruler := find_ruler(text[:_START_BYTES].decode(errors="ignore"))) is None:
        raise InputError("The report's header does not keep to its columns.", Remedy("Choose a separator", "delimiter"))
    count, width = text.count(b"\n") + 1, len(ruler.gaps) + (-1 if ruler.is_framed else 1)
    check_shape(count, width)
    if count * width > max(_MOST_UNWRITTEN_CELLS, len(text)):
        raise InputError("The report is nearly empty, and spans more than the limit of 5 million cells.")
    lines = pc.split_pattern(pa.array([text], pa.large_string()), "\n").flatten()
    blocks = []
    for first in range(0, count, step := _MOST_UNWRITTEN_CELLS // width):
        report_progress("Reading the report", first / count)
        blocks.append(_cells(lines[first : first + step].cast(pa.string()), ruler))
    *texts, fits = (pa.chunked_array(parts) for parts in zip(*blocks, strict=True))
    grid = CellGrid(
        texts,
        [None] * width,
        np.arange(1, count + 1),
        np.arange(width),
        header_row=ruler.header_row,
        misfits=np.flatnonzero(~flags(fits)),
    )
    return grid, Source(path, "report", file.sha256, encoding=file.encoding)


def _cells(lines: pa.Array, ruler: Ruler) -> list[pa.Array]:
    """Returns each column's cells, and last which lines fit. One that does not is whole in the first column."""
    lines = pc.utf8_rtrim_whitespace(pc.utf8_ltrim(lines, "\f"))
    lines = replaced(lines, pa.array(matches(lines, RULE)), "")
    pieces = list(_cut(lines, [place for gap in ruler.gaps for place in (gap, gap + 1)]))
    cells, gaps = pieces[::2], pieces[1::2]
    marks = pa.array(["|"] if ruler.is_framed else [" ", ""])
    fits = reduce(pc.and_, (pc.is_in(gap, marks) for gap in gaps))
    if ruler.is_framed:
        # Bars that are out of line, as after wide letters, still part the cells if there are just enough of them.
        is_even = pc.and_(pc.equal(pc.count_substring(lines, "|"), len(gaps)), pa.array(matches(lines, r" *\|.*\|")))
        split = pc.split_pattern(pc.if_else(is_even, lines, "|" * len(gaps)), "|")
        fits = pc.or_(is_even, pc.and_(fits, pc.equal(cells[-1], "")))
        cells = [pc.if_else(is_even, pc.list_element(split, place), cells[place]) for place in range(1, len(gaps))]
    cells = [pc.if_else(fits, own, "" if place else lines) for place, own in enumerate(cells)]
    return [*(replaced(own, pc.equal(own, ""), None) for own in map(pc.utf8_trim_whitespace, cells)), fits]


def _cut(lines: pa.Array, places: Sequence[int]) -> Iterator[pa.Array]:
    """Cuts each line at these places, halving it so that no text is scanned once for every column."""
    if not places:
        yield lines
        return
    middle = len(places) // 2
    at = places[middle]
    yield from _cut(pc.utf8_slice_codeunits(lines, 0, at), places[:middle])
    yield from _cut(pc.utf8_slice_codeunits(lines, at), [place - at for place in places[middle + 1 :]])
