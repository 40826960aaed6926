"""A text file as UTF-8, a piece at a time."""

import codecs
import hashlib
import math
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from foldstudio.base.errors import InputError
from foldstudio.base.progress import report_progress
from foldstudio.base.remedy import Remedy
from foldstudio.base.words import quoted

PIECE_BYTES = 8 * 2**20
_MOST_BYTES_TO_LINE_END = 2**12
CHOOSE_ENCODING = Remedy("Choose the encoding", "encoding")
# Strictest first: almost any bytes pass for cp1252.
_USUAL = ["utf_8", "utf_16", "cp1252"]
# A byte-order mark or the first bytes past ASCII decide, so that a file of two encodings fails at the second.
_FIRST_SIGN = re.compile(rb"[\0-\x7f]*+(\xff\xfe|\xfe\xff|[\x80-\xff]*)")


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
            while piece := file.read(PIECE_BYTES) + file.readline(_MOST_BYTES_TO_LINE_END):
                report_progress("Reading the file", file.tell() / size)
                hashed = hasher.submit(self._hash.update, piece)
                yield piece
                hashed.result()
        yield b""

    def _found_encoding(self, piece: bytes) -> str:
        from charset_normalizer import from_bytes

        sign = next(_FIRST_SIGN.finditer(piece))[1]
        # No threshold: odd text is still the user's text.
        names = [match.encoding for match in from_bytes(sign, cp_isolation=_USUAL, threshold=math.inf)]
        return _codec_name(min(names, key=_USUAL.index, default="utf_8"))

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


def _codec_name(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(
            f"There is no encoding {quoted(encoding)}. Usual ones are utf-8, utf-16, cp1252, cp1250 and shift_jis.",
            CHOOSE_ENCODING,
        ) from None
    return codecs.lookup(encoding).name
