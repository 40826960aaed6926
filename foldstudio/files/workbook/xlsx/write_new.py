"""Writes a new workbook whose sheets each have a bold, frozen header row and a filter."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.errors import InputError
from foldstudio.files.file_format import OTHER_FORMATS
from foldstudio.files.workbook.parts import MOST_XML_PER_CELL, new_archive, write_part, write_small_part
from foldstudio.files.workbook.references import SHEET_COLUMNS, SHEET_ROWS, Area, column_letters
from foldstudio.files.workbook.xlsx.blank_parts import HEADER_STYLE, MAIN, STYLES, blank_parts, sheet_part
from foldstudio.files.workbook.xlsx.values import CellKind, has_long_numbers, sheet_values, text_values
from foldstudio.files.writing.new_table import NewTable, texts_of
from foldstudio.files.writing.text_bytes import bytes_of, joined
from foldstudio.table.cells.as_text import SURE_DIGITS, has_time_of_day
from foldstudio.table.table import Column

_ROWS_MEASURED = 200


def check_sheet_size(rows: int, columns: int) -> None:
    for count, most, what in (
        (rows, SHEET_ROWS - 1, "rows below its header"),
        (columns, SHEET_COLUMNS, "columns"),
    ):
        if count > most:
            raise InputError(
                f"An XLSX sheet holds {most:,} {what}, and this table has {count:,}. Write {OTHER_FORMATS}."
            )


def write_workbook(stream: BinaryIO, table: NewTable) -> None:
    write_sheets(stream, {"Data": table})


def write_sheets(stream: BinaryIO, sheets: Mapping[str, NewTable]) -> None:
    """Writes each table on a sheet of its name, which may hold only letters, digits and spaces."""
    for table in sheets.values():
        check_sheet_size(len(table), len(table.columns))
    areas = {name: Area(1, 0, len(table) + 1, len(table.columns) - 1) for name, table in sheets.items()}
    with new_archive(stream) as archive:
        for name, xml in blank_parts(areas).items():
            write_small_part(archive, name, xml)
        for number, (name, table) in enumerate(sheets.items(), 1):
            most_bytes = MOST_XML_PER_CELL * len(table) * len(table.columns) + len("&amp;") * table.nbytes
            write_part(archive, f"xl/{sheet_part(number)}", partial(_sheet, table, areas[name]), most_bytes)


def _sheet(table: NewTable, area: Area) -> Iterator[bytes | memoryview]:
    widths = "".join(
        f'<col min="{number}" max="{number}" width="{_width(name, column)}" customWidth="1"/>'
        for number, (name, column) in enumerate(zip(table.header, table.columns, strict=True), 1)
    )
    yield (
        f'<worksheet xmlns="{MAIN}"><dimension ref="{area.reference()}"/>'
        '<sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
        f"</sheetView></sheetViews><cols>{widths}</cols><sheetData>{_header_row(table.header)}"
    ).encode()
    # A block of midnights looks like the rest of its column.
    timed = STYLES | {CellKind.DATE: STYLES[CellKind.DATE_AND_TIME]}
    styles = [timed if has_time_of_day(column.cells) else STYLES for column in table.columns]
    for first, columns in table.blocks():
        yield _rows(columns, styles, first + 2)
    yield f'</sheetData><autoFilter ref="{area.reference()}"/></worksheet>'.encode()


def _width(name: str, column: Column) -> int:
    """Returns a column width that fits the name with its filter button, and the first cells."""
    longest = pc.max(pc.utf8_length(texts_of(column.cells[:_ROWS_MEASURED]))).as_py() or 0
    # Unlike text, a number that does not fit shows as ####, so one further down counts too.
    longest = max(longest, SURE_DIGITS + 1) if has_long_numbers(column) else longest
    longest = max(longest, len("2024-01-01 00:00:00")) if has_time_of_day(column.cells) else longest
    return min(50, max(9, len(name) + 4, longest + 2))


def _header_row(header: tuple[str, ...]) -> str:
    endings = text_values(pa.array(header), "The header").cell_endings(attributes=f' s="{HEADER_STYLE}"').to_pylist()
    cells = (f'<c r="{column_letters(index)}1"{ending}' for index, ending in enumerate(endings))
    return f'<row r="1">{"".join(cells)}</row>'


def _rows(columns: list[Column], styles: list[dict[CellKind, str]], first_number: int) -> memoryview:
    numbers = pa.array(np.arange(len(columns[0].cells)) + first_number).cast(pa.string())
    cells = []
    for index, column in enumerate(columns):
        endings = [one.cell_endings(attributes=f'"{styles[index][one.kind]}') for one in sheet_values(column)]
        cells.append(joined(f'<c r="{column_letters(index)}', numbers, pc.coalesce(*endings)).fill_null(""))
    return bytes_of(joined('<row r="', numbers, '">', *cells, "</row>"))
