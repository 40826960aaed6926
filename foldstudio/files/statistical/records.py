"""Holds rows as records of one width, and converts their fields to and from Arrow columns."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from foldstudio.base.arrays import Bytes, Floats
from foldstudio.base.errors import InputError
from foldstudio.base.words import quoted
from foldstudio.files.writing.new_table import LabelColumn, label_cells
from foldstudio.table.cells.as_text import is_number
from foldstudio.table.size_limits import check_shape


@dataclass(frozen=True)
class RecordField:
    """A field says where one column lies in each record."""

    offset: int
    width: int
    # "text", a NumPy type such as "<f8", or "apart" for long text that is not stored in one piece.
    kind: str
    # How many decimals SPSS is to show in a new column.
    decimals: int = 0

    def of(self, records: Bytes) -> Bytes:
        return records[:, self.offset : self.offset + self.width]


class RecordFile(ABC):
    """A record file is a parsed file with one row of bytes for each row of data, and a field for each column."""

    # The byte that fills up a short text.
    padding: ClassVar[bytes] = b" "
    # The encoding in which names and labels are added.
    encoding = "utf-8"
    records: Bytes
    fields: list[RecordField]

    @abstractmethod
    def numbers(self, field: RecordField) -> pa.Array:
        """Returns a field's numbers, with null for the format's own missing values."""

    @abstractmethod
    def number_bytes(self, values: Floats, field: RecordField) -> Bytes:
        """Returns numbers as the field stores them, one to a row. NaN becomes the plain missing value."""

    @abstractmethod
    def new_field(self, offset: int, text_width: int | None, has_decimals: bool = False) -> RecordField:
        """Returns the field for a new column of text of this width, or else of numbers."""

    @abstractmethod
    def rebuilt(self, records: Bytes, added: dict[str, RecordField], suffix: str) -> bytes:
        """Returns the whole file with these records, and with the added columns in its dictionary."""

    def texts(self, field: RecordField) -> pa.Array:
        """Returns the bytes of a field's texts without their filling, as a dictionary of the distinct ones."""
        block = np.ascontiguousarray(field.of(self.records))
        fixed = pa.FixedSizeBinaryArray.from_buffers(pa.binary(field.width), len(block), [None, pa.py_buffer(block)])
        coded = fixed.dictionary_encode()
        # NumPy's strings end at their first zero byte when Arrow takes them, as these formats' do.
        stored = pa.array(np.frombuffer(coded.dictionary.buffers()[1], f"S{field.width}", len(coded.dictionary)))
        if self.padding == b" ":
            stored = pc.ascii_rtrim(stored.view(pa.string()), " ").view(pa.binary())
        return pa.DictionaryArray.from_arrays(coded.indices, stored)

    def with_rows(self, columns: Sequence[pa.Array], suffix: str) -> bytes:
        """Returns the file with other rows, given as a column of doubles or text for each field."""
        records = np.zeros((len(columns[0]), self.records.shape[1]), np.uint8)
        for field, cells in zip(self.fields, columns, strict=True):
            if field.kind != "text":
                field.of(records)[:] = self.number_bytes(cells.to_numpy(zero_copy_only=False), field)
                continue
            # ascii_rpad counts bytes, whatever the characters.
            padded = pc.ascii_rpad(cells.fill_null(""), field.width, self.padding.decode()).cast(pa.binary(field.width))
            field.of(records)[:] = records_in(padded.buffers()[1], 0, len(records), field.width)
        return self.rebuilt(records, {}, suffix)

    def with_labels(self, labels: Sequence[LabelColumn], suffix: str) -> bytes:
        """Returns the file with the labels added or filled in, and every other byte of its rows as it was."""
        added, width = {}, self.records.shape[1]
        for one in labels:
            if one.fills is None:
                sizes = (len(label.encode(self.encoding)) for label in one.labels)
                text_width = None if _numbers(one) is not None else max(sizes)
                added[one.name] = self.new_field(width, text_width, one.holds_decimals)
                width += added[one.name].width
        records = np.empty((len(self.records), width), np.uint8)
        records[:, : self.records.shape[1]] = self.records
        for one in labels:
            field = added[one.name] if one.fills is None else self.fields[one.fills]
            rows = slice(None) if one.fills is None else one.codes >= 0
            field.of(records)[rows] = self._label_bytes(one, field)[one.codes[rows]]
        return self.rebuilt(records, added, suffix)

    def _label_bytes(self, column: LabelColumn, field: RecordField) -> Bytes:
        """Returns each label as the field stores it, and then a blank, which the code -1 picks."""
        if field.kind == "text":
            texts = [label.encode(self.encoding).ljust(field.width, self.padding) for label in (*column.labels, "")]
            if max(map(len, texts)) == field.width:
                return as_bytes(np.array(texts))
        elif field.kind != "apart" and (numbers := _numbers(column)) is not None:
            return self.number_bytes(np.append(numbers, np.nan), field)
        raise InputError(f"The column {quoted(column.name)} has no room for the new labels. Write CSV instead.")


def records_in(content: bytes, start: int, rows: int, width: int) -> Bytes:
    """Returns a view of the records. Raises ValueError if the file is too short for them."""
    check_shape(rows=rows)
    return np.frombuffer(content, np.uint8, rows * width, start).reshape(rows, width)


def values_in(records: Bytes, field: RecordField) -> NDArray[Any]:
    """Returns a field's numbers as they are stored, in this machine's byte order."""
    kind = np.dtype(field.kind)
    return field.of(records).view(kind)[:, 0].astype(kind.newbyteorder("="))


def as_bytes(values: NDArray[Any]) -> Bytes:
    return values.view(np.uint8).reshape(len(values), -1)


def _numbers(column: LabelColumn) -> Floats | None:
    """Returns each label as a number, or None if some are words."""
    cells = label_cells(column.name, pa.chunked_array([column.labels], pa.string()), column.holds_decimals).cells
    return np.asarray(cells.to_numpy(), np.float64) if is_number(cells) else None
