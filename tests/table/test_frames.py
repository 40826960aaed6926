import datetime as dt
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from foldstudio.base.errors import InputError
from foldstudio.table.cells.as_text import cell_text
from foldstudio.table.frames import table_from_frame


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        (["007", None, "NA"], ["007", None, "NA"]),
        ([1.0, np.nan], ["1", None]),
        (pd.array([2**62 + 1, None], "Int64"), [str(2**62 + 1), None]),
        (pd.array([True, None], "boolean"), ["TRUE", None]),
        (pd.Categorical(["b", None, "a"]), ["b", None, "a"]),
        (pd.Categorical(["b", 1]), ["b", "1"]),
        (["a", 7, 1.5, np.nan, pd.NA, True, dt.date(2024, 1, 31)], ["a", "7", "1.5", None, None, "TRUE", "2024-01-31"]),
        (pd.array([2**62 + 1, 0.5], object), [str(2**62 + 1), "0.5"]),
        ([10**30, 1], [str(10**30), "1"]),
        ([dt.date(2024, 1, 31), dt.datetime(2024, 1, 31, 8)], ["2024-01-31", "2024-01-31 08:00:00"]),
        (pd.to_datetime(["2024-01-31", None]), ["2024-01-31", None]),
        (pd.period_range("2024-01", periods=2, freq="M"), ["2024-01", "2024-02"]),
        (pd.cut([1, 9], [0, 5, 10]), ["(0, 5]", "(5, 10]"]),
        (pd.Categorical(pd.period_range("2024-01", periods=1, freq="M")), ["2024-01"]),
        (pd.arrays.SparseArray([0, 3]), ["0", "3"]),
        ([(1, "a"), (2, "b")], ["(1, 'a')", "(2, 'b')"]),
        ([Decimal("1.5"), Decimal("2.5")], ["1.5", "2.5"]),
        ([1j, 2j], ["1j", "2j"]),
        ([None, None], [None, None]),
    ],
)
def test_any_column_has_a_text(values, texts):
    assert cell_text(table_from_frame(pd.DataFrame({"x": values})).column("x").cells).to_pylist() == texts


@pytest.mark.parametrize(
    ("labels", "names"),
    [
        ([0, 1, 2], ("0", "1", "2")),
        (["a", "a", "a (2)"], ("a", "a (3)", "a (2)")),
        (["", "Column 1", " two\nlines "], ("Column 1 (2)", "Column 1", "two lines")),
        (pd.MultiIndex.from_tuples([("id", ""), ("y", "sum"), ("y", "max")]), ("id", "y sum", "y max")),
    ],
)
def test_any_labels_become_unique_names(labels, names):
    table = table_from_frame(pd.DataFrame([[1, 2, 3]], columns=labels))
    assert table.names == names
    assert [table.column(name).cells[0].as_py() for name in names] == [1, 2, 3]


def test_rows_count_by_position_and_numbers_are_copied_only_under_pandas_2():
    frame = pd.DataFrame({"x": np.arange(3)}, index=["c", "c", "a"])
    table = table_from_frame(frame)
    assert table.row_numbers.tolist() == [1, 2, 3]
    is_shared = np.shares_memory(table.column("x").cells.chunk(0).to_numpy(), frame["x"].to_numpy())
    # pandas 2 would let a later edit reach shared cells.
    assert is_shared != pd.__version__.startswith("2.")


def test_an_empty_frame():
    with pytest.raises(InputError, match="no rows"):
        table_from_frame(pd.DataFrame({"x": []}))


def test_named_index_levels_are_columns():
    frame = pd.DataFrame({"id": ["b", "a"], "y": [1, 2]})
    table = table_from_frame(frame.set_index("id", append=True))
    assert (table.names, table.column("id").cells.to_pylist()) == (("id", "y"), ["b", "a"])
    assert table_from_frame(frame.set_index("id", drop=False)).names == ("id", "y")
