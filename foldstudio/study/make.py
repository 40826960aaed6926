"""Makes a study: new folds, kept folds filled up, a custom plan, or the audit of folds made elsewhere."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from foldstudio.base.findings import Finding
from foldstudio.base.progress import report_progress
from foldstudio.base.words import listing, quoted
from foldstudio.engine.methods import METHODS
from foldstudio.engine.plan import Plan
from foldstudio.existing_folds.audited import read_audited_plan
from foldstudio.existing_folds.detection import existing_folds
from foldstudio.existing_folds.long_form import unnamed_repeats
from foldstudio.existing_folds.new_column_names import new_column_names
from foldstudio.existing_folds.parts.read import auditing_parts
from foldstudio.settings.applicability import applicable_settings, refuse_senseless
from foldstudio.settings.plan import CUSTOM
from foldstudio.settings.settings import Settings
from foldstudio.study.checking import check_plan, splits_asked_for
from foldstudio.study.choices import Choices, choose
from foldstudio.study.columns_in_use import dataset_of
from foldstudio.study.custom import Rejected, custom_plan, reject_if_failed
from foldstudio.study.places import in_audited_blocks, in_new_blocks, with_places
from foldstudio.study.planning.kept_folds import read_kept_folds
from foldstudio.study.planning.plan import make_plan, nested
from foldstudio.study.planning.time_limits import named_by_dates, rows_left_out
from foldstudio.study.scores.findings import unverified_findings
from foldstudio.study.scores.predictions import default_metric
from foldstudio.study.scores.score import refuse_unscorable
from foldstudio.study.study import Study
from foldstudio.table.dataset import Dataset
from foldstudio.table.table import Table

if TYPE_CHECKING:
    import pandas as pd


def make_study(table: Table, settings: Settings, frame: "pd.DataFrame | None" = None) -> Study:
    """`frame` is the caller's own form of the table, to hand to a custom splitter."""
    if table.parts:
        settings = auditing_parts(table, settings)
    refuse_senseless(settings)
    report_progress("Reading the chosen columns")
    data = dataset_of(table, settings)
    if data.times and data.times.doubt:
        raise data.times.doubt
    data = with_places(data, settings)
    if not settings.fold_column:
        data = in_new_blocks(data, settings)
    study = _planned(settings, choose(settings, data), data, frame)
    choices = replace(study.choices, metric=settings.metric or default_metric(data, settings, study.plan))
    refuse_unscorable(study.data, study.plan, settings, choices)
    return replace(study, choices=choices)


def _planned(settings: Settings, choices: Choices, data: Dataset, frame: "pd.DataFrame | None") -> Study:
    if settings.fold_column:
        return _audited(settings, choices, data)
    report_progress("Making folds")
    if settings.method == CUSTOM:
        return _custom(settings, choices, data, frame)
    if settings.keeps_earlier_folds:
        return _filled_up(settings, choices, data)
    return _made(settings, choices, data, make_plan(data, choices))


def _made(settings: Settings, choices: Choices, data: Dataset, plan: Plan, *findings: Finding) -> Study:
    plan = named_by_dates(nested(plan, data, choices), data, choices)
    names, inner_names = new_column_names(plan, data.table)
    plan = replace(plan, inner_names=inner_names)
    report_progress("Checking the folds")
    has_folds = choices.method == CUSTOM or "folds" in METHODS[choices.method].accepted_settings
    checks = check_plan(plan, data, choices, choices.folds * choices.repeats if has_folds else None)
    findings += tuple(Finding("unused-setting", "info", message) for message in _without_effect(settings, choices))
    findings += tuple(unverified_findings(settings))
    findings += (*rows_left_out(plan, data, choices), *existing_folds(data, settings))
    keep_folds = settings.keep_folds
    names = (data.table.column(keep_folds).name,) if keep_folds else names
    return Study(settings, _counting_folds(choices, plan), data, plan, names, checks, "made", findings)


def _without_effect(settings: Settings, choices: Choices) -> Iterator[str]:
    if settings.seed is not None and "seed" not in applicable_settings(replace(settings, method=choices.method)):
        yield f"The seed does not change these folds: the {choices.method} method leaves nothing to chance."
    if settings.method == "stratified" and not choices.stratifies:
        yield "There is no outcome to stratify by, so only the folds' sizes were evened out."


def _counting_folds(choices: Choices, plan: Plan) -> Choices:
    if plan.is_holdout:
        return replace(choices, repeats=plan.repeats)
    return replace(choices, folds=plan.splits_per_repeat, repeats=plan.repeats)


def _audited(settings: Settings, choices: Choices, data: Dataset) -> Study:
    report_progress("Checking the folds")
    plan, names = read_audited_plan(data, settings)
    data = in_audited_blocks(data, settings, plan)
    plan = named_by_dates(plan, data, choices)
    places = [f"{part.title} ({part.name})" for part in data.table.parts] or [quoted(name) for name in plan.read_from]
    origin = f"{choices.method_description} They were read from {listing(places)}."
    if plan.repeat_of_row is not None:
        origin += f" The table holds each row once for each of {plan.repeats:,} repeats, which are checked apart."
    choices = replace(choices, method_description=origin)
    checks = check_plan(plan, data, choices, splits_asked_for(settings, plan))
    findings = () if all(check.passed for check in checks) else tuple(unnamed_repeats(data, plan))
    return Study(settings, _counting_folds(choices, plan), data, plan, names, checks, "audited", findings)


def _filled_up(settings: Settings, choices: Choices, data: Dataset) -> Study:
    kept = read_kept_folds(data, settings, choices)
    plan = make_plan(data, kept.choices, kept.pinned)
    plan = replace(plan, labellings=(replace(plan.labellings[0], labels=kept.labels),))
    return replace(_made(settings, kept.choices, data, plan, *kept.findings), lookup_hash=kept.lookup_hash)


def _custom(settings: Settings, choices: Choices, data: Dataset, frame: "pd.DataFrame | None") -> Study:
    try:
        study = _made(settings, choices, data, custom_plan(settings.splitter, data, choices.folds, frame))
        reject_if_failed(study.checks)
        return study
    except Rejected as rejected:
        default = choose(replace(settings, method=None), data)
        return _made(settings, default, data, make_plan(data, default), rejected.finding(default.method))
