"""Reads an earlier lookup file, and matches its IDs and link values with a table's."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools, Ints
from foldstudio.base.errors import InputError
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import listing, quoted
from foldstudio.existing_folds.labelled_lookup import as_listed, codes_column_name, comparable_lookup
from foldstudio.existing_folds.labels import read_labels
from foldstudio.existing_folds.similar_earlier import with_labels_of_similar_ids
from foldstudio.files.plain_table import read_plain_table
from foldstudio.files.statistical.names import names_as_written
from foldstudio.settings.settings import Settings
from foldstudio.table.cells.arrow import text_hash
from foldstudio.table.cells.spellings import spellings_of
from foldstudio.table.dataset import Dataset, Groups
from foldstudio.table.ids.column import IdColumn, read_id_column
from foldstudio.table.ids.groups import combined_codes
from foldstudio.table.table import Column, Table


@dataclass(frozen=True, eq=False)
class EarlierLookup:
    table: Table
    # Each of its rows' place in `labels`, or -1.
    codes: Ints
    labels: tuple[str, ...]
    # Its columns of link values, whether or not they link now.
    links: tuple[str, ...]
    # The label of each distinct ID in it, present in the data or not.
    codes_of_ids: Ints
    # The label that it gives each row of the data, by its own ID or through its group; otherwise -1.
    data_codes: Ints
    # A hash of what only this file knows: the folds of the IDs and link values that the data lacks.
    absent_hash: str
    has_absent_ids: bool
    # See `comparable_lookup`.
    only_codes: dict[str, str]
    # The groups that got no label, although their ID is an absent one but for a prefix or suffix.
    renamed: Ints


def read_earlier_lookup(data: Dataset, settings: Settings) -> EarlierLookup:
    path = Path(str(settings.keep_from))
    groups = data.groups
    lookup = _with_names_of(data.table, read_plain_table(path, groups.id_names), path.suffix.lower())
    if absent := [quoted(name) for name in groups.id_names if lookup.find(name) is None]:
        raise InputError(f"The lookup {quoted(path.name)} has no column {listing(absent)} to match the IDs on.")
    lookup, only_codes = comparable_lookup(lookup, data.table, (*groups.ids, *groups.links))
    groups = replace(groups, ids=tuple(map(as_listed, groups.ids)), links=tuple(map(as_listed, groups.links)))
    data = replace(data, groups=groups)
    fold = _fold_column(lookup, groups, path)
    codes, labels = read_labels(lookup.columns[fold].cells)
    shared_links = [link for link in groups.links if lookup.find(link.name) is not None]
    links = [lookup.column(link.name).name for link in shared_links]
    if fold == len(groups.id_names) and all(int(lookup.find(name) or 0) < fold for name in groups.id_names):
        links = list(dict.fromkeys([*links, *lookup.names[fold + 1 :]]))

    keys = [_joint_ids(lookup, data, settings, links)]
    keys += [_joint_codes(lookup, data.table, link, settings) for link in shared_links]
    of_groups = _labels_of_groups(keys, lookup, codes, labels, data, path)
    listed = np.flatnonzero((keys[0][: len(lookup)] >= 0) & (codes >= 0))
    one_per_id = listed[np.unique(keys[0][listed], return_index=True)[1]]
    by_link = dict(zip((lookup.column(link.name).name for link in shared_links), keys[1:], strict=True))
    entries = [_absent_entries(lookup, groups.id_names, keys[0], codes, labels, data)]
    entries += [_absent_entries(lookup, (name,), by_link.get(name), codes, labels, data) for name in links]
    absent_hash = f"{text_hash(pa.concat_arrays(entries).unique().sort()):016x}"
    has_absent_ids, matched = len(entries[0]) > 0, of_groups
    if has_absent_ids and (of_groups[:-1] < 0).any():
        matched = with_labels_of_similar_ids(of_groups, lookup, codes, data, settings.exact_ids)
    of_groups = matched if settings.join_matches else of_groups
    return EarlierLookup(
        lookup,
        codes,
        labels,
        tuple(links),
        codes[one_per_id],
        of_groups[groups.codes],
        absent_hash,
        has_absent_ids,
        only_codes,
        np.flatnonzero(matched != of_groups),
    )


def _with_names_of(table: Table, lookup: Table, suffix: str) -> Table:
    """Gives the lookup's columns the data's names again, where its format did not allow those."""
    known = (*map(codes_column_name, table.names), *table.names)
    former = {names_as_written(suffix, [name])[0]: name for name in known}
    names = tuple(name if name in table.names else former.get(name, name) for name in lookup.names)
    columns = [replace(one, name=name) for one, name in zip(lookup.columns, names, strict=True)]
    return replace(lookup, names=names, columns=columns)


def _absent_entries(
    lookup: Table, names: tuple[str, ...], key: Ints | None, codes: Ints, labels: tuple[str, ...], data: Dataset
) -> pa.Array:
    """Returns a text of value and label for each row of the lookup whose value in these columns the data lacks."""
    is_absent = (codes >= 0) & has_any_value(lookup, list(names))
    if key is not None:
        earlier, now = key[: len(lookup)], key[len(lookup) :]
        is_absent &= (earlier >= 0) & ~np.isin(earlier, now[data.groups.included])
    rows = np.flatnonzero(is_absent)
    spellings = (spellings_of(lookup, lookup.column(name)) for name in names)
    # Writing a link value again may put an apostrophe before it.
    parts = [pc.utf8_ltrim(one.texts.take(one.codes[rows]), "'") for one in spellings]
    parts.append(pa.array(labels, pa.string()).take(codes[rows]))
    return pc.binary_join_element_wise(*(one.cast(pa.string()) for one in parts), "\t")


def _joint_codes(lookup: Table, table: Table, ids: IdColumn, settings: Settings) -> Ints:
    """Codes for the lookup's rows and then the table's, equal by the very rules that make groups; -1 for a blank."""
    name = ids.name
    earlier, now = spellings_of(lookup, lookup.column(name)), ids.spellings
    texts = pa.chunked_array([earlier.texts, now.texts])
    both = Table((name,), [Column(name, texts)], np.arange(len(texts)), settings=table.settings)
    codes = read_id_column(both, name, settings.exact_ids).codes
    if ids.is_by_label and len(np.unique(codes[len(earlier.texts) :][ids.ids >= 0])) < ids.count:
        # Labels that look alike stand for different codes, and so for different groups.
        codes = read_id_column(both, name, exact=True).codes
    return np.append(codes[earlier.codes], codes[now.codes + len(earlier.texts)])


def _joint_ids(lookup: Table, data: Dataset, settings: Settings, links: list[str]) -> Ints:
    """The same for an ID of any number of columns."""
    parts = [_joint_codes(lookup, data.table, part, settings) for part in data.groups.ids]
    ids = combined_codes(parts)
    if settings.blank_ids == "together":
        ids = np.where(ids < 0, ids.max() + 1, ids)
        ids[np.flatnonzero((np.max(parts, axis=0)[: len(lookup)] < 0) & has_any_value(lookup, links))] = -1
    return ids


def has_any_value(table: Table, names: list[str]) -> Bools:
    """Which rows are not blank in all of these columns."""
    filled = np.zeros(len(table), np.bool_)
    for name in names:
        filled |= read_id_column(table, name, exact=True).codes >= 0
    return filled


def _labels_of_groups(
    keys: list[Ints], lookup: Table, codes: Ints, labels: tuple[str, ...], data: Dataset, path: Path
) -> Ints:
    """Each group's label by any of its keys, with -1 last for excluded rows. Refuses a group that gets two."""
    groups = data.groups
    lowest, highest = np.full(groups.count + 1, len(labels)), np.full(groups.count + 1, -1, np.int32)
    # One key value is in one group, so each row of the lookup speaks for at most one group per key.
    group_of_rows = []
    for key in keys:
        earlier, now = key[: len(lookup)], key[len(lookup) :]
        group_of_value = np.full(key.max() + 2, -1)
        group_of_value[now[groups.included]] = groups.codes[groups.included]
        own = np.where((codes >= 0) & (earlier >= 0), group_of_value[earlier], -1)
        np.minimum.at(lowest, own, codes.astype(lowest.dtype))
        np.maximum.at(highest, own, codes.astype(highest.dtype))
        group_of_rows.append(own)
    highest[-1] = -1
    if len(torn := np.flatnonzero(lowest < highest)):
        rows = np.flatnonzero((np.array(group_of_rows) == torn[0]).any(axis=0))
        places = [f"{labels[code]} ({lookup.rows_named(rows[codes[rows] == code])})" for code in np.unique(codes[rows])]
        others = f" The same goes for {len(torn) - 1:,} more." if len(torn) > 1 else ""
        are_matched = groups.matched_rows is not None and torn[0] in groups.codes[groups.matched_rows]
        why = "The IDs seem to be one, and a" if are_matched else "The data links them, and a" if len(keys) > 1 else "A"
        spellings = [len(lookup.column(name).cells.take(rows).unique()) for name in groups.id_names]
        are_look_alikes = len(keys) == 1 and max(spellings) > 1 and not are_matched
        raise InputError(
            f"The lookup {quoted(path.name)} gives {groups.noun.one} {groups.name(int(torn[0]))} more than one fold: "
            f"{listing(places)}.{others} {why} {groups.noun.one} has to stay whole, so give those rows of the lookup "
            "one fold. Models fitted earlier have seen the rows that change fold.",
            Remedy("Make new folds", "keep_from", None),
            *([Remedy("Take the spellings for different IDs", "exact_ids", True)] if are_look_alikes else []),
            *([Remedy("Do not keep matching IDs together", "join_matches", None)] if are_matched else []),
        )
    return highest


def _fold_column(lookup: Table, groups: Groups, path: Path) -> int:
    keys = {lookup.find(key.name) for key in (*groups.ids, *groups.links)}
    others = [place for place in range(len(lookup.names)) if place not in keys]
    folds = [place for place in others if lookup.names[place].casefold().startswith("fold")] or others
    if len(folds) != 1:
        raise InputError(f"The lookup {quoted(path.name)} needs exactly one column of folds beside the IDs.")
    return folds[0]
