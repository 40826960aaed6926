"""Decides a column's kind for every use of it: the user's choice, or else a guess from its cells and its heading."""

from typing import Literal, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.errors import InputError
from foldstudio.base.settings.column_kinds import Kind
from foldstudio.base.words import quoted
from foldstudio.table.cells.as_text import is_text
from foldstudio.table.cells.selection import excerpt, sample_cells, sample_rows
from foldstudio.table.cells.spellings import Spellings, spellings_of
from foldstudio.table.cells.value_labels import value_labels_of
from foldstudio.table.columns.contents import MANY_NUMBERS, are_mostly_numbers, contents_of, present_texts
from foldstudio.table.columns.headings import Meaning, heading_of
from foldstudio.table.dates.times import read_times
from foldstudio.table.numbers.column import numbers_among
from foldstudio.table.numbers.parsing import NumberTexts
from foldstudio.table.outcome.classes import MOST_CLASSES, class_keys
from foldstudio.table.table import Table

OutcomeKind: TypeAlias = Literal["number", "class"]
# With no more values than this, a column is neither an ID nor free text, and loses little as categories.
FEW_VALUES = 20
_WORDS_OF_FREE_TEXT = 4
_ROWS_OF_RARE_VALUE = 20
# Enough rows to tell a category with thousands of values from an ID.
_ROWS_FOR_LABELS = 50_000
# From a month and its year in five digits, 12021, to a day in eight.
_TIME_CODES = (10_000, 100_000_000)

# An address, or a text with a serial number such as AB-7001.
_SERIAL = r"@|^\pL+[-_/ ]?\d{3,}\pL?$"
# Years and round sums do not fit this.
_LONG_NUMBER = r"^\d{4,}[1-9]$"
_PERIOD = r"[^\d](19|20)\d\d$"


def column_kind(table: Table, name: str) -> Kind:
    name = table.column(name).name
    return table.kinds.get(name) or ("date" if name in table.time_formats else guessed_kind(table, name))


def refuse_impossible_kinds(table: Table) -> None:
    """Raise an error for a column that is said to be of numbers or dates, and has none."""
    for name, kind in table.kinds.items():
        contents = contents_of(table, name)
        if kind == "date" and contents != "empty" and (doubt := read_times(table, name).doubt):
            raise doubt
        is_doubtful = kind == "number" and contents in ("date", "text")
        if is_doubtful and np.isnan(numbers_among(table, table.column(name).cells)[0]).all():
            raise InputError(f"{quoted(name)} is said to be a number, but none of its cells holds one.")


def guessed_kind(table: Table, name: str) -> Kind:
    name = table.column(name).name
    guesses = table.remember("guessed kinds", dict[str, Kind])
    if name not in guesses:
        guesses[name] = _guess(table, name)
    return guesses[name]


def variable_kind(table: Table, name: str) -> OutcomeKind:
    """Say how an outcome or a balanced column is read. Unless the user says otherwise, two values are classes.

    Folds follow from this, so unlike a guess it never depends on the heading or on the order of the rows.
    """
    column = table.column(name)
    if column.name in table.kinds:
        return "number" if table.kinds[column.name] in ("number", "date") else "class"

    def decide() -> OutcomeKind:
        if _has_labelled_classes(table, name):
            return "class"
        present, _ = present_texts(table, Spellings.of(sample_cells(column.cells)))
        if _distinct_count(present) > MANY_NUMBERS and NumberTexts.of(present).is_number.all():
            return "number"
        texts, counts = present_texts(table, spellings_of(table, column))
        return "number" if _distinct_count(texts) != 2 and are_mostly_numbers(texts, counts) else "class"

    return table.remember(("kind", column.name), decide)


def _guess(table: Table, name: str) -> Kind:
    if _has_labelled_classes(table, name):
        return "category"
    contents = contents_of(table, name)
    if contents == "date":
        return "date"
    return _of_numbers(table, name) if contents == "number" else _of_labels(table, name)


