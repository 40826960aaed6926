import io

import pandas as pd
import pyarrow as pa
import pytest

from foldstudio.files.parquet import with_periods_named
from tests.files.writing.copies import labelled_copy


def test_types_and_the_index_survive(tmp_path):
    frame = pd.DataFrame(
        {"id": pd.Categorical(["a", "b"]), "n": pd.array([1, None], "Int8"), "parts": [[1], [2, 3]]},
        index=pd.Index([10, 7], name="key"),
    )
    frame.to_parquet(tmp_path / "data.parquet")
    copy = pd.read_parquet(io.BytesIO(labelled_copy(tmp_path / "data.parquet")))
    assert copy.pop("fold").tolist() == ["1", "2"]
    pd.testing.assert_frame_equal(copy, pd.read_parquet(tmp_path / "data.parquet"))


@pytest.mark.parametrize("folds", [pd.array([1, None], "Int8"), ["1", None], pd.Categorical(["1", None])])
def test_a_fold_column_of_any_type_can_be_filled(tmp_path, folds):
    pd.DataFrame({"id": ["a", "b"], "fold": folds}).to_parquet(tmp_path / "data.parquet")
    copy = pd.read_parquet(io.BytesIO(labelled_copy(tmp_path / "data.parquet", codes=[-1, 2])))
    assert copy["fold"].tolist() == ["1", "test"]


@pytest.mark.parametrize("frequency", ["Y", "Q", "Q-MAR", "M", "2M", "W", "W-WED", "D", "min", "s"])
def test_periods_are_named_as_pandas_names_them(frequency):
    periods = pd.period_range("1969-11-30", periods=40, freq=frequency)
    metadata = {"ARROW:extension:name": "pandas.period", "ARROW:extension:metadata": f'{{"freq": "{frequency}"}}'}
    named = with_periods_named(pa.field("p", pa.int64(), metadata=metadata), pa.chunked_array([[*periods.asi8, None]]))
    assert named.to_pylist() == [*map(str, periods), None]
