"""Wraps the small Arrow steps that readers of columns share: matching, trimming, folding case, hashing and zones."""

import hashlib

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools
from foldstudio.base.words import quoted

_SPACES = " \t\n\r\v\f"
_UNSEEN = "\u0085\u00a0\u1680\u2028\u2029\u202f\u205f\u2060\u3000\ufeff" + "".join(
    map(chr, (*range(0x2000, 0x2010), *range(0x202A, 0x202F)))
)


def one_array(cells: pa.ChunkedArray) -> pa.Array:
    """Join a column's chunks into one array."""
    return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells


def flags(marks: pa.Array) -> Bools:
    """Convert Arrow booleans to NumPy's."""
    return np.asarray(marks.to_numpy(zero_copy_only=False), dtype=bool)


def matches(texts: pa.Array, pattern: str) -> Bools:
    """Mark the texts that match the pattern from end to end."""
    return flags(pc.match_substring_regex(texts, f"^(?:{pattern})$"))


def all_bytes(texts: pa.Array) -> bytes:
    """Return the texts end to end. Searching these is the cheap way to learn that a step has nothing to do."""
    data = texts.buffers()[2]
    return b"" if data is None else bytes(data.to_pybytes())


def may_hold(texts: pa.Array, pattern: str) -> bool:
    """Search the texts' bytes end to end, which is several times as fast as searching each text."""
    if (data := texts.buffers()[2]) is None:
        return False
    whole = pa.LargeStringArray.from_buffers(1, pa.py_buffer(np.array([0, data.size], np.int64)), data)
    return bool(pc.match_substring_regex(whole, pattern)[0].as_py())


def trimmed(texts: pa.Array) -> pa.Array:
    """Remove surrounding spaces, including invisible ones."""
    data = all_bytes(texts)
    if not data.isascii():
        return pc.utf8_trim(texts, _SPACES + _UNSEEN)
    return pc.ascii_trim(texts, _SPACES) if any(ord(space) in data for space in _SPACES) else texts


def casefolded(texts: pa.Array) -> pa.Array:
    """Return the texts trimmed, in one Unicode form and in lower case."""
    if all_bytes(texts).isascii():
        return pc.ascii_lower(trimmed(texts))
    # Going through upper case first joins letters that have two lower forms, such as sigma.
    lower = pc.utf8_lower(pc.utf8_upper(pc.utf8_normalize(trimmed(texts), "NFKD")))
    return pc.replace_substring(lower, "ß", "ss")


def replaced(texts: pa.Array, where: pa.Array, text: str | None) -> pa.Array:
    """Put `text` in place of the marked texts."""
    return pc.if_else(where, pa.scalar(text, texts.type), texts)


def text_hash(texts: pa.Array) -> int:
    """A 64-bit hash of a list of texts without nulls. It is stored, so it is the same on every machine."""
    texts = texts.cast(pa.large_string())
    whole = pc.binary_join(pa.LargeListArray.from_arrays([0, len(texts)], texts), pa.scalar("", pa.large_string()))
    return bytes_hash(pc.binary_length(texts).to_numpy().astype("<i8").tobytes() + whole[0].as_buffer().to_pybytes())


def bytes_hash(content: bytes) -> int:
    return int.from_bytes(hashlib.sha256(content).digest()[:8])


def unknown_zone_in(kind: pa.DataType) -> str:
    """Return the first time zone within a type that Arrow cannot look up, which makes any use fail, or else ""."""
    if pa.types.is_timestamp(kind) and kind.tz:
        try:
            pc.local_timestamp(pa.array([0], kind))
        except pa.ArrowInvalid:
            return str(kind.tz)
    if pa.types.is_dictionary(kind):
        return unknown_zone_in(kind.value_type)
    return next(filter(None, (unknown_zone_in(kind.field(place).type) for place in range(kind.num_fields))), "")


def about_unknown_zone(name: str, zone: str, consequence: str) -> str:
    return (
        f"{quoted(name)} is in the time zone {quoted(zone)}, which is unknown on this computer, so {consequence}. "
        "Convert that column to UTC or to a zone such as Europe/London."
    )
