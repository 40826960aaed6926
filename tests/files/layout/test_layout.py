"""The layout is one logic, so each case is read both as text and as a workbook."""

import csv
import io

import pytest

from foldstudio.base.errors import InputError
from foldstudio.files.read import read_table
from foldstudio.table.read_settings import ReadSettings
from tests.files.samples import CLEAN, DATA, HEADER, findings_of, read_text, rows_of, write_workbook

BODY = CLEAN.partition("\n")[2]
NAMES = "name,city,age\nAnn Lee,Oslo,31\nBo,Rome,42\nCy Young,Oslo,53\n"
PAIRS = "id,y\nA,1\nB,2\nC,4\n"


@pytest.fixture(params=["csv", "xlsx"])
def read(request, tmp_path):
    def typed(cell):
        return float(cell) if cell.replace(".", "", 1).isdecimal() else cell

    def read(text, **settings):
        if request.param == "csv":
            return read_text(tmp_path, text, **settings)
        rows = [[typed(cell) for cell in row] for row in csv.reader(io.StringIO(text))]
        return read_table(write_workbook(tmp_path / "data.xlsx", {"Data": rows}), ReadSettings(**settings))

    return read


def test_a_clean_table_has_no_findings(read):
    table = read(CLEAN)
    assert (list(table.names), rows_of(table), table.findings) == (HEADER, DATA, ())
    assert (table.source.header_row, table.row_numbers.tolist()) == (1, [2, 3, 4, 5])


@pytest.mark.parametrize(
    "above",
    [
        "Claims report\n",
        "Claims report,,\n,,\n",
        "Claims report\nPrinted,2024-01-31\n\n",
        "Report:,Claims\nRows:,4\n",
        "Claims,by policy,draft\n\n",
        ",Where,\n",
        "2024\n\n",
        "# made by a script\n# version 2\n",
        "Claims, all regions, 2024\n\n",
    ],
)
def test_titles_are_set_aside(read, above):
    table = read(above + CLEAN)
    assert (list(table.names), rows_of(table)) == (HEADER, DATA)
    assert table.source.header_row == above.count("\n") + 1
    assert "above the data" in findings_of(table)["rows-set-aside"].message


@pytest.mark.parametrize("above", ["Report,Claims\n\n", "Report:,Claims\nDate:,2024-01-31\n", "Claims\n"])
def test_titles_as_wide_as_a_narrow_table(read, above):
    table = read(above + PAIRS)
    assert (table.names, len(table)) == (("id", "y"), 3)


@pytest.mark.parametrize(
    "below",
    [
        "Total,,105.5\n",
        "Total,,\n",
        "Total,all,105.5\n",
        ",,105.5\n",
        ",Total,105.5\n",
        "\nSource: the claims system\n",
        "\nConfidential\n",
        "Total,,105.5\nConfidential\n",
        "Notes:\nall amounts are in euros\n",
        "```\n",
        "(4 rows affected)\n",
        "Total,,105.5\nAverage,,26.4\n\n* Amounts in euros\n",
        "\nPrinted on,2024-01-31\n",
        "\nSource: claims, as at March, unaudited\n",
    ],
)
def test_notes_and_totals_are_set_aside(read, below):
    table = read(CLEAN + below)
    assert rows_of(table) == DATA
    assert list(findings_of(table)) == ["rows-set-aside"]


@pytest.mark.parametrize(
    ("text", "last"),
    [
        (CLEAN, "P4,,"),
        (CLEAN, "P4,,7"),
        (CLEAN, "P4,,pending"),
        (CLEAN, "\nP4,,"),
        (CLEAN, ",,7"),
        (CLEAN, ",north,"),
        (CLEAN, "unknown,,"),
        (CLEAN, "Total,north,7"),
        (CLEAN, "Total,west,7"),
        (CLEAN, "Grand Total,,999"),
        (CLEAN, "Total SA,,77"),
        (CLEAN, "Note: late,,77"),
        (CLEAN, "Walk-in customer,,"),
        (NAMES, "The estate of the late Mrs Ann van der Berg,,"),
        (NAMES, "society for the care of old horses,,"),
        (NAMES, "Dee,,"),
        (NAMES, "\nDee,,"),
        (NAMES, "Mary Ann Smith,,"),
        (NAMES, "Jan van der Berg,,"),
        (NAMES, "Total Energies,,7"),
        (NAMES, "Sum Ting,,"),
        (NAMES, "Total,,7"),
        ("remark,id\n,A\n,B\n,A\n", "No data came from the lab,"),
        (PAIRS, "Total,5"),
        (PAIRS, "Total,"),
        (PAIRS, "\nTotal,5"),
        ("id,y\n1,5\n2,6\n3,7\n", "X17,"),
        ("id,y\nA,1\nB,0\nC,0\n", "Total,1"),
    ],
)
def test_a_last_row_that_could_be_data_is_kept(read, text, last):
    table = read(f"{text}{last}\n")
    assert rows_of(table)[-1] == last.strip().split(",")


