"""Measures how steady a column is within sets of rows, as a birth date is within a patient's."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Floats, Ints, first_rows_of

# With fewer differences expected by chance, seeing none says nothing.
_FEWEST_EXPECTED = 8


def agreement(sets: Ints, values: Floats | Ints) -> float:
    """Return Cohen's kappa of each row with the first of its set: 1 if all agree, 0 by chance, NaN if nothing shows."""
    firsts = first_rows_of(sets, sets.max(initial=0) + 1)[sets]
    later = np.flatnonzero(firsts != np.arange(len(sets)))
    own, first = values[later], values[firsts[later]]
    by_chance = np.count_nonzero(own != np.random.default_rng(0).permutation(first))
    return float(1 - np.count_nonzero(own != first) / by_chance) if by_chance >= _FEWEST_EXPECTED else np.nan


def combined(first: Ints, second: Ints) -> Ints:
    """Give each pair of codes one number. Either code may be -1."""
    return (first + np.int64(1)) * (int(second.max(initial=0)) + 2) + second + 1


def counting_ranks(texts: pa.Array) -> Ints:
    """Rank IDs as they were counted, which puts P9 before P10: by their length, and then by the alphabet."""
    keys = pa.table({"length": pc.utf8_length(texts), "text": texts})
    return np.argsort(pc.sort_indices(keys, [("length", "ascending"), ("text", "ascending")]).to_numpy())
