"""What the import dialog shows of a file: its cells as they lie, and each reading setting with what was found."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from foldstudio.base.words import COLUMN, ROW, upper_first
from foldstudio.files.preview import FilePreview, preview_file
from foldstudio.files.text.dialect import Dialect
from foldstudio.files.workbook.references import column_letters
from foldstudio.table.numbers.decimal_mark import decimal_mark
from foldstudio.table.read_settings import ReadSettings
from foldstudio.ui.models.form.fields import Field, Option
from foldstudio.ui.models.grids.grid import Emphasis, GridColumn, GridData
from foldstudio.ui.models.notices import Notice, problem_notice

_WORDED: dict[str, dict[object, str]] = {
    "delimiter": {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Vertical bar", " ": "Space", ":": "Colon"},
    "quoting": {
        "standard": 'Standard: "5"" pipe"',
        "backslash": 'Backslash: "5\\" pipe"',
        "single": "Single: 'a, b'",
        "none": "None",
    },
    "decimal": {".": "Point: 1,234.5", ",": "Comma: 1.234,5"},
    "date_order": {
        "dmy": "Day, month, year",
        "mdy": "Month, day, year",
        "ymd": "Year, month, day",
        "numbers": "Plain numbers, not dates",
    },
    "encoding": {
        "utf-8": "UTF-8",
        "utf-16": "UTF-16",
        "cp1252": "Western European",
        "cp1250": "Central European",
        "cp1257": "Baltic",
        "cp1251": "Cyrillic",
        "cp1253": "Greek",
        "cp1254": "Turkish",
        "cp1255": "Hebrew",
        "cp1256": "Arabic",
        "cp874": "Thai",
        "cp1258": "Vietnamese",
        "cp932": "Japanese",
        "gb18030": "Simplified Chinese",
        "cp950": "Traditional Chinese",
        "cp949": "Korean",
        "mac-roman": "Western, old Mac",
        "cp850": "Western, DOS",
    },
}
_LABELS = {"missing": "Also missing", "decimal": "Decimals"}
_NOTES = {"header_row": "0 if the columns have no names.", "missing": "Blank, NA and N/A are missing already."}
_HINTS = {"missing": "Such as: unknown, -999", "keep_rows": "Such as: 7, 12-14", "drop_rows": "Such as: 7, 12-14"}
_EMPHASES: dict[str, Emphasis] = {"header": "strong", "set aside": "weak"}


@dataclass(frozen=True, eq=False)
class ImportView:
    fields: dict[str, Field]
    grid: GridData
    notice: Notice
    # The settings that were previewed, less any that the format has no use for; None if the file cannot be read so.
    usable: ReadSettings | None


def import_view(path: Path, settings: ReadSettings) -> ImportView:
    preview = preview_file(path, settings)
    found = _found(preview)
    fields = {name: _field(name, settings, found.get(name), preview) for name in preview.settable}
    given = {name: value for name, value in settings.given().items() if name in preview.settable}
    return ImportView(fields, _grid(preview), _notice(preview), None if preview.error else ReadSettings(**given))


def _found(preview: FilePreview) -> dict[str, object]:
    source, table = preview.source, preview.table
    if source is None:
        return {}
    found: dict[str, object] = {"sheet": source.sheet, "delimiter": source.delimiter, "encoding": source.encoding}
    found["member"] = source.packing and source.packing.member
    found["quoting"] = Dialect.of(source).quoting
    if table is not None:
        last_row = int(table.row_numbers[-1]) if preview.is_whole else None
        found |= {"header_row": source.header_row or 0, "last_row": last_row, "decimal": decimal_mark(table)}
    return found


def _field(name: str, settings: ReadSettings, found: object, preview: FilePreview) -> Field:
    declared, given = ReadSettings.declarations()[name], getattr(settings, name)
    worded = dict(_WORDED.get(name, {}))
    if name == "sheet" and preview.source is not None:
        worded = {sheet: sheet for sheet in preview.source.sheets}
    if name == "member":
        worded = {member: member for member in preview.members}
    seen = "" if given is not None or found is None else worded.get(found, str(found))
    automatic = Option(None, f"{seen} (found)" if seen else "Automatic")
    return Field(
        name,
        _LABELS.get(name, declared.label),
        declared.help,
        found if given is None and not worded else given,
        (automatic, *(Option(value, label) for value, label in worded.items())),
        _HINTS.get(name, "Automatic"),
        _NOTES.get(name, ""),
    )


def _grid(preview: FilePreview) -> GridData:
    rows = preview.rows
    texts = {
        "Read as": ["" if row.role == "unknown" else upper_first(row.role) for row in rows],
        **{column_letters(column): [row.cells[at] for row in rows] for at, column in enumerate(preview.columns)},
    }
    return GridData(
        tuple(GridColumn(name, pa.chunked_array([cells], pa.string())) for name, cells in texts.items()),
        np.array([row.number for row in rows], int),
        emphasis=lambda row: _EMPHASES.get(rows[row].role),
    )


def _notice(preview: FilePreview) -> Notice:
    table = preview.table
    if table is None:
        assert preview.error is not None
        return problem_notice(preview.error, "The file cannot be read this way")
    columns = COLUMN.counted(len(table.names))
    if not preview.is_whole:
        return Notice("passed", "The file is large, so only its start is shown.", heading=columns)
    text = "\n".join(finding.message for finding in table.findings)
    doubts = any(finding.severity != "info" for finding in table.findings)
    return Notice("warning" if doubts else "passed", text, heading=f"{ROW.counted(len(table))}, {columns}")
