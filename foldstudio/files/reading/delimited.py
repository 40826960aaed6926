"""Delimited text to a grid. Arrow parses it; only a piece that it cannot take as it stands is looked into."""

import re
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from foldstudio.base.arrays import Ints
from foldstudio.base.errors import InputError
from foldstudio.files.reading.decoding import TextFile
from foldstudio.files.reading.grid import Grid
from foldstudio.files.reading.separators import find_separator
from foldstudio.files.reading.stray_quotes import first_stray_quote, unclosed_quote
from foldstudio.files.records import QUOTE, Records, record_blocks
from foldstudio.files.separator_line import separator_line
from foldstudio.table.lazy import Lazy
from foldstudio.table.limits import check_shape
from foldstudio.table.read_settings import ReadSettings
from foldstudio.table.source import Source

_OLD_END_OF_FILE = b"\x1a"
_ROW_NUMBER = re.compile(rb'"[\d.]+"')
_WIDE = 100
_SAMPLE_BYTES = 2**16
_LONGEST_ROW_BYTES = 16 * 2**20
_MOST_PADDING_BYTES = 4 * 2**20
# The rows that titles and a header may take, above the limit on rows of data.
_HEAD_ROWS = 1_000


@dataclass(frozen=True, eq=False)
class _Block:
    cells: pa.Table
    cell_counts: Ints


def read_delimited(path: Path, settings: ReadSettings) -> tuple[Grid, Source]:
    file = TextFile(path, settings.encoding)
    pieces = file.pieces()
    start, delimiter, first_row = _opening(next(pieces), path, settings)
    is_short = _has_short_header(start, delimiter)
    parser = _Parser(delimiter, first_row, settings.last_row)
    blocks = list(parser.blocks(chain([delimiter.encode() + start if is_short else start], pieces)))
    source = Source(path, "csv", file.sha256, delimiter=delimiter, encoding=file.encoding)
    return _joined(blocks, first_row, parser.ends_mid_line), replace(source, short_row=first_row if is_short else None)


def read_delimited_start(path: Path, settings: ReadSettings) -> tuple[Grid, Source]:
    """The first few megabytes, for a look at a large file. The source has no hash."""
    file = TextFile(path, settings.encoding)
    start, delimiter, first_row = _opening(next(file.pieces()), path, settings)
    start = delimiter.encode() + start if _has_short_header(start, delimiter) else start
    blocks = list(_Parser(delimiter, first_row, settings.last_row).whole_rows(start))
    return _joined(blocks, first_row, False), Source(path, "csv", "", delimiter=delimiter, encoding=file.encoding)


def _opening(start: bytes, path: Path, settings: ReadSettings) -> tuple[bytes, str, int]:
    """A file's first piece without any `sep=` line, its separator, and the number of the row that it begins with."""
    if line := separator_line(start):
        return start[line.end() :], settings.delimiter or line[1].decode(), 2
    return start, settings.delimiter or find_separator(start, may_be_space=path.suffix.lower() != ".csv"), 1


def _has_short_header(start: bytes, delimiter: str) -> bool:
    """R's write.table begins each row with its number in quotes, and has no cell for those in the header."""
    if not start.startswith(b'"'):
        return False
    records = next(record_blocks([start[:_SAMPLE_BYTES]], delimiter))
    firsts, widths = records.first_cells[1:], records.widths[1:]
    if records.widths[0] < 2 or set(widths) != {records.widths[0] + 1}:
        return False
    names = {start[records.starts[cell] : records.ends[cell]] for cell in firsts}
    has_last_cells = (records.ends > records.starts)[firsts + widths - 1].any()
    return bool(has_last_cells) and len(names) == len(firsts) and all(map(_ROW_NUMBER.fullmatch, names))


