"""Tells the notes under a table from its last rows of data. A row in doubt is data."""

import re
from collections.abc import Sequence

from foldstudio.files.layout.total_labels import is_total_label
from foldstudio.files.layout.typical_rows import Row, TypicalRows, has_digit, is_ruled_line, is_value, is_word

_NOTE = re.compile(r"[*#©†]+ ?[^\W\d].*|\(?\d+ (?:rows?|records?)\b.*|\w[\w ]*:(?: .*)?|end of .*", re.IGNORECASE)
_DATE_OR_TIME = re.compile(r"\d[-/.]\w+[-/.]\d|\d:\d\d")
_TRAILER = re.compile(r"t|trl|trailer|footer|eof|end|(?:record|row|line)(?:s|[ _]?count)", re.IGNORECASE)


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
    while start and _is_note(body, rows[start - 1], any(after_gap[:start]), start < len(rows) and not rows[start][0]):
        start -= 1
    return start


def _is_another_table(body: TypicalRows, rows: Sequence[Row], is_outside: bool) -> bool:
    """Returns whether a heading or a header stands over rows none of which begins as the data's rows do."""
    has_heading = _is_note(body, rows[0], is_apart=True, leads_remarks=False) or body.is_header(rows[0])
    openings = (next((column, cell) for column, cell in enumerate(row) if cell) for row in rows)
    return (has_heading or is_outside) and all(_is_unlike_column(body, *opening) for opening in openings)


def _is_note(body: TypicalRows, row: Row, is_apart: bool, leads_remarks: bool) -> bool:
    """Returns whether a row under the data is a note.

    `is_apart` says that an empty row lies above it, and `leads_remarks` that the next row is a note with a blank
    first cell.
    """
    cells = [(column, cell) for column, cell in enumerate(row) if cell]
    column, first = cells[0]
    if is_ruled_line(row):
        return True
    if len(row) == 1 or not is_word(first) or any(cell in body.columns[own] for own, cell in cells):
        return False
    is_marked = bool(_NOTE.fullmatch(first)) and not any(map(_NOTE.fullmatch, body.columns[column]))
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
