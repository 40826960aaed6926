"""Detects a text file's encoding and converts the file to UTF-8, a piece at a time."""

import codecs
import hashlib
import math
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from foldstudio.base.errors import InputError
from foldstudio.base.progress import report_progress
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import quoted

PIECE_BYTES = 8 * 2**20
_MOST_BYTES_TO_LINE_END = 2**12
CHOOSE_ENCODING = Remedy("Choose the encoding", "encoding")
_USUAL = ["utf_8", "utf_16", "cp1252"]
# UTF-8's byte-order mark, small accented letters and punctuation, which no cp1252 text would spell out.
_UTF8_TEXT = ("ï»¿", "Ã[¡-º¼Ÿ]", "â€[“”˜™œ]")


class TextFile:
    """A text file is read as pieces of UTF-8. Its `encoding` and `sha256` are final once all pieces have been read."""

    def __init__(self, path: Path, encoding: str | None, is_hashed: bool = True) -> None:
        self._path = path
        self._hash, self._is_hashed = hashlib.sha256(), is_hashed
        self._is_given = bool(encoding)
        self._encoding = codec_name(encoding) if encoding else None

    @property
    def encoding(self) -> str:
        return self._encoding or "utf-8"

    @property
    def sha256(self) -> str:
        return self._hash.hexdigest() if self._is_hashed else ""

    def pieces(self) -> Iterator[bytes]:
        """Yields the file as UTF-8. The encoding is detected at the first piece that is not ASCII."""
        decoder, start = None, 0
        for piece in self._raw_pieces():
            if self._encoding is None and not piece.isascii():
                self._encoding = self._found_encoding()
            text = piece
            if self._encoding is not None:
                decoder = decoder or codecs.getincrementaldecoder(self._encoding)()
                text = self._decoded(decoder, piece, start)
            if b"\0" in text:
                raise self._unreadable("holds zero bytes, so it is damaged, not text, or in an unusual encoding")
            yield text if start else text.removeprefix(codecs.BOM_UTF8)
            start += len(piece)

    def _raw_pieces(self) -> Iterator[bytes]:
        """Yields the file's bytes in pieces, hashing them on the way, and then one empty piece."""
        size = self._path.stat().st_size
        with self._path.open("rb") as file, ThreadPoolExecutor(1) as hasher:
            while piece := file.read(PIECE_BYTES) + file.readline(_MOST_BYTES_TO_LINE_END):
                report_progress("Reading the file", file.tell() / size)
                hashed = hasher.submit(self._hash.update, piece if self._is_hashed else b"")
                yield piece
                hashed.result()
        yield b""

    def _found_encoding(self) -> str:
        from charset_normalizer import from_bytes

        # Odd text is still the user's text, so next to none is judged by its looks. Every byte must decode.
        found = from_bytes(
            self._path.read_bytes(),
            steps=1,
            chunk_size=1,
            threshold=math.inf,
            cp_isolation=_USUAL,
            preemptive_behaviour=False,
        ).best()
        return codec_name(found.encoding if found else "utf_8")

    def _decoded(self, decoder: codecs.IncrementalDecoder, piece: bytes, start: int) -> bytes:
        try:
            text = decoder.decode(piece, final=not piece)
        except UnicodeError as fault:
            if not piece:
                raise InputError(f"{quoted(self._path.name)} was cut off within a character. Save it again.") from None
            place = start + getattr(fault, "start", 0) + 1
            raise self._unreadable(f"is not {self.encoding} text at byte {place:,}") from None
        # One name in two encodings would be two groups.
        if self._encoding == "cp1252" and not self._is_given and _has_utf8_text(text):
            raise self._unreadable("is only partly UTF-8, so it mixes two encodings or was cut off")
        return text.encode()

    def _unreadable(self, why: str) -> InputError:
        return InputError(f"{quoted(self._path.name)} {why}. Save it as UTF-8, or give its encoding.", CHOOSE_ENCODING)


def _has_utf8_text(text: str) -> bool:
    return any(pattern[0] in text and re.search(pattern, text) for pattern in _UTF8_TEXT)


def codec_name(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(
            f"There is no encoding {quoted(encoding)}. Usual ones are utf-8, utf-16, cp1252, cp1250 and shift_jis.",
            CHOOSE_ENCODING,
        ) from None
    return codecs.lookup(encoding).name