LOSSES = "".join(f"P{n // 3},{'ns'[n % 2]},{100 + 37.25 * n}\n" for n in range(12))


@pytest.mark.parametrize(
    "below",
    [
        "All,,3658.5\n",
        "Portfolio,,3658.5\n\nSource: the register\n",
        "P3,Total,3658.5\n",
        "\nMin,,100\nMax,,509.75\nMedian,,304.875\n",
        "Total,,3658.5\nCount,,12\n",
    ],
)
def test_summaries_are_known_by_their_figures(read, below):
    assert len(read(f"id,region,y\n{LOSSES}{below}")) == 12


def test_a_total_after_a_year(read):
    assert len(read("year,id,y\n2024,A,10.5\n2024,B,20\n2024,C,45\n2024,Total,75.5\n")) == 3


@pytest.mark.parametrize("label", ["{},Total", "{} Ergebnis,", "Summe {},", ",Subtotal"])
def test_subtotals_are_set_aside_and_named(read, label):
    groups = (f"P{n},a,{n}\nP{n},b,{n + 2}\n{label.format(f'P{n}')},{2 * n + 2}\n" for n in range(300))
    table = read(f"id,region,y\n{''.join(groups)}Gesamtergebnis,,90300\n")
    assert [row[1] for row in rows_of(table)] == ["a", "b"] * 300
    assert "rows 4, 7, 10" in findings_of(table)["rows-set-aside"].message


def test_one_subtotal_far_from_both_ends(read):
    assert len(read(f"id,region,y\n{LOSSES * 20}X,n,11.5\nX,s,20\nX Total,,31.5\n{LOSSES * 20}")) == 482


def test_subtotals_of_two_levels_around_a_company_called_total(read):
    region = "A,1.5\nA,2\nA Total,3.5\nTotal Care,4\nTotal Care,5\nTotal Care Total,9\nNorth Total,12.5\n"
    assert [row[0] for row in rows_of(read("id,y\n" + region * 3))] == ["A", "A", "Total Care", "Total Care"] * 3


@pytest.mark.parametrize(
    "text",
    [
        "id,y\nAnn,100\nBo,200\nCy,300\nDee,600\n",
        "id,y\n" + "Ann,0\nBo,0\n" * 20 + "Cy,1\nCy,1\nCy,1\nDee,3\n",
        f"id,region,y\n{LOSSES}P4,,3658.5\n",
        NAMES + "Max,,53\n",
        NAMES + "Min,Oslo,31\nMax,Rome,53\n",
        "id,kind,y\nA,part,1\nA,part,1\nA,Total loss,2\nB,part,1\n",
        "id,kind,y\n" + "".join(f"P{n},part,{n}.25\nP{n},Total loss,{n}.25\n" for n in range(9)),
    ],
)
def test_a_sum_by_chance_is_data(read, text):
    assert len(read(text)) == text.count("\n") - 1


def test_a_missing_column_points_to_the_header_row(read):
    with pytest.raises(InputError, match="was read with row 1 as the header") as caught:
        read("Report,Claims,Draft\n" + CLEAN, header_row=1).column("Policy")
    assert [(one.setting, one.value) for one in caught.value.remedies] == [("header_row", 2)]


def test_a_total_among_names_is_known_by_its_sum(read):
    assert len(read(NAMES + "Total,,126\nAverage,,42\n")) == 3


def test_title_and_note_around_a_table_of_mostly_blanks(read):
    table = read("Extract\nPrinted,2024-01-31\n\nid,class\n" + "A,\nB,\n" * 6 + "C,yes\n\nSource: the register\n")
    assert (table.names, len(table)) == (("id", "class"), 13)


