"""Finds the character between the cells of a text file."""

import numpy as np

from foldstudio.base.arrays import Ints
from foldstudio.files.records import record_blocks

# Those that are rarer within a cell come first, and win a tie.
_USUAL = "\t;|,"
_SAMPLE_BYTES = 2**16
_LEAST_SAMPLE_LINES = 20


def find_separator(start: bytes, may_be_space: bool) -> str:
    """The one under which most rows fit beneath a header. A decimal comma loses, as the header has none."""
    lines = start[: _SAMPLE_BYTES * 16].splitlines(keepends=True)[:_LEAST_SAMPLE_LINES]
    sample = start[: max(_SAMPLE_BYTES, sum(map(len, lines)))]
    fitting = {mark: _rows_that_fit(_widths(sample, mark)) for mark in _USUAL if mark.encode() in sample}
    if any(fitting.values()):
        return max(fitting, key=fitting.__getitem__)
    if may_be_space and _rows_that_fit(_widths(sample, " ")):
        return " "
    return ","


def _widths(sample: bytes, separator: str) -> Ints:
    """The number of cells in each line that is not empty."""
    widths = [np.zeros(0, np.int64)]
    for records in record_blocks([sample], separator):
        is_empty = (records.widths == 1) & (records.starts == records.ends)[records.first_cells]
        widths.append(records.widths[~is_empty])
    return np.concatenate(widths)


def _rows_that_fit(widths: Ints) -> int:
    split = widths[widths > 1]
    if len(split) < min(2, len(widths)) or not len(split):
        return 0
    # The header is the first row as wide as most.
    header = int(np.argmax(widths >= np.bincount(split).argmax()))
    below = widths[header:]
    fits = (below > 1) & (below <= widths[header])
    return int(fits.sum()) if 3 * fits.sum() > len(below) else 0
