"""The session's jobs. They load the core, so they are imported and run off the window's thread."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from foldstudio.audit.sentences import claims_held, failures
from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.existing_folds.parts.read import read_parts
from foldstudio.files.read import read_table
from foldstudio.project.project import open_project
from foldstudio.settings.settings import Settings
from foldstudio.study.revise import revise_study
from foldstudio.study.study import Study
from foldstudio.suggestions.columns import Suggestions, suggest_columns, suggest_predictions
from foldstudio.suggestions.roles import suggest_sizes
from foldstudio.table.coordinates import likely_coordinates
from foldstudio.table.read_settings import ReadSettings
from foldstudio.table.table import Table


@dataclass(frozen=True, eq=False)
class Result:
    """A study with all that the window shows of it whichever tab is open."""

    study: Study
    # What the checks show if they passed, and what is wrong if they did not.
    claims: tuple[str, ...]
    failures: str
    fingerprint: str


@dataclass(frozen=True, eq=False)
class Review:
    """A review holds the results that need a scan of the table's other columns, which the charts do not wait for."""

    study: Study
    findings: tuple[Finding, ...]
    predictions: tuple[str, ...]
    # The columns that may be an exposure for this outcome.
    sizes: tuple[str, ...]
    # The columns that seem to be coordinates, by the names of their settings.
    coordinates: dict[str, str]


@dataclass(frozen=True, eq=False)
class Opened:
    table: Table
    suggestions: Suggestions
    # The folds that a project holds.
    stored: Result | None = None
    # The kinds that the user had given to columns when the suggestions were made.
    kinds: tuple[str, ...] = ()


def read_data(path: Path, reading: ReadSettings) -> Opened:
    table = read_table(path, reading)
    return Opened(table, suggest_columns(table))


def read_part_files(parts: tuple[tuple[Path, str], ...], reading: ReadSettings) -> Opened:
    table = read_parts([path for path, _ in parts], [name for _, name in parts], reading)
    return Opened(table, suggest_columns(table))


def read_project(path: Path, data: Path | None, same_data: bool) -> Opened:
    study = open_project(path, data, same_data)
    return Opened(study.table, suggest_columns(study.table), _result_of(study), study.settings.kind)


def suggest_anew(opened: Opened, kinds: tuple[str, ...]) -> Suggestions:
    """Suggest columns under other kinds. A kind that cannot be is reported when the folds are made."""
    with suppress(InputError):
        return suggest_columns(opened.table.with_kinds(kinds))
    return opened.suggestions


def make_folds(table: Table, settings: Settings, earlier: Sequence[Result]) -> Result:
    study = revise_study(table, settings, [one.study for one in earlier])
    same_folds = (replace(one, study=study) for one in earlier if one.study.plan is study.plan)
    return next(same_folds, None) or _result_of(study)


def review(study: Study, suggestions: Suggestions) -> Review:
    return Review(
        study,
        study.findings_before_search,
        suggest_predictions(study.data, suggestions.predictions, suggestions.probabilities),
        suggest_sizes(study.data, suggestions.amounts),
        likely_coordinates(study.table, study.settings.outcome),
    )


def _result_of(study: Study) -> Result:
    return Result(
        study,
        tuple(claims_held(study.checks, study.data, study.plan)),
        failures(study.checks, study.data),
        study.fingerprint,
    )
