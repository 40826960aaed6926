"""Reads a file of SPSS, Stata or SAS: its cells, with dates as dates and declared missing values blank, and labels."""

import hashlib
import io
import struct
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyreadstat

from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.progress import report_progress
from foldstudio.base.words import quoted
from foldstudio.files.file_format import damaged
from foldstudio.files.statistical.dates import as_shown
from foldstudio.files.statistical.records import RecordFile
from foldstudio.files.statistical.spss import SpssFile
from foldstudio.files.statistical.stata import StataFile
from foldstudio.files.statistical.text import AS_STORED, Decoder, codec_of, stored_bytes
from foldstudio.files.statistical.transport import TransportFile
from foldstudio.files.text.decoding import CHOOSE_ENCODING, codec_name
from foldstudio.files.without_layout import table_without_layout
from foldstudio.table.cells.as_text import cell_text, is_text
from foldstudio.table.read_settings import ReadSettings
from foldstudio.table.size_limits import check_shape, check_size
from foldstudio.table.source import Source
from foldstudio.table.table import Column, Table

LIBRARY_FAULTS = (pyreadstat.ReadstatError, pyreadstat.PyreadstatError)
_PROGRESS_BYTES = 2**20
RECORD_FILES: dict[str, Callable[[bytes], RecordFile]] = {"sav": SpssFile, "dta": StataFile, "xpt": TransportFile}
_READERS: dict[str, Callable[..., Any]] = {
    "sav": pyreadstat.read_sav,
    "dta": pyreadstat.read_dta,
    "xpt": pyreadstat.read_xport,
    "sas7bdat": pyreadstat.read_sas7bdat,
}
_ENCODING_ASSUMED = Finding(
    "encoding-assumed",
    "info",
    "Some text is not UTF-8 and was read as Western European. If letters look wrong, give the file's encoding.",
    remedies=(CHOOSE_ENCODING,),
)


def read_data_file(format: str, path: Path, settings: ReadSettings) -> Table:
    content = path.read_bytes()
    try:
        file = DataFile(format, content, settings.encoding)
        columns = file.columns()
    except (*LIBRARY_FAULTS, ValueError, LookupError, OverflowError, struct.error, zlib.error) as fault:
        if isinstance(fault, UnicodeError) or "encoding" in str(fault) or "character set" in str(fault):
            message = f"The text in {quoted(path.name)} cannot be read. Give its encoding, such as cp1252."
            raise InputError(message, CHOOSE_ENCODING) from None
        raise damaged(path) from None
    source = Source(path, format, hashlib.sha256(content).hexdigest(), encoding=file.decoder.encoding)
    header, cells = tuple(one.name for one in columns), [one.cells for one in columns]
    table = table_without_layout(source, header, cells, settings)
    columns = [replace(one, name=name) for one, name in zip(columns, table.names, strict=True)]
    return replace(table, columns=columns, findings=(_ENCODING_ASSUMED,) if file.decoder.has_guessed else ())