def test_a_sparse_row_is_kept_above_a_note(read):
    assert rows_of(read(NAMES + "Dee,,\nSource: the register\n"))[-1] == ["Dee", "", ""]


def test_a_long_name_is_kept_above_a_note(read):
    name = "society for the care of old horses"
    assert rows_of(read(f"{NAMES}{name},,\nSource: the register\n"))[-1] == [name, "", ""]


@pytest.mark.parametrize(
    "entries",
    [
        "owl/owl.0000.wav crow/crow.0006.wav wren/wren.0013.wav",
        "tulip.jpg rose.JPG daisy.png",
        "test.jpg img001.jpg img002.jpg img003.jpg",
        "photo.png img1.jpg img2.jpg img3.jpg",
        "owl/intro.wav owl/0001.wav crow/0002.wav",
        "info@example.com ann1@example.org bo22@example.org",
        "ann@example.org bo.ek@example.com cy@example.org",
        "9f86d081 c4ca4238a0 e3b0c44298",
        "82e335f7 ab0cfe1d fe4dcba9",
        "ann_lee bo_ek cy_young di_wu eva_berg",
        "scans/left/a scans/right/b scans/left/c",
        "AB-12 XY-3 CD-44",
        "alice bob carol dave erin",
        "Ann_Lee Bo_Ek Jan_van_der_Berg",
        "Ann_Lee Bo_Ek Cy_Young",
        "Ann_Price Bo_Ek Cy_Young",
        "alice bob",
    ],
)
@pytest.mark.parametrize("header", ["", "file\n", "file.name\n", "Full Name\n", "Patient ID\n", "V1\n"])
def test_a_list_keeps_its_first_entry(tmp_path, entries, header):
    entries = [entry.replace("_", " ") for entry in entries.split()]
    table = read_text(tmp_path, header + "\n".join(entries), "list.txt")
    assert [" ".join(row) for row in rows_of(table)] == entries


@pytest.mark.parametrize(
    "text", ["patient_ann\npatient_bo\npatient_cy\n", "Ann\tLee\nBo\tEk\nCy\tYoung\n", "red\ngreen\nblue\n"]
)
def test_a_first_row_like_the_others_is_data(tmp_path, text):
    table = read_text(tmp_path, text, "list.txt")
    assert (len(table), list(findings_of(table))) == (3, ["no-header"])


@pytest.mark.parametrize(
    "text",
    [
        "Patients\nAnn\nBo\nCy\n",
        "Countries\nPeru\nChad\nMali\n",
        "SampleID,Plate\nS1,A\nS2,B\nS3,B\n",
        "patient_id,image1\nP1,image10\nP2,image11\nP3,image12\n",
    ],
)
def test_a_plural_or_an_id_heads_a_column_of_texts(read, text):
    assert (len(read(text)), read(text).findings) == (3, ())


@pytest.mark.parametrize("text", ["Breed\nBoxer\nCollie\nPug\n", "V1\ntest.jpg\nimg001.jpg\nimg002.jpg\nimg003.JPG\n"])
def test_a_word_that_could_be_a_heading_is_data_with_a_warning(read, text):
    finding = findings_of(read(text))["no-header"]
    assert (finding.severity, [one.value for one in finding.remedies]) == ("warning", [1, 0])


def test_a_first_id_is_data_without_a_warning(read):
    assert findings_of(read("P001\nP002\nP003\n"))["no-header"].severity == "info"


def test_a_sentence_is_no_heading(read):
    assert len(read("cannot find my order number\nthe parcel came late again\nplease send a new one\n")) == 3


@pytest.mark.parametrize(
    "text",
    ["Cher\nAnn Lee\nBo Ek\nCy Young\n", "img_cover\nimg_01\nimg_02\nimg_03\n", "Ann,Ward\nBo,Ek\nCy,Young\nDi,Wu\n"],
)
def test_a_header_in_doubt_is_shown_with_both_answers(read, text):
    as_data, as_header = findings_of(read(text))["header-assumed"].remedies
    tables = [read(text, header_row=one.value) for one in (as_data, as_header)]
    assert [(len(table), table.findings) for table in tables] == [(4, ()), (3, ())]


