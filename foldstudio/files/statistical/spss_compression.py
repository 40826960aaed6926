"""Packs and unpacks the rows of an SPSS file.

A row is a series of 8-byte slots. A compressed file has a one-byte code for each slot, in blocks of eight, and each
block is followed by the slots that no code can stand for. A .zsav file deflates all that once more.
"""

import struct
import zlib

import numpy as np

from foldstudio.base.arrays import Bools, Bytes
from foldstudio.base.progress import report_progress
from foldstudio.table.size_limits import check_size

_SKIP, _LAST_NUMBER, _END, _FOLLOWS, _SPACES, _MISSING = 0, 251, 252, 253, 254, 255
_DEFLATED_BLOCK_BYTES = 0x3FF000


def expanded(data: bytes, special_slots: Bytes) -> bytes:
    """Returns the slots that compressed data stands for."""
    words = np.frombuffer(data, np.uint64, len(data) // 8)
    blocks = words.view(np.uint8).reshape(-1, 8)
    steps = (np.bitwise_count((blocks == _FOLLOWS).view(np.uint64)) + 1).tobytes()
    # Only a block of codes tells where the next one is.
    marks, place, end = bytearray(len(words)), 0, len(words)
    while place < end:
        marks[place] = 1
        place += steps[place]
    is_codes = np.frombuffer(marks, np.bool_)
    codes = words[is_codes].view(np.uint8)
    codes = codes[(codes != _SKIP) & ~np.logical_or.accumulate(codes == _END)]
    check_size(8 * len(codes), "unpacked")
    slots, follows = special_slots.view(np.uint64)[:, 0][codes], codes == _FOLLOWS
    slots[follows] = words[~is_codes][: np.count_nonzero(follows)]
    return bytes(slots.data)


def compressed(records: Bytes, is_number: Bools, special_slots: Bytes, order: str, bias: float) -> bytes:
    """Returns the records as compressed data. A slot gets a code only if that code gives back the same bytes."""
    slots, special = records.view(np.uint64), special_slots.view(np.uint64)[:, 0]
    numbers = records.view(f"{order}f8")
    with np.errstate(invalid="ignore"):
        guesses = np.where(numbers < -bias, _MISSING, np.clip(numbers + bias, 1, _LAST_NUMBER).astype(np.uint8).clip(1))
    guesses[:, ~is_number] = _SPACES
    codes = np.where(special[guesses] == slots, guesses, _FOLLOWS).astype(np.uint8).ravel()
    blocks = np.append(codes, np.zeros(-len(codes) % 8, np.uint8))
    following = np.bitwise_count((blocks == _FOLLOWS).view(np.uint64)).astype(np.int64)
    places = np.cumsum(following) - following
    return np.insert(slots.ravel()[codes == _FOLLOWS], places, blocks.view(np.uint64)).tobytes()


def inflated(content: bytes, start: int, order: str) -> bytes:
    """Returns the compressed data in the blocks of a .zsav file, which a list at its end describes."""
    _, list_at, list_bytes = struct.unpack_from(f"{order}3q", content, start)
    blocks = list(struct.iter_unpack(f"{order}2Q2I", content[list_at + 24 : list_at + list_bytes]))
    check_size(sum(size for _, _, size, _ in blocks), "unpacked")
    pieces = []
    for _, at, size, packed_size in blocks:
        report_progress("Reading the file", at / len(content))
        unpacker = zlib.decompressobj()
        pieces.append(unpacker.decompress(content[at : at + packed_size], size + 1))
        if not unpacker.eof:
            raise ValueError("A block is not of the size that the file states.")
    return b"".join(pieces)


def deflated(data: bytes, start: int, order: str, bias: float) -> bytes:
    """Returns compressed data as the rest of a .zsav file, whose dictionary ends at `start`."""
    pieces, entries, at = [], [], start + 24
    for first in range(0, len(data), _DEFLATED_BLOCK_BYTES):
        block = data[first : first + _DEFLATED_BLOCK_BYTES]
        pieces.append(zlib.compress(block, 1))
        entries.append(struct.pack(f"{order}2q2i", start + first, at, len(block), len(pieces[-1])))
        at += len(pieces[-1])
    summary = struct.pack(f"{order}2q2i", -int(bias), 0, _DEFLATED_BLOCK_BYTES, len(entries))
    return b"".join([struct.pack(f"{order}3q", start, at, 24 * (len(entries) + 1)), *pieces, summary, *entries])
