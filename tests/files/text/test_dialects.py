"""Text files that are not standard CSV are read rightly, and their copies carry each label on its own row."""

import csv
import io
import random

import pandas as pd
import pytest

from foldstudio.base.errors import InputError
from foldstudio.files.text import decoding
from tests.files.samples import findings_of, read_text, rows_of
from tests.files.writing.copies import labelled_copy

PLAIN = [[f"P{number}", "nail", str(number)] for number in range(3_000)]
INCH = ['P1,"big box,2', "P2,nail,3", "P3,rod,4", 'P4,pipe 5",5']
LABS = "labs:\n" + "".join(f"test{number}\t{number}\n" for number in range(2))
# The lines under the header "id,note,y", the notes that they hold, and what pandas must be told to read the copy.
CASES = {
    "tabs in a cell": (["P1,none,1", f'P2,"{LABS}",2', "P3,none,3"], ["none", LABS, "none"], {}),
    "backslash": (
        [r'"P1","said \"no\", then left",1', r'"P2","pipe 5\" wide",2', r'"P3","a\\",3', '"P4","two\nlines",4'],
        ['said "no", then left', 'pipe 5" wide', "a\\", "two\nlines"],
        {"escapechar": "\\"},
    ),
    "escaped separator": ([r"P1,Lee\, Ann,1", "P2,Day,2"], ["Lee, Ann", "Day"], {"escapechar": "\\"}),
    "paths": ([r'P1,"C:\a\",1', r'P2,"C:\b, c\",2'], ["C:\\a\\", "C:\\b, c\\"], {}),
    "single quotes": (["P1,'Lee, Ann',1", "P2,'it''s',2"], ["Lee, Ann", "it's"], {"quotechar": "'"}),
    "apostrophes": (["P1,'t Hart,1", "P2,Jones',2", "P3,Day,3"], ["'t Hart", "Jones'", "Day"], {}),
    "stray quotes": (INCH, ['"big box', "nail", "rod", 'pipe 5"'], {}),
    "one stray quote": (INCH[:3], ['"big box', "nail", "rod"], {}),
}


def lines_of(rows):
    return [",".join(row) for row in rows]


def text_of(lines, line_end="\n"):
    return line_end.join(["id,note,y", *lines, ""])


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_read_and_copied(tmp_path, case, line_end):
    lines, notes, options = CASES[case]
    table = read_text(tmp_path, text_of(lines, line_end))
    assert [row[1] for row in rows_of(table)] == notes
    assert ("stray-quotes" in findings_of(table)) == ("stray" in case)
    copy = labelled_copy(tmp_path / "data.csv")
    expected = [[*row, label] for row, label in zip(rows_of(table), ["1", "2", "test", "1"], strict=False)]
    assert rows_of(read_text(tmp_path, copy, "copy.csv")) == expected
    assert pd.read_csv(io.BytesIO(copy), dtype=str, **options).to_numpy().tolist() == expected


@pytest.mark.parametrize("case", ["tabs in a cell", "backslash", "stray quotes"])
def test_the_first_mark_may_come_late(tmp_path, case):
    lines, notes, _ = CASES[case]
    table = read_text(tmp_path, text_of([*lines_of(PLAIN), *lines, *lines_of(PLAIN)]))
    assert [row[1] for row in rows_of(table)[len(PLAIN) : -len(PLAIN)]] == notes


def test_stray_quotes_beyond_the_sample_get_a_finding(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "PIECE_BYTES", 1_000)
    table = read_text(tmp_path, text_of([*lines_of(PLAIN), *INCH]))
    assert "row 3002 runs over lines" in findings_of(table)["stray-quotes"].message


@pytest.mark.parametrize("last", ['P4,pipe 5",5', 'P4,pipe,5"'])
def test_stray_quotes_among_proper_ones_get_a_finding(tmp_path, last):
    lines = [f'Q{number},"Lee, Ann",1' for number in range(9)]
    table = read_text(tmp_path, text_of([*lines, *INCH[:3], last, *lines]))
    assert findings_of(table)["stray-quotes"].severity == "warning"


def test_a_backslash_before_no_mark_is_text(tmp_path):
    table = read_text(tmp_path, text_of([*CASES["backslash"][0], r'"P5","C:\new",\N']))
    assert rows_of(table)[-1] == ["P5", r"C:\new", r"\N"]


