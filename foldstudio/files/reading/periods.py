"""pandas stores a period, such as a month, as a count from 1970. This gives it back its name."""

import json

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Ints

_UNITS = {"A": "Y", "H": "h", "T": "m", "min": "m", "S": "s", "L": "ms", "U": "us", "N": "ns"}
_WEEK_ENDS = ("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT")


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
    counts = cells.drop_null().unique()
    return pa.chunked_array([_names(counts.to_numpy(), frequency)]).take(pc.index_in(cells, counts))


def _names(counts: Ints, frequency: str) -> pa.Array:
    unit, _, end = frequency.lstrip("0123456789").partition("-")
    if unit == "Q":
        return pa.array([f"{1970 + count // 4}Q{count % 4 + 1}" for count in counts], pa.string())
    if unit == "W":
        last_days = (7 * counts + _WEEK_ENDS.index(end or "SUN") - 4).astype("M8[D]")
        return pa.array([f"{day - 6}/{day}" for day in last_days], pa.string())
    if unit == "B":
        unit, counts = "D", (counts + 3) // 5 * 7 + (counts + 3) % 5 - 3
    moments = counts.astype(f"M8[{_UNITS.get(unit, unit)}]")
    return pa.array(np.char.replace(moments.astype(str), "T", " ") if len(counts) else [], pa.string())