@pytest.mark.parametrize(
    "text",
    [
        "name,city\nAnn Lee,Oslo\nBo Ek,Rome\n",
        "Akte,Farbe\nA1,rot\nA2,blau\n",
        "Frage,Antwort\n" + "wie geht es,gut\nwo ist es,hier\n" * 15,
    ],
)
def test_an_ordinary_header_over_texts_gets_no_finding(read, text):
    table = read(text)
    assert (table.source.header_row, table.findings) == (1, ())


def test_a_list_of_surnames_and_first_names_is_one_column(tmp_path):
    names = ["Lee, Ann", "O'Neil, Pat", "van Berg, Ola J.", "Wu, Li", "Diaz, Eva", "Khan, Ivo"]
    assert rows_of(read_text(tmp_path, "\n".join(names), "list.txt")) == [[name] for name in names]
    assert read_text(tmp_path, "\n".join(["Surname, Name", *names]), "list.txt").names == ("Surname", "Name")


@pytest.mark.parametrize("foot", ["", "\nPrinted for the north\nPage {}\n"])
def test_page_headings_are_no_rows(read, foot):
    head = "14.02.2025,Claims list,{}\nRun 7 of the night\n\n" + CLEAN.replace("claim\n", "claim\n,,EUR\n")
    table = read("".join((head + foot).format(page, page) for page in (8, 9, 10)))
    assert rows_of(table) == DATA * 3
    assert "heading or ending a page" in findings_of(table)["rows-set-aside"].message


@pytest.mark.parametrize(
    "text", ["Hair Colour\nDark Brown\nLight Red\nDark Brown\n", "Job Title,Home Planet\nChief Cook,Old Mars\n"]
)
def test_a_header_may_be_written_as_its_cells_are(read, text):
    assert read(text).source.header_row == 1


def test_a_marked_note_under_a_single_column(read):
    assert len(read("id\nP1\nP2\n\n(2 rows affected)\n")) == 2


def test_rows_like_those_above_a_chosen_header_are_data(read):
    assert len(read(f"{CLEAN}P4,,\n{CLEAN}P5,,\n", header_row=7)) == 5


def test_remarks_that_wander_over_the_columns(read):
    assert len(read(NAMES + "\nSome,,\n,also like to write here,\n,,too!\n")) == 3


def test_a_kept_total_is_pointed_out(read):
    finding = findings_of(read(PAIRS + "Total,5\n"))["possible-totals"]
    assert finding.message.startswith("Row 5 is much like a total")
    assert len(read(PAIRS + "Total,5\n", drop_rows=finding.remedies[0].value)) == 3


def test_rows_set_aside_are_named_and_can_be_taken_back(read):
    text = f"Secret title\n{CLEAN}\n{CLEAN}Source: secret\n"
    table = read(text)
    finding = findings_of(table)["rows-set-aside"]
    assert table.row_numbers.tolist() == [3, 4, 5, 6, 9, 10, 11, 12]
    assert finding.anonymous == (
        "Set aside as not data: row 1 above the data; row 8 repeating the header; row 13 under the data; empty row 7."
    )
    assert "Secret title" in finding.message
    assert len(read(text, keep_rows=finding.remedies[-1].value)) == 9


@pytest.mark.parametrize("line", [",,EUR", ",,-", "-,-,mg/dl", "(id),(name),(EUR)", "------,------,-----"])
def test_units_or_a_rule_under_the_header(read, line):
    table = read(CLEAN.replace("claim\n", f"claim\n{line}\n"))
    assert (list(table.names), rows_of(table)) == (HEADER, DATA)
    assert findings_of(table)["rows-set-aside"].anonymous == "Set aside as not data: row 2 describing the columns."


@pytest.mark.parametrize(
    "line", ["P0,,", "P0,,pending", ",,pending", ",M,", ",north,", ",,5", "NA,NA,NA", "(blank),,(5)"]
)
def test_a_first_row_that_could_be_data_is_kept(read, line):
    assert rows_of(read(CLEAN.replace("claim\n", f"claim\n{line}\n"))) == [line.split(","), *DATA]


@pytest.mark.parametrize(("line", "rows"), [("-,-", 3), ("no.,EUR", 3), ("NA,NA", 4), ("X1,pending", 4)])
def test_units_over_a_table_of_numbers(read, line, rows):
    assert len(read(f"id,y\n{line}\n1,5\n2,6\n3,7\n")) == rows


