"""Joins the groups whose IDs seem to stand for one entity, so that they share a fold."""

from dataclasses import replace

import numpy as np

from foldstudio.base.arrays import Ints, look_up
from foldstudio.base.words import GROUP
from foldstudio.table.dataset import Groups
from foldstudio.table.ids.links import set_names, sets_of_pairs


def joined(groups: Groups, rows: Ints) -> Groups:
    """Join the groups of each pair of rows. `rows` has two rows of positions, with a column for each pair."""
    pairs = groups.codes[rows]
    sets = sets_of_pairs(pairs[:, (pairs >= 0).all(axis=0)], groups.count)
    members = np.bincount(sets)
    if len(members) == groups.count:
        return replace(groups, matched_rows=rows)
    return replace(
        groups,
        codes=look_up(sets.astype(np.int32), groups.codes, missing=-1),
        count=len(members),
        noun=groups.noun if groups.ids else GROUP,
        names_of=set_names(groups.names_of, sets, members, "matched"),
        findings=tuple(replace(one, groups=tuple(sets[list(one.groups)].tolist())) for one in groups.findings),
        unlinked=groups.unlinked or groups,
        matched_rows=rows,
    )
