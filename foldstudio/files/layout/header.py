"""Finds the header among the first rows, or that there is none."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile

from foldstudio.files.layout.first_row import is_heading, is_likely_header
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
from foldstudio.table.columns.headings import heading_of

_MOST_TITLE_ROWS = 30
_MOST_FULL_TITLE_ROWS = 8
_MOST_HEADING_ROWS = 3
_MOST_ROWS_UNDER_HEADER = 3
_UNIT = re.compile(
    r"[(\[]\D.*[)\]]|[-%€$£]|no\.|eur|usd|gbp|chf|jpy|cad|aud|(?:year|month|week|day|hour)s|yrs|mmhg|bpm|°[cf]"
    r"|(?:[kmµ]?g|[kcm]?m|m?mol|m?l|k?wh?|min|m?s)(?:/\w+)?",
    re.IGNORECASE,
)
_DIGITS = re.compile(r"\d+")
_ENDING = re.compile(r"\S+\.([A-Za-z][A-Za-z\d]{1,4})")
_YEAR = re.compile(r"(?<![\d.,])(?:19|20)\d\d(?![\d,]|\.\d+$)")


def find_header(typical: TypicalRows, row_numbers: Sequence[int]) -> tuple[int | None, int]:
    """Returns the positions of the header (None if there is none) and the first data row among the non-empty rows."""
    counts = [filled_count(row) for row in typical.rows]
    # Whether each row is followed by the next with no empty one between.
    joined = [number + 1 == following for number, following in pairwise(row_numbers)]
    first_full = _first_full_row(typical, counts, joined)
    # Where all is text, any row passes for names, so a fairly full one right above has the better claim.
    above = first_full - 1
    is_outranked = (
        above >= 0 and joined[above] and not typical.value_columns and 2 * counts[above] > typical.usual_count
    )
    if _looks_like_names(typical, typical.rows[first_full]) and not is_outranked:
        return first_full, first_full + 1
    header = _header_with_blanks(typical, counts[:first_full], joined)
    if header is None:
        return None, _title_count(typical, first_full, joined)
    return header, header + 1


def _header_with_blanks(typical: TypicalRows, counts: list[int], joined: list[bool]) -> int | None:
    """Finds a header that has fewer filled cells than the data, as where pandas wrote an unnamed index."""
    claims = {
        place: (typical.is_header(row), count, joined[place])
        for place, (row, count) in enumerate(zip(typical.rows, counts, strict=False))
        if _looks_like_names(typical, row) and (count > 1 or (typical.usual_count == 2 and not row[0]))
    }
    return max(claims, key=claims.__getitem__, default=None)


def _title_count(typical: TypicalRows, first_full: int, joined: list[bool]) -> int:
    """Counts the titles above a table with no header. A short text right above the data is taken for data."""
    most_words = max(len(row[0].split()) or 1 for row in typical.rows[first_full:])
    titles = enumerate(takewhile(_is_title, typical.rows[:first_full]))
    return max((n + 1 for n, row in titles if not joined[n] or len("".join(row).split()) > most_words), default=0)


def rows_under_header(header: Row, typical: TypicalRows) -> int:
    """Counts the rows right under the header that describe the columns, such as units. The last row never counts."""
    count, names = 0, {(column, _letters(name)) for column, name in enumerate(header) if _letters(name)}
    for place, row in enumerate(typical.rows[:-1][:_MOST_ROWS_UNDER_HEADER]):
        cells = list(filter(None, row))
        if all(cell.startswith('{"ImportId"') for cell in cells):
            return place + 1
        units = [row[column].strip("()[]") for column in typical.value_columns if row[column]]
        is_units = all(map(_UNIT.fullmatch, cells)) and any(is_word(unit) or unit in "-%€$£" for unit in units)
        restates = typical.is_header(row) and bool(set(enumerate(map(_letters, row))) & names)
        restates = restates and not is_coded(row[0], typical.columns[0])
        count += count == place and (is_ruled_line(row) or is_units or restates)
    return count


def is_words_over_values(typical: TypicalRows) -> bool:
    """Returns whether the first row has no ID, and only words that occur nowhere else where the others have values."""
    first, *others = typical.rows
    words = [(column, first[column]) for column in typical.value_columns if first[column]]
    is_new = all(is_word(cell) and all(row[column] != cell for row in others) for column, cell in words)
    return bool(words and others) and is_new and not is_coded(first[0], typical.columns[0])


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def _first_full_row(typical: TypicalRows, counts: list[int], joined: list[bool]) -> int:
    """Returns the first row that is as full as the data, passing over titles that a fuller or
    separate header follows.
    """
    found = next(place for place, count in enumerate(counts) if count >= typical.usual_count)
    for place in range(found + 1, min(len(counts) - 1, _MOST_TITLE_ROWS)):
        above, row = typical.rows[place - 1], typical.rows[place]
        # A page's heading, with its date and number, may look like data, but an empty row soon follows it.
        heads_page = place <= _MOST_HEADING_ROWS and not all(joined[place - 1 : _MOST_HEADING_ROWS])
        if not (heads_page or _looks_like_names(typical, above) or (counts[place - 1] <= 2 and _is_title(above))):
            break
        stands_apart = not joined[place - 1] or next(filter(None, above)).endswith(":")
        is_as_full = counts[place] == counts[found] and stands_apart and place <= _MOST_FULL_TITLE_ROWS
        outdoes = typical.is_header(row) if typical.value_columns else _is_plain_title(typical.rows[found], row)
        outdoes = outdoes and not is_coded(row[0], typical.columns[0])
        if (counts[place] > counts[found] or is_as_full) and row != typical.rows[found] and outdoes:
            found = place
    return found


def _is_plain_title(above: Row, row: Row) -> bool:
    """Returns whether `above` is a title and `row` the header, in a table that holds only text."""
    return _is_title(above) and sum(map(is_word, above)) == 1 and all(map(is_word, filter(None, row)))


def _is_title(row: Row) -> bool:
    """Returns whether a row is one text, perhaps followed by one value, as in "Printed, 2024-01-31"."""
    first, *others = filter(None, row)
    return len(others) <= 1 and is_word(first) and (" " in first or not has_digit(first))


def _looks_like_names(typical: TypicalRows, row: Row) -> bool:
    if is_coded(row[0], typical.columns[0]):
        return False
    over_values = [row[column] for column in typical.value_columns if row[column]]
    words = sum(map(is_word, over_values))
    values = [cell for cell in over_values if is_value(cell)]
    if values:
        return words > len(values) or _values_are_names(typical, row, values, has_words=words > 0)
    if over_values:
        return words > 0
    if heading_of(row[0]).is_id and typical.is_among_codes(0, row[0]):
        return True
    if any(map(is_coded, row, typical.columns)):
        return False
    repeats = typical.rows.count(row)
    recurring = sum(bool(cell) and column[cell] > repeats for cell, column in zip(row, typical.columns, strict=True))
    return 2 * recurring < filled_count(row) and is_likely_header(typical, row)


def is_coded(cell: str, column: Counter[str]) -> bool:
    """Returns whether a cell is an ID such as P1, or a file's name, of the form that most others in its column have."""
    form = _form(cell)
    if form == cell or not is_word(cell):
        return False
    return 2 * sum(_form(other) == form for other in column if other != cell) >= len(column)


