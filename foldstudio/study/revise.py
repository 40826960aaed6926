"""Follows a change of settings with as little work as the stages of the changed settings allow."""

from collections.abc import Sequence
from dataclasses import replace

from foldstudio.base.settings.declaration import Stage
from foldstudio.settings.applicability import refuse_senseless
from foldstudio.settings.settings import Settings
from foldstudio.study.choices import choose
from foldstudio.study.columns_in_use import dataset_of
from foldstudio.study.make import make_study
from foldstudio.study.scores.findings import unverified_findings
from foldstudio.study.scores.predictions import default_metric
from foldstudio.study.scores.score import refuse_unscorable
from foldstudio.study.study import Study
from foldstudio.table.table import Table


def revise_study(table: Table, settings: Settings, earlier: Sequence[Study]) -> Study:
    """Keep the folds of the first `earlier` study of this table that the settings allow, or else make new ones."""
    for study in earlier:
        if settings.first_change(study.settings) > Stage.PLAN and _reads_outcome_alike(study, table, settings):
            return _on_same_folds(study, settings)
    made = make_study(table, settings)
    # Blocks are sized for the plan, so the groups that the searches saw may have changed with it.
    if made.data.groups.unblocked:
        return made
    for study in (one for one in earlier if not one.data.groups.unblocked):
        stages = settings.changes(study.settings).values()
        if not {Stage.DATA, Stage.SEARCH}.intersection(stages) and _reads_outcome_alike(study, table, settings):
            return made.with_searches_of(study)
    return made


def _reads_outcome_alike(study: Study, table: Table, settings: Settings) -> bool:
    """A metric of numbers or of classes has the outcome read so, and all else follows from the outcome."""
    if study.data.outcome is None or settings.metric == study.settings.metric:
        return True
    outcome = dataset_of(table, settings, study.data.groups.matched_rows).outcome
    return outcome is not None and outcome.kind == study.data.outcome.kind


def _on_same_folds(study: Study, settings: Settings) -> Study:
    refuse_senseless(settings)
    # Where the user has chosen nothing anew, a project keeps the defaults that it was saved with.
    changed, fresh = settings.changes(study.settings), vars(choose(settings, study.data))
    choices = replace(study.choices, **{name: value for name, value in fresh.items() if name in changed})
    old, new = (one.metric or default_metric(study.data, one, study.plan) for one in (study.settings, settings))
    choices = replace(choices, metric=new if "metric" in changed or new != old else study.choices.metric)
    refuse_unscorable(study.data, study.plan, settings, choices)
    findings = [finding for finding in study.planning_findings if finding.code != "predictions-unverified"]
    findings += () if settings.fold_column else unverified_findings(settings)
    return study.with_settings(settings, choices=choices, planning_findings=tuple(findings))
