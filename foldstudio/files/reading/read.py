"""Reads the table in a file of any format. A format's library is loaded only when it is needed."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.remedy import Remedy
from foldstudio.base.words import quoted
from foldstudio.files.reading.decoding import CHOOSE_ENCODING
from foldstudio.files.reading.formats import file_format, misnamed_findings
from foldstudio.files.reading.grid import Grid, Rows
from foldstudio.files.reading.layout import find_layout
from foldstudio.files.reading.layout_findings import layout_findings
from foldstudio.files.reading.ragged import check_cell_counts
from foldstudio.table.column_names import unique_names
from foldstudio.table.lazy import Lazy
from foldstudio.table.limits import check_shape
from foldstudio.table.read_settings import ReadSettings
from foldstudio.table.source import Source
from foldstudio.table.table import Table

_SETTINGS_WITHOUT_MEANING = {
    "csv": ("sheet",),
    "parquet": ("sheet", "header_row", "last_row", "delimiter", "encoding"),
    "workbook": ("delimiter", "encoding"),
}


def read_table(path: str | os.PathLike[str], settings: ReadSettings | None = None) -> Table:
    path, settings = Path(path), settings or ReadSettings()
    with explained_faults(path):
        format = file_format(path)
        _refuse_settings_without_meaning(format, settings)
        table = _table(path.absolute(), format, settings)
    return replace(table, findings=(*misnamed_findings(path, format), *table.findings))


def file_sha256(path: str | os.PathLike[str]) -> str:
    with explained_faults(Path(path)), Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def explained_faults(path: Path) -> Iterator[None]:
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


def described(source: Source) -> str:
    """The file or the sheet, to begin a message with."""
    name = quoted(source.path.name)
    return name if source.sheet is None else f"Sheet {quoted(source.sheet)} of {name}"


def _refuse_settings_without_meaning(format: str, settings: ReadSettings) -> None:
    kind = format if format in _SETTINGS_WITHOUT_MEANING else "workbook"
    for name in _SETTINGS_WITHOUT_MEANING[kind]:
        if name in settings.given():
            file = {"csv": "A text file", "parquet": "A Parquet file", "workbook": "A workbook"}[kind]
            label = settings.declarations()[name].label.lower()
            raise InputError(f"{file} has no {label} to choose.", Remedy("Read it as it is", name, None))


def _table(path: Path, format: str, settings: ReadSettings) -> Table:
    if format == "parquet":
        from foldstudio.files.reading.parquet import read_parquet

        return read_parquet(path, settings)
    if format == "csv":
        from foldstudio.files.reading.delimited import read_delimited

        return _table_in(*read_delimited(path, settings), settings)
    from foldstudio.files.reading.workbooks import read_workbook

    return _table_in(*read_workbook(path, format, settings.sheet), settings)


def _table_in(grid: Grid, source: Source, settings: ReadSettings) -> Table:
    layout = find_layout(grid, settings, described(source))
    check_shape(rows=len(layout.data))
    findings = (
        *_assumptions(source, settings),
        *check_cell_counts(grid, layout, settings),
        *layout_findings(grid, layout, settings),
    )
    names = unique_names(layout.header_cells or [""] * len(layout.columns))
    rows = Rows(layout.data)
    columns = Lazy(len(names), lambda position: grid.column(layout.columns[position], names[position], rows))
    source = replace(
        source,
        header_row=None if layout.header is None else int(grid.row_numbers[layout.header]),
        first_column=int(grid.column_numbers[layout.columns[0]]),
    )
    return Table(names, columns, grid.row_numbers[layout.data], layout.header_cells, source, settings, findings)


def _assumptions(source: Source, settings: ReadSettings) -> Iterator[Finding]:
    if source.sheet is not None and len(source.sheets) > 1 and settings.sheet is None:
        chosen = f"Of the {len(source.sheets)} sheets, {{}} was read: the visible one with the most cells."
        yield Finding(
            "sheet-chosen", "info", chosen.format(quoted(source.sheet)), remedies=(Remedy("Choose the sheet", "sheet"),)
        )
    if source.encoding == "cp1252" and settings.encoding is None:
        message = (
            "The file is not UTF-8 and was read as Western European text. If letters look wrong, give its encoding."
        )
        yield Finding("encoding-assumed", "info", message, remedies=(CHOOSE_ENCODING,))
