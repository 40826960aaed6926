"""Finds the columns of inner folds that belong to audited folds."""

import re
from dataclasses import replace

from foldstudio.base.errors import InputError
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import listing, quoted
from foldstudio.engine.plan import Labelling, Plan
from foldstudio.study.existing_folds.labels import FoldColumn
from foldstudio.study.planning.new_column_names import inner_column_names
from foldstudio.table.dataset import Dataset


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
