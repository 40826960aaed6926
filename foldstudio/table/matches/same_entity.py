"""Decides which pairs of groups agree on their traits too well to be two entities."""

from math import prod

import numpy as np
import pyarrow.compute as pc
import scipy

from foldstudio.base.arrays import Bools, Floats, Ints, look_up
from foldstudio.table.cells.arrow import flags, matches
from foldstudio.table.columns.headings import Meaning
from foldstudio.table.ids.links import sets_of_pairs
from foldstudio.table.matches.blocking import MOST_IDS, candidate_pairs, distinct_pairs, pairs_sharing
from foldstudio.table.matches.comparison import BLANK, CLOSE, DIFFERENT, EQUAL, compare, edits_between, texts_of
from foldstudio.table.matches.namesakes import beyond_chance
from foldstudio.table.matches.traits import PERSONAL, Trait
from foldstudio.table.matches.weights import evidence_against, evidence_for

# A match must be 2 ** this times as likely as a coincidence.
_MARGIN = 5
# Where the matches differ outright in a typical trait more often than this, whole values are being mistyped.
_NOISY = 0.01
_SHORTEST_NAME_WITH_TYPO = 8
# The level of the test of ties in an exact amount, and the steps over which near ties are counted.
_LEVEL, _STEPS = 0.001, 10


def same_entities(traits: list[Trait]) -> Ints:
    """Return the matching pairs as two rows of groups, with every pair of a set that matches in a chain."""
    count = len(traits[0].codes)
    found = [_match_by_amount(traits, one) for one in traits if one.is_exact]
    if any(one.is_identifying for one in traits):
        found.append(_match_by_weight(traits, count))
    return distinct_pairs(pairs_sharing(sets_of_pairs(np.concatenate(found, axis=1), count), MOST_IDS * count))


def _match_by_amount(traits: list[Trait], exact: Trait) -> Ints:
    """Return the pairs that tie in an exact amount, if ties are far commoner than near ties and the rest agrees."""
    most = MOST_IDS * len(exact.codes)
    pairs = pairs_sharing(exact.codes, most)
    order = np.argsort(values := _numbers(exact))[: np.count_nonzero(~np.isnan(values))]
    values = values[order]
    others = [one for one in traits if one.is_shown_constant and not _is_rescaled(one, values, order)]
    if not pairs.size or not others or len(steps := np.diff(np.unique(values))) == 0 or exact.counts.max() > MOST_IDS:
        return pairs[:, :0]
    # Chance makes as many ties as pairs that lie one step apart, where a step is the smallest gap, such as a day.
    near = np.searchsorted(values, values + (_STEPS + 0.5) * steps.min()) - np.searchsorted(values, values, "right")
    by_chance = (near.sum() + 1) / _STEPS
    agreeing = pairs[:, (compare(others, pairs) != DIFFERENT).all(axis=0)]
    count = agreeing.shape[1]
    # An amount that is worked out from the other traits, as a tariff is, ties just when they do.
    alike = np.unique([one.codes for one in others], axis=1, return_counts=True)[1]
    is_own = alike @ (alike - 1) > 4 * count or count > 2**_MARGIN * len(values) ** 2 * prod(o.chance for o in others)
    is_many = 2 * count > pairs.shape[1] and count > 2 * by_chance
    return agreeing if is_own and is_many and scipy.special.pdtrc(count - 1, by_chance) < _LEVEL else pairs[:, :0]


def _match_by_weight(traits: list[Trait], count: int) -> Ints:
    names = [one for one in traits if one.is_full_name]
    # Beside two other identifying traits, a name with a typo is found through those.
    pairs = candidate_pairs(traits, names if sum(one.is_identifying for one in traits) < 3 else [])
    levels = compare(traits, pairs)
    is_own = np.array([one.is_own for one in traits])
    is_possible = (levels[is_own] <= CLOSE).any(axis=0)
    # Where the one trait of the entity's own is damaged, measurements such as height and weight can stand in for it.
    is_measured = np.array([one.is_measured for one in traits])
    is_possible |= ((levels[is_measured] == EQUAL).sum(axis=0) > 1) & ~(levels == DIFFERENT).any(axis=0)
    pairs, levels = pairs[:, is_possible], levels[:, is_possible]
    if not pairs.size:
        return pairs

    agreeing = (levels[[one.counts_in_full for one in traits]] <= CLOSE).sum(axis=0)
    bits = np.where(agreeing > 1, evidence_for(traits, pairs, levels), 0)
    bits[_are_relatives(traits, levels, _beyond_chance(bits, count))] = 0
    bits -= evidence_against(traits, levels, _beyond_chance(bits, count))
    is_match = _beyond_chance(bits, count)
    for name in names:
        is_match |= _match_by_name(traits, name, pairs, levels)
    return pairs[:, is_match]


def _is_rescaled(trait: Trait, values: Floats, order: Ints) -> bool:
    """Say whether it moves just when the values do, and always one way. A logarithm, say, is no second witness."""
    if trait.kind != "amount":
        return False
    steps, rises = np.sign(np.diff(_numbers(trait)[order])), np.diff(values) > 0
    return np.array_equal(steps, rises) or np.array_equal(-steps, rises)


