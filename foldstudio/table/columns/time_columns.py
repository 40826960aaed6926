"""Judges which columns hold the rows' times, by their kind and heading or by their values."""

from collections.abc import Iterable

import numpy as np

from foldstudio.base.arrays import Floats, Ints
from foldstudio.table.columns.headings import Meaning, words_for
from foldstudio.table.columns.roles import SURE
from foldstudio.table.columns.view import ColumnView


def likely_times(columns: Iterable[ColumnView]) -> list[ColumnView]:
    """List the columns that surely hold times, the likeliest first."""
    return sorted((one for one in columns if as_time(one) >= SURE), key=as_time, reverse=True)


def has_even_steps(column: ColumnView) -> bool:
    return column.numbers is not None and column.count > 1 and _are_mostly_alike(np.diff(column.numbers))


def counts_periods(column: ColumnView) -> bool:
    """Say whether the values rise in even steps and recur equally often, whereas a measurement's recur by chance."""
    return has_even_steps(column) and _are_mostly_alike(column.sizes)


def _are_mostly_alike(values: Floats | Ints) -> bool:
    return bool(np.isclose(values, np.median(values), rtol=0.15, atol=0).mean() >= 0.75)


def as_time(column: ColumnView) -> float:
    """Rate a column as the time at which a model would predict."""
    heading = column.heading
    if heading.suggests(Meaning.BIRTH, Meaning.AGE):
        return 0
    rest = set(heading.stem) - words_for(Meaning.TIME, Meaning.START) - {"of"}
    if column.kind == "date":
        # The date of a death or a cancellation is no time at which to predict.
        return 1 if heading.suggests(Meaning.EVENT, Meaning.END) else SURE + 1 + (not rest)
    if heading.suggests(Meaning.TIME) and column.kind == "number":
        return SURE if not rest and not column.has_fractions else 2
    return float(heading.suggests(Meaning.TIME, Meaning.OCCASION) and column.kind == "number")
