"""Runs both searches for IDs of one entity, and holds their result."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from foldstudio.base.arrays import Bools, Ints
from foldstudio.table.dataset import Groups
from foldstudio.table.matches.blocking import distinct_pairs, pair_keys
from foldstudio.table.matches.comparison import compare
from foldstudio.table.matches.same_entity import same_entities
from foldstudio.table.matches.similar_ids import similar_ids, uncontradicted
from foldstudio.table.matches.traits import can_identify, read_traits
from foldstudio.table.table import Table


@dataclass(frozen=True, eq=False)
class Matches:
    # The groups that were compared: one for each ID, before any links or joins.
    ids: Groups
    # Two rows of codes of `ids`, with a column for each suspected pair.
    pairs: Ints
    # Which search found each pair. Both may have.
    by_traits: Bools
    by_spelling: Bools
    traits: tuple[str, ...]
    # The level of agreement (see comparison.py), by trait and pair.
    levels: Ints
    # The traits that could identify an entity. Without any, only the IDs' spelling was searched.
    identifying: tuple[str, ...]
    # The amounts with many values, such as a height, that count in full beside those.
    measured: tuple[str, ...]

    @property
    def rows(self) -> Ints:
        """Give the first rows of the two IDs of each pair."""
        return self.ids.first_rows[self.pairs]


def find_matches(table: Table, groups: Groups, not_traits: Collection[str]) -> Matches:
    """Search once for each table and choice of IDs. The result is the same whether or not the groups are joined."""
    ids = groups.unlinked or groups
    ignored = frozenset({*ids.columns, *not_traits})
    return table.remember(("matches", ids, ignored), lambda: _search(table, ids, ignored))


def _search(table: Table, ids: Groups, ignored: Collection[str]) -> Matches:
    spelled = similar_ids(ids)
    traits = read_traits(table, ids, ignored, identifying_only=not spelled.size) if ids.count > 1 else []
    identifying = [one for one in traits if one.is_identifying or one.is_exact] if can_identify(traits) else []
    alike = same_entities(traits) if identifying else spelled[:, :0]
    spelled = uncontradicted(spelled, traits) if spelled.size else spelled
    pairs = distinct_pairs(np.concatenate([alike, spelled], axis=1))
    by_traits, by_spelling = (np.isin(pair_keys(pairs), pair_keys(found)) for found in (alike, spelled))
    levels = compare(traits, pairs) if traits else np.empty((0, pairs.shape[1]), np.int8)
    names = tuple(one.name for one in traits)
    measured = tuple(one.name for one in traits if one.is_measured)
    return Matches(ids, pairs, by_traits, by_spelling, names, levels, tuple(one.name for one in identifying), measured)
