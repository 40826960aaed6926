"""Weighs agreement as Fellegi and Sunter do: in bits, by how seldom two unrelated groups would agree that well."""

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints, look_up
from foldstudio.base.progress import report_progress
from foldstudio.table.columns.headings import Meaning
from foldstudio.table.matches.blocking import MOST_IDS, sorted_with_order
from foldstudio.table.matches.comparison import BLANK, CLOSE, DIFFERENT, EQUAL, exact_levels, levels_of
from foldstudio.table.matches.traits import ACTIVITY, Trait

_SAMPLE_PAIRS = 10_000
_SEVERAL = 3
_UNSHARED = (Meaning.OWN_NUMBER, Meaning.BIRTH, Meaning.GIVEN_NAME)
# Categories and amounts depend on each other in more ways than pairs of them show, so together they count little.
_MOST_SUPPORT = 8.0
# How often one entity's two values are equal, close and different, until the matches in the table say otherwise.
_USUAL_RATES, _USUAL_WORTH = np.array([0.88, 0.1, 0.02]), 10


def evidence_for(traits: list[Trait], pairs: Ints, levels: Ints) -> Floats:
    """Add up each pair's bits of agreement. A trait counts only for what the more selective ones leave open."""
    bits = np.zeros(levels.shape, np.float32)
    limits = np.full((len(traits), len(traits)), np.inf)
    shuffled = _shuffled(traits)
    for place, trait in enumerate(traits):
        report_progress(ACTIVITY)
        sharing = _some_sharing(trait, shuffled)
        their_levels = np.array([exact_levels(one, sharing) for one in traits])
        limits[place] = _limits(traits, place, sharing, their_levels)
        others = [other for other, one in enumerate(traits) if one.is_identifying and other != place]
        rarity = _rarity(trait, sharing, (their_levels[others] != EQUAL).all(axis=0))
        own = look_up(rarity, trait.codes[pairs], 0).min(axis=0)
        bits[place] = np.where(levels[place] == EQUAL, own, 0)
        if (is_close := levels[place] == CLOSE).any():
            bits[place, is_close] = np.clip(own[is_close] - 1, 0, _rarity_of_typos(trait))
        for earlier in np.flatnonzero(np.isfinite(limits[:place, place])):
            agrees = levels[earlier] <= CLOSE
            bits[place, agrees] = np.minimum(bits[place, agrees], limits[earlier, place])
    identifies = np.array([one.counts_in_full for one in traits])
    total: Floats = bits[identifies].sum(axis=0) + np.minimum(bits[~identifies].sum(axis=0), _MOST_SUPPORT)
    return total.astype(np.float64)


def evidence_against(traits: list[Trait], levels: Ints, is_sure: Bools) -> Floats:
    """Add up the bits that typos and differences cost, which are few where the sure matches often have them."""
    total, of_rows = np.zeros((2, levels.shape[1]))
    for trait, own in zip(traits, levels, strict=True):
        counts = np.bincount(own[is_sure], minlength=BLANK + 1)[:BLANK] + _USUAL_WORTH * _USUAL_RATES
        costs = np.log2(counts.max() / counts)
        costs[EQUAL] = 0
        costs[DIFFERENT] = max(0, costs[DIFFERENT] + np.log2(max(1 - trait.chance, 0.01)))
        # With one row for each group, such a column may hold a visit's value, which is free to differ.
        is_of_row = trait.meaning is None and not (trait.is_shown_constant or trait.is_own)
        (of_rows if is_of_row else total)[:] += np.append(costs, 0)[own]
    against: Floats = total + np.minimum(of_rows, _MOST_SUPPORT)
    return against


