"""Copies a delimited text file byte for byte, adding the labels to the table's rows."""

import codecs
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Ints
from foldstudio.base.progress import report_progress
from foldstudio.files.file_format import CopyJob, CopyResult
from foldstudio.files.text.dialect import Dialect
from foldstudio.files.text.records import Records, record_blocks
from foldstudio.files.text.write_new import FIRST_BYTES, in_quotes, quoted_if_needed, runs_as_formula
from foldstudio.files.writing.label_positions import LabelPositions, SheetColumn
from foldstudio.files.writing.new_table import WRITING
from foldstudio.files.writing.text_bytes import ByteEdits, edited, joined, texts_at
from foldstudio.table.cells.arrow import flags

_BLOCK_BYTES = 1 << 20
_IS_FIRST_BYTE = np.isin(np.arange(256), list(FIRST_BYTES))
_MAY_OPEN_FORMULA = _IS_FIRST_BYTE | (np.arange(256) == ord('"'))
# These codecs would drop the byte order mark on the way in and choose their own on the way out.
_MARKED = {
    "utf-8-sig": ("utf-8",),
    "utf-16": ("utf-16-le", "utf-16-be"),
    "utf-32": ("utf-32-le", "utf-32-be"),
}


def add_text_columns(stream: BinaryIO, job: CopyJob) -> CopyResult:
    """Writes the copy, and reports how many cells got an apostrophe so that they do not run as formulas."""
    original, source, positions = job.original, job.source, LabelPositions.of(job.labels, job.table, job.source)
    dialect = Dialect.of(source)
    encoding = _exact_encoding(original, source.encoding or "utf-8")
    encoder = codecs.getincrementalencoder(encoding)()
    first_row, guarded = 1, 0
    for records in record_blocks(_as_utf8(original, encoding), dialect):
        report_progress(WRITING, min(1, first_row / int(positions.rows[-1])))
        here = positions.between(first_row, first_row + len(records))
        edits = _label_edits(
            _with_short_row_aligned(records, source.short_row, first_row), here.rows - first_row, here, dialect
        )
        if not dialect.quote:
            edits.append(_quotes_around_strays(records))
        if not job.exact_text:
            edits.append(_apostrophes(records, dialect))
            guarded += len(edits[-1].starts)
        block = edited(records.data, edits)
        stream.write(block if encoding == "utf-8" else encoder.encode(str(block, "utf-8")))
        first_row += len(records)
    return CopyResult(apostrophes=guarded)


def _exact_encoding(original: BinaryIO, encoding: str) -> str:
    start = original.read(4)
    original.seek(0)
    name = codecs.lookup(encoding).name
    variants = _MARKED.get(name, (name,))
    return next((one for one in variants[1:] if start.startswith("\ufeff".encode(one))), variants[0])


def _as_utf8(original: BinaryIO, encoding: str) -> Iterator[bytes]:
    chunks = iter(partial(original.read, _BLOCK_BYTES), b"")
    return chunks if encoding == "utf-8" else map(str.encode, codecs.iterdecode(chunks, encoding))


def _with_short_row_aligned(records: Records, short_row: int | None, first_row: int) -> Records:
    """Shifts the row that lacks its first cell, such as R's header, so that its cells line up with the others."""
    if short_row is None:
        return records
    is_short = np.arange(first_row, first_row + len(records)) == short_row
    return replace(records, first_cells=records.first_cells - is_short, widths=records.widths + is_short)


def _label_edits(records: Records, rows: Ints, positions: LabelPositions, dialect: Dialect) -> list[ByteEdits]:
    """Returns the edits that fill blank labels and insert new cells right after the table's last column."""
    first_cells, widths = records.first_cells[rows], records.widths[rows]
    table_ends = records.ends[first_cells + np.minimum(widths, positions.end) - 1]
    edits, delimiter = [], dialect.delimiter
    for column in positions.filled:
        labelled = np.flatnonzero(column.codes >= 0)
        present = labelled[widths[labelled] > column.index]
        cells = first_cells[present] + column.index
        texts = _texts(column, dialect)
        edits.append(ByteEdits(records.starts[cells], records.ends[cells], texts.take(present)))
        short = np.setdiff1d(labelled, present, assume_unique=True)
        padded = joined(pc.binary_repeat(delimiter, column.index + 1 - widths[short]), texts.take(short))
        edits.append(ByteEdits(table_ends[short], table_ends[short], padded))
        widths[short] = column.index + 1
    if positions.added:
        padding = pc.binary_repeat(delimiter, np.maximum(positions.end - widths, 0))
        cells_added = joined(padding, *(_texts(one, dialect) for one in positions.added), separator=delimiter)
        edits.append(ByteEdits(table_ends, table_ends, cells_added))
    return edits


def _texts(column: SheetColumn, dialect: Dialect) -> pa.Array:
    choices = quoted_if_needed(pa.array(["", *column.texts]), dialect.delimiter)
    if dialect.is_aligned:
        # Among spaces, a blank label would let the next one slip into its column.
        choices = pc.replace_substring_regex(choices, "^$", '""')
    if dialect.quote == "'":
        choices = pc.replace_substring_regex(choices, '(?s)^"(.*)"$', r"'\1'")
    return choices.take(column.codes + 1)


def _quotes_around_strays(records: Records) -> ByteEdits:
    """Returns edits that quote each cell starting with a stray quotation mark, or other programs would lose rows."""
    cells = (records.ends > records.starts) & (records.data.take(records.starts, mode="clip") == ord('"'))
    starts, ends = records.starts[cells], records.ends[cells]
    return ByteEdits(starts, ends, in_quotes(texts_at(records.data, starts, ends)))


def _apostrophes(records: Records, dialect: Dialect) -> ByteEdits:
    # A spreadsheet knows no other quotation mark, and to it a single one is the apostrophe already.
    data, quote = records.data, ord('"')
    first_bytes = data.take(records.starts, mode="clip")
    cells = np.flatnonzero(_MAY_OPEN_FORMULA.take(first_bytes))
    is_quoted = (first_bytes[cells] == quote) & bool(dialect.quote)
    starts = records.starts[cells] + is_quoted
    ends = records.ends[cells] - (is_quoted & (data[records.ends[cells] - 1] == quote))
    suspects = (starts < ends) & _IS_FIRST_BYTE[data.take(starts, mode="clip")]
    starts, ends = starts[suspects], ends[suspects]
    formulas = starts[flags(runs_as_formula(texts_at(data, starts, ends)))] if len(starts) else starts
    return ByteEdits.of_one_text(formulas, formulas, "'")
