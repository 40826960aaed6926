"""Copies a workbook with labels added to one sheet. The parts that need no change keep every byte."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import BinaryIO
from zipfile import ZipFile

import numpy as np

from foldstudio.base.errors import InputError
from foldstudio.base.progress import report_progress
from foldstudio.files.file_format import OTHER_FORMATS, CopyJob, CopyResult
from foldstudio.files.workbook.parts import (
    MOST_XML_PER_CELL,
    links_part,
    new_archive,
    relationships,
    sheet_parts,
    stored_names,
    with_utf8_parts,
    workbook_part,
    write_part,
    write_small_part,
)
from foldstudio.files.workbook.references import SHEET_COLUMNS, Area
from foldstudio.files.workbook.xlsx import ranges
from foldstudio.files.workbook.xlsx.label_cells import LabelWriter, Styles
from foldstudio.files.workbook.xlsx.markup import attribute, elements
from foldstudio.files.workbook.xlsx.sheet_xml import SheetXml, UnusualSheet, read_sheet
from foldstudio.files.writing.label_positions import LabelPositions
from foldstudio.files.writing.new_table import WRITING
from foldstudio.table.source import Source

_COPY_BYTES = 1 << 20


def add_workbook_columns(stream: BinaryIO, job: CopyJob) -> CopyResult:
    """Writes the copy, and reports whether the new columns had to move or lie outside an Excel table."""
    try:
        with ZipFile(with_utf8_parts(job.original)) as old, new_archive(stream) as new:
            return _copy_with_labels(old, new, job.source, LabelPositions.of(job.labels, job.table, job.source))
    except UnicodeDecodeError:
        raise UnusualSheet from None


def _copy_with_labels(old: ZipFile, new: ZipFile, source: Source, positions: LabelPositions) -> CopyResult:
    workbook, part = workbook_part(old), sheet_parts(old).get(source.sheet or "")
    if part is None:
        raise UnusualSheet
    with old.open(part.path) as xml:
        sheet = read_sheet(xml, min([positions.end - 1, *(column.index for column in positions.filled)]))
    tables, style_parts = _related(old, part.path, "table"), _related(old, workbook, "styles")
    head, tail, changed, start = sheet.head, sheet.tail, {}, positions.end
    if positions.added:
        area = _free_area(sheet, tables.values(), positions)
        positions, start = positions.added_at(area.left), area.left
        names = [column.texts[-1] for column in positions.added]
        head = ranges.with_columns_shown(ranges.with_size(head, area), area)
        tail = ranges.with_ranges_joined(tail, area)
        changed = {name: ranges.with_table_joined(xml, area, names, source.header_row) for name, xml in tables.items()}
        if tail != sheet.tail:
            changed[workbook] = ranges.with_filter_name_joined(old.read(workbook).decode(), part.index, area)

    is_outside = bool(positions.added) and any(_leaves_out(changed[name], positions) for name in tables)
    styles = Styles(next(iter(style_parts.values()), ""))
    growth = MOST_XML_PER_CELL * len(positions.rows) * (len(positions.filled) + len(positions.added))
    signatures, listings = without_signatures(old)
    changed |= listings

    def sheet_xml() -> Iterator[bytes | memoryview]:
        yield head.encode()
        yield from _labelled_rows(sheet, positions, styles)
        yield tail.encode()

    # The styles go last, since writing the sheet may add to them.
    for name in sorted(dict.fromkeys(old.namelist()), key=lambda name: name in style_parts):
        size = old.getinfo(name).file_size
        if name == part.path:
            write_part(new, name, sheet_xml, size + growth)
        elif name in changed or name in style_parts:
            write_small_part(new, name, changed.get(name, styles.xml()))
        elif name not in signatures:
            write_part(new, name, partial(_pieces, old, name), size)
    moved_to = None if start == positions.end else start
    return CopyResult(moved_to=moved_to, is_outside_table=is_outside, was_signed=bool(signatures))


def _leaves_out(table: str, positions: LabelPositions) -> bool:
    """Returns whether an Excel table would sort the labelled rows without their labels."""
    rows = Area(int(positions.rows[0]), 0, int(positions.rows[-1]), 0)
    return any(area.shares_rows(rows) and area.right < positions.end for area in ranges.areas(table, "table"))


def _related(archive: ZipFile, part: str, kind: str) -> dict[str, str]:
    links = (link for link in relationships(archive, part) if link.kind == kind)
    return {link.target: archive.read(link.target).decode() for link in links}


def _free_area(sheet: SheetXml, tables: Iterable[str], positions: LabelPositions) -> Area:
    """Returns the first columns to the right of the table that are empty on all its rows and can take the labels."""
    beside = Area(int(positions.rows[0]), positions.end, int(positions.rows[-1]), positions.end)
    table_areas = [area for xml in tables for area in ranges.areas(xml, "table")]
    # An Excel table that takes the new columns in may reach further, as with a totals row.
    reach = [beside, *(area for area in table_areas if ranges.adjoins(area, beside))]
    beside = Area(min(area.top for area in reach), beside.left, max(area.bottom for area in reach), beside.right)
    taken = np.arange(SHEET_COLUMNS) < positions.end
    for block in sheet.blocks:
        rows, columns = np.divmod(block.cells.addresses[block.cells.filled], SHEET_COLUMNS)
        taken[columns[(rows >= beside.top) & (rows <= beside.bottom)]] = True
    for area in (*table_areas, *ranges.areas(sheet.tail, "mergeCell")):
        if area.shares_rows(beside):
            taken[area.left : area.right + 1] = True
    count = len(positions.added)
    left = taken.tobytes().find(bytes(count))
    if left < 0:
        raise InputError(
            f"The sheet has no room for the labels within its {SHEET_COLUMNS:,} columns. Write {OTHER_FORMATS}."
        )
    return Area(beside.top, left, beside.bottom, left + count - 1)


def _labelled_rows(sheet: SheetXml, positions: LabelPositions, styles: Styles) -> Iterator[memoryview]:
    if not np.isin(positions.rows, np.concatenate([[0], *(block.numbers for block in sheet.blocks)])).all():
        raise UnusualSheet
    writer = LabelWriter(positions, sheet.prefix, styles)
    for done, block in enumerate(sheet.blocks):
        report_progress(WRITING, done / len(sheet.blocks))
        yield writer.labelled(block)


def _pieces(archive: ZipFile, name: str) -> Iterator[bytes]:
    with archive.open(name) as part:
        for piece in iter(partial(part.read, _COPY_BYTES), b""):
            report_progress("Copying the workbook")
            yield piece


def without_signatures(archive: ZipFile) -> tuple[set[str], dict[str, str]]:
    """Returns the digital signatures' parts, which Excel would report as broken, and the XML that lists the others.

    The signature of the macros covers only the macros, so that one stays.
    """
    origins = [link.target for link in relationships(archive, "") if link.kind == "origin"]
    if not origins:
        return set(), {}
    signatures = [link.target for origin in origins for link in relationships(archive, origin)]
    certificates = [link.target for signature in signatures for link in relationships(archive, signature)]
    stored, parts = stored_names(archive), [*origins, *signatures, *certificates]
    dropped = {*parts, *(stored[links_part(part)] for part in parts if links_part(part) in stored)}
    links, types = stored[links_part("")], stored["[content_types].xml"]
    return dropped, {
        links: elements("Relationship").sub(
            lambda link: "" if attribute(link[0], "Type").endswith("/origin") else link[0], archive.read(links).decode()
        ),
        types: elements("Override").sub(
            lambda one: "" if stored.get(attribute(one[0], "PartName")[1:].lower()) in dropped else one[0],
            archive.read(types).decode(),
        ),
    }
