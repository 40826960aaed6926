"""Stretches what surrounds a table over its new columns: the sheet's size, its filter and an Excel table."""

import re
from collections.abc import Sequence
from dataclasses import replace

from foldstudio.files.workbook.references import Area
from foldstudio.files.workbook.xlsx.markup import attribute, elements, with_attributes, with_children

_LABEL_WIDTH = 10
_NARROWEST_WIDTH = 8


def areas(xml: str, element: str) -> list[Area]:
    references = (attribute(found["start"], "ref") for found in elements(element).finditer(xml))
    return [Area.parse(reference) for reference in references if reference]


def adjoins(area: Area, new: Area) -> bool:
    return area.right + 1 == new.left and area.shares_rows(new)


def with_size(head: str, new: Area) -> str:
    def extended(found: re.Match[str]) -> str:
        area = Area.parse(attribute(found[0], "ref"))
        return with_attributes(found[0], ref=replace(area, right=max(area.right, new.right)).reference())

    return elements("dimension").sub(extended, head)


def with_columns_shown(head: str, new: Area) -> str:
    """People hide the columns beyond their table, or keep a thin one there as a margin."""

    def shown(found: re.Match[str]) -> str:
        columns = found[0]
        first, last = int(attribute(columns, "min")), int(attribute(columns, "max"))
        left, right = max(first, new.left + 1), min(last, new.right + 1)
        is_thin = float(attribute(columns, "width") or _LABEL_WIDTH) < _NARROWEST_WIDTH
        if left > right or not (is_thin or attribute(columns, "hidden") in ("1", "true")):
            return columns
        wide = with_attributes(columns, hidden=None, width=_LABEL_WIDTH, customWidth=1)
        parts = (columns, first, left - 1), (wide, left, right), (columns, right + 1, last)
        return "".join(with_attributes(part, min=low, max=high) for part, low, high in parts if low <= high)

    return elements("col").sub(shown, head)


def with_ranges_joined(xml: str, new: Area) -> str:
    """A label outside the filter or the table would stay behind when its row is sorted."""

    def joined(found: re.Match[str]) -> str:
        area = Area.parse(attribute(found["start"], "ref"))
        if not adjoins(area, new):
            return found[0]
        return with_attributes(found[0], ref=replace(area, right=new.right).reference())

    for name in ("table", "autoFilter", "sortState"):
        xml = elements(name).sub(joined, xml)
    return xml


def with_filter_name_joined(workbook: str, sheet_index: int, new: Area) -> str:
    """A filter's range is stored a second time, as a hidden name."""

    def joined(found: re.Match[str]) -> str:
        identity = attribute(found[0], "name"), attribute(found[0], "localSheetId")
        sheet, _, reference = (found["content"] or "").rpartition("!")
        if identity != ("_xlnm._FilterDatabase", str(sheet_index)) or not adjoins(area := Area.parse(reference), new):
            return found[0]
        return f"{found['start']}{sheet}!{replace(area, right=new.right).reference('$')}{found['end']}"

    return elements("definedName").sub(joined, workbook)


def with_table_joined(xml: str, new: Area, names: Sequence[str], header_row: int | None) -> str:
    """Excel repairs a table whose header cells are not its column names, or whose query lacks a column."""
    table, columns = elements("table").search(xml), elements("tableColumns").search(xml)
    if not (table and columns) or attribute(table["start"], "tableType") not in ("", "worksheet"):
        return xml
    area = areas(xml, "table")[0]
    if not adjoins(area, new) or (attribute(table["start"], "headerRowCount") != "0" and area.top != header_row):
        return xml
    ids = [int(attribute(column["start"], "id")) for column in elements("tableColumn").finditer(columns["content"])]
    added = [
        with_attributes(f"<{columns['prefix']}tableColumn/>", id=number, name=name)
        for number, name in enumerate(names, max(ids) + 1)
    ]
    return with_ranges_joined(with_children(columns, added, len(ids) + len(added)), new)
