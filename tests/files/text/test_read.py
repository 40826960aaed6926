import csv
import hashlib
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foldstudio.base.errors import InputError
from foldstudio.files.text import decoding
from tests.files.samples import CLEAN, DATA, HEADER, findings_of, read_text, rows_of

# In quotes, a cell with a break at both ends cannot be told from two ditto marks.
CELLS = st.text('a,"\n\r é', max_size=4).filter(lambda cell: "," not in cell or {cell[0], cell[-1]} - set(",\r\n"))


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(decoding, "PIECE_BYTES", 40)


@pytest.mark.parametrize("separator", ",;\t| ")
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_separators_and_line_ends(tmp_path, separator, line_end):
    table = read_text(tmp_path, CLEAN.replace(",", separator).replace("\n", line_end), "data.txt")
    assert (list(table.names), rows_of(table), table.source.delimiter) == (HEADER, DATA, separator)


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        ("id;y\nA;1,5\nB;2,5\n", ";"),
        ("Claims, 2024\nid;y\nA;1,5\nB;2,5\n", ";"),
        ("id,tags\nA,x;y;z\nB,x;y;z\n", ","),
        ("id;y;note\nA;1,5\nB;2,5;x\nC;3,5\n", ";"),
        ("id\tname\nA\tLee, Ann\nB\tDay, Bo\n", "\t"),
        ("full name\nAnn Lee\nBo Day\n", ","),
    ],
)
def test_the_separator_is_not_a_character_within_cells(tmp_path, text, separator):
    assert read_text(tmp_path, text).source.delimiter == separator


def test_a_sep_line_counts_as_a_row(tmp_path):
    table = read_text(tmp_path, "\ufeffsep=~\r\n" + CLEAN.replace(",", "~"))
    assert (rows_of(table), table.source.header_row, table.findings) == (DATA, 2, ())


def test_cells_keep_their_text(tmp_path):
    ids = ["007", "7", "NA", "None", "1.10", "1.1", "123456789012345678", " x ", '5" pipe']
    table = read_text(tmp_path, "id,y\n" + "".join(f"{one},1\n" for one in ids))
    assert table.column("id").cells.to_pylist() == ids


def test_a_quoted_line_break_is_no_row_but_an_empty_line_is(tmp_path):
    table = read_text(tmp_path, 'id,y\n"A\nB",1\n\nC,2')
    assert (rows_of(table), table.row_numbers.tolist()) == ([["A\nB", "1"], ["C", "2"]], [2, 4])


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    rows=st.lists(st.lists(CELLS, max_size=2), min_size=1, max_size=12),
    piece_bytes=st.integers(5, 60),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_any_cells_come_back_however_the_file_is_cut(tmp_path_factory, rows, piece_bytes, line_end):
    rows = [[str(number), *row] for number, row in enumerate(rows)]
    lines = []
    for row in [["id", "a", "b"], *rows]:
        csv.writer(line := io.StringIO()).writerow(row)
        lines.append(line.getvalue().removesuffix("\r\n") + line_end)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(decoding, "PIECE_BYTES", piece_bytes)
        table = read_text(tmp_path_factory.getbasetemp(), "".join(lines), delimiter=",", header_row=1)
    assert rows_of(table) == [[*row, "", ""][:3] for row in rows]
    assert table.source.sha256 == hashlib.sha256("".join(lines).encode()).hexdigest()


@pytest.mark.parametrize(
    ("written", "found"),
    [("utf-8", "utf-8"), ("utf-8-sig", "utf-8"), ("utf-16", "utf-16"), ("cp1252", "cp1252")],
)
@pytest.mark.parametrize("name", ["Müller", "é", "€‰†Š", "Ã"])
def test_encodings_whose_first_sign_comes_late(tmp_path, small_pieces, written, found, name):
    table = read_text(tmp_path, ("id,y\n" + "A,1\n" * 50 + f"{name},2\n").encode(written))
    assert (table.names, rows_of(table)[-1], table.source.encoding) == (("id", "y"), [name, "2"], found)


def test_long_text_with_no_ascii_stays_utf8(tmp_path):
    assert rows_of(read_text(tmp_path, f"id,y\n{'漢' * 9000},1\n")) == [["漢" * 9000, "1"]]


