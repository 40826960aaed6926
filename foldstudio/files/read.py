"""Reads the table in a file of any format. A format's library is loaded only when it is needed."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import quoted
from foldstudio.files.cell_grid import CellGrid, RowSelection, as_ranges
from foldstudio.files.file_format import CHOOSE_SHEET, Format
from foldstudio.files.formats import FILE_SETTINGS, misnamed_findings
from foldstudio.files.layout.findings import layout_findings
from foldstudio.files.layout.locate import check_rows_named, find_layout
from foldstudio.files.table_file import TableFile, open_table_file
from foldstudio.files.text.decoding import CHOOSE_ENCODING
from foldstudio.files.text.format import TEXT
from foldstudio.files.text.ragged import check_cell_counts
from foldstudio.files.text.read import read_delimited
from foldstudio.table.column_names import unique_names
from foldstudio.table.lazy import Lazy
from foldstudio.table.read_settings import ReadSettings
from foldstudio.table.size_limits import check_shape
from foldstudio.table.source import Source
from foldstudio.table.table import Table, never_calculated


def read_table(path: str | os.PathLike[str], settings: ReadSettings | None = None, as_text: bool = False) -> Table:
    """Reads the table in a file. The settings overrule what would be found; bad input raises InputError.

    `as_text` reads it as delimited text, whatever it looks like.
    """
    path, settings = Path(path), settings or ReadSettings()
    with explained_faults(path), open_table_file(path, settings.member) as found:
        file = replace(found, format=TEXT) if as_text else found
        _refuse_inapplicable_settings(file, settings)
        if file.format.read_table:
            table = file.format.read_table(file.path, settings)
        elif file.archive and file.format is TEXT:
            # The hash that counts is the archive's, and a second one would take a tenth of the time.
            table = table_in(*read_delimited(file.path, settings, is_hashed=False), settings)
        else:
            table = table_in(*read_grid(file.path, file.format, settings), settings)
    findings = (*misnamed_findings(file.path, file.format), *table.findings)
    return replace(table, source=table.source and file.as_given(table.source), findings=findings)


def file_sha256(path: str | os.PathLike[str]) -> str:
    with explained_faults(Path(path)), Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def explained_faults(path: Path) -> Iterator[None]:
    """Turns the system's errors in reading a file into an InputError that says what to do."""
    name = quoted(str(path), 200)
    try:
        yield
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"There is no file {name}. Check its name and folder.") from None
    except PermissionError:
        raise InputError(
            f"{name} may not be read. Close any program that has it open, or check its permissions."
        ) from None
    except OSError as fault:
        raise InputError(f"{name} could not be read: {fault.strerror or fault}.") from None


def settings_for_format(format: Format) -> frozenset[str]:
    """Returns the names of all the read settings that may have an effect on a file of this format."""
    unused = frozenset() if format.open_member else FILE_SETTINGS - format.settings
    return frozenset(ReadSettings.declarations().keys() - unused)


def read_grid(path: Path, format: Format, settings: ReadSettings) -> tuple[CellGrid, Source]:
    """Reads all the cells of a file whose format has a layout, without looking for the table among them."""
    if format.read_grid is None:
        raise InputError(f"{quoted(path.name)} has no header row or last row to choose.")
    return format.read_grid(path, settings)


def table_in(grid: CellGrid, source: Source, settings: ReadSettings, is_whole: bool = True) -> Table:
    """Finds the table in a grid and builds it, with findings about what was set aside or assumed."""
    name = quoted(source.path.name)
    layout = find_layout(grid, settings, name if source.sheet is None else f"Sheet {quoted(source.sheet)} of {name}")
    if is_whole:
        check_rows_named(grid, layout, settings)
    check_shape(rows=len(layout.data))
    findings: tuple[Finding, ...] = (
        *_assumptions(source, settings),
        *grid.findings,
        *check_cell_counts(grid, layout, settings),
        *layout_findings(grid, layout, settings),
    )
    names = unique_names(layout.header_cells or [""] * len(layout.columns))
    rows = RowSelection(layout.data)
    columns = Lazy(len(names), lambda position: grid.column(layout.columns[position], names[position], rows))
    source = replace(
        source,
        header_row=None if layout.header is None else int(grid.row_numbers[layout.header]),
        set_aside=as_ranges(grid.row_numbers[layout.set_aside[layout.set_aside < layout.data[-1]]]),
        first_column=int(grid.column_numbers[layout.columns[0]]),
    )
    numbers = grid.row_numbers[layout.data]
    formulas = [grid.uncalculated.get(int(column)) for column in grid.column_numbers[layout.columns]]
    uncalculated = tuple(name for name, own in zip(names, formulas, strict=True) if own and np.isin(own, numbers).any())
    if uncalculated:
        findings += (Finding("uncalculated-formulas", "warning", never_calculated(uncalculated)),)
    return Table(names, columns, numbers, layout.header_cells, source, settings, findings, uncalculated)


def _refuse_inapplicable_settings(file: TableFile, settings: ReadSettings) -> None:
    for name in sorted(FILE_SETTINGS.intersection(settings.given()) - file.settings):
        label = settings.declarations()[name].label.lower()
        raise InputError(f"{quoted(file.path.name)} has no {label} to choose.", Remedy("Read it as it is", name, None))


def _assumptions(source: Source, settings: ReadSettings) -> Iterator[Finding]:
    if source.sheet is not None and len(source.sheets) > 1 and settings.sheet is None:
        message = f"Read the sheet {quoted(source.sheet)}."
        yield Finding("sheet-chosen", "info", message, remedies=(CHOOSE_SHEET,))
    if source.quote == "'" and settings.quoting is None:
        message = "Single quotation marks were taken to enclose cells, and are not part of their text."
        keep = Remedy("Keep them as text", "quoting", "none" if source.is_aligned else "standard")
        yield Finding("quoting-assumed", "info", message, remedies=(keep,))
    if source.encoding == "cp1252" and settings.encoding is None:
        message = "The file is not UTF-8 and was read as Western European. If letters look wrong, give its encoding."
        yield Finding("encoding-assumed", "info", message, remedies=(CHOOSE_ENCODING,))
