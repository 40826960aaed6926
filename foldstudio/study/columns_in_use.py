"""Derives the columns that the settings name, and refuses those that cannot serve together."""

from foldstudio.base.arrays import Ints
from foldstudio.base.errors import InputError
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import quoted
from foldstudio.scoring.metrics import METRICS
from foldstudio.study.existing_folds.detection import possible_fold_columns
from foldstudio.study.project.cells_in_use import named_columns
from foldstudio.study.settings.applicability import target_of
from foldstudio.study.settings.settings import Settings
from foldstudio.table.dataset import Dataset, Groups
from foldstudio.table.derive import derive_dataset
from foldstudio.table.ids.patterns import with_id_part
from foldstudio.table.matches.search import find_matches
from foldstudio.table.table import Table


def dataset_of(table: Table, settings: Settings, matched_rows: Ints | None = None) -> Dataset:
    """Read the columns in use. `matched_rows` are the matches that a project stored, which replace a new search."""

    def rows_to_join(groups: Groups) -> Ints:
        if matched_rows is not None:
            return matched_rows
        labels = Settings(
            fold_column=settings.fold_column, keep_folds=settings.keep_folds, prediction=settings.prediction
        )
        return find_matches(table, groups, {*named_columns(table, labels), *possible_fold_columns(table)}).rows

    _refuse_double_use(table, settings)
    group = settings.group
    if settings.group_pattern and group:
        table = with_id_part(table, group[0], settings.group_pattern)
        group = (table.computed[-1].name, *group[1:])
    return derive_dataset(
        table,
        group=group,
        link=settings.link,
        blank_ids=settings.blank_ids,
        exact_ids=settings.exact_ids,
        outcome=settings.outcome,
        outcome_kind=_outcome_kind(settings),
        positive=settings.positive,
        balance=settings.balance,
        weight=settings.weight,
        outcome_is=settings.in_force("outcome_is"),
        time=settings.time,
        matched_rows=rows_to_join if settings.join_matches else None,
    )


def _refuse_double_use(table: Table, settings: Settings) -> None:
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


def _outcome_kind(settings: Settings) -> str | None:
    if not (settings.metric and settings.outcome):
        return settings.outcome_kind
    metric = METRICS[settings.metric]
    if metric.takes_two_classes:
        return settings.outcome_kind
    if settings.outcome_kind not in (None, metric.kind):
        kinds = {"number": "numbers", "class": "classes"}
        raise InputError(
            f"The metric {metric.name} scores {kinds[metric.kind]}, but the outcome is set to be read as "
            f"{kinds[str(settings.outcome_kind)]}.",
            Remedy("Use the default metric", "metric", None),
        )
    return metric.kind