class _Parser:
    def __init__(self, delimiter: str, first_row: int, last_row: int | None) -> None:
        self._delimiter = delimiter
        self._next_row = first_row
        self._last_row = last_row
        self.ends_mid_line = False

    def blocks(self, pieces: Iterator[bytes]) -> Iterator[_Block]:
        rest = b""
        for piece in pieces:
            rest = yield from self.whole_rows(rest + piece)
            if len(rest) > _LONGEST_ROW_BYTES:
                raise unclosed_quote(self._next_row) if QUOTE in rest else _endless_row(self._next_row)
        rest = rest.removesuffix(_OLD_END_OF_FILE)
        self.ends_mid_line = bool(rest) and not rest.endswith(b"\r")
        for records in record_blocks([rest], self._delimiter):
            yield from self._uneven_blocks(records)

    def whole_rows(self, text: bytes) -> Generator[_Block, None, bytes]:
        """Parse the rows that are complete, and return what is left."""
        check_shape(columns=self._first_width(text))
        end = text.rfind(b"\n") + 1 or text.rfind(b"\r", 0, -1) + 1
        if end and (block := self._even_block(text, end)):
            yield self._counted(block)
            return text[end:]
        # Text that holds no whole row comes back as one last block, which the added byte gives away.
        records = next(record_blocks([text, b"\0"], self._delimiter))
        if len(records.data) > len(text):
            return text
        yield from self._uneven_blocks(records)
        return text[len(records.data) :]

    def _first_width(self, text: bytes) -> int:
        start = text[: 2**20]
        line = start[: start.find(b"\n") + 1 or None]
        return int(next(record_blocks([line], self._delimiter)).widths[0]) if line else 0

    def _even_block(self, text: bytes, end: int) -> _Block | None:
        """The usual case: one row to a line, all equally wide."""
        has_quotes, width = QUOTE in text, self._first_width(text)
        # Arrow's threads share out blocks, but each block costs a chunk in every column.
        block_bytes = 2**20 if width < _WIDE else end // 2 + 1
        try:
            cells = self._parsed(memoryview(text)[:end], width, has_quotes, block_bytes)
        except pa.ArrowInvalid:
            return None
        if has_quotes:
            last_cell = cells.column(width - 1)[-1].as_py() or ""
            if len(cells) != text.count(text[end - 1], 0, end) or last_cell.endswith(("\n", "\r")):
                return None
        # The parser leaves a third of its memory as gaps between its chunks, and a copy has none.
        return _Block(cells.combine_chunks(), np.full(len(cells), width, np.int16))

    def _uneven_blocks(self, records: Records) -> Iterator[_Block]:
        check_shape(columns=records.widths.max())
        if stray := first_stray_quote(records, self._delimiter, self._next_row):
            row, error = stray
            if self._last_row is None or row <= self._last_row:
                raise error
        yield from self._padded_blocks(records, 0, len(records))

    def _padded_blocks(self, records: Records, first: int, end: int) -> Iterator[_Block]:
        """Short rows get empty cells. One very wide row is split off, so that it does not widen all the others."""
        widths = records.widths[first:end]
        lacking = widths.max() - widths
        if lacking.sum() > _MOST_PADDING_BYTES:
            yield from self._padded_blocks(records, first, (first + end) // 2)
            yield from self._padded_blocks(records, (first + end) // 2, end)
            return
        start = records.starts[records.first_cells[first]]
        row_ends = records.ends[records.first_cells[first:end] + widths - 1] - start
        text = np.append(records.data[start : start + row_ends[-1]], np.frombuffer(b"\r\n", np.uint8))
        padded = np.insert(text, np.repeat(row_ends, lacking), ord(self._delimiter))
        yield self._counted(_Block(self._parsed(padded.data, widths.max(), True, len(padded)), widths.astype(np.int16)))

    def _parsed(self, text: memoryview, width: int, has_quotes: bool, block_bytes: int) -> pa.Table:
        names = [str(position) for position in range(width)]
        return pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(text)),
            pyarrow.csv.ReadOptions(column_names=names, block_size=block_bytes),
            pyarrow.csv.ParseOptions(
                delimiter=self._delimiter, newlines_in_values=has_quotes, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )

    def _counted(self, block: _Block) -> _Block:
        self._next_row += len(block.cells)
        check_shape(rows=self._next_row - _HEAD_ROWS)
        return block


def _joined(blocks: list[_Block], first_row: int, ends_mid_line: bool) -> Grid:
    width = max((block.cells.num_columns for block in blocks), default=0)
    counts = np.concatenate([np.zeros(0, np.int16), *(block.cell_counts for block in blocks)])
    blanks = pa.nulls(max((len(block.cells) for block in blocks), default=0), pa.string())

    def column(position: int) -> pa.ChunkedArray:
        parts = (
            cells.column(position).chunks if position < cells.num_columns else [blanks[: len(cells)]]
            for cells in (block.cells for block in blocks)
        )
        return pa.chunked_array(chain.from_iterable(parts), pa.string())

    row_numbers = np.arange(first_row, first_row + len(counts), dtype=np.int32)
    return Grid(Lazy(width, column), [None] * width, row_numbers, np.arange(width), {}, counts, ends_mid_line)


def _endless_row(row: int) -> InputError:
    return InputError(f"Row {row} is longer than the limit of {_LONGEST_ROW_BYTES // 2**20} MB. Is this file a table?")
