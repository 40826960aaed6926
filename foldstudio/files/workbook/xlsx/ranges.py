"""Extends a sheet's declared size, its filter and its Excel table over the new label columns."""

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
    """Unhides and widens the columns that take the labels, since people hide or narrow those beside their table."""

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
    """Extends adjoining filter, sort and table ranges over the new columns, so that labels move with sorted rows."""

    def joined(found: re.Match[str]) -> str:
        area = Area.parse(attribute(found["start"], "ref"))
        if not adjoins(area, new):
            return found[0]
        return with_attributes(found[0], ref=replace(area, right=new.right).reference())

    for name in ("table", "autoFilter", "sortState"):
        xml = elements(name).sub(joined, xml)
    return xml


def with_filter_name_joined(workbook: str, sheet_index: int, new: Area) -> str:
    """Extends the hidden defined name in which a workbook stores a filter's range a second time."""

    def joined(found: re.Match[str]) -> str:
        identity = attribute(found[0], "name"), attribute(found[0], "localSheetId")
        sheet, _, reference = (found["content"] or "").rpartition("!")
        if identity != ("_xlnm._FilterDatabase", str(sheet_index)) or not adjoins(area := Area.parse(reference), new):
            return found[0]
        return f"{found['start']}{sheet}!{replace(area, right=new.right).reference('$')}{found['end']}"

    return elements("definedName").sub(joined, workbook)


def with_table_joined(xml: str, new: Area, names: Sequence[str], header_row: int | None) -> str:
    """Adds the new columns to an adjoining Excel table, unless Excel would then report it as damaged.

    That happens if a query feeds the table, or if its header is not the row on which the new names are written.
    """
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