def _form(cell: str) -> str:
    """Returns a mark for a file's name or an address, and any other text with a mark for each number."""
    ending = _ENDING.fullmatch(cell)
    # R writes a heading as "file.name".
    return "." if ending and not is_heading(ending[1]) else _DIGITS.sub("\0", cell)


def _values_are_names(typical: TypicalRows, row: Row, values: list[str], has_words: bool) -> bool:
    """Returns whether a row's numbers are column names: years over other values, or a rising series such as 0, 1, 2."""
    below = [other[column] for other in typical.rows[-3:] if other != row for column in typical.value_columns]
    if all(map(_YEAR.search, values)) and len(set(values)) == len(values):
        # An amount such as 2014 may pass for a year, but then most of the others do not.
        are_years_below = 2 * sum(bool(_YEAR.search(cell)) for cell in below) >= len(list(filter(None, below)))
        if any(map(_YEAR.search, below)):
            return not are_years_below and len(values) > 1 and is_word(row[0])
        return bool(below) and (has_words or any(map(is_word, row)))
    # pandas numbers unnamed columns from 0, and leaves a blank over the index.
    is_numbered = values == list(map(str, range(max(len(values), 2))))
    is_numbered &= not any(map(str.isdecimal, below)) or (not row[0] and typical.columns[0][""] <= 1)
    is_named = has_words or (len(values) > 1 and typical.is_among_codes(0, row[0]) and not is_total_label(row[0]))
    return is_numbered or (is_named and _is_series(values) and is_word(next(filter(None, row))))


def _is_series(values: list[str]) -> bool:
    """Returns whether numbers are whole and rise, or go in even steps as doses and wavelengths do."""
    if not all(re.fullmatch(r"\d+(?:[.,]\d+)?", value) for value in values):
        return False
    steps = [round(b - a, 6) for a, b in pairwise(float(value.replace(",", ".")) for value in values)]
    is_even = len(steps) > 1 and len(set(steps)) == 1 and steps[0] != 0
    return is_even or (all(map(str.isdecimal, values)) and all(step > 0 for step in steps))
