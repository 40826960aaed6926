"""Writes a new CSV or TSV file in UTF-8, quoting the cells that need it and guarding those that would run."""

from collections.abc import Iterator
from dataclasses import replace
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.files.writing.new_table import NewTable, texts_of
from foldstudio.files.writing.text_bytes import bytes_of, joined
from foldstudio.table.cells.as_text import is_clock, is_number, uniform_times

# Every cell that `runs_as_formula` begins with one of these.
FIRST_BYTES = b"=+-@\t\r\n"
_FORMULA = r"^[\t\r\n]*[=+\-@]"
_UNIT = r"[\p{Sc}\p{Zs}%]*"
_NUMBER = rf"[+-]{_UNIT}[.,]?[0-9][0-9.,'’\p{{Zs}}]*(?:e[+-]?[0-9]+)?{_UNIT}"
_HARMLESS = rf"(?i)^\s*(?:{_NUMBER}|[+-]inf(?:inity)?|[+-]+)\s*$"


def write_text(stream: BinaryIO, table: NewTable, delimiter: str, exact: bool) -> int:
    """Writes the table, and returns how many cells got an apostrophe so that they do not run as formulas."""
    total = 0
    for lines, guarded in text_lines(table, delimiter, exact):
        stream.write(bytes_of(lines))
        total += guarded
    return total


def text_lines(table: NewTable, delimiter: str, exact: bool) -> Iterator[tuple[pa.Array, int]]:
    """Yields the header's line and then blocks of the rows' lines, each with its number of added apostrophes."""
    yield _lines([pa.array([name]) for name in table.header], delimiter, exact)
    timed = (replace(one, cells=uniform_times(one.cells)) if is_clock(one.cells) else one for one in table.columns)
    for _, columns in replace(table, columns=tuple(timed)).blocks():
        yield _lines([column.cells for column in columns], delimiter, exact)


def in_quotes(texts: pa.Array) -> pa.Array:
    """Returns each text as a quoted CSV cell."""
    return joined('"', pc.replace_substring(texts, '"', '""'), '"')


def quoted_if_needed(texts: pa.Array, delimiter: str) -> pa.Array:
    held = bytes(bytes_of(texts))
    if not any(character in held for character in f'"\r\n{delimiter}'.encode()):
        return texts
    needs_quotes = pc.match_substring_regex(texts, rf'["\r\n\x{ord(delimiter):02x}]')
    return pc.if_else(needs_quotes, in_quotes(texts), texts)


def _lines(columns: list[pa.ChunkedArray], delimiter: str, exact: bool) -> tuple[pa.Array, int]:
    fields, guarded = [], 0
    for cells in columns:
        texts = texts_of(cells).fill_null("")
        if not (exact or is_number(cells)) and (formulas := runs_as_formula(texts)).true_count:
            texts = pc.if_else(formulas, joined("'", texts), texts)
            guarded += formulas.true_count
        fields.append(quoted_if_needed(texts, delimiter))
    return joined(*fields[:-1], joined(fields[-1], "\n"), separator=delimiter), guarded


def runs_as_formula(texts: pa.Array) -> pa.BooleanArray:
    """Marks the texts that a spreadsheet would run, such as =A1, @x and -1+2, but not signed numbers or lone signs."""
    suspects = pc.match_substring_regex(texts, _FORMULA)
    if suspects.true_count:
        suspects = pc.and_not(suspects, pc.match_substring_regex(texts, _HARMLESS))
    return suspects.fill_null(False)


def with_apostrophes(texts: pa.Array) -> pa.Array:
    """Puts an apostrophe before each text that a spreadsheet would run as a formula."""
    return pc.if_else(runs_as_formula(texts), joined("'", texts), texts)
