"""Finds folds that a table already holds, by its columns' names and cells, and says so when new ones are made."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from string import ascii_lowercase

import numpy as np
import pyarrow.compute as pc

from foldstudio.audit.checks.checker import check_groups
from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import agree, listing
from foldstudio.engine.plan import TEST, TRAIN, VALIDATE
from foldstudio.study.existing_folds.audited import read_audited_plan
from foldstudio.study.existing_folds.fold_sets import MOST_SETS, FoldSet, auditable
from foldstudio.study.existing_folds.indicator_columns import is_indicator
from foldstudio.study.existing_folds.labels import FoldColumn, read_labels
from foldstudio.study.existing_folds.part_words import fold_and_repeat, part_named
from foldstudio.study.settings.applicability import target_of
from foldstudio.study.settings.settings import Settings
from foldstudio.table.cells.as_text import is_text
from foldstudio.table.cells.selection import sample_cells
from foldstudio.table.dataset import Dataset
from foldstudio.table.ids.nouns import ID_WORDS, name_words
from foldstudio.table.table import Table

_SURE_WORDS = frozenset({"fold", "folds", "kfold", "foldid", "cvfold", "xval", "crossval", "resample"})
_FOLD_WORDS = _SURE_WORDS | {"cv", "split", "partition"}
_LOOSE_WORDS = frozenset(
    {"group", "grp", "cvgroup", "bucket", "set", "subset", "sample", "part", "random", "k", "cross", "validation"}
    | {"gruppe", "groupe", "grupo", "gruppo", "groep"}
)
_EMPTY_WORDS = frozenset({"r", "new", "is", "in", "index", *ID_WORDS})
_INNER_FOLDS = re.compile(r"inner(_new\d*)?(_r\d+)?_\d+")
_ROLES = {TRAIN, VALIDATE, TEST}
_MOST_LABELS = 200
_USUAL_FOLDS, _COMMONEST_FOLDS = range(3, 21), (5, 10)
# The largest of folds that were dealt at random is seldom more than this many times the smallest.
_MOST_UNEVEN = 3


@dataclass(frozen=True)
class _Found:
    name: str
    # Columns with the same family are one plan.
    family: str
    holds_parts: bool


def find_fold_sets(table: Table) -> tuple[FoldSet, ...]:
    """The sets of columns that look like a plan each, in the table's order."""
    return table.remember("fold sets", lambda: _search(table))


def earlier_fold_columns(table: Table) -> tuple[str, ...]:
    """The columns of every plan that the table seems to hold, and the inner folds of an earlier export."""
    in_sets = (name for folds in find_fold_sets(table) for name in folds.columns)
    return (*in_sets, *filter(_INNER_FOLDS.fullmatch, table.names))


def possible_fold_columns(table: Table) -> tuple[str, ...]:
    """The columns that must not tell two IDs apart, since earlier folds would hide the very pairs that they part.

    To miss one costs more here than to take one too many, so a name such as split_old over whole numbers is enough.
    """
    return (*earlier_fold_columns(table), *(name for name in table.names if _starts_like_folds(table, name)))


def _starts_like_folds(table: Table, name: str) -> bool:
    if _SURE_WORDS.union(["split"]).isdisjoint(name_words(name)[:1]):
        return False
    _, labels = read_labels(sample_cells(table.column(name).cells))
    return all(label in _ROLES or re.fullmatch(r"-?\d+|[A-Za-z]", label) for label in labels)


def _search(table: Table) -> tuple[FoldSet, ...]:
    families: dict[str, list[_Found]] = {}
    for name in table.names:
        if found := _as_folds(table, name):
            families.setdefault(found.family, []).append(found)
    return tuple(
        FoldSet(
            tuple(one.name for one in members),
            len(members) > 1 and not family.endswith("_r#") and all(one.holds_parts for one in members),
        )
        for family, members in families.items()
    )


