"""Reads a file of SPSS, Stata or SAS: its cells, with dates as dates and declared missing values blank, and labels."""

import hashlib
import io
import struct
import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyreadstat

from foldstudio.base.errors import InputError
from foldstudio.base.progress import report_progress
from foldstudio.base.words import quoted
from foldstudio.files.file_format import damaged
from foldstudio.files.statistical.dates import as_shown
from foldstudio.files.statistical.records import RecordFile, blank_as_null, decoded
from foldstudio.files.statistical.spss import SpssFile
from foldstudio.files.statistical.stata import StataFile
from foldstudio.files.statistical.transport import TransportFile
from foldstudio.files.text.decoding import CHOOSE_ENCODING, codec_name
from foldstudio.files.without_layout import table_without_layout
from foldstudio.table.cells.as_text import cell_text, is_text
from foldstudio.table.read_settings import ReadSettings
from foldstudio.table.size_limits import check_shape, check_size
from foldstudio.table.source import Source
from foldstudio.table.table import Column, Table

LIBRARY_FAULTS = (pyreadstat.ReadstatError, pyreadstat.PyreadstatError)
_CELLS_AT_ONCE = 500_000
RECORD_FILES: dict[str, Callable[[bytes], RecordFile]] = {"sav": SpssFile, "dta": StataFile, "xpt": TransportFile}
_READERS: dict[str, Callable[..., Any]] = {
    "sav": pyreadstat.read_sav,
    "dta": pyreadstat.read_dta,
    "xpt": pyreadstat.read_xport,
    "sas7bdat": pyreadstat.read_sas7bdat,
}


def read_data_file(format: str, path: Path, settings: ReadSettings) -> Table:
    content = path.read_bytes()
    try:
        columns = DataFile(format, content, settings.encoding).columns()
    except (*LIBRARY_FAULTS, ValueError, LookupError, OverflowError, struct.error, zlib.error) as fault:
        if isinstance(fault, UnicodeError) or "encoding" in str(fault) or "character set" in str(fault):
            message = f"The text in {quoted(path.name)} cannot be read. Give its encoding, such as cp1252."
            raise InputError(message, CHOOSE_ENCODING) from None
        raise damaged(path) from None
    source = Source(path, format, hashlib.sha256(content).hexdigest())
    header, cells = tuple(one.name for one in columns), [one.cells for one in columns]
    table = table_without_layout(source, header, cells, settings)
    return replace(table, columns=[replace(one, name=name) for one, name in zip(columns, table.names, strict=True)])


class DataFile:
    """A data file gives the dictionary and the columns of the bytes of an SPSS, Stata or SAS file."""

    def __init__(self, format: str, content: bytes, encoding: str | None = None) -> None:
        self._format, self._content, self._encoding = format, content, encoding and codec_name(encoding)
        self.rows = RECORD_FILES[format](content) if format in RECORD_FILES else None
        # Without user_missing, SPSS's declared missing values are left out of the dictionary.
        self.dictionary = self.by_library(metadataonly=True, **({"user_missing": True} if format == "sav" else {}))[1]
        self.names: list[str] = self.dictionary.column_names
        check_shape(self.dictionary.number_rows or 0, len(self.names))
        check_size((self.dictionary.number_rows or 0) * 8 * len(self.names), "unpacked")

    def by_library(self, **options: object) -> tuple[dict[str, Any], Any]:
        """Returns the stored values by column, and the dictionary, as pyreadstat reads them."""
        options |= {"encoding": self._encoding, "disable_datetime_conversion": True, "output_format": "dict"}
        cells, dictionary = _READERS[self._format](_SharedStream(self._content), **options)
        return cells, dictionary

    def columns(self) -> list[Column]:
        return [self._column(name, cells) for name, cells in zip(self.names, self._stored(), strict=True)]

    def _stored(self) -> list[pa.Array]:
        if self.rows is None:
            return self._sas_columns()
        fields = dict(zip(self.names, self.rows.fields, strict=True))
        apart = [name for name, field in fields.items() if field.kind == "apart"]
        long_texts = self.by_library(usecols=apart)[0] if apart else {}
        encoding, columns = self._encoding or self.dictionary.file_encoding, list[pa.Array]()
        for name, field in fields.items():
            report_progress("Reading the file", len(columns) / len(fields))
            if name in long_texts:
                columns.append(self.as_array(name, long_texts[name]))
            else:
                columns.append(self.rows.texts(field, encoding) if field.kind == "text" else self.rows.numbers(field))
        return columns

    def _sas_columns(self) -> list[pa.Array]:
        """Reads a .sas7bdat file with pandas, which is several times as fast as pyreadstat and can be cancelled."""
        from pandas.io.sas import sas7bdat

        options: dict[str, Any] = {"convert_dates": False, "convert_text": False, "blank_missing": False}
        # read_sas would convert dates by rules of its own. The stubs lack this constructor.
        reader = cast(Any, sas7bdat.SAS7BDATReader)(io.BytesIO(self._content), **options)
        if reader.row_count != self.dictionary.number_rows:  # Rows marked as deleted, which pandas would read.
            values = self.by_library()[0]
            return [self.as_array(name, values[name]) for name in self.names]
        pieces, step = list[list[pa.Array]](), max(1, _CELLS_AT_ONCE // len(self.names))
        kinds = [pa.binary() if kind == b"s" else pa.float64() for kind in reader.column_types()]
        for first in range(0, reader.row_count, step):
            report_progress("Reading the file", first / reader.row_count)
            stored = (cells.to_numpy() for _, cells in reader.read(step).items())
            pieces.append(
                [pa.array(one, kind, from_pandas=one.dtype != object) for one, kind in zip(stored, kinds, strict=True)]
            )
        columns = [
            pa.concat_arrays([piece[at] for piece in pieces] or [pa.nulls(0, kind)]) for at, kind in enumerate(kinds)
        ]
        if len(columns[0]) != reader.row_count:
            raise ValueError("The file is cut off.")
        encoding = self._encoding or self.dictionary.file_encoding
        return [blank_as_null(decoded(one, encoding)) if one.type == pa.binary() else one for one in columns]

    def as_array(self, name: str, values: Any) -> pa.Array:
        if self.dictionary.readstat_variable_types[name] == "string":
            return blank_as_null(pa.array(values, pa.string(), from_pandas=True))
        return pa.array(np.asarray(values, np.float64), from_pandas=True)

    def _column(self, name: str, cells: pa.Array) -> Column:
        for span in self.dictionary.missing_ranges.get(name, ()):
            is_declared = pc.and_(pc.greater_equal(cells, span["lo"]), pc.less_equal(cells, span["hi"]))
            cells = pc.if_else(is_declared, pa.scalar(None, cells.type), cells)
        labels = self.dictionary.variable_value_labels.get(name, {})
        # Among numbers, a letter is the code of a tagged missing value.
        labels = {code: text for code, text in labels.items() if isinstance(code, str) == is_text(cells) and text}
        codes = cell_text(pa.array(list(labels))).to_pylist() if labels else []
        if not is_text(cells):
            cells = as_shown(cells, self._format, self.dictionary.original_variable_types.get(name) or "")
        return Column(
            name,
            pa.chunked_array([cells]),
            value_labels=dict(zip(codes, labels.values(), strict=True)),
            description=self.dictionary.column_names_to_labels.get(name) or "",
        )


class _SharedStream(io.BytesIO):
    """pyreadstat holds Python's lock while it reads. Each call of this `read` lets the window's thread run."""

    def read(self, size: int | None = -1, /) -> bytes:
        return super().read(size)
