"""Defines what a file format must declare, and the errors that all readers share.

The window imports every declaration when it starts, so a format's functions import their libraries only when called.
"""

from __future__ import annotations

import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Literal, TypeAlias

from foldstudio.base.errors import InputError
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import listing, quoted

if TYPE_CHECKING:
    from foldstudio.files.cell_grid import CellGrid
    from foldstudio.files.writing.new_table import LabelColumn, NewTable
    from foldstudio.table.read_settings import ReadSettings
    from foldstudio.table.source import Source
    from foldstudio.table.table import Table

CHOOSE_SHEET = Remedy("Choose the sheet", "sheet")
# What to write when a format cannot hold a table: these two hold any.
OTHER_FORMATS = "CSV or Parquet instead"
# What zipfile raises for a damaged archive.
ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, UnicodeDecodeError, NotImplementedError)
# The read settings that say which rows are the table. Every format with a layout takes them.
ROW_SETTINGS = frozenset(("header_row", "last_row", "keep_rows", "drop_rows"))

GridReader: TypeAlias = Callable[[Path, "ReadSettings"], tuple["CellGrid", "Source"]]
TableReader: TypeAlias = Callable[[Path, "ReadSettings"], "Table"]


@dataclass(frozen=True)
class Signature:
    """A signature holds the little of a file that is needed to recognise its format."""

    suffix: str
    first_bytes: bytes
    # The names of the files in a ZIP archive, in lower case. None for any other file.
    members: frozenset[str] | None = None


@dataclass(frozen=True)
class CopyJob:
    """A copy job asks for the open source file to be copied with the fold labels added."""

    original: BinaryIO
    source: Source
    table: Table
    labels: Sequence[LabelColumn]
    exact_text: bool
    # The copy's suffix, which matters where a format has several forms.
    suffix: str = ""


@dataclass(frozen=True)
class CopyResult:
    """A copy result says what the user must be told about a labelled copy of the source file."""

    apostrophes: int = 0
    # The sheet column at which the new columns start, if they could not go right next to the table.
    moved_to: int | None = None
    # Whether they lie beside an Excel table that could not take them in.
    is_outside_table: bool = False
    # Whether the source has a digital signature, which the copy cannot keep.
    was_signed: bool = False
    # The names that the format does not allow, each with the one that was written.
    renamed: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, kw_only=True)
class Format:
    """A format says how one kind of file is recognised, read and written. formats.py lists them all."""

    # As `Source.format` and the JSON output give it.
    name: str
    # What users call it, or the program whose files these are.
    title: str
    # The first is the usual one.
    suffixes: tuple[str, ...]
    recognises: Callable[[Signature], bool]
    # Whether a file holds only text, a type for each cell, or a type for each column.
    cell_types: Literal["text", "per cell", "per column"] = "text"
    has_value_labels: bool = False
    # The read settings that apply besides ROW_SETTINGS, such as "sheet".
    own_settings: frozenset[str] = frozenset()

    # A format has one of these three: it gives cells among which the table must be found, the table itself, or,
    # for an archive, the packed file of a given name, in pieces.
    read_grid: GridReader | None = None
    read_table: TableReader | None = None
    open_member: Callable[[BinaryIO, str], Iterator[bytes]] | None = None
    # Reads only the first rows, for a preview of a large file.
    read_grid_start: GridReader | None = None

    # Takes the stream, the suffix, the table and `exact_text`, and returns how many cells got an apostrophe.
    write_new: Callable[[BinaryIO, str, NewTable, bool], int] | None = None
    # The suffixes that the export dialog offers for a new file.
    offered_suffixes: tuple[str, ...] = ()
    # Raises InputError if a new file cannot hold so many rows and columns.
    check_fits: Callable[[int, int], None] | None = None
    add_columns: Callable[[BinaryIO, CopyJob], CopyResult] | None = None
    # The suffixes of a labelled copy, if they are not the format's own.
    copied_as: tuple[str, ...] = ()

    @property
    def copy_suffixes(self) -> tuple[str, ...]:
        """Returns the suffixes under which such a file can be copied with its labels."""
        return (self.copied_as or self.suffixes) if self.add_columns else ()

    @property
    def has_layout(self) -> bool:
        """Returns whether the header and the rows of data must be found, as in a sheet, and can be chosen."""
        return self.read_grid is not None

    @property
    def settings(self) -> frozenset[str]:
        """Returns the names of the read settings that say where and how the table lies in such a file."""
        return self.own_settings | ROW_SETTINGS if self.has_layout else self.own_settings


def sheet_named(wanted: str, names: tuple[str, ...]) -> str:
    """Returns the name of the sheet that is meant, whatever its case and the spaces around it."""
    alike = [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
    if not alike:
        sheets = listing([quoted(name) for name in names], most=12)
        raise InputError(f"There is no sheet {quoted(wanted)} with cells. The workbook has {sheets}.", CHOOSE_SHEET)
    return wanted if wanted in alike else alike[0]


def damaged(path: Path) -> InputError:
    return InputError(f"{quoted(path.name)} is damaged or was cut off. Copy, download or save it again.")


def protected(path: Path) -> InputError:
    return InputError(f"{quoted(path.name)} is protected by a password. Save a copy without one, and open that.")