class DataFile:
    """A data file gives the dictionary and the columns of the bytes of an SPSS, Stata or SAS file."""

    def __init__(self, format: str, content: bytes, encoding: str | None = None) -> None:
        self._format, self._content = format, content
        self.rows = RECORD_FILES[format](content) if format in RECORD_FILES else None
        self.decoder = Decoder(codec_name(encoding).removesuffix("-sig") if encoding else self._stated_encoding())
        # Its texts are not decoded. Without user_missing, SPSS's declared missing values are left out of it.
        options: dict[str, Any] = {"user_missing": True} if format == "sav" else {}
        self.dictionary = self.by_library(metadataonly=True, **options)[1]
        self._keys: list[str] = self.dictionary.column_names
        self.names = self._decoded(self._keys)
        check_shape(self.dictionary.number_rows or 0, len(self.names))
        check_size((self.dictionary.number_rows or 0) * 8 * len(self.names), "unpacked")

    def by_library(self, encoding: str | None = AS_STORED, **options: object) -> tuple[Any, Any]:
        """Returns the stored values and the dictionary, as pyreadstat reads them."""
        with _WatchedStream(self._content) as stream:
            cells, dictionary = _READERS[self._format](
                stream, encoding=encoding, disable_datetime_conversion=True, **options
            )
        return cells, dictionary

    def columns(self) -> list[Column]:
        descriptions = self._decoded(label or "" for label in self.dictionary.column_labels)
        columns = list[Column]()
        for key, name, description, stored in zip(self._keys, self.names, descriptions, self._stored(), strict=True):
            report_progress("Reading the file", len(columns) / len(self.names))
            columns.append(self._column(key, name, description, stored))
        return columns

    def holds_text(self, key: str) -> bool:
        return bool(self.dictionary.readstat_variable_types[key] == "string")

    def _stated_encoding(self) -> str | None:
        """Returns the encoding that the file states. Stata's files often hold text from before it used UTF-8."""
        if self._format in ("dta", "xpt"):
            return None
        stated = self.rows.named_encoding if isinstance(self.rows, SpssFile) else ""
        # No column is asked for, so that no label has to be decoded.
        stated = stated or self.by_library(encoding=None, metadataonly=True, usecols=[""])[1].file_encoding
        return codec_of(stated) if stated else None

    def _stored(self) -> Iterator[pa.Array]:
        """Yields each column's numbers, or the bytes of its texts."""
        if self.rows is None:
            values = self.by_library(output_format="dict")[0]
            yield from (self.as_array(key, values.pop(key)) for key in self._keys)
            return
        fields = dict(zip(self._keys, self.rows.fields, strict=True))
        in_pieces = [key for key, field in fields.items() if field.kind == "apart" and self._format == "sav"]
        values = self.by_library(usecols=in_pieces, output_format="dict")[0] if in_pieces else {}
        for key, field in fields.items():
            if key in values:
                yield self.as_array(key, values[key])
            else:
                yield self.rows.texts(field) if self.holds_text(key) else self.rows.numbers(field)

    def as_array(self, key: str, values: list[Any]) -> pa.Array:
        if self.holds_text(key):
            return stored_bytes([one if isinstance(one, str) else "" for one in values])
        return pa.array(values, pa.float64(), from_pandas=True)

    def _decoded(self, texts: Iterable[Any]) -> list[Any]:
        """Returns texts of the dictionary decoded, and its numbers as they are."""
        given = list(texts)
        decoded = iter(self.decoder.texts(stored_bytes([one for one in given if isinstance(one, str)])).to_pylist())
        return [next(decoded) if isinstance(one, str) else one for one in given]

    def _column(self, key: str, name: str, description: str, stored: pa.Array) -> Column:
        cells = self.decoder.column(stored) if self.holds_text(key) else stored
        for span in self.dictionary.missing_ranges.get(key, ()):
            low, high = self._decoded((span["lo"], span["hi"]))
            is_declared = pc.and_(pc.greater_equal(cells, low), pc.less_equal(cells, high))
            cells = pc.if_else(is_declared, pa.scalar(None, cells.type), cells)
        labels = self.dictionary.variable_value_labels.get(key, {})
        # Among numbers, a letter is the code of a tagged missing value.
        labels = {code: text for code, text in labels.items() if isinstance(code, str) == is_text(cells) and text}
        codes = cell_text(pa.array(self._decoded(labels))).to_pylist() if labels else []
        if not is_text(cells):
            cells = as_shown(cells, self._format, self.dictionary.original_variable_types.get(key) or "")
        value_labels = dict(zip(codes, self._decoded(labels.values()), strict=True)) if labels else {}
        return Column(name, pa.chunked_array([cells]), value_labels=value_labels, description=description)


class _WatchedStream(io.BytesIO):
    """pyreadstat holds Python's lock and reports no progress. Its calls of `read` let the window run, and cancel."""

    def __init__(self, content: bytes) -> None:
        super().__init__(content)
        self._size, self._reported = len(content), 0
        self._stop: BaseException | None = None

    def read(self, size: int | None = -1, /) -> bytes:
        try:
            if abs(self.tell() - self._reported) > _PROGRESS_BYTES:
                self._reported = self.tell()
                report_progress("Reading the file", min(1, self._reported / self._size))
            return super().read(size)
        except BaseException as stop:
            # pyreadstat would call it a fault of the file.
            self._stop = stop
            raise

    def __exit__(self, *_: object) -> None:
        if self._stop:
            raise self._stop from None
