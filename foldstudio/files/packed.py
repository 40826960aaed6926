"""Declares the archives that a table may be packed in, and unpacks it within the size limit."""

import bz2
import gzip
import lzma
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO, cast

from isal import igzip, isal_zlib

from foldstudio.base.errors import InputError
from foldstudio.base.progress import report_progress
from foldstudio.base.words import quoted
from foldstudio.files.file_format import ZIP_FAULTS, Format, Signature, damaged
from foldstudio.files.other_content import other_content
from foldstudio.files.text.format import TEXT
from foldstudio.table.size_limits import check_size

_PIECE_BYTES, _PACKED_BYTES = 4 * 2**20, 2**16
_OTHER_METHODS = {1: "Shrink", 6: "Implode", 9: "Deflate64", 93: "Zstandard", 95: "XZ", 98: "PPMd"}
# What an archive holds beside its data: macOS's own files, hidden ones, Excel's lock files, and notes for the reader.
_NOT_DATA = re.compile(r"(^|/)(__MACOSX/|\.[^./]|~\$|(read_?me|licen[cs]e)(\.\w+)?$)", re.IGNORECASE)


def zip_files(stream: BinaryIO) -> tuple[str, ...]:
    """Returns the names of the files in a ZIP archive that may be data."""
    with zipfile.ZipFile(stream) as archive:
        names = [one.filename for one in archive.infolist() if one.file_size]
    return tuple(name for name in dict.fromkeys(names) if not _NOT_DATA.search(name.replace("\\", "/")))


def is_repeated(stream: BinaryIO, member: str) -> bool:
    """Returns whether several files in a ZIP archive have this name, as appending to one can bring about."""
    with zipfile.ZipFile(stream) as archive:
        return archive.namelist().count(member) > 1


def unpack(format: Format, archive: BinaryIO, path: Path, member: str, folder: Path) -> Path:
    """Unpacks one file of the archive at `path` into the folder, and returns where it is."""
    assert format.open_member is not None
    # Only the end of the name is used, so that no archive can choose where a file is written.
    name = re.sub(r'[\0-\x1f<>:"|?*]', "_", PurePosixPath(member.replace("\\", "/")).name)[-60:].strip(". ")
    target, size = folder / (name or "data"), path.stat().st_size
    with target.open("wb") as unpacked:
        for piece in _pieces(format, archive, path, member):
            check_size(unpacked.tell() + len(piece), "or more unpacked")
            unpacked.write(piece)
            report_progress("Unpacking the file", archive.tell() / size)
    return target


def written_suffix(path: Path) -> str:
    """Returns the suffix that says what format to write, which is .csv for rows.csv.gz. Only text is packed."""
    inner = Path(path.stem).suffix.lower()
    return inner if path.suffix.lower() in GZ.suffixes and inner in TEXT.suffixes else path.suffix.lower()


def packed_as_named(stream: BinaryIO, path: Path) -> AbstractContextManager[BinaryIO]:
    """Returns a stream that compresses what is written to it if the name ends in .gz."""
    if path.suffix.lower() not in GZ.suffixes:
        return nullcontext(stream)
    # Without a name or a time, the same table gives the same bytes.
    return cast(BinaryIO, gzip.GzipFile("", "wb", compresslevel=1, fileobj=stream, mtime=0))


def _pieces(format: Format, archive: BinaryIO, path: Path, member: str) -> Iterator[bytes]:
    assert format.open_member is not None
    try:
        yield from format.open_member(archive, member)
    except (*ZIP_FAULTS, OSError, lzma.LZMAError, cast(type[Exception], isal_zlib.error)):
        raise damaged(path) from None


def _from_zip(stream: BinaryIO, member: str) -> Iterator[bytes]:
    with zipfile.ZipFile(stream) as archive:
        method = archive.getinfo(member).compress_type
        try:
            packed = archive.open(member)
        except NotImplementedError:
            raise InputError(
                f"{quoted(member, 80)} is packed with {_OTHER_METHODS.get(method, f'ZIP method {method}')}, which "
                "cannot be read. Unpack the archive, and open the table in it."
            ) from None
        with packed:
            if method == zipfile.ZIP_DEFLATED:
                # ISA-L unpacks twice as fast as zlib, and zipfile has no option for it. It still checks the checksum.
                cast(Any, packed)._decompressor = isal_zlib.decompressobj(-isal_zlib.MAX_WBITS)
            yield from iter(partial(packed.read, _PIECE_BYTES), b"")


def _from_streams(new_decompressor: Callable[[], Any], file: BinaryIO, _member: str) -> Iterator[bytes]:
    """Unpacks streams that follow each other, with or without zero bytes between them.

    bz2.open and lzma.open take such padding, or a later stream with a damaged start, for the end of the file.
    """
    decompressor = None
    for packed in iter(partial(file.read, _PACKED_BYTES), b""):
        while decompressor or (packed := packed.lstrip(b"\0")):
            decompressor = decompressor or new_decompressor()
            yield decompressor.decompress(packed, _PIECE_BYTES)
            packed = b""
            if decompressor.eof:
                packed, decompressor = decompressor.unused_data, None
            elif decompressor.needs_input:
                break
    if decompressor:
        raise EOFError


def _from_gzip(file: BinaryIO, _member: str) -> Iterator[bytes]:
    with cast(Any, igzip).open(file) as packed:
        yield from iter(partial(packed.read, _PIECE_BYTES), b"")


def _is_zip(signature: Signature) -> bool:
    members = signature.members
    return members is not None and "encrypted-package" not in members and other_content(signature) is None


def _compressed(name: str, start: bytes, open_member: Callable[[BinaryIO, str], Iterator[bytes]]) -> Format:
    return Format(
        name=name,
        title=name.upper(),
        suffixes=(f".{name}",),
        recognises=lambda signature: re.match(start, signature.first_bytes) is not None,
        open_member=open_member,
    )


ZIP = Format(
    name="zip",
    title="ZIP",
    suffixes=(".zip",),
    recognises=_is_zip,
    own_settings=frozenset(("member",)),
    open_member=_from_zip,
)
GZ = _compressed("gz", rb"\x1f\x8b", _from_gzip)
# The first stream starts with a block, or else is empty.
BZ2 = _compressed("bz2", rb"BZh[1-9](1AY&SY|\x17rE8P\x90)", partial(_from_streams, bz2.BZ2Decompressor))
XZ = _compressed("xz", rb"\xfd7zXZ", partial(_from_streams, partial(lzma.LZMADecompressor, lzma.FORMAT_XZ)))
