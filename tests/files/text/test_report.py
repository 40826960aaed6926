"""Printed reports, whose columns are marked off by a line of dashes or by bars."""

import pandas as pd
import pytest

from foldstudio import InputError
from foldstudio.cli.main import run
from tests.files.samples import CLEAN, DATA, findings_of, read_text, rows_of

NAMES = ("Policy", "Sales region", "Paid")
ROWS = [["500", "South East", "4.5"], ["500", "", "20"], ["501", "Île 4|5", "31"], ["502", "North", ""]]


def ruled(rows=ROWS):
    lines = (NAMES, ("-" * 11, "-" * 14, "-" * 6), *rows)
    return "".join(f"{policy:11} {region:14} {paid:>6}".rstrip() + "\n" for policy, region, paid in lines)


def framed(rule="-" * 30):
    header, *rows = (f"|{policy:6}|{region:14}|{paid:>6}|" for policy, region, paid in (NAMES, *ROWS))
    return "\n".join((rule, header, rule, *rows, rule, ""))


@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\n")])
@pytest.mark.parametrize(
    "text",
    [
        ruled() + "\n(4 rows affected)\n\nCompletion time: 2025-02-14T09:12:44.1234567+01:00\n",
        "Claims of the year\n\n" + ruled().replace("-", "=") + "\n4 rows selected.\n",
        "14.02.2025   List   1\n" + framed(),
        framed("+------+--------------+------+") + "4 rows in set (0.01 sec)\n",
    ],
    ids=["ssms", "titled", "sap", "mysql"],
)
def test_a_report_is_cut_where_its_header_says(tmp_path, text, encoding, end):
    table = read_text(tmp_path, text.replace("\n", end).encode(encoding), "a.txt")
    assert (table.names, rows_of(table)) == (NAMES, ROWS)
    assert "misnamed-file" not in findings_of(table)


@pytest.mark.parametrize("page", [ruled(), framed()], ids=["ruled", "framed"])
@pytest.mark.parametrize("heading", ["\f14.02.2025     Dynamic List Display {:5}\n", "Page {}\n\n"])
def test_page_headings_are_no_rows(tmp_path, page, heading):
    table = read_text(tmp_path, "".join(heading.format(number) + page for number in (8, 9, 10)), "a.txt")
    assert rows_of(table) == ROWS * 3


def test_a_heading_that_the_first_page_lacks_is_no_row(tmp_path):
    assert rows_of(read_text(tmp_path, f"{ruled()}\fPage 2\n{ruled()}", "a.rpt")) == ROWS * 2


def test_bars_need_not_line_up(tmp_path):
    table = read_text(tmp_path, "| id | name |\n|---|:-:|\n| P1 | 髙橋 |\n| P22 | Bo |\n", "a.md")
    assert rows_of(table) == [["P1", "髙橋"], ["P22", "Bo"]]


def test_a_line_that_is_out_of_step_is_refused_until_it_is_dropped(tmp_path):
    text = ruled([*ROWS, ["Carried over to the next page", "", ""], *ROWS])
    with pytest.raises(InputError, match="printed report, and row 7 does not keep to its columns") as caught:
        read_text(tmp_path, text, "a.rpt")
    assert rows_of(read_text(tmp_path, text, "a.rpt", drop_rows=caught.value.remedies[0].value)) == ROWS * 2


def test_an_underlined_title_makes_no_report(tmp_path):
    assert rows_of(read_text(tmp_path, "Our claims\n--- ------\n" + CLEAN)) == DATA


def test_a_wide_header_over_empty_lines_is_refused(tmp_path):
    with pytest.raises(InputError, match="limit of 5 million cells"):
        read_text(tmp_path, "\n".join(f"{cell} " * 1_000 for cell in ("abc", "---", "123")) + "\n" * 9_000, "a.rpt")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le"])
def test_utf16_text_under_the_name_of_a_workbook(tmp_path, encoding):
    settings = {} if encoding == "utf-16" else {"encoding": encoding}
    assert rows_of(read_text(tmp_path, CLEAN.replace(",", "\t").encode(encoding), "a.xls", **settings)) == DATA


@pytest.mark.parametrize("page", [ruled(), framed()], ids=["ruled", "framed"])
def test_an_export_has_the_labels_on_their_rows(tmp_path, page):
    (tmp_path / "a.rpt").write_text(f"Page 1\n{page}Page 2\n{page}", encoding="utf-8")
    run(["make", str(tmp_path / "a.rpt"), "--group", "Policy", "--folds", "3", "--out", str(tmp_path / "out.csv")])
    out = pd.read_csv(tmp_path / "out.csv", dtype=str, keep_default_na=False)
    assert out[list(NAMES)].to_numpy().tolist() == ROWS * 2
    assert len(out[["Policy", "fold"]].drop_duplicates()) == out["fold"].nunique() == 3