@pytest.mark.parametrize(
    "text",
    [
        'id      site       y\nP1      north      1.5\nP22     "far east" 20\n',
        ' id       site    y\r\n P1      north  1.5\r\nP22 "far east"   20\r\n',
        'id   site        y    \nP1   north       1.5  \n\nP22  "far east"  20',
    ],
)
def test_columns_lined_up_with_spaces(tmp_path, text):
    rows = [["P1", "north", "1.5"], ["P22", "far east", "20"]]
    assert rows_of(read_text(tmp_path, text, "data.txt")) == rows
    copy = labelled_copy(tmp_path / "data.txt", names=("s_1", "s_2"), codes=[-1, 2])
    expected = [[*rows[0], "", ""], [*rows[1], "test", "test"]]
    assert rows_of(read_text(tmp_path, copy, "copy.txt")) == expected
    assert pd.read_csv(io.BytesIO(copy), sep=r"\s+", dtype=str).fillna("").to_numpy().tolist() == expected


def test_a_gap_among_aligned_columns_is_refused(tmp_path):
    with pytest.raises(InputError, match="Row 4 has fewer cells"):
        read_text(tmp_path, "id  site   y\nP1  north  1\nP22 east   2\nP3         3\nP4  north  4\n", "data.txt")


def test_two_single_spaces_enclose_a_blank(tmp_path):
    table = read_text(tmp_path, "id site y\nP1 north 1\nP2  2\nP3 east 3\n", "data.txt")
    assert rows_of(table)[1] == ["P2", "", "2"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
def test_cp1252_that_begins_like_utf8(tmp_path, encoding):
    table = read_text(tmp_path, "id,name\n1,JOSÉ’S BAR\n2,Café Müller\n".encode(encoding))
    assert [row[1] for row in rows_of(table)] == ["JOSÉ’S BAR", "Café Müller"]
    assert labelled_copy(tmp_path / "data.csv").decode(encoding) == "id,name,fold\n1,JOSÉ’S BAR,1\n2,Café Müller,2\n"


def test_standard_csv_is_never_taken_for_another_dialect(tmp_path):
    chance = random.Random(0)
    words = [
        "north",
        "Lee, Ann",
        "a;b",
        "x|y",
        '5" pipe',
        "O'Neil",
        "1,5",
        "",
        "C:\\a",
        "12 High St\nLeeds",
        "a\tb",
        "é",
    ]
    for _ in range(150):
        pools = [chance.sample(words, 3) for _ in range(chance.randint(1, 4))]
        rows = [[f"P{number}", *map(chance.choice, pools)] for number in range(chance.randint(5, 30))]
        writer = csv.writer(text := io.StringIO(), delimiter=chance.choice(",;\t|"), quoting=chance.choice([0, 1]))
        writer.writerows([["id", *"abcd"[: len(pools)]], *rows])
        assert rows_of(read_text(tmp_path, text.getvalue(), header_row=1)) == rows


def test_a_row_cut_in_two_by_an_unquoted_line_break_gets_a_warning(tmp_path):
    table = read_text(tmp_path, text_of(["P1,nail,1", "P2,big", "box,2", "P3,rod,3", "P4,rod,4"]))
    assert findings_of(table)["short-rows"].severity == "warning"


@pytest.mark.parametrize(
    ("lines", "code", "found", "overruled"),
    [
        (INCH, "stray-quotes", ['"big box', "nail", "rod", 'pipe 5"'], ["big box,2\nP2,nail,3\nP3,rod,4\nP4,pipe 5"]),
        ([INCH[0], INCH[3]], "stray-quotes", ["big box,2\nP4,pipe 5"], ['"big box', 'pipe 5"']),
        (["P1,'a',1", "P2,'b',2"], "quoting-assumed", ["a", "b"], ["'a'", "'b'"]),
    ],
)
def test_the_remedy_gives_the_other_reading(tmp_path, lines, code, found, overruled):
    table = read_text(tmp_path, text_of(lines))
    (remedy,) = findings_of(table)[code].remedies
    other = read_text(tmp_path, text_of(lines), quoting=remedy.value)
    assert [[row[1] for row in rows_of(one)] for one in (table, other)] == [found, overruled]
