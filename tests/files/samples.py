"""Small files to read, and ways to look at what was read."""

import xlsxwriter

from foldstudio.files.read import read_table
from foldstudio.table.cells.as_text import cell_text
from foldstudio.table.read_settings import ReadSettings

HEADER = ["policy", "region", "claim"]
DATA = [["P1", "north", "10.5"], ["P1", "south", "20"], ["P2", "north", "30"], ["P3", "east", "45"]]
CLEAN = "".join(",".join(row) + "\n" for row in (HEADER, *DATA))


def read_text(folder, text, name="data.csv", **settings):
    path = folder / name
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_table(path, ReadSettings(**settings))


def write_workbook(path, sheets, finish=None, at=(0, 0)):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for offset, row in enumerate(rows):
                sheet.write_row(at[0] + offset, at[1], row)
        if finish:
            finish(book)
    return path


def rows_of(table):
    columns = [[cell or "" for cell in cell_text(column.cells).to_pylist()] for column in table.columns]
    return [list(row) for row in zip(*columns, strict=True)]


def findings_of(table):
    return {finding.code: finding for finding in table.findings}
