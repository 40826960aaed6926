"""Normalises IDs to a text that is equal for look-alikes, and the same in every file format."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Ints
from foldstudio.table.cells.arrow import all_bytes, casefolded, replaced, trimmed

_LONGEST_RANKED_AS_NUMBERS = 64


def keys_of(texts: pa.Array, exact: bool) -> pa.Array:
    """Normalise IDs to keys. Equal keys are one ID, and `join_look_alikes` finds more. A blank's key is empty."""
    if exact:
        return replaced(texts, pc.equal(trimmed(texts), ""), "")
    keys = casefolded(texts)
    data = all_bytes(keys)
    if b"'" in data or "’".encode() in data:
        keys = trimmed(pc.utf8_ltrim(keys, "'’"))
    if (b"." in data and b".0" in data) or (b"," in data and b",0" in data):
        keys = pc.replace_substring_regex(keys, r"(\d)[.,]00?$", r"\1")
    padded = pc.starts_with(keys, "0")
    if pc.any(padded).as_py():
        keys = pc.ascii_ltrim(keys, "0")
        keys = replaced(keys, pc.and_(padded, pc.equal(keys, "")), "0")
    return keys


def ranks_of(keys: pa.Array) -> Ints:
    """Give each key its dense rank in byte order, or -1 for a blank."""
    shortest, longest = (length or 0 for length in pc.min_max(pc.binary_length(keys)).as_py().values())
    if 0 < longest <= _LONGEST_RANKED_AS_NUMBERS and b"\0" not in all_bytes(keys):
        ranks = _ranks_as_numbers(keys, longest)
    else:
        ranks = pc.rank(keys, tiebreaker="dense").to_numpy().astype(np.int64) - 1
    return (ranks - (shortest == 0)).astype(np.int32)


def _ranks_as_numbers(keys: pa.Array, longest: int) -> Ints:
    """Takes eight bytes at a time as one number, which sorts several times as fast as text."""
    words = -(-longest // 8)
    padded = all_bytes(pc.ascii_rpad(keys, 8 * words, "\0"))
    ranks: Ints = np.zeros(len(keys), np.int64)
    for word in np.frombuffer(padded, ">u8", len(keys) * words).reshape(-1, words).T:
        if (word != word[0]).any() and ranks.max() < len(keys) - 1:
            places = np.unique(word.astype(np.uint64), return_inverse=True)[1]
            ranks = np.unique(ranks * len(keys) + places, return_inverse=True)[1] if ranks.any() else places
    return ranks
