"""Builds the fixed parts of a new workbook, which are everything but its sheets."""

from collections.abc import Mapping

from foldstudio.files.workbook.references import Area
from foldstudio.files.workbook.xlsx.values import CellKind

_SCHEMAS = "http://schemas.openxmlformats.org"
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_OPEN_XML = "application/vnd.openxmlformats"
_PART_TYPE = f"{_OPEN_XML}-officedocument.spreadsheetml"
MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"

_GENERAL, _ALL_DIGITS, _TIME, _TEXT, _DATE, _DATE_AND_TIME = 0, 1, 21, 49, 164, 165
# The text format keeps 007 and =A1 as they are even when somebody edits the cell.
_FORMATS = {
    CellKind.NUMBER: _GENERAL,
    CellKind.BOOLEAN: _GENERAL,
    CellKind.TEXT: _TEXT,
    CellKind.DATE: _DATE,
    CellKind.DATE_AND_TIME: _DATE_AND_TIME,
    CellKind.TIME: _TIME,
    CellKind.LONG_NUMBER: _ALL_DIGITS,
}
STYLES = {kind: "" if code == _GENERAL else f' s="{style}"' for style, (kind, code) in enumerate(_FORMATS.items())}
HEADER_STYLE = len(_FORMATS)


def sheet_part(number: int) -> str:
    return f"worksheets/sheet{number}.xml"


def blank_parts(filtered: Mapping[str, Area]) -> dict[str, str]:
    """Returns each part's XML by its name, given each sheet's name and the area of its filter."""
    types, sheets, filters, links = "", "", "", []
    for number, (name, area) in enumerate(filtered.items(), 1):
        types += f'<Override PartName="/xl/{sheet_part(number)}" ContentType="{_PART_TYPE}.worksheet+xml"/>'
        sheets += f'<sheet name="{name}" sheetId="{number}" r:id="rId{number}"/>'
        filters += f'<definedName name="_xlnm._FilterDatabase" localSheetId="{number - 1}" hidden="1">'
        filters += f"'{name}'!{area.reference('$')}</definedName>"
        links.append(("worksheet", sheet_part(number)))
    return {
        "[Content_Types].xml": (
            f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
            f'<Default Extension="rels" ContentType="{_OPEN_XML}-package.relationships+xml"/>'
            '<Default Extension="xml" ContentType="application/xml"/>'
            f'<Override PartName="/xl/workbook.xml" ContentType="{_PART_TYPE}.sheet.main+xml"/>'
            f'<Override PartName="/xl/styles.xml" ContentType="{_PART_TYPE}.styles+xml"/>'
            f"{types}</Types>"
        ),
        "_rels/.rels": _relationships(("officeDocument", "xl/workbook.xml")),
        "xl/workbook.xml": (
            f'<workbook xmlns="{MAIN}" xmlns:r="{_RELATIONS}"><bookViews><workbookView/></bookViews>'
            f"<sheets>{sheets}</sheets><definedNames>{filters}</definedNames></workbook>"
        ),
        "xl/_rels/workbook.xml.rels": _relationships(*links, ("styles", "styles.xml")),
        "xl/styles.xml": _styles(),
    }


def _relationships(*targets: tuple[str, str]) -> str:
    links = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets, 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'


def _styles() -> str:
    font = '<sz val="11"/><name val="Calibri"/><family val="2"/>'
    styles = [
        f'<xf numFmtId="{code}" fontId="{bold}" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>'
        for code, bold in (*((code, 0) for code in _FORMATS.values()), (_TEXT, 1))
    ]
    return (
        f'<styleSheet xmlns="{MAIN}"><numFmts count="2">'
        f'<numFmt numFmtId="{_DATE}" formatCode="yyyy\\-mm\\-dd"/>'
        f'<numFmt numFmtId="{_DATE_AND_TIME}" formatCode="yyyy\\-mm\\-dd\\ hh:mm:ss"/></numFmts>'
        f'<fonts count="2"><font>{font}</font><font><b/>{font}</font></fonts>'
        '<fills count="2"><fill><patternFill patternType="none"/></fill>'
        '<fill><patternFill patternType="gray125"/></fill></fills>'
        '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
        '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>'
        f'<cellXfs count="{len(styles)}">{"".join(styles)}</cellXfs>'
        '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
    )
