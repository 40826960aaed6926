"""Moves between Arrow strings and raw bytes, so that a file is built or edited with no loop over its rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bytes, Ints


@dataclass(frozen=True, eq=False)
class ByteEdits:
    """Each of these edits replaces the bytes from its start to its end with its text. An empty span is an insertion."""

    starts: Ints
    ends: Ints
    texts: pa.Array

    @classmethod
    def of_one_text(cls, starts: Ints, ends: Ints, text: str) -> Self:
        return cls(starts, ends, pa.repeat(text, len(starts)))


def joined(*parts: pa.Array | str, separator: str = "") -> pa.Array:
    """Joins each row's parts into one text, which is null if any part is."""
    return pc.binary_join_element_wise(*parts, separator)


def bytes_of(texts: pa.Array) -> memoryview:
    """Returns the bytes of all the texts end to end, without copying them."""
    _, offsets, data = texts.buffers()
    first, last = np.frombuffer(offsets, np.int32)[[texts.offset, texts.offset + len(texts)]]
    return memoryview(data)[first:last]


def texts_at(data: Bytes, starts: Ints, ends: Ints) -> pa.Array:
    """Returns spans of UTF-8 bytes as texts. The spans must be in order and must not overlap."""
    return _cut(data, starts, ends).take(np.arange(1, 2 * len(starts), 2))


def edited(data: Bytes, edits: Sequence[ByteEdits]) -> memoryview:
    """Applies edits that do not overlap. Those that start at the same byte are made in the order given."""
    if not edits:
        return data.data
    starts = np.concatenate([one.starts for one in edits])
    order = np.argsort(starts, kind="stable")
    pieces = _cut(data, starts[order], np.concatenate([one.ends for one in edits])[order])
    picks = np.arange(len(pieces))
    picks[1::2] = len(pieces) + order
    return bytes_of(pa.concat_arrays([pieces, *(one.texts for one in edits)]).take(picks))


def _cut(data: Bytes, starts: Ints, ends: Ints) -> pa.Array:
    """Cuts the data at each span's start and end, so that gaps and spans alternate, with a gap first and last."""
    offsets = np.empty(2 * len(starts) + 2, np.int32)
    offsets[0], offsets[1:-1:2], offsets[2:-1:2], offsets[-1] = 0, starts, ends, len(data)
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, [None, *map(pa.py_buffer, (offsets, data))])
