"""Tells names that repeat because they are one entity's from those that repeat by chance."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools, Ints
from foldstudio.base.progress import report_progress

# The share of the accepted repeats that chance may explain, and the level of the Poisson test of their number.
_FALSE_SHARE, _LEVEL = 1 / 3, 0.02
_MOST_SHUFFLES, _MOST_WORDS = 64, 2_000_000


def beyond_chance(names: pa.Array, repeated: Ints) -> Bools:
    """Mark those of some repeats whose words are too rare to have met twice, as shuffling the words shows.

    `names` are distinct, with a space between words. `repeated` holds the place of a name for each repeat.
    """
    from scipy.special import pdtrc

    split = pc.split_pattern(names, " ")
    words = pc.dictionary_encode(split.flatten()).indices.to_numpy()
    lengths = pc.list_value_length(split).to_numpy().astype(np.int64)
    starts = np.cumsum(lengths) - lengths
    # Words are swapped only between the same places of names of one length.
    slots = np.repeat(lengths**2 - starts, lengths) + np.arange(len(words))
    counts, random = np.bincount(words), np.random.default_rng(0)
    order = np.argsort(slots, kind="stable")
    marks = random.integers(2**62, size=len(counts))
    by_chance, shuffled = [], np.empty_like(words)
    for _ in range(np.clip(_MOST_WORDS // len(words), 1, _MOST_SHUFFLES)):
        report_progress("Looking for namesakes")
        shuffled[order] = words[np.argsort(slots + random.random(len(words)))]
        _, firsts, times = np.unique(np.add.reduceat(marks[shuffled] * (2 * slots + 1), starts), True, False, True)
        by_chance.append(np.repeat(np.add.reduceat(np.log(counts[shuffled]), starts)[firsts], times - 1))
    # The repeat itself holds each word once more.
    commonness = np.add.reduceat(np.log(counts[words] + 1), starts)[repeated]
    rising = np.sort(commonness)
    expected = np.searchsorted(np.sort(np.concatenate(by_chance)), rising + 1e-9) / len(by_chance)
    seen = np.arange(1, len(rising) + 1)
    accepted = rising[(expected <= _FALSE_SHARE * seen) & (pdtrc(seen - 1, expected) <= _LEVEL)]
    is_beyond: Bools = commonness <= accepted.max(initial=-1)
    return is_beyond
