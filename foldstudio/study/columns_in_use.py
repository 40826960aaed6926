"""Derives the columns that the settings name, refuses those that cannot serve together, and gives each its role."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from foldstudio.base.arrays import Ints
from foldstudio.base.errors import InputError
from foldstudio.base.outcomes import CENSORED_COLUMNS
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import quoted
from foldstudio.existing_folds.detection import possible_fold_columns
from foldstudio.models.names import MODEL_TITLES, exported_name
from foldstudio.scoring.metrics import METRICS
from foldstudio.settings.applicability import target_of
from foldstudio.settings.settings import Settings
from foldstudio.study.cells_in_use import named_columns
from foldstudio.study.scores.predictions import prediction_columns
from foldstudio.table.columns.contents import contents_of
from foldstudio.table.columns.kinds import refuse_impossible_kinds
from foldstudio.table.columns.roles import Columns, Role
from foldstudio.table.dataset import Dataset, Groups
from foldstudio.table.derive import derive_dataset
from foldstudio.table.ids.patterns import with_id_part
from foldstudio.table.ids.runs import with_runs
from foldstudio.table.matches.copies import find_copies
from foldstudio.table.matches.search import find_matches
from foldstudio.table.outcome.follow_up import FollowUpRequest
from foldstudio.table.table import Table


def dataset_of(table: Table, settings: Settings, matched_rows: Ints | None = None) -> Dataset:
    """Read the columns in use. `matched_rows` are the matches that a project stored, which replace a new search."""

    def rows_to_join(groups: Groups) -> Ints:
        if matched_rows is not None:
            return matched_rows
        labels = Settings(
            fold_column=settings.fold_column, keep_folds=settings.keep_folds, prediction=settings.prediction
        )
        named = named_columns(table, labels)
        matches = find_matches(table, groups, {*named, *possible_fold_columns(table)})
        return np.hstack([matches.rows, find_copies(columns_of(derive(), settings, named)).pairs])

    table = table.with_kinds(settings.kind)
    table = table.with_time_format(_in_need_of_format(table, settings), settings.time_format)
    refuse_impossible_kinds(table)
    _refuse_double_use(table, settings)
    group = settings.group
    if settings.group_pattern and group:
        table = with_id_part(table, group[0], settings.group_pattern)
        group = (table.computed[-1].name, *group[1:])
    if settings.run_length:
        table = with_runs(table, settings.run_length)
        group = (table.computed[-1].name,)
    derive = partial(
        derive_dataset,
        table,
        group=group,
        link=settings.link,
        blank_ids=settings.blank_ids,
        exact_ids=settings.exact_ids,
        outcome=settings.outcome,
        outcome_kind=_outcome_kind(table, settings),
        positive=settings.positive,
        follow_up=FollowUpRequest(settings.follow_up, settings.censored, settings.follow_up_unit, settings.horizon),
        balance=settings.balance,
        weight=settings.weight,
        outcome_is=settings.in_force("outcome_is"),
        time=settings.time,
    )
    return derive(matched_rows=rows_to_join if settings.join_matches else None)


def _in_need_of_format(table: Table, settings: Settings) -> list[str]:
    """Return the time column and those said to be dates. If some of them hold codes, the format is for those alone."""
    names = [*filter(None, [settings.time]), *(name for name, kind in table.kinds.items() if kind == "date")]
    return [name for name in names if settings.time_format and contents_of(table, name) != "date"] or names


def _refuse_double_use(table: Table, settings: Settings) -> None:
    for name, use, kinds in ((settings.weight, "exposure", ["number"]), (settings.time, "time", ["number", "date"])):
        if name and (kind := table.kinds.get(table.column(name).name, "number")) not in kinds:
            raise InputError(
                f"{quoted(name)} is given the kind {kind}, but the {use} must be a {' or a '.join(kinds)}."
            )
    ids = {table.column(name).name for name in settings.group}
    if settings.outcome and table.column(settings.outcome).name in ids:
        raise InputError(
            f"{quoted(settings.outcome)} is both the group and the outcome. The group is the ID whose rows stay "
            "together, and the outcome is what the model will predict.",
            Remedy("Choose another outcome", "outcome"),
        )
    for name in settings.balance:
        if ids == {table.column(name).name} and target_of(settings).whole_groups:
            message = f"{quoted(name)} is the group, so each of its values stays in one fold and cannot be evened out."
            raise InputError(message, Remedy("Balance other columns", "balance"))


def _stated_kind(table: Table, settings: Settings) -> str | None:
    """Return the outcome's kind as the user has stated it, in either of the two ways."""
    kind = table.kinds.get(table.column(settings.outcome).name) if settings.outcome else None
    if kind is None:
        return settings.outcome_kind
    name, as_outcome = quoted(str(settings.outcome)), {"number": "number", "category": "class"}.get(kind)
    if as_outcome is None:
        message = f"{name} is given the kind {kind}, but an outcome must be a number or a category."
        raise InputError(message, Remedy("Choose another outcome", "outcome"))
    if settings.outcome_kind not in (None, as_outcome):
        message = f"{name} is given the kind {kind}, but the outcome kind is {settings.outcome_kind}. Keep one."
        raise InputError(message, Remedy(f"Read it as a {kind}", "outcome_kind", None))
    return as_outcome


def _outcome_kind(table: Table, settings: Settings) -> str | None:
    if settings.follow_up and settings.outcome_kind in ("number", "class"):
        message = f"With a follow-up the outcome is a time to an event, but its kind is {settings.outcome_kind}."
        raise InputError(message, Remedy("Read it as a time to an event", "outcome_kind", None))
    if settings.follow_up:
        return "survival"
    kind = _stated_kind(table, settings)
    if not (settings.metric and settings.outcome):
        return kind
    metric = METRICS[settings.metric]
    if metric.takes_two_classes:
        return kind
    if kind not in (None, metric.kind):
        kinds = {"number": "numbers", "class": "classes", "survival": "a time to an event"}
        raise InputError(
            f"The metric {metric.name} scores {kinds[metric.kind]}, but the outcome is set to be read as "
            f"{kinds[str(kind)]}.",
            Remedy("Use the default metric", "metric", None),
        )
    return metric.kind


def columns_of(data: Dataset, settings: Settings, fold_columns: Iterable[str]) -> Columns:
    """Give each column its role. What the user has named overrules what a column seems to be."""
    table = data.table
    exported = tuple(map(exported_name, MODEL_TITLES))
    others = dict.fromkeys(possible_fold_columns(table), Role.EARLIER_FOLDS)
    others |= {name: Role.PREDICTION for name in table.names if name.startswith(exported)}
    others |= {name: Role.FOLLOW_UP for name in table.names if name.startswith(CENSORED_COLUMNS)}
    others |= dict.fromkeys(prediction_columns(data, settings), Role.PREDICTION)
    others |= {table.column(name).name: Role.TARIFF for name in settings.tariff if table.find(name) is not None}
    others |= dict.fromkeys(fold_columns, Role.FOLDS)
    # Reading every column would otherwise push the columns in use out of the table's memory.
    return Columns.of(replace(data, table=table.with_own_memory()), others)
