"""Defines the NumPy array types that pass between packages, and a few operations on them."""

from collections.abc import Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Floats: TypeAlias = NDArray[np.float64]
Bools: TypeAlias = NDArray[np.bool_]
Bytes: TypeAlias = NDArray[np.uint8]
_Item = TypeVar("_Item", bound=np.generic)


def end_to_end(parts: Sequence[NDArray[_Item]]) -> NDArray[_Item]:
    """Concatenate arrays as np.concatenate does, but return a single one without copying it."""
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def look_up(values: NDArray[_Item], codes: Ints, missing: float) -> NDArray[_Item]:
    """Return `values[codes]`, with `missing` wherever a code is -1. The result has the type of `values`."""
    return np.append(values, np.array(missing, values.dtype))[codes]


def dense_ranks(values: NDArray[Any]) -> Ints:
    """Return each value's place among the distinct values, in rising order."""
    return np.unique(values, return_inverse=True)[1]


def count_codes(codes: Ints, count: int = 0) -> Ints:
    """Count the rows that hold each code, of which there are at least `count`. The code -1 is left out."""
    return np.bincount(np.add(codes, 1, dtype=np.intp), minlength=count + 1)[1:]


def sum_by_code(codes: Ints, values: Floats | Ints | Bools, count: int) -> Floats:
    """Add up the values of the rows that hold each code, as `count_codes` counts them."""
    return np.bincount(codes + 1, values, count + 1)[1:].astype(np.float64, copy=False)


def cross_counts(sets: Ints, set_count: int, strata: Ints, stratum_count: int) -> Ints:
    """Count the rows of each set in each stratum, as a contingency table that leaves out missing values."""
    width = stratum_count + 1
    cells: Ints = np.multiply(sets, width, dtype=np.intp)
    cells += strata
    cells += 1
    return np.bincount(cells, minlength=set_count * width).reshape(-1, width)[:, 1:]


def first_rows_of(codes: Ints, count: int) -> Ints:
    """Give the position of the first row that holds each code, or the number of rows for a code that none holds."""
    first = np.full(count + 1, len(codes))
    np.minimum.at(first, codes, np.arange(len(codes)))
    return first[:-1]


def only_codes(codes: Ints, rows: Bools, count: int) -> tuple[Ints, Bools]:
    """Put -1 outside the mask `rows`, and number the codes that are left afresh. Also mark which those are."""
    codes = np.where(rows, codes, -1)
    occurs = count_codes(codes, count) > 0
    return look_up((np.cumsum(occurs) - 1).astype(codes.dtype), codes, missing=-1), occurs


def has_several(groups: Ints, values: NDArray[np.integer[Any]], group_count: int) -> Bools:
    """Mark each group whose rows hold more than one value, such as two folds. No row's group may be -1."""
    one_value = np.zeros(group_count, values.dtype)
    one_value[groups] = values
    several = np.zeros(group_count, bool)
    several[groups[one_value[groups] != values]] = True
    return several


def rows_of_each(codes: Ints, count: int) -> list[Ints]:
    """List the positions of the rows that hold each code, of which none may be -1."""
    # NumPy sorts small integers by radix.
    order = np.argsort(codes.astype(np.min_scalar_type(count)), kind="stable")
    return np.split(order, np.cumsum(np.bincount(codes, minlength=count))[:-1])
