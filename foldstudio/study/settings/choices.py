"""The settings in force, with every default filled in."""

from dataclasses import dataclass
from typing import cast

from foldstudio.audit.findings.group_sizes import ENOUGH_TO_STRATIFY
from foldstudio.base.variables import Numbers
from foldstudio.base.words import ROW, Noun
from foldstudio.engine.methods import METHODS
from foldstudio.engine.problem import SizeBy
from foldstudio.study.custom.splitter_code import splitter_name
from foldstudio.study.scores.predictions import default_metric
from foldstudio.study.settings.applicability import GIVEN, default_method, target_of
from foldstudio.study.settings.settings import CUSTOM, Settings
from foldstudio.study.settings.targets import Target
from foldstudio.table.dataset import Dataset

DEFAULT_FOLDS = 5


@dataclass(frozen=True)
class Choices:
    target: Target
    # A key of METHODS, "custom", or "given" for folds made elsewhere.
    method: str
    method_title: str
    # How the groups were assigned, in the user's own words for them.
    method_description: str
    stratifies: bool
    folds: int
    seed: int
    repeats: int
    size_by: SizeBy
    # In per cent; empty unless the method takes shares, as a holdout does.
    shares: tuple[float, ...]
    test_share: float | None
    gap: int
    metric: str
    unit: str


def choose(settings: Settings, data: Dataset) -> Choices:
    target = target_of(settings)
    method = GIVEN if settings.fold_column else settings.method or _default_for(settings, data)
    built_in = METHODS.get(method)
    title, description = _wording(method, settings, data.groups.noun if target.whole_groups else ROW)
    return Choices(
        target=target,
        method=method,
        method_title=title,
        method_description=description,
        stratifies=built_in is not None and built_in.stratifies and bool(data.variables),
        folds=settings.folds or DEFAULT_FOLDS,
        seed=1 if settings.seed is None else settings.seed,
        repeats=settings.repeats or 1,
        size_by=cast(SizeBy, settings.size_by or ("weight" if settings.weight else "rows")),
        shares=(settings.shares or (80.0, 20.0)) if built_in and "shares" in built_in.accepted_settings else (),
        test_share=settings.test_share,
        gap=settings.gap or 0,
        metric=settings.metric or default_metric(data, settings.prediction),
        unit=settings.unit or ("weight" if settings.weight else "record"),
    )


def _default_for(settings: Settings, data: Dataset) -> str:
    method = default_method(settings)
    grouped = bool(settings.group) and target_of(settings).whole_groups
    # Evening out a number over few groups hides their real differences and flatters scores.
    too_few = grouped and isinstance(data.outcome, Numbers) and data.groups.count < ENOUGH_TO_STRATIFY
    return "greedy" if method == "stratified" and too_few and not settings.balance else method


def _wording(method: str, settings: Settings, noun: Noun) -> tuple[str, str]:
    if method == GIVEN:
        return "Made elsewhere", "The folds were made elsewhere."
    if method == CUSTOM:
        return (
            "Custom",
            f"The splits came from the analyst's own function, {splitter_name(settings.splitter)}.",
        )
    description, target = METHODS[method].description, target_of(settings)
    if target.whole_groups and target.in_time_order:
        description += (
            " The {groups} are divided into folds as well. A split validates only its own fold's {groups}, and "
            "trains only on the others."
        )
    return METHODS[method].title, noun.put_into(description)
