"""Guesses at which columns hold the group, the outcome, the time, folds and predictions."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from foldstudio.base.errors import InputError
from foldstudio.base.progress import report_progress
from foldstudio.base.variables import Classes
from foldstudio.study.existing_folds.detection import find_fold_sets
from foldstudio.study.existing_folds.fold_sets import FoldSet
from foldstudio.study.existing_folds.long_form import PREDICTION_WORDS
from foldstudio.study.scores.predictions import default_metric, read_predictions
from foldstudio.table.dataset import Dataset
from foldstudio.table.ids.nouns import ID_WORDS, entity_noun, name_words
from foldstudio.table.role_hints import RoleHints, is_constant_within, role_hints_of
from foldstudio.table.table import Table

_MOST_SUGGESTED = 5
_MOST_LEFT_OUT_IN_TURN = 20
# In a wider table, only this many columns at each end are looked at, and those with a telling name.
_COLUMNS_AT_EACH_END = 50


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_OUTCOME_WORDS = _words("outcome target label response result y")
_LIKELY_OUTCOME_WORDS = _words(
    "amount churn claim claims class cost converted count death default delay diagnosis died event fraud freq "
    "frequency grade incurred lapse loss losses paid price rating readmitted revenue sales score severity status "
    "survived"
)
_TIME_WORDS = _words("date timestamp datetime year yr period")
_LIKELY_TIME_WORDS = _words("time quarter month week day visit wave occasion round season")
_BIRTH_WORDS = _words("birth birthday birthdate born dob built")
_EXPOSURE_WORDS = _words("exposure exposures expo expos exposition pyears pyrs personyears")
_LIKELY_EXPOSURE = re.compile(
    r"\b(earned|(person|policy|patient|car|vehicle) (years|time)|(years|time|days) at risk)\b"
)
# Such a code describes an entity, and does not identify one.
_DESCRIBING_WORDS = _words("post postal zip phone telephone icd diagnosis")
# Parts of a year on risk pile up at exactly 1, which probabilities do not.
_LEAST_FULL_YEARS = 0.05
_TELLING_WORDS = _EXPOSURE_WORDS | _OUTCOME_WORDS | _TIME_WORDS | PREDICTION_WORDS | frozenset(ID_WORDS)


@dataclass(frozen=True)
class Suggestions:
    """Column names, the likeliest first; none where nothing is likely."""

    group: tuple[str, ...] = ()
    outcome: tuple[str, ...] = ()
    time: tuple[str, ...] = ()
    fold_sets: tuple[FoldSet, ...] = ()
    predictions: tuple[str, ...] = ()
    exposure: tuple[str, ...] = ()
    # Columns that only their values mark as probabilities.
    probabilities: tuple[str, ...] = ()
    # No suggestion yet: columns of many numbers, which may turn out to be an exposure once there is an outcome.
    amounts: tuple[str, ...] = field(default=(), compare=False)


def suggest_columns(table: Table) -> Suggestions:
    """From the columns' names and a sample of their cells."""
    columns = []
    for name in _worth_a_look(table.names):
        report_progress("Looking at the columns")
        columns.append(role_hints_of(table, name))
    fold_sets = find_fold_sets(table)
    folds = [name for one in fold_sets for name in one.columns]
    named_predictions = [column.name for column in columns if _named_as_prediction(column)]
    rest = [column for column in columns if column.distinct > 1 and column.name not in (*folds, *named_predictions)]
    group, exposure = _groups(table, rest), _ranked(rest, _as_exposure)
    # Where nothing else tells them apart, the outcome and its predictions tend to come last.
    others = [column for column in reversed(rest) if column.name not in (*group[:1], *exposure)]
    return Suggestions(
        group,
        _ranked(others, _as_outcome),
        _ranked(rest, _as_time),
        fold_sets,
        tuple(named_predictions),
        exposure,
        tuple(column.name for column in reversed(others) if column.is_share),
        tuple(column.name for column in reversed(others) if _is_amount(column)),
    )


def suggest_predictions(
    data: Dataset, columns: tuple[str, ...], probabilities: tuple[str, ...] = ()
) -> tuple[str, ...]:
    """Name what can be predictions of this outcome: a prefix of one column per class, or one of the given columns.

    Probabilities come before class labels. Those without a telling name count only for two classes.
    """
    if data.outcome is None:
        return ()
    prefixes = _usable(data, _prefixes(data.table, data.outcome) if isinstance(data.outcome, Classes) else [])
    if data.positive is not None:
        labels = [name for name in columns if not role_hints_of(data.table, name).is_share]
        columns = (*(name for name in columns if name not in labels), *probabilities, *labels)
    return prefixes + _usable(data, [name for name in columns if not name.startswith(prefixes)])


def suits_leave_one_out(group_count: int) -> bool:
    """Say whether the groups are so few that it is usual to hold out each in turn."""
    return 3 <= group_count <= _MOST_LEFT_OUT_IN_TURN


