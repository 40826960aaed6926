"""The zip file around a workbook's parts."""

from typing import IO, BinaryIO
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, ZipFile

# Besides its text.
MOST_XML_PER_CELL = 120


def new_archive(stream: BinaryIO) -> ZipFile:
    # Packing is most of the work, and the fastest level makes a sheet only a little larger.
    return ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1)


def open_part(archive: ZipFile, name: str, most_bytes: int) -> IO[bytes]:
    """Some spreadsheets cannot open ZIP64, so it is used only where it may be needed."""
    return archive.open(name, "w", force_zip64=most_bytes > ZIP64_LIMIT)
