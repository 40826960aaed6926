"""Finds the columns whose values, whatever their names, look like the size of a risk, such as a payroll."""

import numpy as np
import pandas as pd
import pyarrow as pa

from foldstudio.base.progress import report_progress
from foldstudio.base.variables import Numbers
from foldstudio.table.cells.selection import sample_cells
from foldstudio.table.dataset import Dataset

_LEAST_ROWS = 30
# The ratio of the 95th percentile to the 5th. Row numbers have 19.
_LEAST_SPREAD = 30
# A column that is about as large as the outcome is more likely a part of it, or its price.
_LEAST_TIMES_OUTCOME = 10
_LEAST_RANK_CORRELATION = 0.3


def suggest_sizes(data: Dataset, columns: tuple[str, ...]) -> tuple[str, ...]:
    """Name the columns of positive amounts that vary widely, dwarf the outcome and rise with it, in a sample."""
    if not isinstance(data.outcome, Numbers) or data.exposure is not None:
        return ()
    outcome = sample_cells(pa.chunked_array([data.outcome.values])).to_pandas()
    sizes = []
    for name in columns:
        report_progress("Looking for an exposure")
        cells = sample_cells(data.table.column(name).cells).to_pandas()
        both = pd.DataFrame({"size": pd.to_numeric(cells, errors="coerce").astype(float), "outcome": outcome})
        both = both.replace([np.inf, -np.inf], np.nan).dropna()
        if len(both) < _LEAST_ROWS or both["outcome"].min() < 0:
            continue
        low, high = both["size"].quantile([0.05, 0.95])
        if (
            0 < _LEAST_SPREAD * low <= high
            and both["size"].sum() >= _LEAST_TIMES_OUTCOME * both["outcome"].sum()
            and both.rank().corr().to_numpy()[0, 1] >= _LEAST_RANK_CORRELATION
        ):
            sizes.append(name)
    return tuple(sizes)
