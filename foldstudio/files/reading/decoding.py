"""A text file as UTF-8, a piece at a time."""

import codecs
import hashlib
import math
import os
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import BinaryIO

import numpy as np

from foldstudio.base.errors import InputError
from foldstudio.base.progress import report_progress
from foldstudio.base.remedy import Remedy
from foldstudio.base.words import quoted

PIECE_BYTES = 8 * 2**20
CHOOSE_ENCODING = Remedy("Choose the encoding", "encoding")
# Strictest first: almost any bytes pass for cp1252.
_USUAL = ["utf_8", "utf_16", "cp1252"]
# What an encoding is judged by: a byte-order mark, or the line from the first byte that is not ASCII.
_TELLING = re.compile(rb"\A\xff\xfe|\A\xfe\xff|[\x80-\xff]+[^\r\n]{0,200}[\x80-\xff]*")


class TextFile:
    """`encoding` and `sha256` are settled once all the pieces have been read."""

    def __init__(self, path: Path, encoding: str | None) -> None:
        self._path = path
        self._hash = hashlib.sha256()
        self._encoding = _codec_name(encoding) if encoding else None

    @property
    def encoding(self) -> str:
        return self._encoding or "utf-8"

    @property
    def sha256(self) -> str:
        return self._hash.hexdigest()

    def pieces(self) -> Iterator[bytes]:
        """ASCII reads the same in every usual encoding, so the choice waits for the first piece that is not."""
        decoder, start = None, 0
        for piece in self._raw_pieces():
            if self._encoding is None and not piece.isascii():
                self._encoding = self._found_encoding(piece)
            text = piece
            if self._encoding is not None:
                decoder = decoder or codecs.getincrementaldecoder(self._encoding)()
                text = self._decoded(decoder, piece, start)
            if b"\0" in text:
                raise self._unreadable("holds zero bytes, so it is damaged, not text, or in an unusual encoding")
            yield text if start else text.removeprefix(codecs.BOM_UTF8)
            start += len(piece)

    def _raw_pieces(self) -> Iterator[bytes]:
        """Ends with an empty piece."""
        size = self._path.stat().st_size
        with self._path.open("rb") as file, ThreadPoolExecutor(1) as hasher:
            while piece := file.read(PIECE_BYTES) + _rest_of_character(file):
                report_progress("Reading the file", file.tell() / size)
                hashed = hasher.submit(self._hash.update, piece)
                yield piece
                hashed.result()
        yield b""

    def _found_encoding(self, piece: bytes) -> str:
        from charset_normalizer import from_bytes

        first = int(np.argmax(np.frombuffer(piece, np.uint8) >= 0x80))
        line = next(_TELLING.finditer(piece, first))[0]
        # No threshold: odd text is still the user's text.
        fitting = from_bytes(line, cp_isolation=_USUAL, threshold=math.inf, preemptive_behaviour=False)
        names = [name for name in _USUAL if any(name in match.could_be_from_charset for match in fitting)]
        if not names:
            raise self._unreadable("is not text in UTF-8, UTF-16 or Western European encoding")
        return _codec_name(names[0])

    def _decoded(self, decoder: codecs.IncrementalDecoder, piece: bytes, start: int) -> bytes:
        try:
            return decoder.decode(piece, final=not piece).encode()
        except UnicodeError as fault:
            if not piece:
                raise InputError(f"{quoted(self._path.name)} was cut off within a character. Save it again.") from None
            place = start + getattr(fault, "start", 0) + 1
            raise self._unreadable(f"is not {self.encoding} text at byte {place:,}") from None

    def _unreadable(self, why: str) -> InputError:
        return InputError(f"{quoted(self._path.name)} {why}. Save it as UTF-8, or give its encoding.", CHOOSE_ENCODING)


def _rest_of_character(file: BinaryIO) -> bytes:
    """UTF-8 that is cut within a character would not pass for UTF-8."""
    following = file.read(3)
    surplus = following.lstrip(bytes(range(0x80, 0xC0)))
    file.seek(-len(surplus), os.SEEK_CUR)
    return following.removesuffix(surplus)


def _codec_name(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(
            f"There is no encoding {quoted(encoding)}. Usual ones are utf-8, utf-16, cp1252, cp1250 and shift_jis.",
            CHOOSE_ENCODING,
        ) from None
    return codecs.lookup(encoding).name
