"""Declares the settings that overrule what was found in a file."""

import re
from dataclasses import dataclass

from foldstudio.base.settings.declaration import Declared, setting, whole_number

_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "space": " "}
_DECIMAL_NAMES = {"point": ".", "dot": ".", "comma": ","}


def row_ranges(text: str) -> list[tuple[int, int]]:
    """Return the first and last row of each part of a text such as "3, 5-7"."""
    parts = [re.fullmatch(r"(\d{1,9})(?: *[-–:] *(\d{1,9}))?", part.strip()) for part in re.split("[,;]", text)]
    ranges = [(int(part[1]), int(part[2] or part[1])) for part in parts if part]
    if len(ranges) < len(parts) or not all(1 <= first <= last for first, last in ranges):
        raise ValueError("row numbers from 1 or ranges of them, such as 3,5-7")
    return ranges


def _rows(value: object) -> str:
    return ",".join(str(first) if first == last else f"{first}-{last}" for first, last in row_ranges(str(value)))


def _delimiter(value: object) -> str:
    character = _DELIMITER_NAMES.get(str(value).lower(), str(value))
    if len(character) != 1 or not character.isascii() or character in '"\r\n':
        raise ValueError("one character, or the word tab")
    return character


def _decimal(value: object) -> str:
    return _DECIMAL_NAMES.get(str(value).lower(), str(value))


def _lower(value: object) -> str:
    return str(value).lower()


@dataclass(frozen=True, kw_only=True)
class ReadSettings(Declared):
    member: str | None = setting("File in archive", "The table to read, if a ZIP archive has several.", metavar="NAME")
    sheet: str | None = setting("Sheet", "The sheet that holds the data.", metavar="NAME")
    header_row: int | None = setting(
        "Header row", "The row of column names, from 1; 0 if there is none.", whole_number(0), metavar="N"
    )
    last_row: int | None = setting("Last row", "The last row of data, from 1.", whole_number(1), metavar="N")
    keep_rows: tuple[str, ...] = setting(
        "Keep rows", "Rows that are data however they look, such as 7,12-14.", _rows, metavar="ROWS", repeatable=True
    )
    drop_rows: tuple[str, ...] = setting(
        "Drop rows", "Rows to leave out, such as 7,12-14.", _rows, metavar="ROWS", repeatable=True
    )
    delimiter: str | None = setting(
        "Separator", "The character between the cells of a text file.", _delimiter, metavar="CHAR"
    )
    quoting: str | None = setting(
        "Quoting",
        "How a text file protects a separator or a quotation mark within a cell.",
        _lower,
        choices=("standard", "backslash", "single", "none"),
    )
    encoding: str | None = setting("Encoding", "The encoding of a file's text, such as cp1250.", metavar="NAME")
    decimal: str | None = setting("Decimal mark", "The decimal mark of numbers.", _decimal, choices=".,")
    date_order: str | None = setting(
        "Date order",
        "The order of day, month and year in dates, or numbers if the times only look like dates.",
        _lower,
        choices=("dmy", "mdy", "ymd", "numbers"),
    )
    missing: tuple[str, ...] = setting(
        "Missing value", "A further word that stands for a missing value.", metavar="WORD", repeatable=True
    )
