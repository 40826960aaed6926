"""Finds the records in a Stata file of Stata 8 or later, and adds columns to its dictionary."""

import struct
from dataclasses import replace
from itertools import accumulate
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bytes, Floats
from foldstudio.base.cached import cached_property
from foldstudio.base.errors import InputError
from foldstudio.files.statistical.records import RecordField, RecordFile, as_bytes, records_in, values_in

# Each type's plain missing value. The tagged ones, .a to .z, lie above it.
_MISSING = {"i1": 101, "i2": 32_741, "i4": 2_147_483_621, "f4": 2.0**127, "f8": 2.0**1023}
_OLD_TYPES = dict(zip(range(251, 256), _MISSING, strict=True))
_TYPES = dict(zip(range(65_530, 65_525, -1), _MISSING, strict=True))
_LONG_TEXT = 32_768
# The kind of long text that holds a file, such as an image. It is read as blank.
_BINARY = 129
# The lists with an entry for each column, in the file's order. From Stata 13 on, each lies between such tags.
_LISTS = ("variable_types", "varnames", "sortlist", "formats", "value_label_names", "variable_labels")
# By release, the bytes of one entry in each of those lists.
_ENTRY_BYTES = {
    113: (1, 33, 2, 12, 33, 81),
    114: (1, 33, 2, 49, 33, 81),
    115: (1, 33, 2, 49, 33, 81),
    117: (2, 33, 2, 49, 33, 81),
    118: (2, 129, 2, 57, 129, 321),
    119: (2, 129, 4, 57, 129, 321),
}
_OLD_HEADER_BYTES = 109
# A cell of long text holds the column and row under which the text is stored. By release, the column's bytes of eight.
_KEY_COLUMN_BYTES = {117: 4, 118: 2, 119: 3}


