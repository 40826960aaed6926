"""Finds the records in a SAS transport file of version 5 or 8, and adds columns to its dictionary."""

import struct

import numpy as np
import pyarrow as pa

from foldstudio.base.arrays import Floats
from foldstudio.base.errors import InputError
from foldstudio.base.words import quoted
from foldstudio.files.statistical.records import Bytes, Field, RecordFile, as_bytes, records_in

# The file is a series of lines of this many bytes, the last of each section filled up with spaces.
_LINE = 80
_HEADER = b"HEADER RECORD*******"
_ENTRY_BYTES_AT, _COUNT_AT, _ENTRIES_AT = 3 * _LINE + 74, 7 * _LINE + 53, 8 * _LINE
_ROWS = slice(48, 63)
_FRACTION_BITS = 56


class TransportFile(RecordFile):
    def __init__(self, content: bytes) -> None:
        self._content, self._is_version_8 = content, content.startswith(_HEADER + b"LIBV8")
        self._entry_bytes = int(content[_ENTRY_BYTES_AT : _ENTRY_BYTES_AT + 4])
        self._entries_end = _ENTRIES_AT + int(content[_COUNT_AT : _COUNT_AT + 5]) * self._entry_bytes
        self.fields, width = [], 0
        for start in range(_ENTRIES_AT, self._entries_end, self._entry_bytes):
            kind, _, size = struct.unpack_from(">3H", content, start)
            self.fields.append(Field(width, size, "text" if kind == 2 else ">u8"))
            width += size
        self._data_at = content.index(_HEADER + b"OBS", self._entries_end) + _LINE
        if content.find(_HEADER + b"MEMB", self._data_at) >= 0:
            raise InputError("The transport file holds several data sets. Save the one that you need by itself.")
        # Only version 8 may state the number of rows. Otherwise, spaces within the last line are taken for filling.
        stated = content[self._data_at - _LINE : self._data_at][_ROWS].strip()
        self._states_rows = self._is_version_8 and stated.isdigit() and len(stated) < 15
        filled = max(len(content) - _LINE + len(content[-_LINE:].rstrip(b" ")), len(content) - _LINE + 1)
        if len(content) % _LINE or not width:
            raise ValueError("The file is cut off.")
        rows = max(int(stated) if self._states_rows else 0, -((self._data_at - filled) // width))
        self.records = records_in(content, self._data_at, rows, width)

    def numbers(self, field: Field) -> pa.Array:
        """Converts IBM's floats, which have a sign, a power of 16 and a fraction, and may be cut short."""
        whole = np.zeros((len(self.records), 8), np.uint8)
        whole[:, : field.width] = field.of(self.records)
        first = whole[:, 0].astype(np.int32)
        fraction = whole.view(">i8")[:, 0] & (2**_FRACTION_BITS - 1)
        values = np.ldexp(fraction.astype(np.float64), 4 * ((first & 127) - 64) - _FRACTION_BITS)
        is_missing = (fraction == 0) & np.isin(first, list(b"._ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
        return pa.array(np.where(first > 127, -values, values), mask=is_missing)

    def number_bytes(self, values: Floats, field: Field) -> Bytes:
        power = -(-np.frexp(known := np.abs(np.nan_to_num(values)))[1] // 4)
        stored = as_bytes(np.ldexp(known, _FRACTION_BITS - 4 * power).astype(">u8"))
        first = (power + 64).clip(0, 127) + 128 * (values < 0)
        stored[:, 0] = np.where(np.isnan(values), ord("."), np.where(known == 0, 0, first))
        return stored[:, : field.width]

    def new_field(self, offset: int, text_width: int | None, has_decimals: bool = False) -> Field:
        return Field(offset, text_width, "text") if text_width else Field(offset, 8, ">u8")

    def rebuilt(self, records: Bytes, added: dict[str, Field], suffix: str) -> bytes:
        head = bytearray(self._content[: self._entries_end])
        for number, (name, field) in enumerate(added.items(), len(self.fields) + 1):
            head += self._entry(number, name, field)
        head[_COUNT_AT : _COUNT_AT + 5] = b"%05d" % (len(self.fields) + len(added))
        rest = self._content[self._entries_end + -self._entries_end % _LINE : self._data_at]
        if self._states_rows:
            rest = rest[: _ROWS.start - _LINE] + b"%15d" % len(records) + rest[_ROWS.stop - _LINE :]
        return b"".join([head, b" " * (-len(head) % _LINE), rest, records.data, b" " * (-records.size % _LINE)])

    def _entry(self, number: int, name: str, field: Field) -> bytes:
        if len(name) > 8 and not self._is_version_8:
            raise InputError(f"A version 5 transport file cannot hold the name {quoted(name)}. Write CSV instead.")
        entry = struct.pack(">4H", 2 if field.kind == "text" else 1, 0, field.width, number)
        entry += name.encode()[:8].ljust(56) + bytes(8) + b" " * 8 + struct.pack(">2HI", 0, 0, field.offset)
        return (entry + (name.encode().ljust(32) if self._is_version_8 else b"")).ljust(self._entry_bytes, b"\0")
