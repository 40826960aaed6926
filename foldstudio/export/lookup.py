"""Writes the lookup table, which has one row for each spelling of an ID, with its fold and link values."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools, Ints, first_rows_of
from foldstudio.base.errors import InputError
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import CELL, ROW, agree, quoted
from foldstudio.existing_folds.labelled_lookup import as_listed, codes_column_name
from foldstudio.existing_folds.lookup import has_any_value, read_earlier_lookup
from foldstudio.export.destinations import Destination
from foldstudio.export.labelled import renaming_notes
from foldstudio.files.text.format import DELIMITERS
from foldstudio.files.text.write_new import runs_as_formula, with_apostrophes
from foldstudio.files.writing.new_file import write_new_file
from foldstudio.files.writing.new_table import LabelColumn, NewTable, rows_at, texts_of
from foldstudio.study.study import Study
from foldstudio.table.ids.column import IdColumn, read_id_column
from foldstudio.table.table import Column


def why_no_lookup(study: Study) -> str | None:
    """Returns the reason why a lookup table cannot be written, or None if each ID has one fold."""
    groups = study.data.groups
    if not groups.columns:
        return "A lookup table gives each ID its fold, and no ID column is chosen."
    if study.choices.test_from:
        return f"A lookup table gives each {groups.noun.one} one fold, and in this plan a row's time decides too."
    if not study.plan.is_partition or not study.choices.target.whole_groups:
        return f"A lookup table gives each {groups.noun.one} one fold, and in this plan it can have several."
    return None


def write_lookup(stream: BinaryIO, file: Destination, study: Study, exact_text: bool) -> list[str]:
    """Writes the lookup table, and returns notes for the user."""
    settings, groups = study.settings, study.data.groups
    ids = groups.ids
    links = {one.name: one for one in groups.links if one.name not in groups.id_names}.values()
    has_id = np.all([one.codes >= 0 for one in ids], axis=0)
    if settings.blank_ids == "together":
        has_id[:] = True  # A blank is then an ID like any other.
    unlisted = int(np.count_nonzero(groups.included & ~has_id))
    listed = [as_listed(one) for one in (*ids, *links)]
    record = _Record(
        [_Key.of(one) for one in listed[: len(ids)]],
        [_Key.of(one) for one in listed[len(ids) :]],
        np.array([labelling.codes for labelling in study.plan.labellings]),
        has_id,
    )
    # Nothing is joined on a link value, and it still matches with an apostrophe unless IDs are taken exactly.
    guards_links = file.suffix in DELIMITERS and not (exact_text or settings.exact_ids)
    if guards_links:
        record = replace(record, links=[replace(one, cells=_guarded(one.cells)) for one in record.links])
    if settings.keep_from:
        record = _with_earlier_rows(record, study)

    id_rows, link_rows, label_rows = _rows_to_list(record)
    labels = [
        LabelColumn(name, codes[label_rows], labelling.labels).as_column()
        for name, codes, labelling in zip(study.column_names, record.labels, study.plan.labellings, strict=True)
    ]
    keys, linked = [one.at(id_rows) for one in record.ids], [one.at(link_rows) for one in record.links]
    linked = list(map(_guarded, linked)) if guards_links else linked
    by_label = {one.name for one in listed if one.is_by_label}
    codes = [_codes(one, id_rows) for one in ids if one.name in by_label]
    codes += [_codes(one, link_rows) for one in links if one.name in by_label]
    columns = (*keys, *labels, *linked, *codes)
    new_table = NewTable(tuple(column.name for column in columns), columns)
    if file.suffix in DELIMITERS and not exact_text:
        _refuse_formulas([pa.array(new_table.header), *(texts_of(key.cells) for key in (*keys, *linked, *codes))], file)
    write_new_file(stream, file.suffix, new_table, exact_text=True)
    notes = [_unlisted_note(unlisted, file)] if unlisted else []
    notes += renaming_notes(new_table.header, file)
    if study.plan.inner:
        notes.append(f"{file.path.name} lists the outer folds. The inner folds are in the labelled table only.")
    if settings.keep_from and study.lookup_hash is None:
        notes.append(
            "A project of release 1.0.0 cannot tell whether its earlier lookup was replaced since. Check that "
            f"{file.path.name} lists the IDs that are absent from this data."
        )
    return notes


@dataclass(frozen=True, eq=False)
class _Key:
    """A key is a column of IDs or link values, held as one cell per spelling and each row's index among those."""

    cells: Column
    codes: Ints
    is_filled: Bools

    @classmethod
    def of(cls, ids: IdColumn) -> Self:
        """Takes the cells themselves, so that they keep their type. A merged or filled-down ID first appears in one."""
        codes = ids.spellings.codes
        first_rows = first_rows_of(codes, len(ids.spellings.texts))
        return cls(rows_at(ids.column, np.where(first_rows < len(codes), first_rows, -1)), codes, ids.codes >= 0)

    @classmethod
    def blank(cls, name: str, rows: int) -> Self:
        cells = Column(name, pa.chunked_array([pa.array([None], pa.string())]))
        return cls(cells, np.zeros(rows, np.int32), np.zeros(rows, np.bool_))

    def at(self, rows: Ints) -> Column:
        """Returns the cells of these rows, and a blank for -1."""
        return rows_at(self.cells, np.where(rows < 0, -1, self.codes[rows]))

    def followed_by(self, other: Self) -> Self:
        cells = _joined(self.cells, other.cells)
        spellings = pc.dictionary_encode(texts_of(cells.cells).fill_null("")).indices.to_numpy()
        firsts = np.unique(spellings, return_index=True)[1]
        codes = firsts[spellings][np.append(self.codes, other.codes + len(self.cells.cells))]
        return type(self)(cells, codes, np.append(self.is_filled, other.is_filled))


