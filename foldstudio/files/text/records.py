"""Finds where the records and cells of delimited text begin and end, a block of bytes at a time."""

import codecs
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from foldstudio.base.arrays import Bools, Bytes, Ints
from foldstudio.files.text.dialect import Dialect

CR, LF = b"\r\n"


@dataclass(frozen=True, eq=False)
class Records:
    """Records are whole rows of delimited text with the byte span of each cell. An empty line has one empty cell."""

    data: Bytes
    # Each cell's span in `data`, with its quotes and without the separator or line end that follows.
    starts: Ints
    ends: Ints
    # Each record's first cell, as a place in `starts`, and how many cells it has.
    first_cells: Ints
    widths: Ints

    def __len__(self) -> int:
        return len(self.widths)


def record_blocks(chunks: Iterable[bytes], dialect: Dialect) -> Iterator[Records]:
    """Cuts UTF-8 text, which may arrive in any pieces, between records. The blocks hold every byte of it."""
    pending, skipped = b"", None
    for chunk in chunks:
        pending += chunk
        if skipped is None and len(pending) >= len(codecs.BOM_UTF8):
            skipped = len(codecs.BOM_UTF8) if pending.startswith(codecs.BOM_UTF8) else 0
        records = _whole_records(pending, dialect, skipped or 0, is_last=False)
        if len(records):
            yield records
            pending, skipped = pending[len(records.data) :], 0
    if pending:
        yield _whole_records(pending, dialect, skipped or 0, is_last=True)


def escape_places(data: Bytes, escape: str) -> Ints:
    """Returns the positions of the escape characters that act on the next byte: the first of a run,
    the third, and so on.
    """
    places = np.flatnonzero(data[:-1] == ord(escape))
    run_starts = np.maximum.accumulate(np.where(np.diff(places, prepend=-2) > 1, places, 0))
    return np.compress((places - run_starts) % 2 == 0, places)


def without_escaped(data: Bytes, dialect: Dialect) -> Bytes:
    """Returns the bytes with each escaped one set to zero, so that it is not taken for a separator
    or quotation mark.
    """
    if dialect.escape:
        data = data.copy()
        data[escape_places(data, dialect.escape) + 1] = 0
    return data


def _whole_records(text: bytes, dialect: Dialect, first_byte: int, is_last: bool) -> Records:
    original, delimiter = np.frombuffer(text, np.uint8), ord(dialect.delimiter)
    data = without_escaped(original, dialect)
    if not is_last and text.endswith(b"\r"):
        data = data[:-1]  # Its line feed may be in the next piece.
    is_break = (data == delimiter) | (data == LF) | (data == CR)
    breaks = np.flatnonzero(is_break)
    if dialect.quote and dialect.quote.encode() in text:
        breaks = breaks[~_within_quotes(data == ord(dialect.quote), is_break, breaks, first_byte)]
    ends, nexts = _with_crlf_as_one(data, breaks) if CR in text else (breaks, breaks + 1)
    last_cells = np.flatnonzero(data[ends] != delimiter)
    size = nexts[last_cells[-1]] if len(last_cells) else 0
    if is_last and size < len(data):
        last_cells, ends, size = np.append(last_cells, len(ends)), np.append(ends, len(data)), len(data)
    widths = np.diff(last_cells, prepend=-1)
    count = widths.sum()
    starts = np.append(first_byte, nexts)
    records = Records(original[:size], starts[:count], ends[:count], last_cells - widths + 1, widths)
    return _without_padding(records) if dialect.is_aligned and len(records) else records


def _without_padding(records: Records) -> Records:
    """Drops the empty cells between the spaces that line up columns. An empty line keeps one."""
    kept = records.ends > records.starts
    widths = np.add.reduceat(kept, records.first_cells, dtype=np.int64)
    kept[records.first_cells[widths == 0]] = True
    widths = np.maximum(widths, 1)
    return Records(records.data, records.starts[kept], records.ends[kept], np.cumsum(widths) - widths, widths)


def _with_crlf_as_one(data: Bytes, breaks: Ints) -> tuple[Ints, Ints]:
    """Returns where each cell ends and where the next begins, counting CR LF as one line end."""
    marks = data[breaks]
    is_pair = np.zeros(len(breaks), np.bool_)
    is_pair[:-1] = (marks[:-1] == CR) & (marks[1:] == LF) & (np.diff(breaks) == 1)
    kept = ~np.roll(is_pair, 1)
    return breaks[kept], (breaks + 1 + is_pair)[kept]


def _within_quotes(is_quote: Bools, is_break: Bools, positions: Ints, first_byte: int) -> Bools:
    """Marks the `positions` that lie inside a quoted cell.

    A quote opens only at the start of a cell, so the one in `5" pipe` is plain text. An even run of quotes changes
    nothing. An odd run after a break opens a quoted cell or closes one. Any other odd run leaves the text unquoted,
    so only the runs since the last of those need counting.
    """
    quotes = np.flatnonzero(is_quote)
    run_starts = np.flatnonzero(np.diff(quotes, prepend=-2) > 1)
    odd_runs = quotes[run_starts[np.diff(run_starts, append=len(quotes)) % 2 == 1]]
    toggles = is_break[odd_runs - 1] | (odd_runs == first_byte)
    counted = np.cumsum(toggles)
    is_open = (counted - np.maximum.accumulate(np.where(toggles, 0, counted))) % 2 == 1
    covered = np.diff(np.searchsorted(positions, odd_runs), prepend=0, append=len(positions))
    return np.repeat(np.append(False, is_open), covered)
