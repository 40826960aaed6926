"""The settings that overrule what was found in a file."""

from dataclasses import dataclass

from foldstudio.base.setting import Declared, setting, whole_number

_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "space": " "}
_DECIMAL_NAMES = {"point": ".", "dot": ".", "comma": ","}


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
    sheet: str | None = setting("Sheet", "The sheet that holds the data.", metavar="NAME")
    header_row: int | None = setting(
        "Header row", "The row of column names, from 1; 0 if there is none.", whole_number(0), metavar="N"
    )
    last_row: int | None = setting("Last row", "The last row of data, from 1.", whole_number(1), metavar="N")
    delimiter: str | None = setting(
        "Separator", "The character between the cells of a text file.", _delimiter, metavar="CHAR"
    )
    encoding: str | None = setting("Encoding", "A text file's encoding, such as cp1250.", metavar="NAME")
    decimal: str | None = setting("Decimal mark", "The decimal mark of numbers.", _decimal, choices=".,")
    date_order: str | None = setting(
        "Date order", "The order of day, month and year in dates.", _lower, choices=("dmy", "mdy", "ymd")
    )
    missing: tuple[str, ...] = setting(
        "Missing value", "A further word that stands for a missing value.", metavar="WORD", repeatable=True
    )
