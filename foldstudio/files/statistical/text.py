"""Turns the bytes of texts in an SPSS, Stata or SAS file into text."""

import codecs
import re
from collections.abc import Sequence
from typing import cast

import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.table.cells.arrow import flags, replaced

# Every byte is a character of this encoding, so pyreadstat hands texts over in it as they are stored.
AS_STORED = "ISO-8859-1"
# A whole UTF-8 character, or the first half of an accented letter. Hardly a Western word ends in Â or Ã.
_SIGN_OF_UTF8 = re.compile(rb"[\xc2-\xf4][\x80-\xbf]|[\xc2\xc3]$")
# Python's names for the encodings that these files name otherwise.
_SPELLINGS = {
    r"^windows-(?=\d+$)": "cp",
    r"^mac(?=arabic|croatian)": "mac_",
    "^macromania$": "mac_romanian",
    "^windows-31j$": "cp932",
    "^big-5$": "cp950",
}


def codec_of(stated: str) -> str:
    """Returns Python's name for the encoding that a file states. Raises UnicodeError if it has none."""
    name = stated.lower()
    for pattern, own in _SPELLINGS.items():
        name = re.sub(pattern, own, name)
    try:
        "a".encode(name)
    except LookupError:
        raise UnicodeError(stated) from None
    return codecs.lookup(name).name


def stored_bytes(texts: Sequence[str]) -> pa.Array:
    """Returns the bytes of texts that pyreadstat has read AS_STORED. None of them can hold a zero byte."""
    joined = pa.array(["\0".join(texts).encode(AS_STORED)], pa.large_binary())
    return pc.split_pattern(joined, b"\0").flatten().cast(pa.binary())[: len(texts)]


class Decoder:
    """A decoder reads one file's texts. These programs cut a text at a byte, so half a last character is dropped."""

    def __init__(self, encoding: str | None) -> None:
        self._encoding = encoding
        # Whether the file states no encoding and some text in it was not UTF-8.
        self.has_guessed = False

    @property
    def encoding(self) -> str:
        """Returns the encoding of the texts that were read so far."""
        return self._encoding or ("cp1252" if self.has_guessed else "utf-8")

    def column(self, stored: pa.Array) -> pa.Array:
        """Returns a column of bytes as text, with null where it is empty. Each distinct one is decoded once."""
        coded = stored if pa.types.is_dictionary(stored.type) else stored.dictionary_encode()
        texts = self.texts(coded.dictionary)
        return replaced(texts, pc.equal(texts, ""), None).take(coded.indices)

    def texts(self, stored: pa.Array) -> pa.Array:
        if self._encoding not in (None, "utf-8"):
            decoder = codecs.getincrementaldecoder(self.encoding)
            return pa.array([decoder().decode(one) for one in stored.to_pylist()], pa.string())
        try:
            return stored.cast(pa.string())
        except pa.ArrowInvalid:
            pass
        is_ascii = flags(pc.string_is_ascii(stored.view(pa.string())))
        others = stored.filter(~is_ascii).to_pylist()
        texts = pa.array(self._faulty_utf8(others), pa.string())
        return pc.replace_with_mask(stored.view(pa.string()), ~is_ascii, texts)

    def _faulty_utf8(self, stored: list[bytes]) -> list[str]:
        """Decodes each text by itself, so that one which is cut, or came from an older file, spoils no other."""
        texts = [_up_to_cut(one) for one in stored]
        signs = [text is not None and bool(_SIGN_OF_UTF8.search(one)) for one, text in zip(stored, texts, strict=True)]
        if None not in texts and (self._encoding or any(signs)):
            return cast(list[str], texts)
        if self._encoding:
            if not any(signs):
                raise UnicodeError("The file is not the UTF-8 that it says.")
            return [codecs.utf_8_decode(one, "replace", False)[0] for one in stored]
        # Here the last byte of "José" is a letter, and not the start of one.
        self.has_guessed = True
        return [
            text or "" if sign else one.decode("cp1252") for one, text, sign in zip(stored, texts, signs, strict=True)
        ]


def _up_to_cut(stored: bytes) -> str | None:
    try:
        return codecs.utf_8_decode(stored, "strict", False)[0]
    except UnicodeDecodeError:
        return None
