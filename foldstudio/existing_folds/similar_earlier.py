"""Lets a new ID follow one in an earlier lookup from which it differs only by a prefix or a suffix."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools, Ints, look_up
from foldstudio.table.cells.spellings import spellings_of
from foldstudio.table.dataset import Dataset, Groups
from foldstudio.table.ids.column import read_id_column
from foldstudio.table.ids.groups import groups_by_ids
from foldstudio.table.matches.similar_ids import similar_ids
from foldstudio.table.table import Column, Table

# The first so many numbers within an ID are tried as the part that a renaming kept.
_NUMBERS_TRIED = 3
_LEAST_RENAMED = 3


def with_labels_of_similar_ids(labels: Ints, lookup: Table, codes: Ints, data: Dataset, exact: bool) -> Ints:
    """Fill in the groups that have no label yet, from similar IDs that only the lookup has.

    `labels` has each group's label, or -1, and `codes` has that of each row of the lookup.
    """
    groups = data.groups
    rows = (groups.unlinked or groups).first_rows
    columns = []
    for part in groups.ids:
        earlier = spellings_of(lookup, lookup.column(part.name))
        columns.append(Column(part.name, pa.chunked_array([earlier.texts.take(earlier.codes), part.spelled(rows)])))
    both = Table(groups.id_names, columns, np.arange(len(lookup) + len(rows)), settings=data.table.settings)
    ids = groups_by_ids(both, [read_id_column(both, name, exact) for name in groups.id_names], "exclude")
    label_of_id, group_of_id = np.full((2, ids.count + 1), -1)
    np.maximum.at(label_of_id, ids.codes[: len(lookup)], codes.astype(label_of_id.dtype))
    group_of_id[ids.codes[len(lookup) :]] = groups.codes[rows]
    pairs = similar_ids(ids)
    is_earlier = label_of_id[:-1] >= 0
    series = _renamed_series(ids, is_earlier, is_earlier & (group_of_id[:-1] < 0))
    new, absent = np.concatenate([pairs, pairs[::-1], series], axis=1)
    follows = (group_of_id[absent] < 0) & (look_up(labels, group_of_id[new], missing=0) < 0)
    filled = labels.copy()
    np.maximum.at(filled, group_of_id[new[follows]], label_of_id[absent[follows]].astype(labels.dtype))
    return filled


def _renamed_series(ids: Groups, is_earlier: Bools, is_absent: Bools) -> Ints:
    """Pair new IDs with absent ones, where a series kept its numbers in a new form, as from A-1000 to B-1000.

    The form must be new to the lookup, and most IDs of it must have their number from one earlier form.
    Zeros before a number do not count, so P1000 also pairs with P001000.
    """
    numbered = _numbers_and_forms(ids.names_of(np.arange(ids.count)))
    own = numbered["id"].to_numpy()
    new, absent = numbered.filter(~is_earlier[own]), numbered.filter(is_absent[own])
    repadded = new.join(absent, ["number", "form"], join_type="inner", right_suffix=" before")
    new = new.filter(pc.invert(pc.is_in(new["form"], numbered["form"].filter(is_earlier[own]).unique())))
    sizes = new.group_by("form").aggregate([("id", "count")])
    pairs = _with_own_number(new).join(_with_own_number(absent), "number", join_type="inner", right_suffix=" before")
    forms = pairs.group_by(["form", "form before"]).aggregate([("number", "count")]).join(sizes, "form")
    renamed, size = forms["number_count"].to_numpy(), forms["id_count"].to_numpy()
    forms = forms.filter((renamed >= _LEAST_RENAMED) & (2 * renamed > size))
    pairs = pairs.join(forms, ["form", "form before"], join_type="left semi")
    return np.hstack([[one["id"].to_numpy(), one["id before"].to_numpy()] for one in (pairs, repadded)])


def _numbers_and_forms(names: pa.Array) -> pa.Table:
    """List the numbers within each ID, each with the text around it, such as 1000 and "A-#"."""
    found = []
    for skipped in range(_NUMBERS_TRIED):
        pattern = rf"^(?P<before>\D*(?:\d+\D+){{{skipped}}})0*(?P<number>\d+)(?P<after>.*)$"
        before, number, after = pc.extract_regex(names, pattern).flatten()
        form = pc.binary_join_element_wise(before, after, "#")
        found.append(pa.table({"id": np.arange(len(names)), "number": number, "form": form}).drop_null())
    return pa.concat_tables(found)


def _with_own_number(numbered: pa.Table) -> pa.Table:
    """Drop the numbers that several IDs share, such as a year."""
    counts = pc.value_counts(numbered["number"])
    return numbered.filter(pc.is_in(numbered["number"], counts.field(0).filter(pc.equal(counts.field(1), 1))))
