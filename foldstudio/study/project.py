"""Saves a study as a project, and opens it again on the same data with the stored folds."""

import os
from dataclasses import replace
from pathlib import Path

from foldstudio.base.errors import InputError
from foldstudio.base.words import quoted
from foldstudio.engine.plan import Plan
from foldstudio.files.reading.read import file_sha256, read_table
from foldstudio.study.checking import check_plan, splits_asked_for
from foldstudio.study.columns_in_use import dataset_of
from foldstudio.study.given import given_plan
from foldstudio.study.project_format import Project, decode, encode
from foldstudio.study.settings import Settings
from foldstudio.study.study import Study
from foldstudio.table.read_settings import ReadSettings
from foldstudio.table.source import Source


class DataMoved(InputError):
    """The project's data is not where it was."""


class DataChanged(InputError):
    """The data is not what the folds were made for. A front can offer new folds with the same settings."""

    settings: Settings
    data_path: Path


def project_bytes(study: Study, path: Path) -> bytes:
    source, settings, folder = study.table.source, study.settings, path.resolve().parent
    if source is None:
        raise InputError("A project points to a data file, and these folds were made from a table in memory.")
    keep_from = settings.keep_from and _relative(Path(settings.keep_from), folder)
    return encode(
        Project(
            data_path=_relative(source.path, folder),
            data_sha256=source.sha256,
            layout=_layout(source, int(study.table.row_numbers[-1]), settings),
            settings=replace(settings, splitter=None, keep_from=keep_from),
            choices=study.choices,
            plan=_without_cell_text(study),
            column_names=study.column_names,
            planning_findings=study.planning_findings,
            fingerprint=study.fingerprint,
        )
    )


def _without_cell_text(study: Study) -> Plan:
    """Audited labels are cells of the data, and may even be IDs. They are read from it again on opening."""
    return study.plan.numbered() if study.settings.fold_column else study.plan


def _relative(path: Path, folder: Path) -> str:
    path = path.resolve()
    # Windows has no relative path from one drive to another.
    return (Path(os.path.relpath(path, folder)) if path.drive == folder.drive else path).as_posix()


def _layout(source: Source, last_row: int, settings: Settings) -> ReadSettings:
    overruled = ReadSettings.taken_from(settings)
    if source.format == "parquet":
        return overruled
    return replace(
        overruled,
        sheet=source.sheet,
        header_row=source.header_row or 0,
        last_row=last_row,
        delimiter=source.delimiter,
        encoding=source.encoding,
    )


def open_project(path: Path, data: Path | None = None) -> Study:
    """The stored folds, checked afresh. `data` says where the data is now, if it has moved."""
    project, folder = _read_project(path), path.resolve().parent
    settings = project.settings
    if settings.keep_from:
        settings = replace(settings, keep_from=str(folder / settings.keep_from))
    data = data or Path(os.path.normpath(folder / project.data_path))
    if not data.is_file():
        raise DataMoved(f"The project's data is not at {quoted(str(data), 300)}. Say where it is now.")
    if file_sha256(data) != project.data_sha256:
        changed = DataChanged(
            f"{quoted(data.name)} has changed since the project was saved, or is another file. The stored folds "
            "belong to the old rows, so they are not applied. Use the original file, or make new folds."
        )
        changed.settings, changed.data_path = settings, data
        raise changed
    table = read_table(data, project.layout)
    if len(table) != len(project.plan.labellings[0].codes):
        raise InputError(f"The project {quoted(path.name)} is damaged: its folds do not fit the rows of its data.")
    dataset = dataset_of(table, settings)
    plan, names = given_plan(dataset, settings) if settings.fold_column else (project.plan, project.column_names)
    checks = check_plan(plan, dataset, project.choices.target, splits_asked_for(settings, plan))
    return Study(
        settings,
        project.choices,
        dataset,
        plan,
        names,
        checks,
        "stored",
        project.planning_findings,
        project.fingerprint,
    )


def _read_project(path: Path) -> Project:
    try:
        stored = path.read_bytes()
    except OSError as error:
        raise InputError(f"The project {quoted(str(path), 300)} cannot be opened: {error.strerror}.") from error
    return decode(stored, quoted(path.name))
