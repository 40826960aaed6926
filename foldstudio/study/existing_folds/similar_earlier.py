"""Lets a new ID follow one in an earlier lookup from which it differs only by a prefix or a suffix."""

import numpy as np
import pyarrow as pa

from foldstudio.base.arrays import Ints, look_up
from foldstudio.table.cells.spellings import spellings_of
from foldstudio.table.dataset import Dataset
from foldstudio.table.ids.groups import derive_groups
from foldstudio.table.matches.similar_ids import similar_ids
from foldstudio.table.table import Column, Table


def with_labels_of_similar_ids(labels: Ints, lookup: Table, codes: Ints, data: Dataset, exact: bool) -> Ints:
    """Fill in the groups that have no label yet, from similar IDs that only the lookup has.

    `labels` has each group's label, or -1, and `codes` has that of each row of the lookup.
    """
    groups = data.groups
    rows = (groups.unlinked or groups).first_rows
    columns = []
    for part in groups.ids:
        earlier = spellings_of(lookup, lookup.column(part.name))
        columns.append(Column(part.name, pa.chunked_array([earlier.texts.take(earlier.codes), part.spelled(rows)])))
    both = Table(groups.id_names, columns, np.arange(len(lookup) + len(rows)), settings=data.table.settings)
    ids = derive_groups(both, groups.id_names, (), "exclude", exact)
    label_of_id, group_of_id = np.full((2, ids.count + 1), -1)
    np.maximum.at(label_of_id, ids.codes[: len(lookup)], codes.astype(label_of_id.dtype))
    group_of_id[ids.codes[len(lookup) :]] = groups.codes[rows]
    pairs = similar_ids(ids)
    new, absent = np.concatenate([pairs, pairs[::-1]], axis=1)
    follows = (group_of_id[absent] < 0) & (look_up(labels, group_of_id[new], missing=0) < 0)
    filled = labels.copy()
    np.maximum.at(filled, group_of_id[new[follows]], label_of_id[absent[follows]].astype(labels.dtype))
    return filled
