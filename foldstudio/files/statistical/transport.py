"""Finds the records in a SAS transport file of version 5 or 8, and adds columns to its dictionary."""

import struct

import numpy as np
import pyarrow as pa

from foldstudio.base.arrays import Bytes, Floats
from foldstudio.base.errors import InputError
from foldstudio.files.statistical.records import RecordField, RecordFile, as_bytes, records_in

# The file is a series of lines of this many bytes, the last of each section filled up with spaces.
_LINE = 80
_HEADER = b"HEADER RECORD*******"
_ENTRY_BYTES_AT, _COUNT_AT, _ENTRIES_AT = 3 * _LINE + 74, 7 * _LINE + 53, 8 * _LINE
_ROWS = slice(48, 63)
_FRACTION_BITS = 56
# Where an entry of the dictionary holds its column's name, the start of its label, and what version 8 adds.
_NAME, _LABEL, _LONG_NAME, _LABEL_SIZE = slice(8, 16), slice(16, 56), slice(88, 120), slice(120, 122)
# By line, what version 8 calls the sections before the dictionary.
_SECTIONS_8 = {0: b"LIBV8   ", 3: b"MEMBV8  ", 4: b"DSCPTV8 ", 7: b"NAMSTV8 "}


class TransportFile(RecordFile):
    def __init__(self, content: bytes) -> None:
        self._content, self._is_version_8 = content, content.startswith(_HEADER + b"LIBV8")
        self._entry_bytes = int(content[_ENTRY_BYTES_AT : _ENTRY_BYTES_AT + 4])
        self._entries_end = _ENTRIES_AT + int(content[_COUNT_AT : _COUNT_AT + 5]) * self._entry_bytes
        self.fields, width = [], 0
        for start in self._entry_starts:
            kind, _, size = struct.unpack_from(">3H", content, start)
            self.fields.append(RecordField(width, size, "text" if kind == 2 else ">u8"))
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

    def numbers(self, field: RecordField) -> pa.Array:
        """Converts IBM's floats, which have a sign, a power of 16 and a fraction, and may be cut short."""
        whole = np.zeros((len(self.records), 8), np.uint8)
        whole[:, : field.width] = field.of(self.records)
        first = whole[:, 0].astype(np.int32)
        fraction = whole.view(">i8")[:, 0] & (2**_FRACTION_BITS - 1)
        values = np.ldexp(fraction.astype(np.float64), 4 * ((first & 127) - 64) - _FRACTION_BITS)
        is_missing = (fraction == 0) & np.isin(first, list(b"._ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
        return pa.array(np.where(first > 127, -values, values), mask=is_missing)

    def number_bytes(self, values: Floats, field: RecordField) -> Bytes:
        power = -(-np.frexp(known := np.abs(np.nan_to_num(values)))[1] // 4)
        stored = as_bytes(np.ldexp(known, _FRACTION_BITS - 4 * power).astype(">u8"))
        first = (power + 64).clip(0, 127) + 128 * (values < 0)
        stored[:, 0] = np.where(np.isnan(values), ord("."), np.where(known == 0, 0, first))
        return stored[:, : field.width]

    def new_field(self, offset: int, text_width: int | None, has_decimals: bool = False) -> RecordField:
        return RecordField(offset, text_width, "text") if text_width else RecordField(offset, 8, ">u8")

    def rebuilt(self, records: Bytes, added: dict[str, RecordField], suffix: str) -> bytes:
        if not self._is_version_8 and any(len(name) > 8 for name in added):
            return TransportFile(self._as_version_8()).rebuilt(records, added, suffix)
        head = bytearray(self._content[: self._entries_end])
        for number, (name, field) in enumerate(added.items(), len(self.fields) + 1):
            head += self._entry(number, name, field)
        head[_COUNT_AT : _COUNT_AT + 5] = b"%05d" % (len(self.fields) + len(added))
        rest = self._content[self._entries_end + -self._entries_end % _LINE : self._data_at]
        if self._states_rows:
            rest = rest[: _ROWS.start - _LINE] + b"%15d" % len(records) + rest[_ROWS.stop - _LINE :]
        return b"".join([head, b" " * (-len(head) % _LINE), rest, records.data, b" " * (-records.size % _LINE)])

    def with_descriptions(self, descriptions: dict[str, bytes]) -> "TransportFile":
        """Returns the file with each column's label in place of its stand-in, which is as many question marks."""
        head, rest = bytearray(self._content[: self._entries_end]), self._content[self._entries_end : self._data_at]
        for start, (name, label) in zip(self._entry_starts, descriptions.items(), strict=True):
            memoryview(head)[start:][_LABEL] = label[:40].ljust(40)
            # Version 8 may hold it again, whole, in a later section.
            rest = rest.replace(name.encode() + b"?" * len(label), name.encode() + label, 1)
        return TransportFile(b"".join([head, rest, self._content[self._data_at :]]))

    @property
    def _entry_starts(self) -> range:
        return range(_ENTRIES_AT, self._entries_end, self._entry_bytes)

    def _as_version_8(self) -> bytes:
        """Returns a file of version 5 without its rows, and as version 8, in which names may be long."""
        head = bytearray(self._content[: self._data_at])
        for line, name in (_SECTIONS_8 | {len(head) // _LINE - 1: b"OBSV8   "}).items():
            head[line * _LINE + len(_HEADER) : line * _LINE + len(_HEADER) + len(name)] = name
        # The data set's name grows by 24 bytes, which were blank further on in its line.
        member = 5 * _LINE
        head[member + 16 : member + 64] = b" " * 24 + head[member + 16 : member + 40]
        head[_ROWS.start - _LINE :] = (b"%15d" % 0).ljust(_LINE - _ROWS.start)
        for start in self._entry_starts:
            entry = memoryview(head)[start:]
            entry[_LONG_NAME] = bytes(entry[_NAME]).ljust(32)
            entry[_LABEL_SIZE] = struct.pack(">H", len(bytes(entry[_LABEL]).rstrip(b" \0")))
        return bytes(head)

    def _entry(self, number: int, name: str, field: RecordField) -> bytes:
        entry = struct.pack(">4H", 2 if field.kind == "text" else 1, 0, field.width, number)
        entry += name.encode()[:8].ljust(56) + bytes(8) + b" " * 8 + struct.pack(">2HI", 0, 0, field.offset)
        return (entry + (name.encode().ljust(32) if self._is_version_8 else b"")).ljust(self._entry_bytes, b"\0")
