"""Normalises IDs to a text that is the same in every file format, and joins those that only look different."""

from decimal import Decimal
from os.path import commonprefix

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Ints, dense_ranks
from foldstudio.table.cells.arrow import all_bytes, casefolded, matches, replaced, trimmed

_LONGEST_RANKED_AS_NUMBERS = 64

# R writes a round number this way when it is shorter, and loses no digit. Excel starts to round at 1E+11.
SHORTENED_NUMBER = r"[1-9](?:e\+(?:0[5-9]|10)|\.\de\+07|\.\d\d?e\+08|\.\d{1,3}e\+09|\.\d{1,4}e\+10)"
_SEPARATORS = " -_./"
_SEPARATOR, _LETTER = r"[ \-_./]+", r"([\pL\pM])"
_TYPOGRAPHY = (
    (r"[\x{ad}\x{200b}-\x{200f}\x{2060}\x{feff}]", ""),
    # In the keys' Unicode form, an acute accent on its own is a space and a combining mark.
    (r"[\x{2018}-\x{201b}\x{2032}\x{2bc}]| \x{301}", "'"),
    (r"[\x{201c}-\x{201f}«»]", '"'),
    (r"[\p{Pd}\x{2212}]", "-"),
)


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
            places = dense_ranks(word.astype(np.uint64))
            ranks = dense_ranks(ranks * len(keys) + places) if ranks.any() else places
    return ranks


def join_look_alikes(keys: pa.Array, ids: Ints) -> Ints:
    """Renumber `ids`, the ranks of `keys`, so that look-alikes share a number. The IDs keep their order."""
    plain = _without_separators(_plain_numbers(_plain_punctuation(keys)))
    if plain is keys:
        return ids
    filled = ids >= 0
    sets = pc.dictionary_encode(plain).indices.to_numpy()[filled]
    first = np.full(len(keys), len(keys))
    np.minimum.at(first, sets, ids[filled])
    is_first = np.bincount(first[sets], minlength=1) > 0
    joined = ids.copy()
    joined[filled] = (np.cumsum(is_first) - 1)[first[sets]]
    return joined


def _plain_punctuation(keys: pa.Array) -> pa.Array:
    data, plain = all_bytes(keys), keys
    for pattern, replacement in () if data.isascii() else _TYPOGRAPHY:
        plain = pc.replace_substring_regex(plain, pattern, replacement)
    if b"`" in data:
        plain = pc.replace_substring(plain, "`", "'")
    data = all_bytes(plain)
    if any(space in data for space in (b"  ", b"\t", b"\n", b"\r")):
        plain = pc.replace_substring_regex(plain, r"\s+", " ")
    if b'"' in data:
        plain = pc.replace_substring_regex(plain, r'^=?"(.+)"$', r"\1")
    # What the quotes held may have spaces or leading zeros of its own.
    return keys if plain is keys else keys_of(plain, exact=False)


def _plain_numbers(keys: pa.Array) -> pa.Array:
    data = all_bytes(keys)
    if b"e+" in data and (short := matches(keys, SHORTENED_NUMBER)).any():
        in_full = [str(int(Decimal(text))) for text in keys.filter(short).to_pylist()]
        keys = pc.replace_with_mask(keys, short, pa.array(in_full, keys.type))
    if b"," in data:
        keys = pc.if_else(matches(keys, r"\d{1,3}(?:,\d{3})+"), pc.replace_substring(keys, ",", ""), keys)
    return pc.replace_substring_regex(keys, r"^(\d+)\.0+$", r"\1") if b".000" in data else keys


def _without_separators(keys: pa.Array) -> pa.Array:
    """Drop separators between a letter and a digit. Those between digits stay, since 1-23 is not 12-3."""
    data, bare = all_bytes(keys), keys
    prefix = commonprefix([end or "" for end in pc.min_max(keys).as_py().values()])  # noqa: RUF071
    for separator in _SEPARATORS:
        # One that stands only in a prefix of all the keys tells none of them apart.
        if data.count(separator.encode()) > len(keys) * prefix.count(separator):
            bare = pc.replace_substring(bare, separator, "")
    # The patterns are slow, and join nothing unless some keys are equal without any of their separators.
    if bare is keys or len(pc.unique(bare)) == len(keys):
        return keys
    keys = pc.replace_substring_regex(keys, rf"{_LETTER}{_SEPARATOR}(\d)", r"\1\2")
    return pc.replace_substring_regex(keys, rf"(\d){_SEPARATOR}{_LETTER}", r"\1\2")
