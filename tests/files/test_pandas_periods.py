import pandas as pd
import pyarrow as pa
import pytest

from foldstudio.files.pandas_periods import with_periods_named


@pytest.mark.parametrize("frequency", ["Y", "Q", "Q-MAR", "M", "2M", "W", "W-WED", "D", "min", "s"])
def test_periods_are_named_as_pandas_names_them(frequency):
    periods = pd.period_range("1969-11-30", periods=40, freq=frequency)
    metadata = {"ARROW:extension:name": "pandas.period", "ARROW:extension:metadata": f'{{"freq": "{frequency}"}}'}
    named = with_periods_named(pa.field("p", pa.int64(), metadata=metadata), pa.chunked_array([[*periods.asi8, None]]))
    assert named.to_pylist() == [*map(str, periods), None]
