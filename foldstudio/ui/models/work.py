"""The session's jobs. They load the core, so they are imported and run off the window's thread."""

from dataclasses import dataclass, replace
from pathlib import Path

from foldstudio.audit.sentences import balance_summary, verdict
from foldstudio.base.findings import Finding
from foldstudio.files.read import read_table
from foldstudio.study.make import make_study
from foldstudio.study.parts.read import read_parts
from foldstudio.study.project.project import open_project
from foldstudio.study.scores.findings import unverified_findings
from foldstudio.study.scores.score import refuse_unscorable
from foldstudio.study.settings.applicability import refuse_senseless
from foldstudio.study.settings.settings import Settings
from foldstudio.study.study import Study
from foldstudio.study.suggestions.columns import Suggestions, suggest_columns, suggest_predictions
from foldstudio.study.suggestions.exposure_sizes import suggest_sizes
from foldstudio.table.read_settings import ReadSettings
from foldstudio.table.table import Table


@dataclass(frozen=True, eq=False)
class Result:
    """A study with all that the window shows of it whichever tab is open."""

    study: Study
    verdict: str
    # One sentence per repeat.
    balances: tuple[str, ...]
    fingerprint: str


@dataclass(frozen=True, eq=False)
class Review:
    """A review holds the results that need a scan of the table's other columns, which the charts do not wait for."""

    study: Study
    findings: tuple[Finding, ...]
    predictions: tuple[str, ...]
    # The columns that may be an exposure for this outcome.
    sizes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Opened:
    table: Table
    suggestions: Suggestions
    # The folds that a project holds.
    stored: Result | None = None


def read_data(path: Path, reading: ReadSettings) -> Opened:
    table = read_table(path, reading)
    return Opened(table, suggest_columns(table))


def read_part_files(parts: tuple[tuple[Path, str], ...], reading: ReadSettings) -> Opened:
    table = read_parts([path for path, _ in parts], [name for _, name in parts], reading)
    return Opened(table, suggest_columns(table))


def read_project(path: Path, data: Path | None, same_data: bool) -> Opened:
    study = open_project(path, data, same_data)
    return Opened(study.table, suggest_columns(study.table), _result_of(study))


def make_folds(table: Table, settings: Settings) -> Result:
    return _result_of(make_study(table, settings))


def rescore(stored: Result, settings: Settings) -> Result:
    """Return a project's saved folds under other settings for what is done with them."""
    refuse_senseless(settings)
    study = stored.study
    # Where the user has chosen nothing anew, the project keeps the defaults that it was saved with.
    unit = study.choices.unit if settings.unit == study.settings.unit else settings.in_force("unit")
    choices = replace(study.choices, metric=settings.metric or study.choices.metric, unit=unit)
    refuse_unscorable(study.data, study.plan, settings, choices)
    findings = [finding for finding in study.planning_findings if finding.code != "predictions-unverified"]
    findings += () if settings.fold_column else unverified_findings(settings)
    return replace(stored, study=replace(study, settings=settings, choices=choices, planning_findings=tuple(findings)))


def review(study: Study, suggestions: Suggestions) -> Review:
    return Review(
        study,
        study.findings_before_search,
        suggest_predictions(study.data, suggestions.predictions, suggestions.probabilities),
        suggest_sizes(study.data, suggestions.amounts),
    )


def _result_of(study: Study) -> Result:
    return Result(
        study,
        verdict(study.checks, study.data, study.plan),
        tuple(balance_summary(one, study.data, study.choices.size_by) for one in study.balances),
        study.fingerprint,
    )
