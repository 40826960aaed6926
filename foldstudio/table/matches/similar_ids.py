"""Finds IDs that are equal but for an affix that only some have, such as 12, P12, P012 and P012-old."""

from collections.abc import Iterator
from string import ascii_letters

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools, Ints, look_up
from foldstudio.base.progress import report_progress
from foldstudio.table.cells.arrow import all_bytes, matches
from foldstudio.table.dataset import Groups
from foldstudio.table.ids.column import IdColumn
from foldstudio.table.ids.normalise import keys_of
from foldstudio.table.matches.blocking import MOST_IDS, distinct_pairs, pairs_sharing
from foldstudio.table.matches.comparison import BLANK, DIFFERENT, levels_of
from foldstudio.table.matches.traits import ACTIVITY, Trait

_SEPARATORS = " -_./#:()*"
_MARK = r"[ \-_./#:(*]+"
_PADDING = r"([^\d.,])0+(\d)"
# Other words make another name, as in Virginia and West Virginia.
_AFTER_NAMES = r"old|new|dup|duplicate|copy|ltd|limited|inc|llc|plc|gmbh|corp|co"


def similar_ids(groups: Groups) -> Ints:
    """Return two rows of groups whose IDs differ only by an affix, in one of the ID's columns."""
    found = [np.empty((2, 0), np.int64)]
    for part in groups.ids:
        for longer, bare in _affixed(part):
            if len(longer):
                found.append(_groups_of(groups, part, longer, bare))
    return distinct_pairs(np.concatenate(found, axis=1))


def uncontradicted(pairs: Ints, traits: list[Trait]) -> Ints:
    """Drop the pairs whose traits differ. If most do, two series of IDs merely overlap, and all are dropped."""
    levels = np.array([levels_of(one, pairs) for one in traits if one.is_shown_constant or one.is_identifying])
    if not len(levels):
        return pairs
    differ: Bools = 4 * (levels == DIFFERENT).sum(axis=0) > (levels != BLANK).sum(axis=0)
    return pairs[:, ~differ & (differ.mean() < 0.5)]


def _affixed(ids: IdColumn) -> Iterator[tuple[Ints, Ints]]:
    """Yield, for each way to cut an affix off, the IDs that then equal another, and those others."""
    keys, lengths = ids.keys, pc.binary_length(ids.keys).to_numpy()
    filled = lengths[lengths > 0]
    if not len(filled) or filled.min() == filled.max() or all_bytes(keys).isdigit():
        return
    yield _padded(ids)
    for stems in _stems(keys):
        report_progress(ACTIVITY)
        stem_lengths = pc.binary_length(stems).to_numpy()
        cut = np.flatnonzero((stem_lengths < lengths) & (stem_lengths > 0))
        whole = np.flatnonzero(stem_lengths == lengths)
        if len(cut) and len(whole):
            places = pc.index_in(stems.take(cut), keys.take(whole)).fill_null(-1).to_numpy()
            longer, bare = ids.ids[cut], look_up(ids.ids[whole], places, missing=-1)
            is_pair = (bare >= 0) & (bare != longer) & (longer >= 0)
            is_pair[is_pair] = ~matches(keys.take(cut[is_pair]), r"-[\d.]+|\d*\.\d+")  # These are other numbers.
            if is_pair.any():
                yield longer[is_pair], bare[is_pair]


def _padded(ids: IdColumn) -> tuple[Ints, Ints]:
    """Pair the IDs that differ only in the zeros before a number, as P060 and P60 do."""
    report_progress(ACTIVITY)
    padded = np.flatnonzero(matches(ids.keys, rf".*{_PADDING}.*"))
    if not len(padded):
        return padded, padded
    plain = pc.replace_substring_regex(ids.keys, _PADDING, r"\1\2")
    pairs = ids.ids[pairs_sharing(pc.dictionary_encode(plain).indices.to_numpy(), MOST_IDS * len(plain))]
    first, second = pairs[:, (pairs[0] != pairs[1]) & (pairs >= 0).all(axis=0)]
    return first, second


def _stems(keys: pa.Array) -> Iterator[pa.Array]:
    yield keys_of(pc.ascii_ltrim(keys, ascii_letters + _SEPARATORS), exact=False)
    yield pc.ascii_rtrim(keys, ascii_letters + _SEPARATORS)
    data = all_bytes(keys)
    if any(mark.encode() in data for mark in _SEPARATORS):
        # An affix lengthens an ID, so the shortest ones need no slow pattern.
        lengths = pc.binary_length(keys).to_numpy()
        is_long = lengths >= lengths[lengths > 0].min() + 2
        for pattern in (
            rf"^\pL+{_MARK}(\pL.*\d.*)$",
            rf"^(.*\d.*?){_MARK}\pL*\d{{0,2}}\)?$",
            rf"^(.*\pL),?{_MARK}(?:{_AFTER_NAMES})[.)]?$",
        ):
            yield pc.replace_with_mask(keys, is_long, pc.replace_substring_regex(keys.filter(is_long), pattern, r"\1"))


def _groups_of(groups: Groups, part: IdColumn, longer: Ints, bare: Ints) -> Ints:
    """Turn pairs of values in one column of the ID into pairs of groups that are equal in its other columns."""
    others = {f"part {place}": one.codes[groups.first_rows] for place, one in enumerate(groups.ids) if one is not part}
    listed = pa.table({**others, "id": part.codes[groups.first_rows], "group": np.arange(groups.count)})
    with_affix = listed.join(pa.table({"id": longer, "bare": bare}), "id", join_type="inner").drop_columns("id")
    both = with_affix.join(listed, [*others, "bare"], [*others, "id"], join_type="inner", right_suffix=" without")
    return np.array([both["group"].to_numpy(), both["group without"].to_numpy()])