@dataclass(frozen=True, eq=False)
class _Record:
    """A record holds every row that the lookup must account for: the data's, then those of an earlier lookup."""

    ids: list[_Key]
    links: list[_Key]
    # Label column by row; -1 for a row without a fold.
    labels: Ints
    has_id: Bools


def _codes(ids: IdColumn, rows: Ints) -> Column:
    """Returns the codes of IDs that are listed by label. Those that only an earlier lookup knows have none."""
    column = _Key.of(ids).at(np.where(rows < len(ids.codes), rows, -1))
    return Column(codes_column_name(ids.name), column.cells)


def _joined(first: Column, second: Column) -> Column:
    """Appends one column to another. The first column's type is kept if no text changes, or else both become text."""
    texts = texts_of(second.cells)
    with suppress(pa.ArrowInvalid, pa.ArrowNotImplementedError):
        if texts_of(cast := texts.cast(first.cells.type)).equals(texts):
            typed = first.typed and pa.concat_arrays([first.typed, pa.nulls(len(texts), first.typed.type)])
            return Column(first.name, pa.chunked_array([*first.cells.chunks, cast]), typed)
    return Column(first.name, pa.chunked_array([texts_of(first.cells), texts]))


def _with_earlier_rows(record: _Record, study: Study) -> _Record:
    """Reads the earlier lookup again, since a project holds no IDs."""
    labelling, name = study.plan.labellings[0], quoted(Path(str(study.settings.keep_from)).name)
    try:
        earlier = read_earlier_lookup(study.data, study.settings)
    except InputError as error:
        raise InputError(f"The new lookup has to keep every ID of {name}. {error.message}") from error
    places = np.array([*(labelling.labels.index(one) if one in labelling.labels else -2 for one in earlier.labels), -1])
    kept = places[earlier.data_codes]
    if places.min() < -1 or np.any((kept >= 0) & (kept != labelling.codes)):
        raise InputError(
            f"The new lookup has to keep every ID of {name}, but that file now gives other folds than these. "
            "Restore it, or make the folds again."
        )
    if study.lookup_hash not in (None, earlier.absent_hash):
        raise InputError(
            f"The new lookup has to keep every ID of {name}, but the IDs or link values that only that file knows "
            "have changed since these folds were made. Restore it, or make the folds again."
        )
    table, rows = earlier.table, len(record.has_id)

    def earlier_key(name: str) -> _Key:
        found = table.find(name) is not None
        return _Key.of(read_id_column(table, name, exact=True)) if found else _Key.blank(name, len(table))

    known = {table.find(one.cells.name) for one in (*record.ids, *record.links)}
    links = [*record.links, *(_Key.blank(name, rows) for name in earlier.links if table.find(name) not in known)]
    ids, links = ([one.followed_by(earlier_key(one.cells.name)) for one in keys] for keys in (record.ids, links))
    has_id = np.any([one.is_filled[rows:] for one in ids], axis=0) | ~has_any_value(table, list(earlier.links))
    return _Record(
        ids, links, np.append(record.labels[0], places[earlier.codes])[None], np.append(record.has_id, has_id)
    )


def _rows_to_list(record: _Record) -> tuple[Ints, Ints, Ints]:
    """Returns, for each row of the lookup, the record's row that gives its ID, its link values and its fold; -1 for
    none.

    An ID has one row, so that a join never repeats data. A link value that fits on none gets a row without an ID.
    """
    has_fold = record.labels[0] >= 0
    is_named = np.any([one.is_filled for one in record.ids], axis=0)
    listed = _first_row_of_each(record.ids, record.has_id & has_fold)
    # The group of blank IDs shows no link value, which tells it from the rows that only record one.
    shown = np.where(is_named[listed], listed, -1)
    extra = listed[:0]
    for link in record.links:
        is_shown = np.isin(link.codes, link.codes[np.append(shown[shown >= 0], extra)])
        extra = np.append(extra, _first_row_of_each([link], link.is_filled & has_fold & ~is_shown))
    return np.append(listed, np.full(len(extra), -1)), np.append(shown, extra), np.append(listed, extra)


def _first_row_of_each(keys: list[_Key], listed: Bools) -> Ints:
    rows = np.flatnonzero(listed)
    spellings = {str(place): one.codes[rows] for place, one in enumerate(keys)}
    firsts = pa.table({**spellings, "row": rows}).group_by(list(spellings)).aggregate([("row", "min")])
    return np.sort(firsts["row_min"].to_numpy())


def _guarded(column: Column) -> Column:
    return Column(column.name, pa.chunked_array([with_apostrophes(texts_of(column.cells))]))


def _refuse_formulas(texts: list[pa.Array], file: Destination) -> None:
    """Raises InputError for a key that would run as a formula, since an apostrophe would stop it from joining."""
    formulas = pa.concat_arrays([one.filter(runs_as_formula(one)) for one in texts])
    if len(formulas):
        raise InputError(
            f"{file.path.name} would hold {CELL.counted(len(formulas))} that a spreadsheet would run as a "
            f"formula, such as {quoted(formulas[0].as_py())}, and a lookup's keys are never altered. "
            "Write it as XLSX or Parquet, or keep the text exact.",
            Remedy("Keep the text exact", "exact_text", True),
        )


def _unlisted_note(count: int, file: Destination) -> str:
    return (
        f"{ROW.counted(count)} {agree(count, 'has', 'have')} a fold but no ID to join on, so {file.path.name} "
        f"leaves {agree(count, 'it', 'them')} out. The labelled table has every row's fold."
    )