def test_many_empty_rows(read):
    table = read("id,y\n" + "".join(f"P{n},{n}\n\n" for n in range(100)))
    assert rows_of(table) == [[f"P{n}", str(n)] for n in range(100)]
    assert "and 91 more" in findings_of(table)["rows-set-aside"].message


def test_a_table_at_b3(read):
    table = read("\n\n" + "".join(f",{line}\n" for line in CLEAN.splitlines()))
    assert (rows_of(table), table.source.header_row, table.source.first_column) == (DATA, 3, 1)


@pytest.mark.parametrize(
    "text",
    [
        BODY,
        "P1,a,x\nP2,b,y\n",
        "1,2\n3,4\n",
        "A,NA\nB,2\nC,3\n",
        "A,yes\nB,no\nA,yes\nC,yes\n",
        "A,\nB,2\nC,3\n",
        "A,2019\nB,2020\nC,2021\n",
    ],
)
def test_no_header_loses_no_row(read, text):
    table = read(text)
    assert (table.header, table.names[0], len(table)) == (None, "Column 1", text.count("\n"))
    assert "no-header" in findings_of(table)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (",id,y\n0,A,5\n1,B,6\n", ("Column 1", "id", "y")),
        (",y\n0,5\n1,6\n", ("Column 1", "y")),
        ("id,y,y\nA,1,2\nB,3,4\n", ("id", "y", "y (2)")),
        ("id,2019,2020\nA,5,6\nB,7,8\n", ("id", "2019", "2020")),
        ("id,1,2,3\n7,5,6,1\n8,7,8,0\n", ("id", "1", "2", "3")),
        ("id,,class\nA,x,yes\nB,y,no\nC,z,no\n", ("id", "Column 2", "class")),
        ("id,class,q5\nA,yes,\nB,no,\n", ("id", "class", "q5")),
        ("id,class\nA,yes\nB,no\n", ("id", "class")),
        ("id,y,note\nA,NA,x\nB,2,\nC,3,\n", ("id", "y", "note")),
        ("id,y\nA,pending\nB,2\nC,3\n", ("id", "y")),
        ("id,y\nA,1,extra\n".replace("y\n", "y,\n"), ("id", "y", "Column 3")),
    ],
)
def test_unusual_headers(read, text, names):
    table = read(text)
    assert (table.names, len(table)) == (names, text.count("\n") - 1)


def test_a_note_beside_the_table_is_no_column(read):
    table = read("id,y,,\nA,1,,see me\nB,2,,\n")
    assert table.names == ("id", "y")
    assert findings_of(table)["columns-set-aside"].message.startswith("Column D lies apart")


def test_settings_overrule_the_layout(read):
    assert len(read(CLEAN, header_row=0)) == 5
    table = read(CLEAN, header_row=2, last_row=4)
    assert (table.names, table.row_numbers.tolist()) == (("P1", "north", "10.5"), [3, 4])


@pytest.mark.parametrize(
    ("text", "settings", "message"),
    [
        ("\n\n", {}, "is empty"),
        ("id,y\n", {}, "no rows of data"),
        (CLEAN, {"header_row": 9}, "nothing on row 9"),
        (CLEAN, {"last_row": 1}, "no data up to row 1"),
    ],
)
def test_no_data(read, text, settings, message):
    with pytest.raises(InputError, match=message):
        read(text, **settings)


@pytest.mark.parametrize("heading", ["Summary by region,,", "region,policies,loss"])
def test_a_second_table_under_the_data_is_set_aside(read, heading):
    data = "policy,region,loss\n" + "".join(f"P{n},{'ns'[n % 2]},{n}.5\n" for n in range(9))
    assert len(read(f"{data}\n{heading}\nnorth,5,22.5\nsouth,4,18\n")) == 9
    assert "rows-set-aside" in findings_of(read(f"{data}\n{heading}\nnorth,5,22.5\nsouth,4,18\n"))


def test_more_data_under_a_heading_is_kept(read):
    data = "policy,region,loss\n" + "".join(f"P{n},{'ns'[n % 2]},{n}.5\n" for n in range(9))
    assert rows_of(read(f"{data}\nLate additions,,\nP77,n,3\n"))[-1][0] == "P77"


SURVEY = "StartDate,Clinic,Q1\nStart Date,Which clinic?,How long did you wait?\n"
IMPORT_IDS = ",".join(['"{""ImportId"":""QID1""}"'] * 3) + "\n"
ANSWERS = "".join(f"2024-03-0{n},P{n},{n}.5\n" for n in range(1, 7))