def _shuffled(traits: list[Trait]) -> Ints:
    """Order the groups by a hash of their traits, which has nothing to do with the order of the rows."""
    hashes = np.zeros(len(traits[0].codes), np.uint64)
    for trait in traits:
        hashes = (hashes + trait.codes.astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(29)
    return np.argsort(hashes)


def _some_sharing(trait: Trait, shuffled: Ints) -> Ints:
    """Return a sample of pairs that agree on the trait: each group with the next that holds its value."""
    codes, order = sorted_with_order(trait.codes.take(shuffled))
    places = np.flatnonzero((codes[:-1] == codes[1:]) & (codes[1:] >= 0))
    places = places[:: max(1, len(places) // _SAMPLE_PAIRS)]
    sharing: Ints = shuffled[np.array([order[places], order[places + 1]])]
    return sharing


def _are_unrelated(traits: list[Trait], levels: Ints, *left_out: int) -> Bools:
    """Mark the pairs that differ in nearly all the other identifying traits, and so are hardly one entity."""
    others = levels[[place for place, one in enumerate(traits) if one.is_identifying and place not in left_out]]
    unrelated: Bools = (others == DIFFERENT).sum(axis=0) > 4 * (others == EQUAL).sum(axis=0)
    return unrelated


def _limits(traits: list[Trait], place: int, sharing: Ints, levels: Ints) -> Floats:
    """Return the most bits that each later trait can add to this one, as an age adds none to a date of birth.

    Duplicates make all traits seem to depend on each other, so dependence is measured on the other pairs.
    """
    trait, limits = traits[place], np.full(len(traits), np.inf)
    # One entity may have many IDs, but where several values have many holders, those are different entities.
    has_many = trait.counts > MOST_IDS // 2
    is_common = has_many[trait.codes[sharing[0]]] & (np.count_nonzero(has_many) >= _SEVERAL)
    for later in range(place + 1, len(traits)):
        is_known, is_equal = levels[later] != BLANK, levels[later] == EQUAL
        # No birth date or personal number follows from a name, so there the many holders are one person's IDs.
        meanings = {trait.meaning, traits[later].meaning} - {None}
        is_category = is_common & (len(meanings) < 2 or meanings.isdisjoint(_UNSHARED))
        is_category |= is_common & (not traits[later].is_identifying)
        is_telling = is_known & (is_category | _are_unrelated(traits, levels, place, later))
        told, agreeing = np.count_nonzero(is_telling), np.count_nonzero(is_telling & is_equal)
        if told >= 0.1 * is_known.sum() and agreeing >= max(2, 2 * told * traits[later].chance):
            limits[later] = np.log2(told / agreeing)
        rate = is_equal.sum() / max(is_known.sum(), 1)
        if (rate > 0.9 and is_category.any()) or (rate > 0.98 and not traits[later].is_identifying):
            limits[later] = 0
    return limits


def _rarity(trait: Trait, sharing: Ints, is_unrelated: Bools) -> Floats:
    """Give each value's bits, from how many groups hold it besides the pair.

    A value that nobody else holds gets the Good-Turing estimate, from the values that two unrelated groups share.
    """
    is_twice = trait.counts[trait.codes[sharing[0]]] == 2
    share_by_chance = is_unrelated[is_twice].mean() if is_twice.any() else 1
    by_chance = np.count_nonzero(trait.counts == 2) * share_by_chance
    unseen = min(1.0, 2 * (by_chance + 1) / (np.count_nonzero(trait.counts == 1) + 1))
    rarity: Floats = np.log2(max(trait.filled, 1) / (np.maximum(trait.counts - 2, 0) + unseen))
    return rarity


def _rarity_of_typos(trait: Trait) -> float:
    """Give the bits of a near agreement, from how often values drawn at random are that close."""
    draws = np.random.default_rng(0).integers(trait.filled, size=(2, _SAMPLE_PAIRS))
    # Drawing by value, and not by group, makes this the same in any order of rows.
    holders = sorted_with_order(trait.codes)[1][len(trait.codes) - trait.filled :]
    return float(np.log2(_SAMPLE_PAIRS / (np.count_nonzero(levels_of(trait, holders[draws]) == CLOSE) + 0.5)))
