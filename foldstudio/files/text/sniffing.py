"""Asks CleverCSV for the separator, the quotation mark and the escape character of a text file."""

import re
from statistics import mode

from foldstudio.files.layout.first_row import is_heading
from foldstudio.files.layout.typical_rows import has_digit
from foldstudio.files.text.dialect import QUOTINGS, Dialect
from foldstudio.table.columns.headings import heading_of

_SEPARATORS = ",;\t|"
_NUMBER = re.compile(r"[-+]?[\d.,]*\d(?:[eE][-+]?\d+)?")
_SURNAME_FIRST = re.compile(r"[^,;|\t\d]+, [^,;|\t\d]+")
_SAMPLE_BYTES = 2**14
_MOST_SAMPLE_BYTES = 2**17
_FIRST_LINES = re.compile(rb"(?:[^\r\n]*+[\r\n]++){1,8}")


def sniff_dialect(start: bytes, delimiter: str | None, quoting: str | None, may_be_space: bool) -> Dialect:
    """Detects the dialect from the start of UTF-8 text. A `delimiter` or `quoting` that is given
    overrules detection.
    """
    sample = _sample(start)
    separators = delimiter or _possible_separators(sample, may_be_space)
    # With one possible separator, and no mark to protect it but standard quotes, there is nothing to detect.
    is_plain = len(separators) == 1 and separators != " " and not any(mark in sample for mark in "'\\")
    if is_plain and not _quotes_swallow_rows(sample, separators):
        return Dialect(separators, *QUOTINGS[quoting or "standard"])

    from clevercsv import Detector
    from clevercsv.dialect import SimpleDialect

    found = Detector().detect(sample, delimiters=list(separators))
    found = found or SimpleDialect("", '"', "")
    delimiter = delimiter or found.delimiter or separators[0]
    # "No quotation mark" is also the answer for a sample that needs few or none, though other rows may.
    is_stray = not found.quotechar and _quotes_swallow_rows(sample, delimiter)
    quote = "'" if found.quotechar == "'" else "" if is_stray else '"'
    escape = "\\" if found.escapechar == "\\" else ""
    quote, escape = QUOTINGS[quoting] if quoting else (quote, escape)
    # Standard CSV has no padding: two spaces enclose an empty cell.
    return Dialect(delimiter, quote, escape, delimiter == " " and quoting != "standard" and _is_aligned(sample))


def _possible_separators(sample: str, may_be_space: bool) -> str:
    """Returns the characters that may be the separator.

    If every line has equally many of one, only those in the first line remain, so that `drama|comedy` stays one cell.
    """
    lines = [line for line in re.sub(r'"[^"]*"', '""', sample).splitlines() if line.strip()] or [""]
    if may_be_space and all(map(_SURNAME_FIRST.fullmatch, lines)) and not all(map(is_heading, lines[0].split(","))):
        return "\t"  # A list of names such as "Lee, Ann" has one column.
    marks = _SEPARATORS + " " * (may_be_space and _spaces_make_columns(lines))
    in_header = "".join(mark for mark in marks if mark in lines[0])
    is_even = any(len({line.count(mark) for line in lines}) == 1 for mark in in_header.strip(" "))
    return in_header if is_even else marks


def _spaces_make_columns(lines: list[str]) -> bool:
    """Returns whether spaces separate columns, as shown by even rows, padding, quoted cells or
    numbers under a header.
    """
    rows = [line.split() for line in lines]
    width = mode(map(len, rows))
    full = [row for row in rows if len(row) == width]
    is_marked = sum("  " in line.strip() or '""' in line for line in lines) > len(lines) / 2
    has_numbers = any(
        sum(bool(_NUMBER.fullmatch(cell)) for cell in column) > len(column) / 2
        and (len(rows[0]) > 1 or not _NUMBER.fullmatch(column[0]))
        for column in zip(*full, strict=True)
    )
    # Every line of a list of names may have two or three words too, as may its heading, "Full Name".
    names_one_column = heading_of(lines[0]).may_be_id or not all(map(is_heading, rows[0]))
    are_names = width <= 3 and names_one_column and not any(map(has_digit, lines))
    is_even = len(full) == len(rows) and not are_names
    return width > 1 and (is_even or is_marked or has_numbers)


def _sample(text: bytes) -> str:
    """Returns the lines to detect from: the first ones, and those where a plain and an escaped quote first appear."""
    lines, end = [], 0
    # One byte is found many times faster than two.
    places = {0, text.find(b'"'), text.find(b'\\"') if b"\\" in text else 0} - {-1}
    for place in sorted(places):
        if place >= end:
            start = max(end, text.rfind(b"\n", 0, place) + 1, text.rfind(b"\r", 0, place) + 1)
            lines.append(_first_lines(text[start : start + _MOST_SAMPLE_BYTES]))
            end = start + len(lines[-1])
    return b"".join(lines).decode(errors="ignore")


def _first_lines(text: bytes) -> bytes:
    """Returns enough whole lines to fill the sample, and at least several where lines are long."""
    several = _FIRST_LINES.match(text)
    if len(text) <= _SAMPLE_BYTES or not several:
        return text
    return text[: max(several.end(), *(text.rfind(end, 0, _SAMPLE_BYTES) + 1 for end in (b"\n", b"\r")))]


def _quotes_swallow_rows(sample: str, delimiter: str) -> bool:
    """Returns whether each quoted cell of several lines has a whole line inside it, and all its
    lines are as wide as rows.
    """
    text, swallows = re.sub("\r\n?", "\n", sample.rstrip("\r\n")) + "\n", []
    for cell in re.finditer(rf'(?<![^\n{re.escape(delimiter)}])"([^"\n]*\n[^"]*)', text):
        lines = text[text.rfind("\n", 0, cell.start()) + 1 : text.find("\n", cell.end())].split("\n")
        counts = {line.count(delimiter) for line in lines if line}
        swallows.append(cell[1].count("\n") > 1 and len(counts) == 1 and counts != {0})
    return bool(swallows) and all(swallows)


def _is_aligned(sample: str) -> bool:
    """Returns whether runs of spaces are padding, judged by which reading gives the rows more equal cell counts."""
    lines = re.sub(r'"[^"]*"', "x", sample).splitlines()
    single, padded = ({len(line.split(gap)) for line in lines if line.strip()} for gap in (" ", None))
    return single != padded and len(padded) <= len(single)