def _of_numbers(table: Table, name: str) -> Kind:
    heading, cells = heading_of(name), table.column(name).cells
    values, unread = numbers_among(table, sample := sample_cells(cells))
    values = np.unique(values[~np.isnan(values)])
    # As a category, a column of few values keeps those such as "3+" that are no number.
    if unread and len(values) <= FEW_VALUES:
        return "category"
    are_whole = np.array_equal(values, np.floor(values))
    if heading.words[-1:] in (("id",), ("code",)):
        return _of_labels(table, name)
    # A heading such as "Claim number" may also count claims, and then its values repeat too often to identify any.
    if heading.may_be_id and are_whole and len(values) > FEW_VALUES and _of_labels(table, name) == "id":
        return "id"
    if not len(values):
        return "number"
    may_be_times = are_whole and _TIME_CODES[0] <= values[0] and values[-1] < _TIME_CODES[1] and not heading.may_be_id
    if (may_be_times or heading.suggests(Meaning.TIME, Meaning.OCCASION)) and _are_time_codes(table, name):
        return "date"
    may_number_rows = are_whole and len(values) > FEW_VALUES and len(values) == len(sample)
    return "id" if may_number_rows and _numbers_rows(table, cells) else "number"


def _of_labels(table: Table, name: str) -> Kind:
    cells = sample_cells(table.column(name).cells, _ROWS_FOR_LABELS)
    texts, counts = present_texts(table, Spellings.of(cells))
    distinct, filled = _distinct_count(texts), int(counts.sum())
    if distinct <= FEW_VALUES or distinct * _ROWS_OF_RARE_VALUE <= filled:
        return "category"
    words = pc.count_substring_regex(texts[:: len(texts) // 500 + 1], r"\S+") if is_text(cells) else pa.array([1])
    if pc.mean(words).as_py() >= _WORDS_OF_FREE_TEXT:
        return "text"
    return "id" if 2 * distinct > filled or heading_of(name).may_be_id else "category"


def _are_time_codes(table: Table, name: str) -> bool:
    """Say whether numbers such as 032021 are times that are not in the order of their values."""
    try:
        times = read_times(excerpt(table, name, sample_rows(len(table))), name)
    except InputError:
        return False
    if times.doubt:
        # Under a heading of time they are dates that need a format, and no amounts.
        return heading_of(name).suggests(Meaning.TIME, Meaning.OCCASION)
    return not pa.types.is_floating(times.distinct.type)


def _numbers_rows(table: Table, cells: pa.ChunkedArray) -> bool:
    """Say whether these are the whole numbers from 0 or 1 up, once each and in any order."""
    values = np.sort(numbers_among(table, cells)[0])
    return values[0] in (0, 1) and np.array_equal(values, values[0] + np.arange(len(values)))


def _has_labelled_classes(table: Table, name: str) -> bool:
    """Say whether most of a column's different values have value labels, and are few enough to be classes."""
    column = table.column(name)
    if not column.value_labels:
        return False
    texts, _ = present_texts(table, spellings_of(table, column))
    return len(texts) <= MOST_CLASSES and bool(2 * value_labels_of(column, texts).null_count < len(texts))


def _distinct_count(texts: pa.Array) -> int:
    return len(pc.unique(class_keys(texts)))


def may_name_people(table: Table, name: str) -> bool:
    """Say whether a report must withhold a column's values, by its kind, heading and spelling. In doubt, it must."""
    kind = column_kind(table, name)
    if kind in ("id", "text") or heading_of(name).names_person:
        return True
    texts, _ = present_texts(table, Spellings.of(sample_cells(table.column(name).cells)))
    is_serial = pc.and_not(pc.match_substring_regex(texts, _SERIAL), pc.match_substring_regex(texts, _PERIOD))
    return kind != "date" and ((pc.mean(is_serial).as_py() or 0) > 0.5 or _are_record_numbers(texts, name))


def _are_record_numbers(texts: pa.Array, name: str) -> bool:
    """Say whether most are long whole numbers of one length. Amounts vary in length, or their heading tells."""
    lengths = pc.utf8_length(texts.filter(pc.match_substring_regex(texts, _LONG_NUMBER)))
    if 2 * len(lengths) <= len(texts) or heading_of(name).suggests(Meaning.MEASURE, Meaning.EVENT, Meaning.SIZE):
        return False
    return bool(pc.mode(lengths)[0]["count"].as_py() > 0.95 * len(lengths))
