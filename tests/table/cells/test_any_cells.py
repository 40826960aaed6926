"""Whatever a column holds, each use of it gives a result or a message, and never a crash."""

import contextlib

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foldstudio.base.errors import InputError
from foldstudio.suggestions.columns import suggest_columns
from foldstudio.table.columns.view import ColumnView
from foldstudio.table.derive import derive_dataset
from tests.table.builders import table_of

PIECES = [*"0159.,-+/:%$()' \neETqé²٣", "00", "2020", "12", "mar", "pm", "NA", "99999999999999999"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
VALUES = [
    TEXTS,
    st.floats(),
    st.integers(-(2**63), 2**63 - 1),
    st.booleans(),
    st.dates(),
    st.datetimes(),
    st.times(),
    st.decimals(-99, 99, places=2),
    st.binary(max_size=2),
    st.lists(st.booleans(), max_size=1),
]
USES = [
    {"group": ("x",), "blank_ids": "own"},
    {"group": ("x",), "blank_ids": "together", "link": ("x",), "exact_ids": True},
    {"outcome": "x"},
    {"outcome": "x", "outcome_kind": "class"},
    {"outcome": "x", "outcome_kind": "number", "weight": "x"},
    {"time": "x"},
]


@pytest.mark.parametrize("values", VALUES)
@settings(derandomize=True, max_examples=15, deadline=None)
@given(data=st.data())
def test_any_cells(values, data):
    cells = data.draw(st.lists(st.none() | values, min_size=1, max_size=5))
    assert ColumnView(table_of(x=pa.array(cells)), "x").count <= len(cells)
    assert suggest_columns(table_of(x=cells)).predictions == ()
    for use in USES:
        with contextlib.suppress(InputError):
            derived = derive_dataset(table_of(x=cells), **use)
            assert derived.groups.sizes.sum() == len(cells)
            assert all(derived.groups.name(group) for group in range(derived.groups.count))
            assert derived.times is None or derived.times.label(0)
