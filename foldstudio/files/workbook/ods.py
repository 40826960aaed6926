"""Reads what calamine does not report about an ODS file: merged cells, uncalculated formulas and sheet extents."""

import re
from collections import defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from foldstudio.files.workbook.far_cells import SheetExtent
from foldstudio.files.workbook.parts import whole_tags
from foldstudio.files.workbook.references import Area

_CONTENT = "content.xml"
_MERGE = re.compile(rb"""number-rows-spanned=["'](?!1["'])""")
_LONG_GAP = re.compile(rb"""number-rows-repeated=["']\d{4}""")
_WIDE_GAP = re.compile(rb"""number-columns-repeated=["']\d{3}(?:(?!table-row).)*?value-type""", re.DOTALL)
_BARE_FORMULA = re.compile(rb"<table:table-cell(?![^>]*value-type)[^>]*:formula=")
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


def ods_merges(archive: ZipFile, sheet: str) -> list[Area]:
    if not any(map(_MERGE.search, whole_tags(archive, _CONTENT))):
        return []
    return [
        Area(place.top, place.left, place.top + _count(cell, "rows-spanned") - 1, place.left)
        for name, place, cell in _cells(archive)
        if name == sheet and _count(cell, "rows-spanned") > 1
    ]


def ods_uncalculated(archive: ZipFile, sheet: str) -> dict[int, list[int]]:
    """Returns the row numbers of the formulas that have no stored value, by sheet column."""
    rows = defaultdict(list)
    if any(b":formula=" in piece and _BARE_FORMULA.search(piece) for piece in whole_tags(archive, _CONTENT)):
        for name, place, cell in _cells(archive):
            # A formula that gave an empty text has no type either, but it has a paragraph.
            if name == sheet and cell.get(f"{_TABLE}formula") and not cell.get(_VALUE_TYPE) and not len(cell):
                rows[place.left].append(place.top)
    return dict(rows)


def ods_sparse_extents(archive: ZipFile) -> list[SheetExtent]:
    """Returns every sheet's extent if a value lies beyond a long empty stretch, and otherwise nothing."""
    if not _has_value_after_gap(archive):
        return []
    extents: dict[str, SheetExtent] = {}
    for name, place, cell in _cells(archive):
        if cell.get(_VALUE_TYPE):
            so_far = extents.get(name, SheetExtent(place, 0))
            top, left, right = so_far.area.top, min(so_far.area.left, place.left), max(so_far.area.right, place.right)
            extents[name] = SheetExtent(Area(top, left, place.bottom, right), so_far.values + 1)
    return list(extents.values())


def _has_value_after_gap(archive: ZipFile) -> bool:
    after_gap = False
    for piece in whole_tags(archive, _CONTENT):
        if _WIDE_GAP.search(piece):
            return True
        for index, text in enumerate(piece.split(b"</table:table>")):
            after_gap = after_gap and index == 0
            gap = None if after_gap else _LONG_GAP.search(text)
            after_gap = after_gap or gap is not None
            if after_gap and text.find(b"value-type", gap.end() if gap else 0) >= 0:
                return True
    return False


def _cells(archive: ZipFile) -> Iterator[tuple[str, Area, Element]]:
    """Yields each cell, with its sheet and the area that it is repeated over."""
    sheet, top = "", 1
    with archive.open(_CONTENT) as content:
        for event, element in iterparse(content, ("start", "end")):
            if event == "start" and element.tag == f"{_TABLE}table":
                sheet, top = element.get(f"{_TABLE}name", ""), 1
            elif event == "end" and element.tag == f"{_TABLE}table-row":
                left, height = 0, _count(element, "rows-repeated")
                for cell in element:
                    width = _count(cell, "columns-repeated")
                    yield sheet, Area(top, left, top + height - 1, left + width - 1), cell
                    left += width
                top += height
                element.clear()


def _count(element: Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))
