"""The settings in force, with every default filled in."""

from dataclasses import dataclass, fields

from foldstudio.audit.findings.group_sizes import ENOUGH_TO_STRATIFY
from foldstudio.base.words import ROW, Noun
from foldstudio.engine.methods import METHODS
from foldstudio.engine.methods.leave_one_out import LEAVE_ONE_OUT
from foldstudio.engine.parts import FOLD_SETTINGS
from foldstudio.engine.problem import SizeBy
from foldstudio.settings.applicability import MADE_ELSEWHERE, default_method, target_of
from foldstudio.settings.plan import CUSTOM
from foldstudio.settings.settings import Settings
from foldstudio.settings.targets import Target
from foldstudio.study.custom import splitter_name
from foldstudio.study.scores.predictions import default_metric
from foldstudio.table.dataset import Dataset
from foldstudio.table.ids.sites import are_sites, suits_leave_one_out

# Whoever gives one of these has folds of several groups in mind.
_ASK_FOR_FOLDS = (FOLD_SETTINGS - LEAVE_ONE_OUT.accepted_settings) | {"balance", "size_by", "inner_folds"}


@dataclass(frozen=True)
class Choices:
    """What a project stores of the settings in force. A field with a setting's name is filled from that setting."""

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
    gap: int | str
    metric: str
    unit: str
    window: int | str | None = None
    test_from: str | None = None
    inner_folds: int | None = None
    # Earlier releases read an outcome as a total unless they were told otherwise.
    is_rate: bool = False


def choose(settings: Settings, data: Dataset) -> Choices:
    target = target_of(settings)
    method = MADE_ELSEWHERE if settings.fold_column else settings.method or _default_for(settings, data)
    built_in = METHODS.get(method)
    title, description = _wording(method, settings, data.groups.noun if target.assigns_groups else ROW)
    values = {one.name: settings.in_force(one.name) for one in fields(Choices) if one.name in Settings.declarations()}
    is_cut_by_date = method == "holdout" and settings.test_from is not None
    values.update(
        target=target,
        method=method,
        method_title=title,
        method_description=description,
        stratifies=built_in is not None and built_in.stratifies and bool(data.variables) and not is_cut_by_date,
        shares=values["shares"] if built_in and "shares" in built_in.accepted_settings else (),
        metric=settings.metric or default_metric(data, settings),
        is_rate=data.outcome_is == "rate",
    )
    return Choices(**values)


def _default_for(settings: Settings, data: Dataset) -> str:
    method = default_method(settings)
    grouped = (
        bool(settings.group or settings.run_length or data.groups.unblocked) and target_of(settings).name != "known"
    )
    # Evening out so few sites hides how they differ, and folds of two or three would be no steadier.
    is_open = target_of(settings).name == "new" and not _ASK_FOR_FOLDS.intersection(settings.given())
    if settings.group and is_open and are_sites(data.groups) and suits_leave_one_out(data.groups.count):
        return LEAVE_ONE_OUT.name
    # Evening out a number over few groups hides their real differences and flatters scores.
    too_few = grouped and data.outcome and data.outcome.needs_many_groups and data.groups.count < ENOUGH_TO_STRATIFY
    return "greedy" if method == "stratified" and too_few and not settings.balance else method


def _wording(method: str, settings: Settings, noun: Noun) -> tuple[str, str]:
    if method == MADE_ELSEWHERE:
        return "Made elsewhere", "The folds were made elsewhere."
    if method == CUSTOM:
        return "Custom", f"The splits came from the analyst's own function, {splitter_name(settings.splitter)}."
    description, target = METHODS[method].description, target_of(settings)
    if settings.test_from is not None:
        earlier = (
            "The earlier rows train."
            if method == "holdout"
            else f"Of the earlier rows: {description[0].lower()}{description[1:]}"
        )
        description = f"The latest rows are set aside as the test part. {earlier}"
    if target.whole_groups and "time" in METHODS[method].accepted_settings:
        description += (
            " The {groups} are divided into folds as well. A split validates only its own fold's {groups}, and "
            "trains only on the others."
        )
    return METHODS[method].title, noun.put_into(description)