def _numbers(trait: Trait) -> Floats:
    """Give each group's number, or NaN."""
    texts = pc.if_else(matches(trait.values, r"-?\d*[.,]?\d+"), pc.replace_substring(trait.values, ",", "."), None)
    return look_up(texts.cast("float64").to_numpy(zero_copy_only=False), trait.codes, np.nan)


def _beyond_chance(bits: Floats, group_count: int) -> Bools:
    """Mark the pairs with enough evidence. As in Benjamini and Hochberg's rule, each lowers the bar for the rest."""
    bars = np.log2(group_count * (group_count - 1) / 2 / np.arange(1, len(bits) + 1)) + _MARGIN
    passed = np.flatnonzero(np.sort(bits)[::-1] >= bars)
    is_beyond: Bools = bits >= (bars[passed[-1]] if len(passed) else np.inf)
    return is_beyond


def _are_relatives(traits: list[Trait], levels: Ints, is_sure: Bools) -> Bools:
    """Mark the pairs that differ as twins, spouses or firms in one building do, whatever else they share."""
    differs, agrees = levels == DIFFERENT, levels <= CLOSE
    rates = differs[:, is_sure].sum(axis=1) / ((levels[:, is_sure] != BLANK).sum(axis=1) + 2)
    is_personal = np.array([_is_personal(one) for one in traits])
    if not any(one.meaning is Meaning.GIVEN_NAME for one in traits):
        # Under a heading that is not understood, given names are the words in which most look-alike pairs differ.
        is_worded = [one.meaning is None and one.kind == "words" and one.is_identifying for one in traits]
        is_personal |= is_worded & (rates > 0.5)
    is_number = np.array([one.is_identifying and one.meaning is Meaning.OWN_NUMBER for one in traits])
    shared = differs[[one.is_identifying for one in traits] & ~is_personal & ~is_number][:, is_sure]
    # A move changes several traits at once, and a slip only one.
    slips = (shared & (shared.sum(axis=0) == 1)).sum(axis=1) / (shared.shape[1] + 2)
    is_noisy = len(slips) > 2 and np.median(slips) > _NOISY and (rates[is_personal] < 0.4).all()
    differences = differs[is_personal].sum(axis=0)
    differences += differs[is_number].any(axis=0) & (differences > 0)
    # Numbers that are given out in turn make twins' numbers close, so in a tidy table only an equal one vouches.
    is_vouched = (agrees if is_noisy else levels == EQUAL)[is_number].any(axis=0)
    relatives: Bools = differences > int(is_noisy) + (1 + int(is_noisy)) * is_vouched
    return relatives


def _is_personal(trait: Trait) -> bool:
    is_category = trait.meaning is Meaning.NAME and not trait.is_identifying
    return trait.meaning in PERSONAL and not is_category


def _match_by_name(traits: list[Trait], name: Trait, pairs: Ints, levels: Ints) -> Bools:
    """Mark the pairs that share an unusual name, give or take one letter, and that no other trait tells apart."""
    # An amount that is constant in most groups may still change with time, and a login is new for each ID.
    telling = [
        one.meaning is not None or (one.is_shown_constant and one.kind != "amount" and one.chance > 0) for one in traits
    ]
    amounts = levels[[one.is_shown_constant and one.kind == "amount" for one in traits]]
    own = levels[traits.index(name)]
    is_match: Bools = (own <= CLOSE) & ~(levels[telling] == DIFFERENT).any(axis=0)
    is_match &= (amounts == DIFFERENT).sum(axis=0) <= (amounts == EQUAL).sum(axis=0)
    is_match &= name.counts[name.codes[pairs]].max(axis=0) <= MOST_IDS // 3
    if name.meaning is Meaning.OWN_NUMBER:
        is_match &= own == EQUAL
        return is_match
    if not is_match.any():
        return is_match
    first, second = (texts_of(name, side) for side in pairs[:, is_match])
    # A digit or a lone letter is a label, as in "Plant 2" and "Fund B", so a change in one is no typo.
    labels = [pc.replace_substring_regex(one, r"\pL\pL+| ", "") for one in (first, second)]
    is_typo = (edits_between(first, second) == 1) & flags(pc.equal(*labels))
    is_typo &= pc.utf8_length(first).to_numpy() >= _SHORTEST_NAME_WITH_TYPO
    is_unusual = _are_unusual(name)[name.codes[pairs[:, is_match]]].any(axis=0)
    is_match[is_match] = is_unusual & (is_typo | (own[is_match] == EQUAL))
    if is_match.any():
        is_match[is_match] = beyond_chance(name.values, name.codes[pairs[0, is_match]])
    return is_match


def _are_unusual(name: Trait) -> Bools:
    """Mark the names with three words or more, or with a word that no other name has. Others recur by chance."""
    split = pc.split_pattern(name.values, " ")
    words = pc.dictionary_encode(split.flatten()).indices.to_numpy()
    # An initial is no word: "Tom K. Jones" has namesakes.
    is_unusual: Bools = pc.count_substring_regex(name.values, r"\S\S+").to_numpy() > 2
    is_unusual[pc.list_parent_indices(split).to_numpy()[np.bincount(words)[words] == 1]] = True
    return is_unusual
