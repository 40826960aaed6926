"""Reads delimited text into a cell grid. Arrow parses it; pieces with uneven rows are checked and padded first."""

import re
from collections.abc import Generator, Iterator
from dataclasses import asdict, dataclass, replace
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from foldstudio.base.arrays import Ints
from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.files.cell_grid import CellGrid
from foldstudio.files.text.decoding import TextFile
from foldstudio.files.text.dialect import Dialect, separator_line
from foldstudio.files.text.records import LF, Records, escape_places, record_blocks
from foldstudio.files.text.sniffing import sniff_dialect
from foldstudio.files.text.stray_quotes import (
    StrayQuote,
    strays_in_quoted_text,
    strays_in_unquoted_text,
    unclosed_quote,
)
from foldstudio.table.lazy import Lazy
from foldstudio.table.read_settings import ReadSettings
from foldstudio.table.size_limits import check_shape
from foldstudio.table.source import Source

_OLD_END_OF_FILE = b"\x1a"
_ROW_NUMBER = re.compile(rb'"[\d.]+"')
_WIDE, _VERY_WIDE = 100, 1_000
_SAMPLE_BYTES = 2**16
_LONGEST_ROW_BYTES = 16 * 2**20
_MOST_PADDING_BYTES = 4 * 2**20
# The rows that titles and a header may take, above the limit on rows of data.
_HEAD_ROWS = 1_000


@dataclass(frozen=True, eq=False)
class _Block:
    cells: pa.Table
    cell_counts: Ints


def read_delimited(
    path: Path, settings: ReadSettings, is_whole: bool = True, is_hashed: bool = True
) -> tuple[CellGrid, Source]:
    """Reads the whole file, or for a preview the complete rows of its first piece, whose source then has no hash."""
    file = TextFile(path, settings.encoding, is_hashed and is_whole)
    pieces = file.pieces()
    start, dialect, first_row = _opening(next(pieces), path, settings)
    short_row = None
    if _has_short_header(start, dialect):
        start, short_row = _first_cell(dialect) + start, first_row
    parser = _BlockParser(dialect, first_row, settings.last_row)
    blocks = list(parser.blocks(chain([start], pieces)) if is_whole else parser.whole_rows(start))
    grid = replace(
        _joined(blocks, first_row, parser.ends_mid_line), findings=parser.findings, is_aligned=dialect.is_aligned
    )
    return grid, Source(path, "csv", file.sha256, encoding=file.encoding, short_row=short_row, **asdict(dialect))


def _opening(start: bytes, path: Path, settings: ReadSettings) -> tuple[bytes, Dialect, int]:
    """Returns a file's first piece without any `sep=` line, its dialect, and the number of its first row."""
    delimiter, first_row = settings.delimiter, 1
    if line := separator_line(start):
        start, delimiter, first_row = start[line.end() :], delimiter or line[1].decode(), 2
    return (
        start,
        sniff_dialect(start, delimiter, settings.quoting, may_be_space=path.suffix.lower() != ".csv"),
        first_row,
    )


def _first_cell(dialect: Dialect) -> bytes:
    """Returns an empty cell and a separator, to put before a header that lacks its first cell."""
    return (2 * dialect.quote + dialect.delimiter).encode()


def _has_short_header(start: bytes, dialect: Dialect) -> bool:
    """Returns whether the header lacks a cell over quoted row numbers, as in the output of R's write.table."""
    if not start.startswith(b'"'):
        return False
    records = next(record_blocks([start[:_SAMPLE_BYTES]], dialect))
    firsts, widths = records.first_cells[1:], records.widths[1:]
    if records.widths[0] < 2 or set(widths) != {records.widths[0] + 1}:
        return False
    names = {start[records.starts[cell] : records.ends[cell]] for cell in firsts}
    has_last_cells = (records.ends > records.starts)[firsts + widths - 1].any()
    return bool(has_last_cells) and len(names) == len(firsts) and all(map(_ROW_NUMBER.fullmatch, names))


