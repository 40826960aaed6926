"""Wraps the small Arrow steps that every reader of columns needs: matching, trimming and folding case."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools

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
