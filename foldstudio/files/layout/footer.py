"""Tells the notes under a table, and the headings and footers between its pages, from data. A row in doubt is data."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools, Ints
from foldstudio.files.cell_grid import CellGrid, RowSelection
from foldstudio.files.layout.header import is_coded
from foldstudio.files.layout.total_labels import is_total_label
from foldstudio.files.layout.typical_rows import (
    Row,
    TypicalRows,
    filled_count,
    has_digit,
    is_ruled_line,
    is_value,
    is_word,
)
from foldstudio.table.cells.arrow import flags, may_hold

_NOTE = re.compile(
    r"[*#©†]+ ?[^\W\d].*|\(?\d+ (?:rows?|records?)\b.*|\w[\w ]*:(?: .*)?|end of .*|page \d.*", re.IGNORECASE
)
_DATE_OR_TIME = re.compile(r"\d[-/.]\w+[-/.]\d|\d:\d\d")
_TRAILER = re.compile(r"t|trl|trailer|footer|eof|end|(?:record|row|line)(?:s|[ _]?count)", re.IGNORECASE)

_PAGE_BREAK = r"(?i)^\f|^\W*page +\d"
_MOST_HEADINGS = 30
_LONGEST_HEADING = 1_000


def is_trailer(body: TypicalRows, row: Row, rows_above: int) -> bool:
    """Returns whether a last row such as `TRAILER,24` only counts the rows, with or without the header and itself."""
    label, *others = filter(None, row)
    counts = {str(rows_above + extra) for extra in range(3)}
    is_named = bool(_TRAILER.fullmatch(label)) and label not in body.columns[0] and label == row[0]
    is_count = len(others) == 1 and others[0].lstrip("0") in counts
    return is_named and is_count and (body.is_among_codes(0, label) or (len(row) > 2 and len(label) > 3))


def first_note(body: TypicalRows, rows: Sequence[Row], after_gap: Sequence[bool], past_end: int) -> int:
    """Returns the position among the last rows at which notes begin, or `len(rows)` if there are none.

    Rows from position `past_end` on lie under the end of an Excel table.
    """
    apart = (place for place, is_apart in enumerate(after_gap) if is_apart)
    start = next((place for place in apart if _is_another_table(body, rows[place:], place >= past_end)), len(rows))
    end = start
    while start and _is_note(body, rows[start - 1], any(after_gap[:start]), start < end and not rows[start][0]):
        start -= 1
    # However odd it looks, a row is data unless something parts it from the rows above.
    for place in range(start, end):
        follows_total = place > 0 and is_total_label(next(filter(None, rows[place - 1])))
        is_remark = not rows[place][0]
        if after_gap[place] or place >= past_end or follows_total or is_remark or _is_marked(body, rows[place]):
            return place
    return end


def _is_marked(body: TypicalRows, row: Row) -> bool:
    column, first = next((column, cell) for column, cell in enumerate(row) if cell)
    is_remark = bool(_NOTE.fullmatch(first)) and not any(map(_NOTE.fullmatch, body.columns[column]))
    return is_remark or is_ruled_line(row) or (is_total_label(first) and body.is_among_codes(column, first))


def _is_another_table(body: TypicalRows, rows: Sequence[Row], is_outside: bool) -> bool:
    """Returns whether a heading or a header stands over rows none of which begins as the data's rows do."""
    has_heading = _is_note(body, rows[0], is_apart=True) or body.is_header(rows[0])
    openings = (next((column, cell) for column, cell in enumerate(row) if cell) for row in rows)
    return (has_heading or is_outside) and all(_is_unlike_column(body, *opening) for opening in openings)


