"""The HTML and SpreadsheetML that reporting systems save as .xls."""

import pytest

from foldstudio import InputError
from tests.files.samples import DATA, HEADER, findings_of, read_text, rows_of

ROWS = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in (HEADER, *DATA))
NAMESPACE = "urn:schemas-microsoft-com:office:spreadsheet"


def workbook(rows, before="", after=""):
    sheet = f'<Worksheet ss:Name="Claims"><Table>{rows}</Table></Worksheet>'
    return (
        f'\n<?xml version="1.0"?>{before}<Workbook xmlns="{NAMESPACE}" xmlns:ss="{NAMESPACE}">{sheet}{after}</Workbook>'
    )


def cell(value, kind="String", attributes="", note=""):
    return f'<Cell {attributes}><Data ss:Type="{kind}">{value}</Data>{note}</Cell>'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("rows", [ROWS, ROWS.replace("</td>", "").replace("</tr>", "").upper()])
def test_the_fullest_table_of_a_page_is_read(tmp_path, encoding, rows):
    page = f"<!-- é --><div><table><tr><td>Menu<td><table><tr><td colspan=3>Claims</tr>{rows}</table></td></table>"
    table = read_text(tmp_path, page.encode(encoding), "report.xls")
    assert str(rows_of(table)).lower() == str(DATA).lower()
    assert (table.source.sheet, table.source.header_row) == ("Table 2", 2)
    assert "misnamed-file" in findings_of(table)


def test_a_cell_holds_the_text_that_a_browser_shows(tmp_path):
    page = (
        '<meta charset="windows-1250"><table><tr><th>id<th>name<th>paid'
        '<tr><td rowspan=2>007<td>Łódź&nbsp;&amp; <b>Co</b><script>run()</script><td x:num="1.256">1.26'
        "<tr><td>two<br>lines<td>2<tr><td>008<td>&nbsp;<td>3</table>"
    )
    table = read_text(tmp_path, page.encode("cp1250"), "a.html")
    assert rows_of(table) == [["007", "Łódź & Co", "1.256"], ["", "two lines", "2"], ["008", "", "3"]]
    assert table.column("id").merged == ((0, 1),)


def test_spreadsheet_ml_keeps_types_gaps_and_merges(tmp_path):
    rows = (
        "<Row>" + "".join(map(cell, ("id", "note", "seen", "paid"))) + "</Row><Row>",
        cell("12345678901234567", "Number", 'ss:MergeDown="1"', "<Comment><Data>Check</Data></Comment>"),
        cell("2024-03-08T00:00:00.000", "DateTime", 'ss:Index="3"') + cell("1.5", "Number") + "</Row><Row>",
        cell("a &amp; <B>b</B>", attributes='ss:Index="2" ss:MergeAcross="1"') + cell("#N/A", "Error") + "</Row>",
    )
    table = read_text(tmp_path, workbook("".join(rows)), "a.xls")
    assert rows_of(table) == [["12345678901234567", "", "2024-03-08", "1.5"], ["", "a & b", "", ""]]
    assert (table.source.sheet, table.column("id").merged) == ("Claims", ((0, 1),))


@pytest.mark.parametrize("text", [f"<table>{ROWS}", workbook(f"<Row>{cell('id')}</Row>")[:-20]], ids=["html", "xml"])
def test_a_file_that_is_cut_off_is_refused(tmp_path, text):
    with pytest.raises(InputError, match="cut off"):
        read_text(tmp_path, text, "a.xls")


def test_no_entity_is_expanded_and_no_other_file_is_read(tmp_path):
    (other := tmp_path / "other.txt").write_text("private")
    entities = f'[<!ENTITY near "private"><!ENTITY far SYSTEM "{other.as_uri()}">]>'
    with pytest.raises(InputError, match="entities are not expanded"):
        read_text(tmp_path, workbook(f"<Row>{cell('&near;&far;')}</Row>", f"<!DOCTYPE Workbook {entities}"), "a.xls")
    rows = ROWS.replace("north", "&near;").replace("south", "&far;").replace("east", f'<iframe src="{other}"></iframe>')
    table = read_text(tmp_path, f"<!DOCTYPE html {entities}<table>{rows}</table>", "a.xls")
    assert [row[1] for row in rows_of(table)] == ["&near;", "&far;", "&near;", ""]


def test_a_table_that_goes_on_over_several_pages_is_read_whole(tmp_path):
    page = "<table><tr><td colspan=2>Page {0}<tr><th>id<th>paid<tr><td rowspan=2>P{0}<td>{0}<tr><td>7</table>".format
    table = read_text(tmp_path, f"{page(1)}<table><tr><td>Printed<td>today</table>{page(2)}{page(3)}", "a.xls")
    assert rows_of(table) == [["P1", "1"], ["", "7"], ["P2", "2"], ["", "7"], ["P3", "3"], ["", "7"]]
    assert table.column("id").merged == ((0, 1), (2, 3), (4, 5))
    assert table.source.sheet == "Table 1 and 2 more" and "Table 3" in table.source.sheets


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<td>12<sup><a>1</a></sup> 3", "12¹ 3"),
        ('<td><span style="display: none"><b>00</b>0<br></span>12', "12"),
        ('<td style="display:none">12', "12"),
        ('<td x:num="1234.5678">$1,234.57', "1234.5678"),
        ('<td x:num="-1234.5678">(1.234,57 €)', "-1234.5678"),
        ('<td x:num="45323">01.02.2024', "01.02.2024"),
    ],
)
def test_markup_and_formats_change_no_number(tmp_path, markup, text):
    table = read_text(tmp_path, f"<table><tr><th>id<th>paid<tr><td>P1{markup}<tr><td>P2<td>5</table>", "a.xls")
    assert rows_of(table) == [["P1", text], ["P2", "5"]]
