"""Builds columns from loose Python values, such as a workbook's cells, where each cell has a type of its own."""

import datetime as dt
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Ints
from foldstudio.table.cells.as_text import SURE_DIGITS, cell_text
from foldstudio.table.table import Column

_FIELDS = {"number": pa.float64(), "date": pa.timestamp("us"), "boolean": pa.bool_()}
_BLANK, _TEXT, _NUMBER, _DAY, _MOMENT, _BOOLEAN, _INTEGER, _OTHER = range(8)
_KINDS = (
    (type(None), _BLANK),
    (str, _TEXT),
    ((bool, np.bool_), _BOOLEAN),
    (float, _NUMBER),
    ((int, np.integer), _INTEGER),
    (dt.datetime, _MOMENT),
    (dt.date, _DAY),
    (object, _OTHER),
)


@dataclass(frozen=True, eq=False)
class Values:
    """Holds values of mixed types in one Arrow array per type."""

    # The values of each type, by "text" and the names in _FIELDS.
    pools: dict[str, pa.Array]
    # Each value's pool, as a place in `pools` or -1 for a blank, and its place in that pool.
    pool_of: Ints
    places: Ints

    @classmethod
    def of(cls, batches: Iterable[Sequence[Any]]) -> Self:
        """Sort values by type. Python holds its lock while it converts a batch, so each batch should be short."""
        sorted_batches = [_sorted_by_type(batch) for batch in batches] or [_sorted_by_type(())]
        pool_of = np.concatenate([own for own, _ in sorted_batches])
        pools = {name: pa.concat_arrays([own[name] for _, own in sorted_batches]) for name in ("text", *_FIELDS)}
        places = np.zeros(len(pool_of), np.int32)
        for index, pool in enumerate(pools.values()):
            places[pool_of == index] = np.arange(len(pool))
        return cls(pools, pool_of, places)

    def split(self, chosen: slice) -> tuple[pa.ChunkedArray, pa.StructArray | None]:
        """Return the chosen values in two parts: those that are text, and the others if there are any."""
        pool_of, places = self.pool_of[chosen], np.ascontiguousarray(self.places[chosen])
        text, *others = (
            pool.take(pa.array(places, mask=pool_of != index)) for index, pool in enumerate(self.pools.values())
        )
        typed = pa.StructArray.from_arrays(others, list(_FIELDS)) if (pool_of > 0).any() else None
        return pa.chunked_array([text]), typed


def as_text(text: pa.ChunkedArray, typed: pa.StructArray | None) -> pa.ChunkedArray:
    """Merge a column's text cells and typed cells into one column of text."""
    others = [cell_text(field).cast(text.type) for field in fields_in_use(typed)]
    return pc.coalesce(cell_text(text), *others) if others else cell_text(text)


def fields_in_use(typed: pa.StructArray | None) -> list[pa.Array]:
    """Return those of the number, date and boolean fields that hold any value."""
    return [] if typed is None else [field for field in typed.flatten() if field.null_count < len(field)]


def typed_column(name: str, text: pa.ChunkedArray, typed: pa.StructArray | None) -> Column:
    """Make a column of one type if its cells have only one, and otherwise of text."""
    fields = fields_in_use(typed)
    if not fields:
        return Column(name, text)
    if len(fields) == 1 and text.null_count == len(text):
        return Column(name, pa.chunked_array([_plainest(fields[0])]))
    return Column(name, as_text(text, typed), typed)


def _plainest(values: pa.Array) -> pa.Array:
    """Store whole numbers as integers and midnights as days, which a workbook does not tell apart."""
    if pa.types.is_floating(values.type):
        is_whole = pc.and_(pc.equal(pc.floor(values), values), pc.less(pc.abs(values), 10.0**SURE_DIGITS))
        return values.cast(pa.int64()) if pc.all(is_whole).as_py() else values
    if pa.types.is_timestamp(values.type) and pc.floor_temporal(values, unit="day").equals(values):
        return values.cast(pa.date32())
    return values


def _sorted_by_type(batch: Sequence[Any]) -> tuple[Ints, dict[str, pa.Array]]:
    types = list(map(type, batch))
    kind_of = {own: next(kind for base, kind in _KINDS if issubclass(own, base)) for own in set(types)}
    kinds = np.frombuffer(bytearray(map(kind_of.__getitem__, types)), np.int8)
    values = np.fromiter(batch, object, len(batch))
    # A float would round a long integer, which is an ID if it is anything.
    integers = np.flatnonzero(kinds == _INTEGER)
    kinds[integers] = np.where(abs(values[integers]) < 10**SURE_DIGITS, _NUMBER, _OTHER)
    values[kinds == _OTHER] = [str(value) for value in values[kinds == _OTHER]]
    is_day = kinds == _DAY
    days = pa.array(values[is_day], pa.date32()).cast(_FIELDS["date"])
    values[is_day] = None
    kinds[kinds == _OTHER], kinds[is_day] = _TEXT, _MOMENT
    kinds[np.flatnonzero(kinds == _TEXT)[values[kinds == _TEXT] == ""]] = _BLANK
    moments = pa.array(values[kinds == _MOMENT], _FIELDS["date"])
    pools = {
        "text": pa.array(values[kinds == _TEXT], pa.string()),
        "number": pa.array(values[kinds == _NUMBER].astype(np.float64)),
        "date": pc.replace_with_mask(moments, pa.array(is_day[kinds == _MOMENT]), days),
        "boolean": pa.array(values[kinds == _BOOLEAN].astype(np.bool_)),
    }
    pool_of = np.select([kinds == kind for kind in (_TEXT, _NUMBER, _MOMENT, _BOOLEAN)], range(len(pools)), -1)
    return pool_of.astype(np.int8), pools
