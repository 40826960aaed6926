import io

import pandas as pd
import pytest

from tests.files.writing.copies import widened


def test_types_and_the_index_survive(tmp_path):
    frame = pd.DataFrame(
        {"id": pd.Categorical(["a", "b"]), "n": pd.array([1, None], "Int8"), "parts": [[1], [2, 3]]},
        index=pd.Index([10, 7], name="key"),
    )
    frame.to_parquet(tmp_path / "data.parquet")
    copy = pd.read_parquet(io.BytesIO(widened(tmp_path / "data.parquet")))
    assert copy.pop("fold").tolist() == ["1", "2"]
    pd.testing.assert_frame_equal(copy, pd.read_parquet(tmp_path / "data.parquet"))


@pytest.mark.parametrize("folds", [pd.array([1, None], "Int8"), ["1", None], pd.Categorical(["1", None])])
def test_a_fold_column_of_any_type_can_be_filled(tmp_path, folds):
    pd.DataFrame({"id": ["a", "b"], "fold": folds}).to_parquet(tmp_path / "data.parquet")
    copy = pd.read_parquet(io.BytesIO(widened(tmp_path / "data.parquet", codes=[-1, 2])))
    assert copy["fold"].tolist() == ["1", "test"]
