"""Reads repeated folds in the long form, where the table holds every row once for each repeat."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from foldstudio.audit.checks.checker import same_in_each_repeat
from foldstudio.base.arrays import count_codes
from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import quoted
from foldstudio.engine.plan import TEST, TRAIN, VALIDATE, Plan
from foldstudio.existing_folds.labels import (
    FOLD_LABEL,
    REPEAT_LABEL,
    FoldColumn,
    fold_and_repeat,
    labels_of,
    read_labels,
)
from foldstudio.settings.plan import MOST_REPEATS
from foldstudio.table.cells.spellings import Spellings
from foldstudio.table.columns.headings import Meaning, heading_of, words_for
from foldstudio.table.dataset import Dataset
from foldstudio.table.table import Table

_FIRST_CELLS = 20


@dataclass(frozen=True, eq=False)
class LongForm:
    folds: FoldColumn
    repeats: FoldColumn

    @property
    def names(self) -> tuple[str, ...]:
        """The table's columns that the two were read from, which may be one and the same."""
        return tuple(dict.fromkeys((self.repeats.name, self.folds.name)))

    def per_repeat(self) -> list[FoldColumn]:
        """One column for each repeat, with no label on the rows of the others."""
        if len(self.repeats.labels) > MOST_REPEATS:
            raise InputError(
                f"{quoted(self.repeats.name)} holds over {MOST_REPEATS} repeats, which is more than can be audited.",
                Remedy("Choose another fold column", "fold_column"),
            )
        columns = []
        for place, repeat in enumerate(self.repeats.labels):
            codes = np.where(self.repeats.codes == place, self.folds.codes, -1)
            occurs = count_codes(codes, len(self.folds.labels)) > 0
            texts = [label if kept else "" for label, kept in zip(self.folds.labels, occurs, strict=True)]
            columns.append(FoldColumn(f"{self.folds.name} ({repeat})", *labels_of(texts, codes)))
        return columns


def long_form(data: Dataset, columns: list[FoldColumn], predictions: tuple[str, ...]) -> LongForm | None:
    """The folds and repeats, if the columns, or one of them and a column beside it, are in the long form."""
    if len(columns) == 1:
        return _from_one_column(columns[0]) or _with_its_partner(data, columns[0], predictions)
    if len(columns) > 2:
        return None
    for folds, repeats in (columns, columns[::-1]):
        if names_repeats(repeats) and not names_repeats(folds):
            return LongForm(folds, repeats)
        # rsample's tidy() gives every row once for each split, with its side in that split.
        if _holds_sides(folds) and not _holds_sides(repeats) and _are_copies(data, folds, repeats, predictions):
            return LongForm(folds, repeats)
    return None


def _holds_sides(column: FoldColumn) -> bool:
    return set(column.labels) <= {TRAIN, VALIDATE, TEST}


def unnamed_repeats(data: Dataset, plan: Plan) -> Iterator[Finding]:
    """For a plan that failed, a column that may count repeats, though nothing proves it."""
    if len(plan.read_from) > 1 or plan.repeat_of_row is not None:
        return
    for name, codes, labels, _ in repeat_columns(data.table):
        if len(labels) > 1 and name not in plan.read_from and same_in_each_repeat(data.groups, codes, 0 * codes):
            yield Finding(
                "possible-repeats",
                "info",
                f"If {quoted(name)} counts repeats of the cross-validation, audit it together with the folds, and each "
                "repeat is checked apart. If it counts repeated measurements, the verdict stands.",
                remedies=(Remedy("Check each repeat apart", "fold_column", (name, *plan.read_from)),),
            )


def names_repeats(column: FoldColumn) -> bool:
    """Whether a column's name, or labels such as Repeat1, say that it counts repeats."""
    return bool(column.labels) and (_named_as_repeat(column.name) or all(map(REPEAT_LABEL.fullmatch, column.labels)))


def repeat_columns(table: Table) -> list[FoldColumn]:
    """The table's columns that say that they count repeats."""
    likely = (name for name in table.names if _named_as_repeat(name) or _starts_with(table, name, REPEAT_LABEL))
    return [column for name in likely if names_repeats(column := FoldColumn.read(table, name))]


def _starts_with(table: Table, name: str, pattern: re.Pattern[str]) -> bool:
    """Whether a column's first cells are labels of this form. That spares reading the whole of the other columns."""
    _, labels = read_labels(table.column(name).cells.slice(0, _FIRST_CELLS))
    return bool(labels) and all(map(pattern.fullmatch, labels))


def _named_as_repeat(name: str) -> bool:
    """With a digit, as in rep1, it is the folds of one repeat."""
    words = set(heading_of(name).stem) - {"cv", "index", "idx"}
    return bool(words) and words <= words_for(Meaning.REPEAT) and not any(map(str.isdigit, name))


def _from_one_column(column: FoldColumn) -> LongForm | None:
    halves = [half for label in column.labels if (half := fold_and_repeat(label))]
    if not halves or len(halves) < len(column.labels):
        return None
    folds, repeats = (FoldColumn(column.name, *labels_of(list(one), column.codes)) for one in zip(*halves, strict=True))
    return LongForm(folds, repeats) if len(repeats.labels) > 1 else None


def _with_its_partner(data: Dataset, column: FoldColumn, predictions: tuple[str, ...]) -> LongForm | None:
    """A column that the user did not name is used only on proof, as "rep" may number repeated measurements."""
    if names_repeats(column):
        likely = (name for name in data.table.names if _starts_with(data.table, name, FOLD_LABEL))
        pairs = [(FoldColumn.read(data.table, name), column) for name in likely]
    else:
        pairs = [(column, repeats) for repeats in repeat_columns(data.table) if len(repeats.labels) > 1]
    proved = [pair for pair in pairs if _as_rsample_writes(*pair) or _are_copies(data, *pair, predictions)]
    return LongForm(*proved[0]) if len(proved) == 1 else None


def _as_rsample_writes(folds: FoldColumn, repeats: FoldColumn) -> bool:
    return (repeats.name, folds.name) == ("id", "id2") and all(map(REPEAT_LABEL.fullmatch, repeats.labels))


def _are_copies(data: Dataset, folds: FoldColumn, repeats: FoldColumn, predictions: tuple[str, ...]) -> bool:
    """Whether every repeat holds the same rows, in every column but those of folds and predictions."""
    if repeats.codes.min() < 0 or len(repeats.labels) > MOST_REPEATS:
        return False
    # With one row to a group, copies look like a specimen's replicates, unless the column says "repeat".
    has_one_row_each = data.groups.is_grouped and data.groups.sizes.max() <= len(repeats.labels)
    if has_one_row_each and "repeat" not in f"{repeats.name} {repeats.labels[0]}".casefold():
        return False
    own = (folds.name, repeats.name)
    starts = tuple(name.casefold() for name in predictions)
    return all(
        same_in_each_repeat(data.groups, repeats.codes, Spellings.of(data.table.column(name).cells).codes)
        for name in data.table.names
        if name not in own
        and not name.casefold().startswith(starts)
        and not heading_of(name).suggests(Meaning.PREDICTION)
    )