class StataFile(RecordFile):
    padding = b"\0"

    def __init__(self, content: bytes) -> None:
        self._content, self._is_tagged = content, content.startswith(b"<")
        release = int(content[28:31]) if self._is_tagged else content[0]
        if release not in _ENTRY_BYTES:
            raise InputError(f"Stata's file format {release} cannot be read. Save the data with saveold, version(14).")
        self._order = "<" if (content[52:55] == b"LSF" if self._is_tagged else content[1] == 2) else ">"
        self._release, self._entry_bytes = release, _ENTRY_BYTES[release]
        self._count_at = 70 if self._is_tagged else 4
        self._count_type = self._order + ("I" if release == 119 else "H")
        (count,) = struct.unpack_from(self._count_type, content, self._count_at)
        self._rows_type = self._order + ("Q" if release > 117 else "I")
        self._rows_at = self._count_at + struct.calcsize(self._count_type) + (len("</K><N>") if self._is_tagged else 0)
        (rows,) = struct.unpack_from(self._rows_type, content, self._rows_at)
        types_at = self._find_tagged_lists() if self._is_tagged else self._find_old_lists(count)
        self.fields, width = [], 0
        for code in np.frombuffer(content, f"{self._order}u{self._entry_bytes[0]}", count, types_at).tolist():
            self.fields.append(self._field(width, code))
            width += self.fields[-1].width
        self.records = records_in(content, self._data_at, rows, width)

    def numbers(self, field: RecordField) -> pa.Array:
        values = values_in(self.records, field)
        return pa.array(values, mask=~(values < _MISSING[field.kind[1:]]))

    def texts(self, field: RecordField) -> pa.Array:
        if field.kind == "text":
            return super().texts(field)
        keys = values_in(self.records, replace(field, kind="<u8"))
        places = pc.index_in(keys, pa.array(list(self._long_texts), pa.uint64()))
        if places.null_count:
            raise ValueError("A long text is missing.")
        return pa.array(list(self._long_texts.values()), pa.binary()).take(places)

    @cached_property
    def _long_texts(self) -> dict[int, bytes]:
        """Returns the long texts by their keys. pyreadstat takes them for UTF-8, whatever encoding it is given."""
        head = struct.Struct(f"{self._order}3xI{self._rows_type[1]}BI")
        size = _KEY_COLUMN_BYTES[self._release]
        order: Literal["little", "big"] = "little" if self._order == "<" else "big"
        texts, at = {0: b""}, self._data_at + self.records.size + len("</data><strls>")
        while self._content.startswith(b"GSO", at):
            column, row, kind, length = head.unpack_from(self._content, at)
            key = int.from_bytes(column.to_bytes(size, order) + row.to_bytes(8 - size, order), "little")
            at += head.size + length
            texts[key] = self._content[at - length : at].partition(b"\0")[0] if kind != _BINARY else b""
        return texts

    def number_bytes(self, values: Floats, field: RecordField) -> Bytes:
        return as_bytes(np.where(np.isnan(values), _MISSING[field.kind[1:]], values).astype(field.kind))

    def new_field(self, offset: int, text_width: int | None, has_decimals: bool = False) -> RecordField:
        size, kind = (8, "f8") if has_decimals else (4, "i4")
        return RecordField(offset, text_width, "text") if text_width else RecordField(offset, size, self._order + kind)

    def rebuilt(self, records: Bytes, added: dict[str, RecordField], suffix: str) -> bytes:
        head = bytearray(self._content[: self._data_at])
        entries = [self._entries(name, field) for name, field in added.items()]
        growth = [b"".join(own[place] for own in entries) for place in range(len(_LISTS))]
        for end, new in reversed(list(zip(self._list_ends, growth, strict=True))):
            head[end:end] = new
        struct.pack_into(self._count_type, head, self._count_at, len(self.fields) + len(added))
        struct.pack_into(self._rows_type, head, self._rows_at, len(records))
        if self._is_tagged:
            shifts = accumulate([0, 0, 0, *map(len, growth), 0, records.size - self.records.size, 0, 0, 0])
            places = (place + shift for place, shift in zip(self._map, shifts, strict=True))
            struct.pack_into(f"{self._order}14Q", head, self._map_at, *places)
        return b"".join([head, records.data, self._content[self._data_at + self.records.size :]])

    def _find_tagged_lists(self) -> int:
        """Notes where each list ends and the data starts, from the file's map. Returns where the types start."""
        if b"</stata_dta>" not in self._content[-64:]:
            raise ValueError("The file is cut off.")
        self._map_at = self._content.index(b"</header><map>") + len("</header><map>")
        self._map = struct.unpack_from(f"{self._order}14Q", self._content, self._map_at)
        # Stata 13 leaves the place of the variable labels out of its map.
        self._list_ends, end = [], self._map_at
        for name in _LISTS:
            self._list_ends.append(end := self._content.index(f"</{name}>".encode(), end))
        self._data_at = self._map[9] + len("<data>")
        return int(self._map[2]) + len("<variable_types>")

    def _find_old_lists(self, count: int) -> int:
        """Does the same for a file without a map, in which the lists are followed by a chain of notes."""
        sizes = [size * (count + (name == "sortlist")) for name, size in zip(_LISTS, self._entry_bytes, strict=True)]
        self._list_ends = [_OLD_HEADER_BYTES + end for end in accumulate(sizes)]
        self._data_at, kind = self._list_ends[-1], 1
        while kind:
            kind, size = struct.unpack_from(f"{self._order}BI", self._content, self._data_at)
            self._data_at += 5 + size
        return _OLD_HEADER_BYTES

    def _field(self, offset: int, code: int) -> RecordField:
        if kind := (_TYPES if self._is_tagged else _OLD_TYPES).get(code):
            return RecordField(offset, int(kind[1]), self._order + kind)
        return RecordField(offset, 8, "apart") if code == _LONG_TEXT else RecordField(offset, code, "text")

    def _entries(self, name: str, field: RecordField) -> list[bytes]:
        codes = {self._order + kind: code for code, kind in (_TYPES if self._is_tagged else _OLD_TYPES).items()}
        code = struct.pack(self._order + ("H" if self._is_tagged else "B"), codes.get(field.kind, field.width))
        shown = b"%9s" if field.kind == "text" else b"%12.0g"
        entries = (code, name.encode(self.encoding), b"", shown, b"", b"")
        return [entry.ljust(size, b"\0")[:size] for entry, size in zip(entries, self._entry_bytes, strict=True)]