def _prefixes(table: Table, outcome: Classes) -> list[str]:
    ending = outcome.labels[0]
    starts = (name[: -len(ending)] for name in table.names if name.lower().endswith(ending.lower()))
    return [start for start in starts if start and table.find(start) is None]


def _usable(data: Dataset, names: list[str]) -> tuple[str, ...]:
    usable = []
    for name in names[: 2 * _MOST_SUGGESTED]:
        report_progress("Looking for predictions")
        with suppress(InputError):
            read_predictions(data, (name,), default_metric(data, (name,)))
            usable.append(name)
    return tuple(usable)


def _worth_a_look(names: tuple[str, ...]) -> list[str]:
    middle = names[_COLUMNS_AT_EACH_END:-_COLUMNS_AT_EACH_END]
    telling = [name for name in middle if _TELLING_WORDS.intersection(name_words(name)) or entity_noun(name)]
    passed_over = set(middle) - set(telling[:_COLUMNS_AT_EACH_END])
    return [name for name in names if name not in passed_over]


def _ranked(columns: list[RoleHints], merit: Callable[[RoleHints], float]) -> tuple[str, ...]:
    likely = sorted((column for column in columns if merit(column) > 0), key=merit, reverse=True)
    return tuple(column.name for column in likely[:_MOST_SUGGESTED])


def _groups(table: Table, columns: list[RoleHints]) -> tuple[str, ...]:
    """Rank the IDs. A column that only describes the likeliest one, as a postcode does a patient, comes last."""
    ranked, hints = _ranked(columns, _as_group), {column.name: column for column in columns}

    def describes_first(name: str) -> bool:
        is_nearly_as_fine = 4 * hints[name].distinct > hints[ranked[0]].distinct
        return is_nearly_as_fine and not _named_as_entity(hints[name]) and is_constant_within(table, name, ranked[0])

    return (*ranked[:1], *sorted(ranked[1:], key=describes_first))


def _has(column: RoleHints, words: frozenset[str]) -> bool:
    return not words.isdisjoint(name_words(column.name))


def _named_as_id(column: RoleHints) -> bool:
    words = name_words(column.name)
    return bool(words) and (words[0] == "id" or words[-1] in set(ID_WORDS) - {"name"})


def _named_as_entity(column: RoleHints) -> bool:
    """A column of numbers named Cars counts them."""
    noun = entity_noun(column.name)
    if noun is None or _has(column, _LIKELY_OUTCOME_WORDS):
        return False
    return column.kind != "number" or noun.many not in name_words(column.name)


def _as_group(column: RoleHints) -> float:
    """An ID repeats, is no measurement or date, has many values, and tends to come early."""
    if column.kind == "date" or column.has_fractions or column.distinct < 3 or column.repeat_share < 0.1:
        return 0
    named = 2 * _named_as_id(column) + 2 * _named_as_entity(column) + _has(column, _words("id group"))
    looks_coded = column.kind == "text" and column.distinct >= 20 and column.is_coded
    # A table with several rows to an entity is often sorted by it.
    leads_the_order = column.position < 2 and column.in_runs and not _has(column, _TIME_WORDS | _LIKELY_TIME_WORDS)
    if not (named or looks_coded or leads_the_order):
        return 0
    if _has(column, _DESCRIBING_WORDS):
        return 1
    return named + 2 * looks_coded + min(column.distinct, 100) / 50 + 1 / (1 + column.position) - 2 * column.blank_share


def _as_outcome(column: RoleHints) -> float:
    if _named_as_id(column) or column.kind == "date" or (column.kind == "text" and column.distinct > 20):
        return 0
    words = name_words(column.name)
    if _has(column, _TIME_WORDS):
        return 0
    merit = 4 * _has(column, _OUTCOME_WORDS) + 2 * _has(column, _LIKELY_OUTCOME_WORDS)
    # "Claim" says more than "Claim handler".
    return merit and merit + 1 / len(words) + (words[-1] in _OUTCOME_WORDS | _LIKELY_OUTCOME_WORDS)


def _as_time(column: RoleHints) -> float:
    if _has(column, _BIRTH_WORDS) or column.kind not in ("date", "number"):
        return 0
    if column.kind == "date":
        return 4 + _has(column, _TIME_WORDS)
    return 0 if column.has_fractions else 2 * _has(column, _TIME_WORDS) + _has(column, _LIKELY_TIME_WORDS)


def _as_exposure(column: RoleHints) -> float:
    if column.kind != "number":
        return 0
    is_likely = bool(_LIKELY_EXPOSURE.search(" ".join(name_words(column.name))))
    is_years_on_risk = column.is_share and column.share_of_ones >= _LEAST_FULL_YEARS
    return 4 * _has(column, _EXPOSURE_WORDS) + 2 * is_likely + is_years_on_risk


def _is_amount(column: RoleHints) -> bool:
    return column.kind == "number" and not (column.few_values or column.is_share or _named_as_id(column))


def _named_as_prediction(column: RoleHints) -> bool:
    return column.kind in ("number", "text") and _has(column, PREDICTION_WORDS)
