"""Opens and finds the parts of an XLSX or XLSM file, which are files in a ZIP archive linked by relationships."""

import codecs
import io
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import BinaryIO
from urllib.parse import unquote
from xml.etree import ElementTree
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, ZipFile

from foldstudio.base.progress import report_progress
from foldstudio.files.workbook.references import Area

# The most bytes of XML that a written cell takes, besides its text.
MOST_XML_PER_CELL = 120

_STARTS = {codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16", b"<\0": "utf-16-le", b"\0<": "utf-16-be"}


@dataclass(frozen=True)
class Relationship:
    id: str
    # The last word of its type, such as "worksheet", "styles" or "table".
    kind: str
    # The part's name in the archive.
    target: str


@dataclass(frozen=True)
class SheetPart:
    name: str
    # Among all the workbook's sheets, from 0.
    index: int
    path: str


@dataclass(frozen=True)
class ExcelTable:
    area: Area
    header_row: int | None
    totals_row: int | None


def stored_names(archive: ZipFile) -> dict[str, str]:
    """Returns each part's name by its plain spelling, since some programs spell it another way in a reference."""
    return {name.replace("\\", "/").lower(): name for name in archive.namelist()}


def links_part(part: str) -> str:
    """Returns the plain spelling of the part that lists this part's links."""
    folder, name = posixpath.split(part.replace("\\", "/").lower())
    return posixpath.join(folder, "_rels", f"{name}.rels")


def relationships(archive: ZipFile, part: str) -> list[Relationship]:
    """Returns a part's links to other parts of the archive. The part "" stands for the archive itself."""
    stored, folder = stored_names(archive), posixpath.dirname(part.replace("\\", "/"))
    listed = stored.get(links_part(part))
    found = []
    for link in ElementTree.fromstring(archive.read(listed)) if listed else ():
        path = posixpath.normpath(posixpath.join("/", folder, link.get("Target", ""))).lstrip("/").lower()
        if target := stored.get(path) or stored.get(unquote(path)):
            found.append(Relationship(link.get("Id", ""), link.get("Type", "").rpartition("/")[2], target))
    return found


def workbook_part(archive: ZipFile) -> str:
    targets = (link.target for link in relationships(archive, "") if link.kind == "officeDocument")
    return next(targets, "xl/workbook.xml")


def sheet_parts(archive: ZipFile) -> dict[str, SheetPart]:
    """Returns the part that holds each sheet, by the sheet's name."""
    workbook = workbook_part(archive)
    targets = {link.id: link.target for link in relationships(archive, workbook)}
    parts = {}
    for index, sheet in enumerate(ElementTree.fromstring(archive.read(workbook)).iterfind("{*}sheets/{*}sheet")):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), "")
        if link in targets:
            parts[sheet.attrib["name"]] = SheetPart(sheet.attrib["name"], index, targets[link])
    return parts


def excel_tables(archive: ZipFile, sheet: str) -> Iterator[ExcelTable]:
    for link in relationships(archive, sheet):
        if link.kind == "table":
            table = ElementTree.fromstring(archive.read(link.target))
            area = Area.parse(table.attrib["ref"])
            has_header, has_totals = table.get("headerRowCount") != "0", table.get("totalsRowCount", "0") != "0"
            yield ExcelTable(area, area.top if has_header else None, area.bottom if has_totals else None)


def whole_tags(archive: ZipFile, part: str) -> Iterator[bytes]:
    """Yields a part's XML in pieces that never end in the middle of a tag."""
    rest = b""
    with archive.open(part) as stream:
        while piece := stream.read(2**19):
            report_progress("Reading the sheet")
            whole, mark, rest = (rest + piece).rpartition(b">")
            yield whole + mark


def new_archive(stream: BinaryIO) -> ZipFile:
    # Packing is most of the work, and the fastest level makes a sheet only a little larger.
    return ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1)


def write_part(
    archive: ZipFile, name: str, pieces: Callable[[], Iterable[bytes | memoryview]], most_bytes: int
) -> None:
    """Writes a part, with ZIP64 only if it is too large without, since Excel may offer to repair such a file.

    That has to be known in advance, so a part that `most_bytes` says may be too large is made twice, once to measure.
    """
    is_large = most_bytes > ZIP64_LIMIT and sum(memoryview(piece).nbytes for piece in pieces()) > ZIP64_LIMIT
    with archive.open(name, "w", force_zip64=is_large) as part:
        part.writelines(pieces())


def write_small_part(archive: ZipFile, name: str, xml: str) -> None:
    write_part(archive, name, lambda: [xml.encode()], len(xml))


def with_utf8_parts(workbook: BinaryIO) -> BinaryIO:
    """Returns the workbook itself, or a copy in UTF-8 if a part is in UTF-16, as some reporting systems write."""
    with ZipFile(workbook) as old:
        encodings = {name: _encoding(old, name) for name in old.namelist()}
        if any(encodings.values()):
            with ZipFile(workbook := io.BytesIO(), "w") as new:
                for name, encoding in encodings.items():
                    new.writestr(name, _as_utf8(old.read(name), encoding) if encoding else old.read(name))
    workbook.seek(0)
    return workbook


def _encoding(archive: ZipFile, name: str) -> str | None:
    # Custom XML is often UTF-16, and is only ever copied.
    if not name.lower().endswith((".xml", ".rels")) or name.lower().startswith("customxml"):
        return None
    with archive.open(name) as part:
        return _STARTS.get(part.read(2))


def _as_utf8(part: bytes, encoding: str) -> bytes:
    return re.sub(r"""\A(<\?xml[^>]*encoding=["'])[^"']*""", r"\1UTF-8", part.decode(encoding)).encode()
