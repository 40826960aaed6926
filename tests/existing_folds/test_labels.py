"""Fold labels are read as people and their programs write them."""

import pyarrow as pa
import pytest

from foldstudio.existing_folds.labels import read_labels


@pytest.mark.parametrize("word", ["", "NA", "None", "#N/A", "#NV", "#REF!", "<NA>", "\\N"])
def test_a_missing_value_or_an_error_cell_is_no_fold(word):
    codes, labels = read_labels(pa.chunked_array([["1", word, "2"]]))
    assert (codes.tolist(), labels) == ([0, -1, 1], ("1", "2"))
