"""The plan that fold columns made elsewhere stand for, with any inner folds beside them."""

import re
from dataclasses import replace

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints, count_codes
from foldstudio.base.errors import InputError
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import listing, quoted
from foldstudio.engine.plan import TEST, TRAIN, VALIDATE, Labelling, Plan, Shape
from foldstudio.existing_folds.indicator_columns import from_indicators
from foldstudio.existing_folds.labels import FoldColumn, relabelled
from foldstudio.existing_folds.long_form import long_form
from foldstudio.existing_folds.new_column_names import inner_column_names
from foldstudio.settings.settings import Settings
from foldstudio.table.dataset import Dataset
from foldstudio.table.table import Table

# scikit-learn's PredefinedSplit marks rows that always train with -1.
_ALWAYS_TRAINS = (TRAIN, "-1")
_ANOTHER_COLUMN = Remedy("Choose another fold column", "fold_column")


def read_audited_plan(data: Dataset, settings: Settings) -> tuple[Plan, tuple[str, ...]]:
    """The plan in the settings' fold columns, and a name for each of its labellings."""
    table = data.table
    names = tuple(dict.fromkeys(name for one in settings.fold_column for name in _columns_meant(table, one)))
    columns = [FoldColumn.read(table, name) for name in names]
    if stacked := long_form(data, columns, settings.prediction):
        columns = stacked.per_repeat()
    else:
        columns = from_indicators(columns, data.groups.included) or columns
    labellings = tuple(_labelling(column, data.groups.included) for column in columns)
    shown = tuple(column.name for column in columns)
    shape = _shape(shown, labellings)
    if stacked:
        if settings.inner_folds:
            message = "Inner folds cannot be checked in a table that holds each row once for each repeat."
            raise InputError(message, Remedy("Do without them", "inner_folds", None))
        return Plan.of_stacked_repeats(shape, labellings, stacked.names, stacked.repeats.codes), shown
    plan = Plan(shape, labellings, read_from=names, twice_labelled=columns[0].twice_labelled)
    return with_inner_columns(plan, data, settings.inner_folds is not None), shown


def _columns_meant(table: Table, asked: str) -> list[str]:
    """A column, or the numbered columns that start with a prefix such as split_ or fold_r."""
    if table.find(asked) is None:
        numbered = re.compile(re.escape(asked.strip()) + r"(?:[_. -]|_r)?(\d+)", re.IGNORECASE)
        found = sorted((int(match[1]), name) for name in table.names if (match := numbered.fullmatch(name)))
        if found:
            return [name for _, name in found]
    return [table.column(asked).name]


def _labelling(column: FoldColumn, included: Bools) -> Labelling:
    name, labels = column.name, column.labels
    codes = np.where(included, column.codes, -1)
    if codes.max() < 0:
        raise InputError(f"The column {quoted(name)} holds no fold labels.", _ANOTHER_COLUMN)
    if len(labels) == 2 and TEST not in labels and sum(label in _ALWAYS_TRAINS for label in labels) == 1:
        labels = tuple(TRAIN if label in _ALWAYS_TRAINS else VALIDATE for label in labels)
    elif len(labels) > 1 and sum(label not in (VALIDATE, TEST) for label in labels) == 1:
        # Whatever the only other part is called, it is the one to train on.
        labels = tuple(label if label in (VALIDATE, TEST) else TRAIN for label in labels)
    if set(labels) <= {TRAIN, VALIDATE, TEST}:
        parts = (TRAIN, *([role for role in (VALIDATE, TEST) if role in labels] or [VALIDATE]))
        codes = relabelled(codes, labels, parts)
        return Labelling.of_parts(codes, parts, _observed_shares(codes, len(parts)))
    trains = np.array([label != TEST for label in labels])
    is_fold = trains & ~np.isin(labels, _ALWAYS_TRAINS)
    if not is_fold.any():
        raise InputError(f"The column {quoted(name)} marks no rows to validate.", _ANOTHER_COLUMN)
    shares = _observed_shares(codes, len(labels))
    shares[is_fold] = shares[is_fold].mean()
    return Labelling(codes, labels, np.flatnonzero(is_fold), trains, shares)


def _observed_shares(codes: Ints, count: int) -> Floats:
    """Nobody told us what share a part was meant to hold, so it is taken as meant."""
    rows = count_codes(codes, count)
    shares: Floats = rows / rows.sum()
    return shares


def _shape(names: tuple[str, ...], labellings: tuple[Labelling, ...]) -> Shape:
    has_roles = [labelling.labels[0] == TRAIN and len(labelling.validated) == 1 for labelling in labellings]
    if not any(has_roles):
        return "folds"
    if not all(has_roles):
        raise InputError(
            f"The columns {listing([quoted(name) for name in names])} are not one plan: some hold fold numbers "
            "and others train and validate. Audit them one at a time."
        )
    two_sided = all(labelling.labels == (TRAIN, VALIDATE) for labelling in labellings)
    # With a test part they could be repeats of a holdout, so the names decide.
    are_named_splits = all(re.fullmatch(r"(?i)split(_new\d*)?_\d+", name) for name in names)
    is_ahead_of_test = are_named_splits and all(one.has_test_part for one in labellings)
    return "splits" if (two_sided or is_ahead_of_test) and len(labellings) > 1 else "holdout"


def with_inner_columns(plan: Plan, data: Dataset, are_expected: bool) -> Plan:
    """Add the inner folds in inner_1, inner_2 and so on, if they are expected or stand beside a column named fold."""
    own = re.fullmatch(r"fold(_new\d*)?(_r1)?", plan.read_from[0])
    if not are_expected and not (own and plan.is_partition):
        return plan
    mark = (own and own[1]) or _latest_mark(plan, data)
    names = inner_column_names(plan, mark)
    if missing := [quoted(name) for name in names if name not in data.table.names]:
        if not are_expected:
            return plan
        message = f"Each split needs a column of inner folds, and the data has no {listing(missing, last='or')}."
        raise InputError(message, Remedy("Do without them", "inner_folds", None))
    columns = [FoldColumn.read(data.table, name) for name in names]
    if not are_expected and not _look_like_folds(columns):
        return plan
    inner = (Labelling.of_folds(one.codes, max(len(one.labels), 1)) for one in columns)
    labelled = (replace(folds, labels=one.labels or folds.labels) for folds, one in zip(inner, columns, strict=True))
    return replace(plan, inner=tuple(labelled), inner_names=names)


def _latest_mark(plan: Plan, data: Dataset) -> str:
    """Folds that were kept in place get their new inner folds as inner_new_1 and so on, beside the outdated ones."""
    marks = (found[1] for name in data.table.names if (found := re.fullmatch(r"inner(_new\d*)_1", name)))
    own = [mark for mark in marks if f"fold{mark}" not in data.table.names]
    return own[-1] if own and plan.read_from[0] == "fold" else ""


def _look_like_folds(columns: list[FoldColumn]) -> bool:
    """Tell inner folds from data that only has their names. They are numbered, and have blanks or all count alike."""
    if not all(label.isdecimal() for one in columns for label in one.labels):
        return False
    numbers = {int(label) for one in columns for label in one.labels}
    count_alike = len({one.labels for one in columns}) == 1 and numbers >= set(range(1, max(len(numbers), 2)))
    return any(one.codes.min() < 0 for one in columns) or (len(columns) > 1 and count_alike)
