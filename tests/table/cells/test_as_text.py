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
