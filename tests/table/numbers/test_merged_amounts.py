import numpy as np
import pyarrow as pa
import pytest

from foldstudio.base.errors import InputError
from foldstudio.table.derive import derive_dataset
from foldstudio.table.table import Column
from tests.table.builders import codes_of, table_of


def merged(name):
    return Column(name, pa.chunked_array([[10, None, 20, 30]]), merged=((0, 1),))


def test_a_merged_amount_counts_once():
    table = table_of(y=merged("y"), years=merged("years"))
    data = derive_dataset(table, outcome="y")
    assert np.nansum(data.outcome.values) == 60
    assert "merged-amounts" in codes_of(data.findings)
    assert derive_dataset(table, outcome="y", weight="years").exposure.sum() == 60


def test_an_exposure_must_be_merged_as_its_outcome_is():
    with pytest.raises(InputError, match="not merged over the same rows"):
        derive_dataset(table_of(y=[1, 2, 3, 4], years=merged("years")), outcome="y", weight="years")