def _is_note(body: TypicalRows, row: Row, is_apart: bool, leads_remarks: bool = False) -> bool:
    """Returns whether a row under the data reads like a note.

    `is_apart` says that an empty row lies above it, and `leads_remarks` that the next row is a note with a blank
    first cell.
    """
    cells = [(column, cell) for column, cell in enumerate(row) if cell]
    column, first = cells[0]
    if is_ruled_line(row):
        return True
    if len(row) == 1:
        return is_apart and _is_marked(body, row) and not is_total_label(first)
    if not is_word(first) or any(cell in body.columns[own] for own, cell in cells):
        return False
    is_marked = _is_marked(body, row)
    if any(is_value(cell) for _, cell in cells):
        # Such as "Printed on, 2024-01-31", where the date is out of place.
        is_remark = is_marked or (_is_unlike_column(body, column, first) and cells[-1][0] not in body.value_columns)
        return is_apart and len(cells) == 2 and is_remark and not is_total_label(first)
    is_stray = len(cells) == 1 or (column > 0 and 2 * len(cells) <= body.usual_count)
    if is_marked:
        return 2 * len(cells) <= max(2, body.usual_count) or any(is_word(row[own]) for own in body.value_columns)
    return is_stray and (_is_unlike_column(body, column, first) or (leads_remarks and not has_digit(first)))


def _is_unlike_column(body: TypicalRows, column: int, cell: str) -> bool:
    """Returns whether a text is a word among codes or numbers, or a sentence where the column has a
    few words at most.
    """
    words, most = cell.split(), max((len(other.split()) for other in body.columns[column]), default=0)
    is_name = len(words) <= 5 and (cell.isupper() or (words[0].istitle() and words[-1].istitle()))
    is_name &= not _DATE_OR_TIME.search(cell)
    return body.is_among_codes(column, cell) or (most > 0 and len(words) > most + 1 and not is_name)


def repeated_headings(grid: CellGrid, headings: Ints, columns: range, typical: TypicalRows) -> Bools:
    """Marks the rows that are one of the first page's headings again, but for their numbers and spaces."""
    found = np.zeros(len(grid.row_numbers), np.bool_)
    others = np.delete(np.arange(len(found)), headings)
    for heading in set(grid.trimmed_rows(headings[-_MOST_HEADINGS:], range(grid.width))):
        if _is_unlike_data(heading[columns.start : columns.stop], typical):
            found[_rows_like(grid, heading, others)] = True
    return found


def between_pages(grid: CellGrid, starts_page: Bools) -> Bools:
    """Marks the lone texts that stand between an empty row or a page break and the start of a page."""
    counts = np.zeros(len(starts_page), np.int16)
    for column in range(grid.width):
        counts += grid.filled(column)
    # Each row of several cells, and each start of a page, ends a stretch of lone texts and empty rows.
    is_end = (counts > 1) | starts_page
    ends = np.flatnonzero(is_end)
    stretch: Ints = np.cumsum(is_end) - is_end
    is_break = flags(pc.match_substring_regex(grid.texts[0], _PAGE_BREAK).fill_null(False))
    gaps = np.cumsum((counts == 0) | is_break)
    follows_gap = gaps > np.append(0, gaps[ends])[stretch]
    return np.asarray(~is_end & follows_gap & np.append(starts_page[ends], False)[stretch])


def _is_unlike_data(row: Row, typical: TypicalRows) -> bool:
    if is_ruled_line(row) or any(is_word(row[column]) for column in typical.value_columns):
        return not is_coded(row[0], typical.columns[0])
    has_stray_value = any(is_value(cell) for column, cell in enumerate(row) if column not in typical.value_columns)
    is_odd = has_stray_value or filled_count(row) < typical.usual_count
    return is_odd and any(map(is_word, row)) and not any(map(is_coded, row, typical.columns))


def _rows_like(grid: CellGrid, heading: Row, rows: Ints) -> Ints:
    texts = {column: cell for column, cell in enumerate(heading) if cell and not is_value(cell)}
    rows = rows if texts else rows[:0]
    # The texts come first, since they rule out most rows.
    for column in (*texts, *(column for column in range(grid.width) if column not in texts)):
        if not len(rows):
            break
        if column in texts:
            chunks = RowSelection(rows).of(grid.texts[column]).chunks
            rows = rows[np.concatenate([_are_like(chunk, texts[column]) for chunk in chunks])]
        else:
            rows = rows[grid.filled(column)[rows] == bool(heading[column])]
    return rows


def _are_like(cells: pa.Array, heading: str) -> Bools:
    words = r"[0-9\s\pZ]+".join(map(re.escape, re.split(r"[0-9\s]+", heading[:_LONGEST_HEADING])))
    if not may_hold(cells, words):
        return np.zeros(len(cells), np.bool_)
    return flags(pc.match_substring_regex(cells, rf"^\s*{words}\s*$").fill_null(False))
