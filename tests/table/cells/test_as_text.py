"""A typed cell has one text, whatever stores it."""

import datetime
from decimal import Decimal

import pyarrow as pa
import pytest

from foldstudio.table.cells.as_text import cell_text


@pytest.mark.parametrize(
    ("cells", "texts"),
    [
        ([7.0, 1.5, -0.0, 1e17, float("nan"), None], ["7", "1.5", "0", "100000000000000000", None, None]),
        ([12345678901.5], ["12345678901.5"]),
        ([2**62 + 1], [str(2**62 + 1)]),
        ([True, False], ["TRUE", "FALSE"]),
        ([Decimal("1.10")], ["1.10"]),
        ([datetime.datetime(2020, 1, 2)], ["2020-01-02"]),
        ([datetime.datetime(2020, 1, 2, 3, 4, 50, 120000)], ["2020-01-02 03:04:50.12"]),
        (pa.array(["a", None]).dictionary_encode(), ["a", None]),
        ([b"ab"], ["ab"]),
        ([None], [None]),
    ],
)
def test_texts(cells, texts):
    assert cell_text(pa.chunked_array([cells])).to_pylist() == texts


def test_a_year_past_arrows_calendar():
    moments = pa.chunked_array([pa.array([10**15, 0, None], pa.timestamp("ms"))])
    assert cell_text(moments).to_pylist() == ["33658-09-27 01:46:40", "1970-01-01", None]
    assert cell_text(moments.cast(pa.timestamp("ms", "UTC")))[0].as_py() == "33658-09-27 01:46:40Z"
    assert cell_text(pa.array([11_574_074], pa.date32())).to_pylist() == ["33658-09-27"]