@pytest.mark.parametrize("settings", [{}, {"header_row": 1}])
@pytest.mark.parametrize("head", [SURVEY, SURVEY + IMPORT_IDS, SURVEY.replace("Start Date", "When") + IMPORT_IDS])
def test_the_further_header_rows_of_a_survey(read, head, settings):
    table = read(head + ANSWERS, **settings)
    assert (table.names, len(table)) == (("StartDate", "Clinic", "Q1"), 6)


def test_a_first_row_of_words_is_kept_with_a_warning(read):
    text = SURVEY.replace("Start Date", "When") + ANSWERS
    drop, keep = findings_of(read(text))["possible-header"].remedies
    assert (len(read(text)), len(read(text, drop_rows=drop.value))) == (7, 6)
    assert read(text, keep_rows=keep.value).findings == ()


@pytest.mark.parametrize("header", ["id,0,1,2", ",0,1,2", "id,1,2,3"])
def test_columns_named_by_number(read, header):
    table = read(f"{header}\n" + "".join(f"P{n},0.{n + 1},1.5,2.25\n" for n in range(5)))
    assert (table.names[1:], len(table)) == (tuple(header.split(",")[1:]), 5)


@pytest.mark.parametrize(
    "text",
    [
        "P0,pending\nP1,2\nP2,3\nP3,4\n",
        "Ann Lee,\nBo Ek,2\nCy Young,3\nDi Fox,4\n",
        ",y\nP0,pending\nP1,2\nP2,3\nP3,4\n",
        "title,review\nHeat,tense\nUp,sweet\nMission: Impossible,loud\n",
        "id,region,y\nP1,n,1\nP2,s,2\nP3,n,3\n\nSmith,,7\n",
    ],
)
def test_rows_at_the_edges_that_look_odd_are_data(read, text):
    assert len(read(text)) == 4 - text.startswith("title")


def test_any_row_can_be_kept_or_dropped(read):
    text = CLEAN + "Total,,105.5\nSource: the register\n"
    assert read(text, keep_rows="6-7").row_numbers.tolist() == [2, 3, 4, 5, 6, 7]
    assert read(text, keep_rows="1-99", drop_rows=["2", 4]).row_numbers.tolist() == [3, 5, 6, 7]
    table = read(text, drop_rows="2, 4")
    assert (table.row_numbers.tolist(), table.source.set_aside) == ([3, 5], ("2,4",))
    assert "rows 2 and 4 as asked" in findings_of(table)["rows-set-aside"].anonymous


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"drop_rows": "60"}, "no row 60 to drop: the last is row 5"),
        ({"keep_rows": "1"}, "header is on row 1"),
        ({"drop_rows": "2-5"}, "no data but the rows to drop"),
        *(({"keep_rows": bad}, "such as 3,5-7") for bad in ("0", "5-3", "x", "", "2,,3", 2.5)),
    ],
)
def test_row_numbers_that_make_no_sense(read, settings, message):
    with pytest.raises(InputError, match=message):
        read(CLEAN, **settings)


def test_a_row_with_an_id_is_data_even_if_a_cell_repeats_its_columns_name(read):
    assert [row[0] for row in rows_of(read("id,age,b\nP0,age,\nP1,-1.5,\n"))] == ["P0", "P1"]


def test_a_first_row_with_an_id_is_data_even_if_it_repeats_a_name(read):
    assert len(read("id,smoker,age\nP1,smoker,refused\nP2,never,31\nP3,smoker,42\nP4,never,53\n")) == 4


@pytest.mark.parametrize(
    ("header", "row"),
    [
        (",0,1,2", "{n},7,{n},3"),
        ("firm,2019,2020,2021", "F{n},201{n},35,{n}"),
        ("sample,400.5,401.5,402.5", "S{n},0.{n}1,0.25,0.7"),
        ("sample,4000,3998,3996", "S{n},0.{n}1,0.25,0.7"),
    ],
)
def test_a_series_of_numbers_names_the_columns(read, header, row):
    table = read("\n".join([header, *(row.format(n=n) for n in range(9))]) + "\n")
    assert (list(table.names)[1:], len(table)) == (header.split(",")[1:], 9)
