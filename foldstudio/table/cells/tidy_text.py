"""Takes from a text the differences that the eye does not see, or does not mind."""

import pyarrow as pa
import pyarrow.compute as pc

_SPACES = " \t\n\r\v\f"
_UNSEEN = "\u0085\u00a0\u1680\u2028\u2029\u202f\u205f\u2060\u3000\ufeff" + "".join(
    map(chr, (*range(0x2000, 0x2010), *range(0x202A, 0x202F)))
)


def all_bytes(texts: pa.Array) -> bytes:
    """The texts end to end. Searching these is the cheap way to learn that a step has nothing to do."""
    data = texts.buffers()[2]
    return b"" if data is None else bytes(data.to_pybytes())


def trimmed(texts: pa.Array) -> pa.Array:
    data = all_bytes(texts)
    if not data.isascii():
        return pc.utf8_trim(texts, _SPACES + _UNSEEN)
    return pc.ascii_trim(texts, _SPACES) if any(ord(space) in data for space in _SPACES) else texts


def folded(texts: pa.Array) -> pa.Array:
    """Trimmed, in one Unicode form and in lower case."""
    if all_bytes(texts).isascii():
        return pc.ascii_lower(trimmed(texts))
    # Going through upper case first joins letters that have two lower forms, such as sigma.
    lower = pc.utf8_lower(pc.utf8_upper(pc.utf8_normalize(trimmed(texts), "NFKD")))
    return pc.replace_substring(lower, "ß", "ss")


def replaced(texts: pa.Array, where: pa.Array, text: str | None) -> pa.Array:
    return pc.if_else(where, pa.scalar(text, texts.type), texts)
