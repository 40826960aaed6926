"""A short code for an assignment, the same in any row order and any file format."""

import hashlib
from contextlib import suppress
from itertools import chain
from typing import NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from foldstudio.base.arrays import Ints, has_several
from foldstudio.base.errors import InputError
from foldstudio.engine.plan import Plan
from foldstudio.settings.settings import Settings
from foldstudio.table.cells.arrow import bytes_hash, text_hash
from foldstudio.table.cells.selection import excerpt
from foldstudio.table.columns.contents import contents_of
from foldstudio.table.dataset import Dataset
from foldstudio.table.dates.times import read_times
from foldstudio.table.ids.column import IdColumn, read_id_column
from foldstudio.table.numbers.column import read_numbers
from foldstudio.table.table import Table

_Hashes: TypeAlias = NDArray[np.uint64]


class Fingerprint(NamedTuple):
    code: str
    # The columns that were needed to tell the rows apart.
    columns: tuple[str, ...]


def fingerprint(plan: Plan, data: Dataset, settings: Settings, fold_columns: tuple[str, ...]) -> Fingerprint:
    """Hashes which row has which labels.

    A row is known by its ID. Where rows of one ID differ in their labels, they are told apart by the other
    columns, from the left and no further than needed, so that columns added on the right change nothing.
    """
    table, id_columns = data.table, data.groups.id_names
    labels = _label_hashes(plan)
    identities = np.zeros(len(table), np.uint64)
    rows, columns = np.arange(len(table)), id_columns
    for part in data.groups.ids:
        identities = _mixed(identities, _id_hashes(part))
        # Most IDs have one label, which their codes show much sooner than their hashes.
        rows = rows[has_several(part.codes + 1, labels, part.count + 1)[part.codes[rows] + 1]]
    skipped = {*id_columns, *fold_columns, *plan.read_from, *plan.inner_names, *settings.prediction}
    for name in (name for name in table.names if name not in skipped):
        rows = rows[_are_confusable(identities[rows], labels[rows])]
        if not len(rows):
            break
        identities[rows] = _mixed(identities[rows], _value_hashes(excerpt(table, name, rows), name))
        columns += (name,)
    digest = hashlib.sha256(np.sort(_mixed(identities, labels)).astype("<u8").data)
    return Fingerprint(digest.hexdigest()[:16], columns)


def _mixed(hashes: _Hashes, values: _Hashes) -> _Hashes:
    """Folds one more value into each row's hash, by multiplying and shifting."""
    mixed = hashes * np.uint64(0x9E3779B97F4A7C15) + values
    for _ in range(2):
        mixed ^= mixed >> np.uint64(32)
        mixed *= np.uint64(0xD6E8FEB86659FD93)
    return mixed


def _label_hashes(plan: Plan) -> _Hashes:
    hashes = np.zeros(len(plan.labellings[0].codes), np.uint64)
    for labelling in chain(plan.labellings, plan.inner):
        of_label = np.array([bytes_hash(label.encode()) for label in (*labelling.labels, "")], np.uint64)
        hashes = _mixed(hashes, of_label[labelling.codes])
    return hashes


def _id_hashes(ids: IdColumn) -> _Hashes:
    """Each row's place among the IDs, offset by a hash of all the IDs, which costs less than hashing each one."""
    spelling_of_id = np.zeros(ids.count + 1, np.int64)
    spelling_of_id[ids.ids] = np.arange(len(ids.ids))
    return ids.codes.astype(np.uint64) + np.uint64(text_hash(ids.keys.take(spelling_of_id[:-1])))


def _value_hashes(table: Table, name: str) -> _Hashes:
    """Goes by value where the cells have one, since each file format spells numbers and dates in its own way."""
    kind = contents_of(table, name)
    with suppress(InputError):
        if kind == "number":
            values = read_numbers(table, name).values + 0.0
            distinct, ranks = np.unique(values, return_inverse=True)
            # Formats differ in a number's last digits, so only its size and first digits are hashed.
            fractions, exponents = np.frexp(distinct[np.isfinite(distinct)])
            rough = np.append(np.round(fractions * 2**24), exponents).astype("<i4")
            return ranks.astype(np.uint64) + np.uint64(bytes_hash(rough.tobytes()))
        if kind == "date":
            return read_times(table, name).ranks.astype(np.uint64)
    return _id_hashes(read_id_column(table, name))


def _are_confusable(identities: _Hashes, labels: _Hashes) -> Ints:
    """The positions of the rows whose identity also stands for a row with other labels."""
    encoded = pc.dictionary_encode(pa.array(identities))
    places = encoded.indices.to_numpy()
    return np.flatnonzero(has_several(places, labels, len(encoded.dictionary))[places])
