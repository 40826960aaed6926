"""Finds the records in an SPSS file, and adds columns to its dictionary."""

import struct
import sys
from collections.abc import Sequence
from itertools import count

import numpy as np
import pyarrow as pa

from foldstudio.base.arrays import Bytes, Floats
from foldstudio.files.statistical.records import RecordField, RecordFile, as_bytes, records_in, values_in
from foldstudio.files.statistical.spss_compression import compressed, deflated, expanded, inflated

_HEADER_BYTES, _SLOTS_AT, _ROWS_AT = 176, 68, 80
_VARIABLE, _VALUE_LABELS, _LABELLED_VARIABLES, _NOTES, _EXTENSION, _END = 2, 3, 4, 6, 7, 999
_DISPLAY, _LONG_NAMES, _LONG_TEXTS, _ROW_COUNT, _ENCODING = 11, 13, 14, 16, 20
_PLAIN, _SHORTENED, _DEFLATED = range(3)
_MISSING = -sys.float_info.max
# A text of over 255 bytes is stored as several variables, one for each so many bytes.
_SEGMENT_BYTES = 252


class SpssFile(RecordFile):
    def __init__(self, content: bytes) -> None:
        self._content, self._order = content, "<" if content[64] else ">"
        self._compression, _, rows, self._bias = struct.unpack_from(f"{self._order}3id", content, _SLOTS_AT + 4)
        # Each variable's short name and field, and where each kind of extension record starts and ends.
        self._variables: list[tuple[bytes, RecordField]] = []
        self._extensions: dict[int, tuple[int, int]] = {}
        width = self._read_dictionary()
        self.fields = self._joined_segments()
        data = content[self._data_at :]
        if self._compression == _DEFLATED:
            data = inflated(content, self._data_at, self._order)
        if self._compression != _PLAIN:
            data = expanded(data, self._special_slots())
        if not width or (rows < 0 and len(data) % width):
            raise ValueError("The file is cut off.")
        self.records = records_in(data, 0, len(data) // width if rows < 0 else rows, width)

    @property
    def named_encoding(self) -> str:
        """Returns the name of the encoding, which newer files give beside its code page."""
        return self._extension(_ENCODING).decode("ascii").strip("\0 ")

    def numbers(self, field: RecordField) -> pa.Array:
        values = values_in(self.records, field)
        return pa.array(values, mask=(values == _MISSING) | np.isnan(values))

    def number_bytes(self, values: Floats, field: RecordField) -> Bytes:
        return as_bytes(np.where(np.isnan(values), _MISSING, values).astype(field.kind))

    def new_field(self, offset: int, text_width: int | None, has_decimals: bool = False) -> RecordField:
        number = RecordField(offset, 8, f"{self._order}f8", 4 * has_decimals)
        return RecordField(offset, _in_slots(text_width), "text") if text_width else number

    def rebuilt(self, records: Bytes, added: dict[str, RecordField], suffix: str) -> bytes:
        head, taken = bytearray(self._content[: self._data_at]), {name.upper() for name, _ in self._variables}
        free = (name for number in count(1) if (name := b"FOLD%d" % number) not in taken)
        short_names = {name: next(free) for name in added}
        pairs = b"\t".join(short + b"=" + name.encode(self.encoding) for name, short in short_names.items())
        known = self._extension(_LONG_NAMES).rstrip(b"\t\0") or b"\t".join(b"%s=%s" % (one, one) for one in taken)
        changed = {_LONG_NAMES: (1, known + b"\t" + pairs if pairs else known)}
        if display := self._extension(_DISPLAY):
            # Nominal, eight characters wide and on the left. Some files leave out the width.
            new = self._packed(1, 8, 0) if len(display) == 12 * len(self._variables) else self._packed(1, 0)
            changed[_DISPLAY] = (4, display + new * len(added))
        if counts := self._extension(_ROW_COUNT):
            changed[_ROW_COUNT] = (8, counts[:8] + struct.pack(f"{self._order}q", len(records)))
        places = {kind: self._extensions.get(kind, (self._data_at - 8,) * 2) for kind in changed}
        for kind in sorted(changed, key=places.__getitem__, reverse=True):
            size, data = changed[kind]
            head[slice(*places[kind])] = self._packed(_EXTENSION, kind, size, len(data) // size) + data
        entries = b"".join(self._entry(short_names[name], field) for name, field in added.items())
        head[self._variables_end : self._variables_end] = entries
        compression = _DEFLATED if suffix == ".zsav" else min(self._compression, _SHORTENED)
        head[:4] = b"$FL3" if compression == _DEFLATED else b"$FL2"
        head[_SLOTS_AT : _SLOTS_AT + 8] = self._packed(records.shape[1] // 8, compression)
        head[_ROWS_AT : _ROWS_AT + 4] = self._packed(len(records))
        if compression == _PLAIN:
            return b"".join([head, records.data])
        is_number = np.zeros(records.shape[1] // 8, np.bool_)
        is_number[[one.offset // 8 for one in (*self.fields, *added.values()) if one.kind.endswith("f8")]] = True
        data = compressed(records, is_number, self._special_slots(), self._order, self._bias)
        return b"".join([head, deflated(data, len(head), self._order, self._bias) if suffix == ".zsav" else data])

    def _read_dictionary(self) -> int:
        """Walks the records that come before the data, and returns the bytes in a row."""
        at, width = _HEADER_BYTES, 0
        while (kind := self._integers(at, 1)[0]) != _END:
            start, size = at, self._integers(at + 4, 1)[0]
            if kind == _VARIABLE:
                has_label, missing_count = self._integers(at + 8, 2)
                if size >= 0:  # The others continue a text.
                    name = self._content[at + 24 : at + 32].rstrip()
                    self._variables.append((name, self.new_field(width, size)))
                at += 32 + (4 + -(-self._integers(at + 32, 1)[0] // 4) * 4 if has_label else 0) + 8 * abs(missing_count)
                width, self._variables_end = width + 8, at
            elif kind == _VALUE_LABELS:
                at += 8
                for _ in range(size):
                    at += 8 + _in_slots(self._content[at + 8] + 1)
            elif kind == _EXTENSION:
                item_bytes, items = self._integers(at + 8, 2)
                at += 16 + item_bytes * items
                self._extensions[size] = (start, at)
            else:
                at += 8 + size * {_LABELLED_VARIABLES: 4, _NOTES: 80}[kind]
            if at <= start:
                raise ValueError("A record has a negative length.")
        self._data_at = at + 8
        return width

    def _joined_segments(self) -> list[RecordField]:
        pairs = (pair.strip(b"\0").partition(b"=") for pair in self._extension(_LONG_TEXTS).split(b"\t"))
        segments = {name: -(-int(size) // _SEGMENT_BYTES) for name, _, size in pairs if name}
        fields, place = [], 0
        while place < len(self._variables):
            name, field = self._variables[place]
            fields.append(RecordField(field.offset, field.width, "apart") if name in segments else field)
            place += max(1, segments.get(name, 1))
        return fields

    def _special_slots(self) -> Bytes:
        """Returns the eight bytes that each of the 256 codes of a compressed file stands for."""
        slots = as_bytes(np.append(np.arange(255) - self._bias, _MISSING).astype(f"{self._order}f8"))
        slots[254] = ord(" ")
        return slots

    def _extension(self, kind: int) -> bytes:
        start, end = self._extensions.get(kind, (0, 0))
        return self._content[start + 16 : end]

    def _entry(self, name: bytes, field: RecordField) -> bytes:
        size, shown = (
            (field.width, 1 << 16 | field.width << 8)
            if field.kind == "text"
            else (0, 5 << 16 | 8 << 8 | field.decimals)
        )
        continued = self._packed(_VARIABLE, -1, 0, 0, 0, 0) + b" " * 8
        return self._packed(_VARIABLE, size, 0, 0, shown, shown) + name.ljust(8) + continued * (field.width // 8 - 1)

    def _integers(self, at: int, how_many: int) -> Sequence[int]:
        return struct.unpack_from(f"{self._order}{how_many}i", self._content, at)

    def _packed(self, *integers: int) -> bytes:
        return struct.pack(f"{self._order}{len(integers)}i", *integers)


def _in_slots(size: int) -> int:
    """Rounds a number of bytes up to whole slots of eight."""
    return size + -size % 8
