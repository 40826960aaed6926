import csv
import io

from hypothesis import given, settings
from hypothesis import strategies as st

from foldstudio.files.text.dialect import Dialect
from foldstudio.files.text.records import record_blocks


def raw_cells(data, piece=1000):
    chunks = [data[start : start + piece] for start in range(0, len(data), piece)]
    blocks = list(record_blocks(chunks, Dialect()))
    assert b"".join(block.data.tobytes() for block in blocks) == data
    return [
        [block.data[block.starts[cell] : block.ends[cell]].tobytes() for cell in range(first, first + width)]
        for block in blocks
        for first, width in zip(block.first_cells, block.widths, strict=True)
    ]


def parsed(text):
    return [row or [""] for row in csv.reader(io.StringIO(text, newline=""))]


def test_a_quote_opens_only_at_the_start_of_a_cell():
    assert raw_cells(b'5" pipe,"a,\n""b"\r\n\r\nc') == [[b'5" pipe', b'"a,\n""b"'], [b""], [b"c"]]


def test_a_byte_order_mark_is_no_part_of_the_first_cell():
    assert raw_cells(b'\xef\xbb\xbf"a,b",c\n', piece=1) == [[b'"a,b"', b"c"]]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text('a,""\r\n', max_size=30), st.integers(1, 12))
def test_cells_are_those_of_the_csv_module_however_the_bytes_arrive(text, piece):
    rows = raw_cells(text.encode(), piece)
    assert [[parsed(cell.decode() or '""')[0][0] for cell in row] for row in rows] == parsed(text)
