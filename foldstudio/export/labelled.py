"""Writes the labelled table, which is every row of the data with its fold."""

from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

import numpy as np

from foldstudio.base.errors import InputError
from foldstudio.base.variables import Numbers
from foldstudio.base.words import Noun, agree, listing, quoted
from foldstudio.engine.plan import Labelling, numbered_labels
from foldstudio.existing_folds.labels import read_labels
from foldstudio.existing_folds.new_column_names import free_mark
from foldstudio.export.destinations import Destination
from foldstudio.export.number_columns import censored_columns, exported_predictions, number_column
from foldstudio.files.file_format import CopyResult
from foldstudio.files.formats import FORMAT_BY_NAME, FORMAT_BY_SUFFIX
from foldstudio.files.statistical.names import names_as_written
from foldstudio.files.workbook.references import column_letters
from foldstudio.files.writing.add_columns import copy_suffix, is_own_format, is_unchanged, write_labelled_copy
from foldstudio.files.writing.new_file import ColumnUses, labelled_table, write_new_file
from foldstudio.files.writing.new_table import LabelColumn
from foldstudio.study.study import Study
from foldstudio.table.numbers.decimal_mark import decimal_mark
from foldstudio.table.source import Source
from foldstudio.table.table import Table

_CELL = Noun("text cell", "text cells")


def write_labelled(stream: BinaryIO, file: Destination, study: Study, exact_text: bool) -> list[str]:
    """Writes a labelled copy of the source if the suffix allows, or else a new file. Returns notes for the user."""
    named = study.plan.columns(study.column_names)
    labels = [_label_column(study.table, name, labelling) for name, labelling in named]
    if (groups := study.data.groups).unblocked:
        name = "block" + free_mark(study.table, lambda mark: ["block" + mark])
        labels.append(LabelColumn(name, groups.codes, numbered_labels(groups.count)))
    source = study.table.source
    is_copy = source is not None and is_own_format(source, file.suffix)
    # Only a copy of a text file keeps the file's own way of writing numbers.
    censored = {name: one for own in censored_columns(study).values() for name, one in own.items()}
    has_own_mark = (study.fits or censored) and source and is_copy and source.delimiter
    mark = (has_own_mark and decimal_mark(study.table)) or "."
    labels += (*exported_predictions(study, mark), *(number_column(*named, mark) for named in censored.items()))
    if source and is_copy:
        copy = write_labelled_copy(stream, study.table, source, labels, exact_text, file.suffix)
        return [
            *apostrophe_notes(copy.apostrophes, file),
            *_workbook_notes(copy, file),
            *_new_names(copy.renamed, file),
        ]
    if (format := FORMAT_BY_SUFFIX[file.suffix]).write_new is None:
        raise InputError(
            f"Only the copy of an {format.name.upper()} workbook can be one. Let {file.path.name} end in .xlsx."
        )
    new_table = labelled_table(study.table, labels, file.suffix, column_uses(study))
    apostrophes = write_new_file(stream, file.suffix, new_table, exact_text)
    notes = (*apostrophe_notes(apostrophes, file), *_dictionary_notes(study.table, file))
    notes += tuple(renaming_notes(new_table.header, file))
    return [*notes, *(_source_notes(source, file) if source else ())]


def _label_column(table: Table, name: str, labelling: Labelling) -> LabelColumn:
    if name not in table.names:
        return LabelColumn(name, labelling.codes, labelling.labels)
    position = table.names.index(name)
    blank = read_labels(table.columns[position].cells)[0] < 0
    return LabelColumn(name, np.where(blank, labelling.codes, -1), labelling.labels, position)


def column_uses(study: Study) -> ColumnUses:
    data = study.data
    ids = {study.table.column(name).name for name in (*study.settings.group, *study.settings.link)}
    amounts = {one.name for one in data.variables if isinstance(one, Numbers)}
    return ColumnUses(ids, amounts | {data.exposure_name} if data.exposure_name else amounts)


def apostrophe_notes(count: int, file: Destination) -> Iterator[str]:
    if count:
        yield (
            f"{_CELL.counted(count)} in {file.path.name} got a leading apostrophe, so that a spreadsheet "
            f"will not run {agree(count, 'it as a formula', 'them as formulas')}."
        )


def _workbook_notes(copy: CopyResult, file: Destination) -> Iterator[str]:
    if copy.was_signed:
        yield f"The source's digital signature does not cover the labels, so {file.path.name} is not signed."
    if copy.moved_to is not None:
        yield (
            f"The cells next to the table are in use, so the labels in {file.path.name} start in column "
            f"{column_letters(copy.moved_to)}. Take that column along if you sort the rows."
        )
    elif copy.is_outside_table:
        yield (
            f"The labels in {file.path.name} lie beside an Excel table that cannot take them in, such as one fed by "
            "a query or an XML map. They will not move with their rows if you sort or refresh it. To keep them "
            "together, export to CSV, or join a lookup."
        )


def renaming_notes(header: Sequence[str], file: Destination) -> Iterator[str]:
    return _new_names(zip(header, names_as_written(file.suffix, header), strict=True), file)


def _new_names(pairs: Iterable[tuple[str, str]], file: Destination) -> Iterator[str]:
    if renamed := [f"{quoted(given)} is {quoted(written)}" for given, written in pairs if given != written]:
        yield f"A {file.suffix} file does not allow every column name, so in {file.path.name} {listing(renamed)}."


def _dictionary_notes(table: Table, file: Destination) -> Iterator[str]:
    if table.source and FORMAT_BY_NAME[table.source.format].has_value_labels:
        labels = "" if FORMAT_BY_SUFFIX[file.suffix].has_value_labels else " without their value labels,"
        yield (
            f"{file.path.name} holds the stored values,{labels} with blanks for declared missing values. "
            f"A copy as {copy_suffix(table.source)} keeps everything."
        )


def _source_notes(source: Source, file: Destination) -> Iterator[str]:
    if source.sheet is not None and file.suffix == ".xlsx":
        way = " Write it as .xlsm to keep them." if source.format == "xlsm" else ""
        yield f"{file.path.name} holds the table's values, without other sheets, formulas, formats or macros.{way}"
    if not is_unchanged(source):
        yield f"{source.path.name} has changed since it was read. {file.path.name} holds the rows as they were then."
