"""Derives the columns that the settings name, and refuses those that cannot serve together."""

from foldstudio.base.errors import InputError
from foldstudio.base.remedy import Remedy
from foldstudio.base.words import quoted
from foldstudio.scoring.metrics import METRICS
from foldstudio.study.settings import Settings
from foldstudio.table.dataset import Dataset
from foldstudio.table.derive import derive_dataset
from foldstudio.table.table import Table


def dataset_of(table: Table, settings: Settings) -> Dataset:
    if settings.outcome and table.column(settings.outcome).name in {table.column(c).name for c in settings.group}:
        raise InputError(
            f"{quoted(settings.outcome)} is both the group and the outcome. The group is the ID whose rows stay "
            "together, and the outcome is what the model will predict.",
            Remedy("Choose another outcome", "outcome"),
        )
    return derive_dataset(
        table,
        group=settings.group,
        link=settings.link,
        blank_ids=settings.blank_ids,
        exact_ids=settings.exact_ids,
        outcome=settings.outcome,
        outcome_kind=_outcome_kind(settings),
        positive=settings.positive,
        balance=settings.balance,
        weight=settings.weight,
        outcome_is=settings.outcome_is,
        time=settings.time,
    )


def _outcome_kind(settings: Settings) -> str | None:
    if not (settings.metric and settings.outcome):
        return settings.outcome_kind
    metric = METRICS[settings.metric]
    if settings.outcome_kind not in (None, metric.kind):
        kinds = {"number": "numbers", "class": "classes"}
        raise InputError(
            f"The metric {metric.name} scores {kinds[metric.kind]}, but the outcome is set to be read as "
            f"{kinds[str(settings.outcome_kind)]}.",
            Remedy("Use the default metric", "metric", None),
        )
    return metric.kind
