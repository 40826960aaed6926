"""Finds folds that a table already holds, by its columns' names and cells, and says so when new ones are made."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from string import ascii_lowercase

import numpy as np
import pyarrow as pa

from foldstudio.audit.checks.checker import check_groups
from foldstudio.base.arrays import count_codes
from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import agree, listing
from foldstudio.engine.plan import TEST, TRAIN, VALIDATE
from foldstudio.existing_folds.audited import read_audited_plan
from foldstudio.existing_folds.fold_sets import MOST_SETS, FoldSet, auditable
from foldstudio.existing_folds.indicator_columns import is_indicator
from foldstudio.existing_folds.labels import FoldColumn, fold_and_repeat, part_meant_by, read_labels
from foldstudio.settings.applicability import target_of
from foldstudio.settings.settings import Settings
from foldstudio.table.cells.as_text import is_text
from foldstudio.table.cells.selection import sample_cells
from foldstudio.table.columns.headings import Meaning, heading_of, words_for
from foldstudio.table.dataset import Dataset
from foldstudio.table.table import Table

_FOLD_WORDS, _LOOSE_WORDS = words_for(Meaning.FOLD, Meaning.SPLIT), words_for(Meaning.SUBSET)
_INNER_FOLDS = re.compile(r"inner(_new\d*)?(_r\d+)?_\d+")
_ROLES = {TRAIN, VALIDATE, TEST}
_MOST_LABELS = 200
_USUAL_FOLDS, _COMMONEST_FOLDS = range(3, 21), (5, 10)
# The largest of folds that were dealt at random is seldom more than this many times the smallest.
_MOST_UNEVEN = 3


def find_fold_sets(table: Table) -> tuple[FoldSet, ...]:
    """The sets of columns that look like a plan each, in the table's order."""
    return table.remember("fold sets", lambda: _search(table))


def possible_fold_columns(table: Table) -> tuple[str, ...]:
    """The columns that must not tell two IDs apart, since earlier folds would hide the very pairs that they part.

    To miss one costs more here than to take one too many, so a name such as split_old over whole numbers is enough.
    """
    folds = [name for one in find_fold_sets(table) for name in one.columns]
    folds += [name for name in table.names if _INNER_FOLDS.fullmatch(name) or _starts_like_folds(table, name)]
    return (*folds, *(name for last, name in pairwise(table.names) if last in folds and _are_blocks(table, name, last)))


def _are_blocks(table: Table, name: str, folds: str) -> bool:
    """Whether a column holds the blocks of places that an export wrote after these folds."""
    if not re.fullmatch(r"block(_new\d*)?", name):
        return False
    blocks, parts = FoldColumn.read(table, name), FoldColumn.read(table, folds)
    pairs = np.unique(np.column_stack([blocks.codes, parts.codes])[blocks.codes >= 0], axis=0)
    return len(pairs) == len(blocks.labels) and all(map(str.isdecimal, blocks.labels))


def _starts_like_folds(table: Table, name: str) -> bool:
    if words_for(Meaning.FOLD).union(["split"]).isdisjoint(heading_of(name).words[:1]):
        return False
    _, labels = read_labels(sample_cells(table.column(name).cells))
    return all(label in _ROLES or re.fullmatch(r"-?\d+|[A-Za-z]", label) for label in labels)


def _search(table: Table) -> tuple[FoldSet, ...]:
    families: dict[str, dict[str, bool]] = {}
    for name in table.names:
        if found := _as_folds(table, name):
            family, holds_parts = found
            families.setdefault(family, {})[name] = holds_parts
    return tuple(
        FoldSet(tuple(members), len(members) > 1 and not family.endswith("_r#") and all(members.values()))
        for family, members in families.items()
    )


def _as_folds(table: Table, name: str) -> tuple[str, bool] | None:
    """For a column of folds: its family, which the columns of one plan share, and whether it names parts."""
    words = set(heading_of(name).stem) - {"r", "new", "is", "in", "index"}
    is_named = bool(words) and words <= _FOLD_WORDS
    is_hinted = bool(words) and (words <= _FOLD_WORDS | _LOOSE_WORDS or heading_of(name).suggests(Meaning.FOLD))
    # A column that is merely called "test" or "model" is more often a result.
    is_flag = part_meant_by(name) and not {"is", "flag", "train", "holdout"}.isdisjoint(heading_of(name).words)
    cells = sample_cells(table.column(name).cells)
    if not (is_named or is_hinted or is_flag or _are_few_words(cells)):
        return None
    _, labels = read_labels(cells)
    # A column called just "group" or "sample" more often holds the arms of a trial, or replicates.
    if len(words) == 1 and words <= _LOOSE_WORDS - {"cvgroup", "bucket", "random", "validation"}:
        is_hinted = len(labels) in _COMMONEST_FOLDS
    holds_parts = bool(labels) and set(labels) <= _ROLES
    if is_flag and labels and is_indicator(FoldColumn.read(table, name)):
        return "flags", False
    if (
        (is_named and labels and not any(re.fullmatch(r"-?\d*[.,]\d+", label) for label in labels))
        or (len(labels) > 1 and (holds_parts or _say_fold(labels)))
        or (is_hinted and len(labels) <= _USUAL_FOLDS.stop and _is_dealt(FoldColumn.read(table, name)))
    ):
        # Names that differ only in a last number go together, though fold_new2 and fold_new3 are two plans.
        return re.sub(r"(?<!new)(?<!\d)\d+$", "#", name), holds_parts
    return None


def _are_few_words(cells: pa.ChunkedArray) -> bool:
    # The first cells already rule out a measurement.
    return is_text(cells) and all(len(some.unique()) <= _MOST_LABELS for some in (cells[: _MOST_LABELS + 50], cells))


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
    sizes = count_codes(column.codes)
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
