"""Chooses the pairs of groups that are worth comparing, so that their number grows only with the groups."""

from itertools import combinations

import numpy as np
import pyarrow.compute as pc

from foldstudio.base.arrays import Ints
from foldstudio.base.progress import report_progress
from foldstudio.base.system.side_thread import two_at_a_time
from foldstudio.table.ids.normalise import ranks_of
from foldstudio.table.matches.traits import ACTIVITY, Trait

# More groups than this that are all alike are a category, and not one entity.
MOST_IDS = 12
_PAIRS_PER_BLOCKING = 50_000
_COMBINED_TRAITS = 7
_MANY_GROUPS = 50_000


def candidate_pairs(traits: list[Trait], names: list[Trait]) -> Ints:
    """Return two rows of groups that share a rare value or a rare two, or whose `names` sort side by side."""
    count = len(traits[0].codes)
    most = _PAIRS_PER_BLOCKING + count
    blockings: list[tuple[Trait, ...]] = [(one,) for one in traits if one.is_identifying]
    for one, other in combinations([one for one in traits if one.is_selective][:_COMBINED_TRAITS], 2):
        if one.is_identifying or (one.counts_in_full and other.counts_in_full):
            blockings.append((one, other))
    # With a group's codes side by side in memory, one look-up fetches them all.
    codes = np.stack([one.codes for one in traits if one.counts_in_full], axis=1)

    def pairs_of(blocking: tuple[Trait, ...]) -> Ints:
        pairs = pairs_sharing(_joint_codes(*blocking), most)
        return _half_equal(codes, pairs) if count > _MANY_GROUPS else pairs

    found = two_at_a_time(pairs_of, blockings, ACTIVITY)
    for one in names:
        found += [_sorted_neighbours(one, np.arange(len(one.values)))]
        found += [_sorted_neighbours(one, np.argsort(ranks_of(pc.utf8_reverse(one.values))))]
    return distinct_pairs(np.concatenate(found, axis=1))


def _joint_codes(one: Trait, other: Trait | None = None) -> Ints:
    """Give each group a code for its value, or for its two values together. It is -1 if either is blank."""
    if other is None:
        return one.codes
    both = one.codes.astype(np.int64) * len(other.values) + other.codes
    both[(one.codes < 0) | (other.codes < 0)] = -1
    return both


def pairs_sharing(keys: Ints, most: int) -> Ints:
    """Return the pairs that share a key other than -1, from the smallest blocks up to `most` pairs."""
    report_progress(ACTIVITY)
    keys, order = sorted_with_order(keys)
    is_as_last = np.zeros(len(keys) + 1, np.bool_)
    is_as_last[1:-1] = (keys[1:] == keys[:-1]) & (keys[1:] >= 0)
    starts, lasts = np.flatnonzero(is_as_last[1:] != is_as_last[:-1]).reshape(-1, 2).T
    sizes = lasts - starts + 1
    found = [np.empty((2, 0), np.int64)]
    for size in range(2, MOST_IDS + 1):
        block_starts = starts[sizes == size]
        most -= len(block_starts) * size * (size - 1) // 2
        if most < 0:
            break
        found.append(order[np.array(np.triu_indices(size, 1))[:, :, None] + block_starts].reshape(2, -1))
    return np.concatenate(found, axis=1)


def sorted_with_order(keys: Ints) -> tuple[Ints, Ints]:
    """Return keys of -1 or more in sorted order, and the place of each. Equal keys keep their order."""
    place_bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + place_bits > 63:
        order = np.argsort(keys, kind="stable")
        return keys[order], order
    # Sorting numbers that carry their places is several times as fast as an argsort.
    packed = np.left_shift(keys, place_bits, dtype=np.int64)
    packed |= np.arange(len(keys))
    packed.sort()
    return packed >> place_bits, packed & (1 << place_bits) - 1


def distinct_pairs(pairs: Ints) -> Ints:
    """Return each pair once, in order, with the lower group first."""
    keys = np.sort(pair_keys(pairs))
    return np.array(np.divmod(keys[np.diff(keys, prepend=-1) > 0], 2**32))


def pair_keys(pairs: Ints) -> Ints:
    keys: Ints = pairs.min(axis=0).astype(np.int64) * 2**32 + pairs.max(axis=0)
    return keys


def _half_equal(codes: Ints, pairs: Ints) -> Ints:
    """Keep the pairs that are equal in at least half of their identifying traits, which is quick to see."""
    first, second = codes.take(pairs, axis=0)
    is_known = (first | second) >= 0
    votes = (is_known & (first == second)).view(np.int8) * np.int8(2) - is_known
    return pairs[:, np.einsum("pt->p", votes) >= 0]


def _sorted_neighbours(trait: Trait, values: Ints) -> Ints:
    """Pair the holders of values that are at most two places apart in this order. A typo moves a name little."""
    report_progress(ACTIVITY)
    holder = np.full(len(trait.values) + 1, -1)
    np.maximum.at(holder, trait.codes, np.arange(len(trait.codes)))
    held = holder[values][holder[values] >= 0]
    return np.concatenate([np.array([held[:-step], held[step:]]) for step in (1, 2)], axis=1)