def test_a_cell_longer_than_arrows_block(tmp_path):
    assert rows_of(read_text(tmp_path, f"id,y\n{'x' * 3_000_000},1\n")) == [["x" * 3_000_000, "1"]]


def test_big_endian_utf16(tmp_path):
    assert rows_of(read_text(tmp_path, ("\ufeff" + CLEAN).encode("utf-16-be"))) == DATA


def test_another_encoding_is_flagged_and_can_be_given(tmp_path):
    content = "id,y\nŁódź,1\n".encode("cp1250")
    assert "encoding-assumed" in findings_of(read_text(tmp_path, content))
    assert rows_of(read_text(tmp_path, content, encoding="cp1250")) == [["Łódź", "1"]]


@pytest.mark.parametrize("between", [1, 50])
def test_mixed_encodings_are_refused(tmp_path, small_pieces, between):
    with pytest.raises(InputError, match=r"is not utf-8 text|mixes two encodings"):
        read_text(tmp_path, ("\ufeffid,y\né,1\n" + "A,1\n" * between).encode() + "é,2\n".encode("cp1252"))


@pytest.mark.parametrize("cell", [",", "\nDear Ann, thanks\n", "a,b\nc,d"])
def test_quoted_breaks_are_no_ditto_marks(tmp_path, cell):
    assert rows_of(read_text(tmp_path, f'{CLEAN}P4,"{cell}",1\n\n'))[-1] == ["P4", cell, "1"]


def test_short_rows_are_filled_out(tmp_path):
    table = read_text(tmp_path, CLEAN + "P4,west\nP5,west,1\n")
    assert rows_of(table)[4] == ["P4", "west", ""]
    assert findings_of(table)["short-rows"].message.startswith("Row 6 has fewer than 3 cells")


@pytest.mark.parametrize("text", [CLEAN.replace("0\n", "0,\n"), CLEAN.replace("\n", ",\n"), CLEAN + "\x1a"])
def test_harmless_extras(tmp_path, text):
    assert rows_of(read_text(tmp_path, text)) == DATA


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "P4,north, west,1\nP5,east,2\n", r"Row 6 has more cells than the header on row 1 \(4 against 3\)"),
        (CLEAN + "P4,north,\nP5,north, west,\n", "Row 7 has more cells"),
        ("id,y\n1,A,5\n2,B,6\n", "Rows 2 to 3 have more cells"),
        (CLEAN + "P4,nor", "stops within row 6, after 2 of 3 cells"),
        (CLEAN + 'P4,north,"1', "quotation mark on row 6"),
        (CLEAN + 'P4,north,"1\n', "quotation mark on row 6"),
        (CLEAN + 'P4,"north,1\nP5,"east",2\n', "quotation mark on row 6"),
        (CLEAN + 'P4,",1\nP5,",2\n', "row 6, like a ditto mark"),
        (CLEAN + '",east,1\r\nP5,east,2\r\n",east,3\r\n', "row 6, like a ditto mark"),
        (CLEAN + 'P4,east,"\nP5,east,"\n', "row 6, like a ditto mark"),
        (CLEAN + '",",1\n', "row 6, like a ditto mark"),
        ("id,y\n1,A,5\n2,B,6\n", "row names, as R writes them"),
        ((CLEAN + "é").encode("utf-16")[:-1], "cut off|not text"),
        (CLEAN.encode("utf-16-le"), "zero bytes"),
        (",".join(["x"] * 16_385) + "\n", "limit of 16,384"),
        ("title\n" + ",".join(["x"] * 16_385) + "\n" + ",".join(["1"] * 16_385), "limit of 16,384"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_faults(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_text(tmp_path, content)


def test_a_cut_off_row_can_be_left_out(tmp_path):
    for ending in ("P4,nor", 'P4,"nor'):
        assert rows_of(read_text(tmp_path, CLEAN + ending, last_row=5)) == DATA


def test_an_unknown_encoding(tmp_path):
    with pytest.raises(InputError, match='no encoding "klingon"'):
        read_text(tmp_path, CLEAN, encoding="klingon")


def test_very_long_rows_are_read_whole_from_several_pieces_at_a_time(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "PIECE_BYTES", 9_000)
    rows = [[f"x{column}" for column in range(1200)], *([str(row * one) for one in range(1200)] for row in range(30))]
    table = read_text(tmp_path, "".join(",".join(row) + "\n" for row in rows))
    assert [list(table.names), *rows_of(table)] == rows
