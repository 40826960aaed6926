"""pandas stores a period, such as a month, as a count from 1970. This gives it back its name."""

import json

import pyarrow as pa
import pyarrow.compute as pc

# Files keep the names of frequencies that pandas has since given up.
_RENAMED = {"A": "Y", "H": "h", "T": "min", "S": "s", "L": "ms", "U": "us", "N": "ns"}


def with_periods_named(field: pa.Field, cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Any other column comes back as it is."""
    metadata = field.metadata or {}
    # Arrow knows the type only once pandas has told it.
    if getattr(field.type, "extension_name", None) == "pandas.period":
        frequency, cells = field.type.freq, cells.cast(pa.int64())
    elif metadata.get(b"ARROW:extension:name") == b"pandas.period":
        frequency = json.loads(metadata[b"ARROW:extension:metadata"])["freq"]
    else:
        return cells
    import pandas as pd

    counts = cells.drop_null().unique()
    names = pd.PeriodIndex.from_ordinals(counts.to_numpy(), freq=_current_name(frequency)).astype(str)
    return pa.chunked_array([pa.array(names, pa.string())]).take(pc.index_in(cells, counts))


def _current_name(frequency: str) -> str:
    unit, dash, end = frequency.lstrip("0123456789").partition("-")
    return _RENAMED.get(unit, unit) + dash + end
