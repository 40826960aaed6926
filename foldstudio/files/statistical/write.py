"""Writes SPSS, Stata and SAS transport files. Each is read back first, and refused if any value differs."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyreadstat

from foldstudio.base.errors import InputError
from foldstudio.base.progress import report_progress
from foldstudio.base.words import quoted
from foldstudio.files.file_format import OTHER_FORMATS, CopyJob
from foldstudio.files.statistical.names import WRITTEN_FORMATS, names_as_written
from foldstudio.files.statistical.read import LIBRARY_FAULTS, RECORD_FILES, DataFile
from foldstudio.files.statistical.text import AS_STORED
from foldstudio.files.statistical.transport import TransportFile
from foldstudio.files.writing.new_table import WRITING, NewTable, texts_of
from foldstudio.table.cells.arrow import flags, one_array
from foldstudio.table.cells.as_text import is_date, is_number, is_text, plain_cells
from foldstudio.table.table import Column

_WRITERS: dict[str, Callable[..., None]] = {
    ".sav": pyreadstat.write_sav,
    ".zsav": partial(pyreadstat.write_sav, compress=True),
    ".dta": pyreadstat.write_dta,
    ".xpt": pyreadstat.write_xport,
}
# For days and then for moments: the display format, the day that 0 stands for, and the microseconds in a unit.
_CLOCKS = {
    "sav": (("SDATE10", "1582-10-14", 10**6), ("DATETIME20", "1582-10-14", 10**6)),
    "dta": (("%td", "1960-01-01", 86_400 * 10**6), ("%tc", "1960-01-01", 10**3)),
    "xpt": (("YYMMDD10.", "1960-01-01", 86_400 * 10**6), ("DATETIME20.", "1960-01-01", 10**6)),
}
_MOST_LABEL_BYTES = 80
_WAY_OUT = f"Write {OTHER_FORMATS}."


def labelled_copy(job: CopyJob) -> tuple[bytes, dict[str, str]]:
    """Returns the source file with the labels added, and the names that had to change. SAS7BDAT becomes XPT."""
    source = DataFile(job.source.format, job.original.read(), job.table.settings.encoding)
    own = source.names if source.rows else names_as_written(job.suffix, source.names)
    rows = source.rows or _as_transport(source, own)
    rows.encoding = job.source.encoding or rows.encoding
    expected = [replace(one, name=name) for one, name in zip(job.table.columns, own, strict=True)]
    added = [one.name for one in job.labels if one.fills is None]
    allowed = dict(zip(added, names_as_written(job.suffix, [*own, *added])[len(own) :], strict=True))
    labels = [replace(one, name=allowed.get(one.name, one.name)) for one in job.labels]
    for one in labels:
        if one.fills is None:
            expected.append(one.as_column())
        else:
            expected[one.fills] = replace(expected[one.fills], cells=one.filled_into(expected[one.fills].cells))
    try:
        content = rows.with_labels(labels, job.suffix)
    except UnicodeEncodeError as fault:
        raise InputError(f"A file in {rows.encoding} cannot hold the text {quoted(fault.object)}. {_WAY_OUT}") from None
    encoding = job.table.settings.encoding if source.rows else rows.encoding
    _verify(DataFile(WRITTEN_FORMATS[job.suffix], content, encoding), expected, job.suffix)
    renamed = zip([*source.names, *added], [*own, *allowed.values()], strict=True)
    return content, {given: written for given, written in renamed if given != written}


def new_file(suffix: str, table: NewTable) -> bytes:
    """Returns a new file with the table's cells, and such value labels and descriptions as the format can hold."""
    format = WRITTEN_FORMATS[suffix]
    columns = [
        replace(one, name=name, cells=_storable(one), description=one.description or _former_name(given, name))
        for one, given, name in zip(table.columns, table.header, names_as_written(suffix, table.header), strict=True)
    ]
    values, displays = {}, {}
    for column in columns:
        cells = column.cells
        if is_date(cells):
            displays[column.name], epoch, unit = _CLOCKS[format][pa.types.is_timestamp(cells.type)]
            cells = pa.array((cells.to_numpy() - np.datetime64(epoch, "us")) / np.timedelta64(unit, "us"))
        values[column.name] = one_array(cells)
    options: dict[str, Any] = {
        "variable_format": displays,
        "column_labels": [one.description or None for one in columns],
    }
    if format != "xpt":
        options["variable_value_labels"] = {one.name: own for one in columns if (own := _value_labels(one, format))}
    content = _written(suffix, values, options)
    _verify(DataFile(format, content), columns, suffix)
    return content


