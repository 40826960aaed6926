"""The HTML and SpreadsheetML that reporting systems save as .xls."""

import pandas as pd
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
        ("<td><span hidden>0012</span>12", "12"),
        ('<td><i style="VISIBILITY: hidden">00</i>12<i style="font-size:0px">0</i>', "12"),
        ('<td><i style="font-size:0">0<b style="font-size:0.9em">12</b></i>', "12"),
        ("<td><template>0</template><svg><title>7</title></svg>12", "12"),
        ("<td><div>1</div>2", "1 2"),
        ('<td style="display:none">12', "12"),
        ('<td x:num="1234.5678">$1,234.57', "1234.5678"),
        ('<td x:num="-1234.5678">(1.234,57 €)', "-1234.5678"),
        ('<td x:num="45323">01.02.2024', "01.02.2024"),
    ],
)
def test_markup_and_formats_change_no_number(tmp_path, markup, text):
    table = read_text(tmp_path, f"<table><tr><th>id<th>paid<tr><td>P1{markup}<tr><td>P2<td>5</table>", "a.xls")
    assert rows_of(table) == [["P1", text], ["P2", "5"]]


@pytest.mark.parametrize(
    ("head", "is_warned"),
    [
        ("<style>/* keys */ td > span.key, p {color: red; display:none}</style>", True),
        ("<style>@media screen { #first:not(.open) {visibility: hidden} }</style>", True),
        ('<link rel="stylesheet" href="site.css">', True),
        ("<style>.menu, .key::after {display: none} .key {background-color: transparent}</style>", False),
        ("", False),
    ],
)
def test_a_style_sheet_that_may_hide_text_is_pointed_out(tmp_path, head, is_warned):
    rows = ROWS.replace("20", '<span class="key" id="first">0020</span>20')
    findings = findings_of(read_text(tmp_path, f"{head}<table>{rows}</table>", "a.html"))
    assert list(findings) == ["hidden-text"] * is_warned
    assert all("on row 3" in finding.message for finding in findings.values())


@pytest.mark.parametrize("span", ["0", "2", "99", "2px"])
def test_a_span_ends_with_its_row_group(tmp_path, span):
    body = f'<tbody><tr><td rowspan="{span}">P1<td>1<tr><td>2</tbody><tbody><tr><td>P2<td>3</tbody>'
    table = read_text(tmp_path, f"<table><thead><tr><th rowspan=3>id<th>y</thead>{body}</table>", "a.html")
    assert rows_of(table) == [["P1", "1"], ["", "2"], ["P2", "3"]]
    assert table.column("id").merged == ((0, 1),)


FRAME = pd.DataFrame({"patient": ["Ann", "Bo", "Cy"], "visit": [1, 1, 2], "x": [3, 4, 5], "y": ["a", "b", "c"]})


@pytest.mark.parametrize("columns_name", [None, "measure"])
@pytest.mark.parametrize("index", [["patient"], ["patient", "visit"], ["patient", "visit", "x"]])
@pytest.mark.parametrize("write", [pd.DataFrame.to_html, lambda frame: frame.style.to_html()])
def test_the_names_of_a_pandas_index_are_part_of_the_header(tmp_path, write, index, columns_name):
    table = read_text(tmp_path, write(FRAME.set_index(index).rename_axis(columns=columns_name)), "a.html")
    assert (table.names, rows_of(table)) == (tuple(FRAME), FRAME.astype(str).to_numpy().tolist())


def test_pages_with_a_pandas_index_are_one_table(tmp_path):
    table = read_text(tmp_path, FRAME.set_index("patient").to_html() * 2, "a.html")
    assert (table.names, len(table)) == (tuple(FRAME), 6)


@pytest.mark.parametrize(("start", "name"), [("<p>Claims</p>", "a.txt"), ("<section>", "a"), ("Claims<br>", "a.xls")])
def test_a_page_may_start_in_any_way(tmp_path, start, name):
    assert rows_of(read_text(tmp_path, f"{start}<table>{ROWS}</table>", name)) == DATA


def test_text_with_pages_in_its_cells_is_no_page(tmp_path):
    assert read_text(tmp_path, f"id,page\nP1,<table>{ROWS}</table>\nP2,<p>\n").names == ("id", "page")


@pytest.mark.parametrize(
    ("head", "codec", "text"),
    [
        ('<meta charset="shift_jis">', "cp932", "髙橋①"),
        ("<meta http-equiv=Content-Type content='text/html; charset = x-sjis'>", "cp932", "髙橋"),
        ("<meta charset=gb2312>", "gbk", "镕"),
        ("<meta charset=ks_c_5601-1987>", "cp949", "똠"),
        ("<meta charset=iso-8859-9>", "cp1254", "ş€"),
        ("<meta charset=cp1250>", "cp1250", "Łódź"),
        ('<?xml version="1.0" encoding="windows-874"?><html>', "cp874", "ไทย"),
        (f"<!-- <meta charset=koi8-r> {'-' * 5000} --><meta charset=windows-1251>", "cp1251", "Иван"),
        ("<meta charset=shift_jis>", "utf-8-sig", "髙橋"),
        ("<meta charset=nonsense>", "utf-8", "Zoë"),
    ],
    ids=lambda value: value[:30],
)
def test_a_charset_means_what_it_does_to_a_browser(tmp_path, head, codec, text):
    page = f"{head}<table>{ROWS.replace('east', text)}</table>"
    assert rows_of(read_text(tmp_path, page.encode(codec), "a.html"))[-1][1] == text


RUNAWAYS = {
    "spans": "<table><tr>" + "<td colspan=1000 rowspan=2>1" * 20 + "</table>",
    "nested": "<div>" * 3_000,
    "nested tables": "<table><tr><td>" * 1_000,
    "stairs": "<table>" + "<tr><td rowspan=0>1" * 3_000 + "</table>",
    "far row": workbook(f'<Row ss:Index="40000000">{cell(1)}</Row>'),
    "tall row": workbook(f'<Row ss:Span="40000000"/><Row>{cell(1)}</Row>'),
    "wide cell": workbook("<Row>" + cell(1, attributes=f'ss:MergeAcross="{10**30}"') + cell(2) + "</Row>"),
    "nested XML": workbook("<Row>" * 300 + "</Row>" * 300),
}


@pytest.mark.parametrize("name", RUNAWAYS)
def test_runaway_markup_is_refused_by_a_stated_limit(tmp_path, name):
    with pytest.raises(InputError, match="than the limit of"):
        read_text(tmp_path, RUNAWAYS[name], "a.xls")


def test_a_cell_merged_down_without_end_covers_the_rows_that_there_are(tmp_path):
    first = cell("P1", attributes=f'ss:MergeDown="{10**30}"')
    second = cell(2, "Number", 'ss:Index="2"')
    rows = f"<Row>{cell('id')}{cell('y')}</Row><Row>{first}{cell(1, 'Number')}</Row><Row>{second}</Row>"
    assert read_text(tmp_path, workbook(rows), "a.xls").column("id").merged == ((0, 1),)
