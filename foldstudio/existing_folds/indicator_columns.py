"""Reads folds that are written as yes-or-no columns: one for each fold (one-hot), part or split."""

import numpy as np

from foldstudio.base.arrays import Bools, look_up
from foldstudio.engine.plan import TEST, TRAIN, VALIDATE
from foldstudio.existing_folds.labels import FoldColumn, labels_of, part_meant_by, roles_of

_YES = frozenset({"1", "true", "t", "yes", "y", "x"})
_NO = frozenset({"0", "false", "f", "no", "n"})
# Columns that mark about half the rows each are repeats of two folds.
_HALF_WITHIN = 0.1
# Splits drawn at random mark at most half the rows exactly once, so more than this is one-hot with mistakes.
_MOSTLY = 0.75


def is_indicator(column: FoldColumn) -> bool:
    return all(label.casefold() in _YES | _NO for label in column.labels)


def marked_rows(column: FoldColumn) -> Bools:
    return look_up(np.array([label.casefold() in _YES for label in column.labels], bool), column.codes, missing=False)


def from_indicators(columns: list[FoldColumn], included: Bools) -> list[FoldColumn] | None:
    """The columns of labels that these stand for, or None if they are not indicators."""
    if not all(map(is_indicator, columns)):
        return None
    marks = np.array([marked_rows(column) for column in columns])
    if len(columns) == 1:
        return _named_part(columns[0], marks[0])
    if not marks[:, included].any():
        return None
    # A column may mark the rows that train instead of those held out.
    unmarked = ~marks & np.array([column.codes >= 0 for column in columns])
    names = [column.name for column in columns]
    for held_out in (marks, unmarked):
        times = held_out.sum(axis=0)
        is_one_hot = times[included].max() == 1 or np.mean(times[included] == 1) >= _MOSTLY
        if is_one_hot or all(map(part_meant_by, names)):
            codes = np.where(times > 0, held_out.argmax(axis=0), -1)
            twice = np.flatnonzero(included & (times > 1))
            return [FoldColumn(f"{names[0]} to {names[-1]}", *labels_of(names, codes), twice)]
    share = marks[:, included].sum() / (marks | unmarked)[:, included].sum()
    if abs(share - 0.5) <= _HALF_WITHIN:
        return None
    sides = [TRAIN, VALIDATE] if share < 0.5 else [VALIDATE, TRAIN]
    return [_two_parts(column, marked, sides) for column, marked in zip(columns, marks, strict=True)]


def _named_part(column: FoldColumn, marked: Bools) -> list[FoldColumn] | None:
    """A single column such as is_test marks the part that it is named after."""
    if not part_meant_by(column.name):
        return None
    role = roles_of([column.name])[column.name]
    return [_two_parts(column, marked, [TEST if role == TRAIN else TRAIN, role])]


def _two_parts(column: FoldColumn, marked: Bools, no_and_yes: list[str]) -> FoldColumn:
    """A blank means no only in a column that has no other way to say it."""
    says_no = any(label.casefold() in _NO for label in column.labels)
    codes = np.where(says_no & (column.codes < 0), -1, marked)
    return FoldColumn(column.name, *labels_of(no_and_yes, codes))
