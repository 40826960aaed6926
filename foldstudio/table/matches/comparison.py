"""Compares pairs of groups on one trait: their values are equal, a typo apart, different, or one is blank."""

from itertools import combinations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Ints
from foldstudio.base.progress import report_progress
from foldstudio.table.cells.arrow import flags
from foldstudio.table.matches.traits import ACTIVITY, PERSONAL, Trait

EQUAL, CLOSE, DIFFERENT, BLANK = range(4)
_PAIRS_AT_ONCE = 50_000
_LONGEST_COMPARED = 100
_SHORTEST_WITH_TYPO = 4


def exact_levels(trait: Trait, pairs: Ints) -> Ints:
    """Give each pair's level of agreement, counting a typo as a difference."""
    first, second = trait.codes[pairs]
    return np.where((first < 0) | (second < 0), BLANK, np.where(first == second, EQUAL, DIFFERENT)).astype(np.int8)


def levels_of(trait: Trait, pairs: Ints) -> Ints:
    """Give each pair's level of agreement. Amounts and categories have no typos, only other values."""
    levels = exact_levels(trait, pairs)
    if trait.is_identifying or (trait.kind == "words" and trait.meaning in PERSONAL):
        unequal = np.flatnonzero(levels == DIFFERENT)
        for start in range(0, len(unequal), _PAIRS_AT_ONCE):
            report_progress(ACTIVITY)
            some = unequal[start : start + _PAIRS_AT_ONCE]
            first, second = (texts_of(trait, side) for side in pairs[:, some])
            length = np.maximum(pc.utf8_length(first).to_numpy(), pc.utf8_length(second).to_numpy())
            is_loose = trait.kind == "words" and trait.meaning not in PERSONAL
            allowed = np.maximum(length // 4 if is_loose else 0, length >= _SHORTEST_WITH_TYPO)
            is_close = edits_between(first, second) <= allowed
            if trait.kind == "words" and trait.is_identifying:
                is_close[_shortened(first, second)] = True
            levels[some[is_close]] = CLOSE
    return levels


def compare(traits: list[Trait], pairs: Ints) -> Ints:
    """Give the levels by trait and pair. Words that were typed into each other's columns count as blank."""
    levels = np.array([levels_of(one, pairs) for one in traits])
    worded = [place for place, one in enumerate(traits) if one.kind == "words" and one.is_identifying]
    for one, other in combinations(worded, 2):
        report_progress(ACTIVITY)
        both = np.flatnonzero((levels[one] == DIFFERENT) & (levels[other] == DIFFERENT))
        as_other = pc.index_in(traits[one].values, traits[other].values).fill_null(-1).to_numpy()
        crossed = as_other[traits[one].codes[pairs[:, both]]] == traits[other].codes[pairs[::-1, both]]
        levels[np.ix_([one, other], both[crossed.any(axis=0)])] = BLANK
    return levels


def texts_of(trait: Trait, groups: Ints) -> pa.Array:
    return pc.utf8_slice_codeunits(trait.values.take(trait.codes[groups]), 0, _LONGEST_COMPARED)


def edits_between(first: pa.Array, second: pa.Array) -> Ints:
    """Count the letters to add, drop, change or swap with a neighbour to turn each text into the other."""
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import cpdist

    return np.asarray(cpdist(first.to_pylist(), second.to_pylist(), scorer=OSA.distance), np.int64)


def _shortened(first: pa.Array, second: pa.Array) -> Ints:
    """Find the pairs in which one text is the start of the other, as Chris is of Christopher and Acme of Acme Ltd."""
    same_initial = flags(pc.equal(*(pc.utf8_slice_codeunits(one, 0, 1) for one in (first, second))))
    one, other = (np.array(side.filter(same_initial).to_pylist(), np.str_) for side in (first, second))
    is_start = np.strings.startswith(one, other) | np.strings.startswith(other, one)
    return np.flatnonzero(same_initial)[is_start]
