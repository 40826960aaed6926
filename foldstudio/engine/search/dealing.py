"""Deals groups out like cards, so that each part gets its due from every stretch of the pack."""

import numpy as np

from foldstudio.base.arrays import Floats, Ints
from foldstudio.engine.exact_sums import steady_sum
from foldstudio.engine.random_stream import KEY_BITS, Chance, stable_order


def rooms(held: Floats, shares: Floats, coming: float) -> Floats:
    """How much of what is coming each part should take. A part that is over its share takes none."""
    takes = np.ones(len(shares), bool)
    while coming > 0:
        room = takes * (shares * ((held[takes].sum() + coming) / steady_sum(shares[takes])) - held)
        if room.min() >= 0 or room.max() <= 0:
            break
        takes = room > 0
    return room if coming > 0 and room.max() > 0 else shares


def deal(count: int, room: Floats, chance: Chance) -> Ints:
    """A part for each of `count` cards in a row, in proportion to `room`."""
    seats = chance.shuffled(np.arange(len(room)))
    ends = np.cumsum(np.rint(room[seats] / room.max() * 2**KEY_BITS))
    hands = np.diff(np.rint(ends / ends[-1] * count).astype(np.int64), prepend=0)
    # Each seat's cards are evenly spaced through the pack, and the seats are staggered.
    stagger = (np.arange(len(room)) + 0.5) / len(room)
    turns = np.arange(count) - np.repeat(np.cumsum(hands) - hands - stagger, hands)
    turns *= np.repeat(2**KEY_BITS / np.maximum(hands, 1), hands)
    return np.repeat(seats, hands)[stable_order(turns.astype(np.int64))]


def fill_empty_parts(parts: Ints, part_count: int, spare: Ints) -> None:
    """Gives each empty part the first of the `spare` groups that its own part can do without."""
    counts = np.bincount(parts, minlength=part_count)
    for empty in np.flatnonzero(counts[:part_count] == 0):
        group = spare[np.argmax(counts[parts[spare]] > 1)]
        counts[parts[group]] -= 1
        counts[empty] += 1
        parts[group] = empty
