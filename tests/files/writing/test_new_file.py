import csv
import io
import zipfile
from datetime import UTC, date, datetime, time
from decimal import Decimal

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape

from foldstudio.base.errors import InputError
from foldstudio.files.writing.new_file import write_new_file
from foldstudio.files.writing.new_table import NewTable
from foldstudio.table.table import Column

seeded = settings(derandomize=True, max_examples=40, deadline=None)
AWKWARD = [
    "007",
    "=1+1",
    "-5",
    " a ",
    'say "b"',
    "a,b\tc",
    "x\r\ny",
    "<&>",
    "_x0041_x0042_",
    "\x01",
    "\uffff😀",
]
TEXTS = st.sampled_from(AWKWARD) | st.text(st.characters(codec="utf-8"), min_size=1, max_size=6)
ROWS = st.lists(st.tuples(TEXTS, st.none() | TEXTS), min_size=1, max_size=8)


def written(suffix, *columns, exact=False):
    columns = [
        one if isinstance(one, Column) else Column(f"c{place}", pa.chunked_array([one]))
        for place, one in enumerate(columns)
    ]
    stream = io.BytesIO()
    write_new_file(stream, suffix, NewTable(tuple(column.name for column in columns), tuple(columns)), exact)
    stream.seek(0)
    return stream


def text_columns(rows):
    return [pa.array(cells, pa.string()) for cells in zip(*rows, strict=True)]


def sheet_column(cells):
    return [row[0].value for row in openpyxl.load_workbook(written(".xlsx", cells)).active.iter_rows(min_row=2)]


@seeded
@given(ROWS, st.sampled_from([(".csv", ","), (".tsv", "\t")]))
def test_text_files_round_trip(rows, kind):
    text = written(kind[0], *text_columns(rows), exact=True).read().decode()
    read = list(csv.reader(io.StringIO(text, newline=""), delimiter=kind[1]))
    assert read == [["c0", "c1"], *([one, other or ""] for one, other in rows)]


@seeded
@given(ROWS)
def test_workbooks_round_trip_with_text_as_text(rows):
    read = list(openpyxl.load_workbook(written(".xlsx", *text_columns(rows))).active.iter_rows(min_row=2))
    assert [tuple(cell.value and unescape(cell.value) for cell in row) for row in read] == rows
    assert {row[0].data_type for row in read} == {"s"}


@seeded
@given(ROWS)
def test_parquet_round_trips(rows):
    read = pq.read_table(written(".parquet", *text_columns(rows)))
    assert [tuple(row.values()) for row in read.to_pylist()] == rows


@seeded
@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=8))
def test_floats_keep_every_bit(numbers):
    assert [float(value) for value in sheet_column(pa.array(numbers))] == numbers


def test_formulas_in_cells_and_names_get_an_apostrophe():
    named = Column("=name", pa.chunked_array([["=A1,B1", "-5", None]]))
    assert written(".csv", named, pa.array([-1, -2, -3])).read() == b"'=name,c1\n\"'=A1,B1\",-1\n-5,-2\n,-3\n"


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (pa.array([-999_999_999_999_999, 900000000000000011]), [-999_999_999_999_999, "900000000000000011"]),
        (pa.array([None, float("nan"), 0.1], pa.float32()), [None, None, 0.1]),
        (pa.array([Decimal("1.50"), Decimal("0.12345678901234567891")]), [1.5, "0.12345678901234567891"]),
        (pa.array([True, False]), [True, False]),
        (pa.array([date(2020, 2, 29), date(1850, 1, 2)]), [datetime(2020, 2, 29), "1850-01-02"]),
        (pa.array([datetime(2021, 3, 4, 5, 6, 7, 8000)]), [datetime(2021, 3, 4, 5, 6, 7, 8000)]),
        (pa.array([time(13, 30)]), [time(13, 30)]),
        (pa.array(["a", None, "b"]).dictionary_encode(), ["a", None, "b"]),
        (pa.array(["a"], pa.large_string()), ["a"]),
        (pa.array([None, None]), [None, None]),
    ],
)
def test_a_sheet_gets_each_type_or_else_its_exact_text(cells, expected):
    read = openpyxl.load_workbook(written(".xlsx", cells, pa.array(np.arange(len(cells))))).active
    values = [row[0].value for row in read.iter_rows(min_row=2)]
    assert [(type(value), value) for value in values] == [(type(value), value) for value in expected]


@pytest.mark.parametrize(
    ("value", "kept"),
    [
        (datetime(2021, 3, 4, 5, 6, 7, 123456), "123456"),
        (datetime(2021, 3, 4, 5, 6, tzinfo=UTC), "05:06"),
        (float("-inf"), "-inf"),
    ],
)
def test_what_a_sheet_would_change_is_text(value, kept):
    assert kept in sheet_column(pa.array([value]))[0]


def test_typed_cells_among_text_keep_their_types():
    typed = pa.array([{"number": 7.5}, {"date": datetime(2020, 1, 2)}, {"boolean": True}, {}])
    column = Column("mixed", pa.chunked_array([["7.5", "2020-01-02", "TRUE", "8"]]), typed)
    assert sheet_column(column) == [7.5, datetime(2020, 1, 2), True, "8"]


def test_a_cell_too_long_for_a_sheet_is_refused_and_not_cut():
    assert sheet_column(pa.array(["é" * 32_767])) == ["é" * 32_767]
    with pytest.raises(InputError, match=r'"c0" has a cell of 32,768 characters.*CSV or Parquet'):
        written(".xlsx", pa.array(["😀" * 16_384]))


def test_too_many_rows_for_a_sheet_are_refused():
    with pytest.raises(InputError, match=r"holds 1,048,575 rows.*has 1,048,576.*CSV or Parquet"):
        written(".xlsx", pa.nulls(1_048_576))


def test_blocks_hold_every_row_once():
    clean = NewTable(("n",), (Column("n", pa.chunked_array([[0, 1, 2], [3, 4, 5, 6]])),))
    blocks = [(first, columns[0].cells.to_pylist()) for first, columns in clean.blocks(cells=2)]
    assert blocks == [(0, [0, 1]), (2, [2, 3]), (4, [4, 5]), (6, [6])]


@pytest.mark.parametrize("kind", [pa.int64(), pa.float64(), pa.decimal128(20, 0)])
def test_a_long_whole_number_shows_all_its_digits(kind):
    numbers = [7] * 300 + [99_999_999_999, 123_456_789_012, -999_999_999_999_999]
    sheet = openpyxl.load_workbook(written(".xlsx", pa.array(numbers).cast(kind), pa.array([1e12 + 0.5] * 303))).active
    assert [cell.value for cell in sheet["A"][1:]] == numbers
    assert [cell.number_format for cell in sheet["A"][-3:]] == ["General", "0", "0"]
    assert sheet.column_dimensions["A"].width > len(str(numbers[-1]))
    assert sheet["B2"].number_format == "General"


@pytest.mark.parametrize(("room", "needs_zip64"), [(0, False), (-1, True)])
def test_zip64_is_used_only_for_a_sheet_that_needs_it(monkeypatch, room, needs_zip64):
    def sheet_entry():
        return zipfile.ZipFile(written(".xlsx", pa.array(range(1000)))).getinfo("xl/worksheets/sheet1.xml")

    monkeypatch.setattr("foldstudio.files.workbook.parts.ZIP64_LIMIT", sheet_entry().file_size + room)
    assert (sheet_entry().extract_version >= zipfile.ZIP64_VERSION) == needs_zip64
