"""Keeps the repeats of a plan different from one another."""

from collections.abc import Iterable

import numpy as np

from foldstudio.base.arrays import Ints


def is_new(parts: Ints, earlier: Iterable[Ints]) -> bool:
    """Whether an assignment differs from every earlier one by more than how its parts are numbered."""
    return not any(_is_renumbered(parts, other) for other in earlier)


def _is_renumbered(parts: Ints, other: Ints) -> bool:
    # Both fill the same number of parts, so it is enough that each of one lies within a part of the other.
    counterpart = np.empty(parts.max() + 1, other.dtype)
    counterpart[parts] = other
    return np.array_equal(counterpart[parts], other)