class _BlockParser:
    def __init__(self, dialect: Dialect, first_row: int, last_row: int | None) -> None:
        self._dialect = dialect
        self._next_row = first_row
        self._last_row = last_row
        self._width = 0
        self.ends_mid_line = False
        self.findings: tuple[Finding, ...] = ()

    def blocks(self, pieces: Iterator[bytes]) -> Iterator[_Block]:
        rest = b""
        for piece in pieces:
            # Each block costs a chunk in every column, so very long rows are parsed several pieces at a time.
            more = islice(pieces, 3 if self._width >= _VERY_WIDE else 0)
            rest = yield from self.whole_rows(b"".join(filter(None, (rest, piece, *more))))
            if len(rest) > _LONGEST_ROW_BYTES:
                raise unclosed_quote(self._next_row) if self._has_marks(rest) else _endless_row(self._next_row)
        rest = rest.removesuffix(_OLD_END_OF_FILE)
        self.ends_mid_line = bool(rest) and not rest.endswith(b"\r")
        for records in record_blocks([rest], self._dialect):
            yield from self._uneven_blocks(records)

    def whole_rows(self, text: bytes) -> Generator[_Block, None, bytes]:
        """Parses the rows that are complete, and returns what is left."""
        self._width = self._first_width(text)
        check_shape(columns=self._width)
        end = text.rfind(b"\n") + 1 or text.rfind(b"\r", 0, -1) + 1
        if end and not self._dialect.is_aligned and (block := self._even_block(text, end)):
            yield self._counted(block)
            return text[end:]
        # Text that holds no whole row comes back as one last block, which the added byte gives away.
        records = next(record_blocks([text, b"\0"], self._dialect))
        if len(records.data) > len(text):
            return text
        yield from self._uneven_blocks(records)
        return text[len(records.data) :]

    def _has_marks(self, text: bytes) -> bool:
        """Returns whether a line end in the text could lie within a cell."""
        return any(mark.encode() in text for mark in self._dialect.quote + self._dialect.escape)

    def _first_width(self, text: bytes) -> int:
        start = text[: 2**20]
        line = start[: start.find(b"\n") + 1 or None]
        return int(next(record_blocks([line], self._dialect)).widths[0]) if line else 0

    def _even_block(self, text: bytes, end: int) -> _Block | None:
        """Parses text with one row to a line and all rows equally wide. Returns None for any other text."""
        has_quotes, width = self._has_marks(text), self._width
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
        # The parser leaves a third of its memory as gaps between many small blocks' chunks, and a copy has none.
        return _Block(cells.combine_chunks() if width < _VERY_WIDE else cells, np.full(len(cells), width, np.int16))

    def _uneven_blocks(self, records: Records) -> Iterator[_Block]:
        check_shape(columns=records.widths.max())
        if self._dialect.quote:
            self._report_strays(strays_in_quoted_text(records, self._dialect, self._next_row))
        if self._dialect.is_aligned:
            records = _single_spaced(records)
        yield from self._padded_blocks(records, 0, len(records))

    def _report_strays(self, strays: list[StrayQuote]) -> None:
        """Raises the first error about stray quotation marks, or keeps the first finding. Rows past
        `last_row` are ignored.
        """
        for row, told in sorted(strays, key=lambda stray: stray[0]):
            if self._last_row is None or row <= self._last_row:
                if isinstance(told, InputError):
                    raise told
                self.findings = self.findings or (told,)

    def _padded_blocks(self, records: Records, first: int, end: int) -> Iterator[_Block]:
        """Parses records after padding short rows with empty cells, halving the block while that
        needs too much padding.
        """
        widths = records.widths[first:end]
        lacking = widths.max() - widths
        if lacking.sum() > _MOST_PADDING_BYTES:
            yield from self._padded_blocks(records, first, (first + end) // 2)
            yield from self._padded_blocks(records, (first + end) // 2, end)
            return
        start = records.starts[records.first_cells[first]]
        row_ends = records.ends[records.first_cells[first:end] + widths - 1] - start
        text = np.append(records.data[start : start + row_ends[-1]], np.frombuffer(b"\r\n", np.uint8))
        padded = np.insert(text, np.repeat(row_ends, lacking), ord(self._dialect.delimiter))
        yield self._counted(_Block(self._parsed(padded.data, widths.max(), True, len(padded)), widths.astype(np.int16)))

    def _parsed(self, text: memoryview, width: int, has_quotes: bool, block_bytes: int) -> pa.Table:
        names = [str(position) for position in range(width)]
        dialect = self._dialect
        return pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(_with_plain_escapes_doubled(text, dialect) if dialect.escape else text)),
            pyarrow.csv.ReadOptions(column_names=names, block_size=block_bytes),
            pyarrow.csv.ParseOptions(
                delimiter=dialect.delimiter,
                quote_char=dialect.quote or False,
                escape_char=dialect.escape or False,
                newlines_in_values=has_quotes,
                ignore_empty_lines=False,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )

    def _counted(self, block: _Block) -> _Block:
        if not self._dialect.quote:
            self._report_strays(strays_in_unquoted_text(block.cells, self._next_row))
        self._next_row += len(block.cells)
        check_shape(rows=self._next_row - _HEAD_ROWS)
        return block


def _single_spaced(records: Records) -> Records:
    """Returns space-aligned rows with exactly one space between cells, which is what Arrow can parse."""
    data = np.append(records.data, np.uint8(LF))
    data[records.ends[records.first_cells + records.widths - 1]] = LF
    lengths = records.ends - records.starts + 1
    starts = np.cumsum(lengths) - lengths
    picks = np.arange(lengths.sum()) + np.repeat(records.starts - starts, lengths)
    return replace(records, data=data[picks], starts=starts, ends=starts + lengths - 1)


def _with_plain_escapes_doubled(text: memoryview, dialect: Dialect) -> memoryview:
    """Doubles each backslash that escapes nothing, as in a file path, because Arrow would drop it."""
    data = np.frombuffer(text, np.uint8)
    places = escape_places(data, dialect.escape)
    marks = list(f'{dialect.delimiter}{dialect.quote}{dialect.escape}"\r\n'.encode())
    return np.insert(data, places[~np.isin(data[places + 1], marks)], ord(dialect.escape)).data


def _joined(blocks: list[_Block], first_row: int, ends_mid_line: bool) -> CellGrid:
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
    return CellGrid(Lazy(width, column), [None] * width, row_numbers, np.arange(width), {}, counts, ends_mid_line)


def _endless_row(row: int) -> InputError:
    return InputError(f"Row {row} is longer than the limit of {_LONGEST_ROW_BYTES // 2**20} MB. Is this file a table?")