def _as_folds(table: Table, name: str) -> _Found | None:
    words = set(name_words(name)) - _EMPTY_WORDS
    is_named = bool(words) and words <= _FOLD_WORDS
    is_hinted = bool(words) and (words <= _FOLD_WORDS | _LOOSE_WORDS or not words.isdisjoint(_SURE_WORDS))
    # A column that is merely called "test" or "model" is more often a result.
    is_flag = part_named(name) and not {"is", "flag", "train", "holdout"}.isdisjoint(name_words(name))
    cells = sample_cells(table.column(name).cells)
    if not (is_named or is_hinted or is_flag or (is_text(cells) and pc.count_distinct(cells).as_py() <= _MOST_LABELS)):
        return None
    _, labels = read_labels(cells)
    # A column called just "group" or "sample" more often holds the arms of a trial, or replicates.
    if len(words) == 1 and words <= _LOOSE_WORDS - {"cvgroup", "bucket", "random", "validation"}:
        is_hinted = len(labels) in _COMMONEST_FOLDS
    holds_parts = bool(labels) and set(labels) <= _ROLES
    if is_flag and labels and is_indicator(FoldColumn.read(table, name)):
        return _Found(name, "flags", False)
    if (
        (is_named and labels and not any(re.fullmatch(r"-?\d*[.,]\d+", label) for label in labels))
        or (len(labels) > 1 and (holds_parts or _say_fold(labels)))
        or (is_hinted and len(labels) <= _USUAL_FOLDS.stop and _is_dealt(FoldColumn.read(table, name)))
    ):
        # Names that differ only in a last number go together, though fold_new2 and fold_new3 are two plans.
        return _Found(name, re.sub(r"(?<!new)(?<!\d)\d+$", "#", name), holds_parts)
    return None


def _say_fold(labels: tuple[str, ...]) -> bool:
    """Whether the labels are such as "Fold 2" or "Fold1.Rep3", or numbers beside "test"."""
    folds = [label for label in labels if label != TEST]
    if TEST in labels and len(folds) > 1 and all(map(str.isdecimal, folds)):
        return True
    return all(re.fullmatch(r"(?i)(fold|split)[\W_]*(\d+|[a-z])", label) or fold_and_repeat(label) for label in folds)


def _is_dealt(column: FoldColumn) -> bool:
    """Whether a few labels count up from 0, 1 or A, with about as many rows each."""
    count = len(column.labels)
    if count not in _USUAL_FOLDS:
        return False
    runs = (map(str, range(count)), map(str, range(1, count + 1)), ascii_lowercase[:count])
    sizes = np.bincount(column.codes + 1)[1:]
    counts_up = [label.casefold() for label in column.labels] in map(list, runs)
    return counts_up and bool(sizes.max() <= _MOST_UNEVEN * sizes.min())


def existing_folds(data: Dataset, settings: Settings) -> Iterator[Finding]:
    """New folds pass their checks, which must not be taken for a verdict on those in the file."""
    sets = auditable(find_fold_sets(data.table), settings)
    if not sets:
        return
    look = agree(sum(len(folds.columns) for folds in sets), "looks", "look")
    message = (
        f"{listing([folds.name for folds in sets], most=3)} {look} like folds made earlier. "
        "The verdict is on the new folds, not on those."
    )
    leaky = [folds for folds in sets[:MOST_SETS] if _leaks(data, settings, folds)]
    if leaky:
        which = "They put" if len(sets) == 1 else f"Those in {listing([folds.name for folds in leaky])} put"
        message += f" {which} some {data.groups.noun.many} on both sides of a split."
    remedy = Remedy(f"Audit {(leaky or sets)[0].name}", "fold_column", (leaky or sets)[0].columns)
    yield Finding("existing-folds", "warning" if leaky else "info", message, remedies=(remedy,))


def _leaks(data: Dataset, settings: Settings, folds: FoldSet) -> bool:
    """A column for each split is most often a back-test, where a group may be on both sides."""
    if data.groups.is_grouped and target_of(settings).whole_groups and not folds.per_split:
        with suppress(InputError):
            plan, _ = read_audited_plan(data, Settings(fold_column=folds.columns, prediction=settings.prediction))
            return not check_groups(plan, data).passed
    return False