def _as_transport(source: DataFile, names: list[str]) -> TransportFile:
    """Converts a .sas7bdat file, with its numbers, formats, labels, special missing values and encoding."""
    dictionary, stored = source.dictionary, source.by_library(user_missing=True)[0]
    values, displays, descriptions, tags = {}, {}, {}, {}
    for place, (key, name) in enumerate(zip(dictionary.column_names, names, strict=True)):
        cells = stored.pop(key)
        if cells.dtype != np.float64 and not source.holds_text(key):
            numbers = pd.to_numeric(cells, errors="coerce")
            tags[place], cells = cells[numbers.isna()].dropna(), numbers
        values[name] = source.as_array(key, cells.tolist())
        if source.holds_text(key):
            values[name] = values[name].view(pa.string())
        if shown := dictionary.original_variable_types[key]:
            displays[name] = shown
        former_name = "" if source.names[place] == name else key
        descriptions[name] = (dictionary.column_labels[place] or former_name).encode(AS_STORED)
    options = {
        "variable_format": displays,
        # pyreadstat would write the labels as UTF-8.
        "column_labels": ["?" * len(label) or None for label in descriptions.values()],
        "table_name": names_as_written(".xpt", [dictionary.table_name or "DATASET"])[0],
    }
    file = TransportFile(_written(".xpt", values, options)).with_descriptions(descriptions)
    file.records = file.records.copy()
    # A special missing value has a letter in place of the dot of a plain one.
    for place, letters in tags.items():
        file.records[letters.index, file.fields[place].offset] = letters.to_numpy("S1").view(np.uint8)
    return file


def _written(suffix: str, values: dict[str, pa.Array], options: dict[str, Any]) -> bytes:
    """Returns a file of these doubles and texts. pyreadstat is slow at rows, so it writes only one of full width."""
    report_progress(WRITING)
    widths = {name: pc.max(pc.binary_length(one)).as_py() or 1 for name, one in values.items() if is_text(one)}
    if suffix == ".xpt":
        names = [*values, options.get("table_name") or ""]
        options = options | {"file_format_version": _transport_version(names, max(widths.values(), default=0), options)}
    widest = pd.DataFrame({name: ["x" * widths[name] if name in widths else 0.0] for name in values})
    file = RECORD_FILES[WRITTEN_FORMATS[suffix]](_by_library(suffix, widest, options))
    if all(field.kind != "apart" for field in file.fields):
        return file.with_rows(list(values.values()), suffix)
    filled = {name: one.fill_null("") if name in widths else one for name, one in values.items()}
    return _by_library(suffix, pa.table(filled).to_pandas(), options)


def _by_library(suffix: str, frame: pd.DataFrame, options: dict[str, Any]) -> bytes:
    with TemporaryDirectory() as folder:
        try:
            _WRITERS[suffix](frame, path := Path(folder, "data"), **options)
        except LIBRARY_FAULTS as fault:
            raise InputError(f"The table cannot be written as {suffix}: {str(fault).rstrip('.')}. {_WAY_OUT}") from None
        return path.read_bytes()


def _transport_version(names: list[str], text_bytes: int, options: dict[str, Any]) -> int:
    """Returns 5, which every program reads, unless a name, label or text is too long for it."""
    formats = [one.rstrip("0123456789.") for one in options["variable_format"].values()]
    label_bytes = max(len((label or "").encode()) for label in options["column_labels"])
    return 5 if max(map(len, names + formats)) <= 8 and label_bytes <= 40 and text_bytes <= 200 else 8


def _storable(column: Column) -> pa.ChunkedArray:
    """Returns the cells as doubles, dates or text. Numbers that a double would round, such as long IDs, become text."""
    cells = plain_cells(column.cells)
    if is_date(cells) and getattr(cells.type, "tz", None) is None:
        return cells
    if pa.types.is_boolean(cells.type) or (is_number(cells) and not pa.types.is_decimal(cells.type)):
        try:
            numbers = cells.cast(pa.float64())
            return pc.if_else(pc.is_nan(numbers), None, numbers)
        except pa.ArrowInvalid:
            pass
    return pa.chunked_array([texts_of(cells)])


def _value_labels(column: Column, format: str) -> dict[Any, str]:
    """Returns the labels by stored value. Stata labels only whole numbers."""
    if is_text(column.cells):
        return dict(column.value_labels) if format == "sav" else {}
    labels = {float(code): text for code, text in column.value_labels.items()}
    return labels if format == "sav" else {int(code): text for code, text in labels.items() if code.is_integer()}


def _former_name(given: str, written: str) -> str:
    return "" if given == written else given.encode()[:_MOST_LABEL_BYTES].decode(errors="ignore")


def _verify(written: DataFile, expected: Sequence[Column], suffix: str) -> None:
    for found, column in zip(written.columns(), expected, strict=True):
        report_progress("Checking the written table")
        if found.name != column.name or not _are_equal(one_array(found.cells), one_array(column.cells)):
            raise InputError(f"A {suffix} file would change values of {quoted(column.name)}. {_WAY_OUT}")


def _are_equal(found: pa.Array, expected: pa.Array) -> bool:
    if found.equals(expected):
        return True
    if len(found) != len(expected):
        return False
    if is_number(found) and is_number(expected):
        return bool(found.cast(pa.float64()).equals(expected.cast(pa.float64())))
    # SPSS and SAS fill up every text with spaces, so trailing ones mean nothing there.
    first, second = (pc.utf8_rtrim(texts_of(one), " ").fill_null("") for one in (found, expected))
    return bool(flags(pc.equal(first, second)).all())
