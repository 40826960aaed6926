"""Numbers rows by what they hold, so that a plan that splits by row does not depend on the file's order."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from foldstudio.base.arrays import Ints
from foldstudio.base.errors import InputError
from foldstudio.table.cells.spellings import Spellings
from foldstudio.table.dataset import Dataset
from foldstudio.table.dates.times import read_times
from foldstudio.table.ids.normalise import keys_of, ranks_of
from foldstudio.table.profile import column_kind
from foldstudio.table.table import Table


def rows_in_content_order(data: Dataset) -> Ints:
    """Each row's place, by group and then by further columns while ties remain; -1 for an excluded row."""
    places: Ints = data.groups.codes.astype(np.int64)
    for ranks in _tie_breakers(data):
        distinct, places = np.unique(places * (len(ranks) + 1) + ranks + 1, return_inverse=True)
        if len(distinct) == len(places):
            break
    excluded = np.count_nonzero(~data.groups.included)
    codes = np.empty(len(places), dtype=np.int32)
    codes[np.argsort(places, kind="stable")] = np.maximum(np.arange(len(places)) - excluded, -1)
    return codes


def _tie_breakers(data: Dataset) -> Iterator[Ints]:
    in_use = [one.name for one in data.variables]
    others = [name for name in data.table.names if name not in (*in_use, *data.groups.columns)]
    return (_ranks(data.table, name) for name in (*in_use, *others))


def _ranks(table: Table, name: str) -> Ints:
    """By value where the cells have one, since the same number or date is spelled in many ways."""
    if column_kind(table, name) in ("number", "date"):
        with suppress(InputError):
            return read_times(table, name).ranks
    spellings = Spellings.of(table.column(name).cells)
    return ranks_of(keys_of(spellings.texts, exact=False))[spellings.codes]
