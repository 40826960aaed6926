"""Saves a study as a project, and opens it again on the same data with the stored folds."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.outcomes import ClassOutcome
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import ROW, listing, quoted
from foldstudio.existing_folds.audited import read_audited_plan
from foldstudio.existing_folds.parts.read import read_parts, titles_of
from foldstudio.existing_folds.parts.stack import stacked
from foldstudio.files.formats import detect_format
from foldstudio.files.read import explained_faults, file_sha256, read_table, settings_for_format
from foldstudio.files.text.dialect import Dialect
from foldstudio.project.earlier_releases import (
    doubts_about_kept_folds,
    format_1_fingerprint,
    format_1_rows,
    groups_as_in_format_1,
    have_same_splits,
    read_as_saved,
    with_earlier_time_format,
    with_lost_rows_named,
    with_stored_names,
)
from foldstudio.project.format import PartFile, Project, decode, edited, encode
from foldstudio.scoring.metrics import METRICS
from foldstudio.settings.settings import Settings
from foldstudio.study.cells_in_use import has_same_cells, hashes_to_store, named_columns
from foldstudio.study.checking import check_plan, splits_asked_for
from foldstudio.study.columns_in_use import dataset_of
from foldstudio.study.fingerprint import Fingerprint, fingerprint
from foldstudio.study.fitting.fit import choose_predictors
from foldstudio.study.places import in_blocks, with_places
from foldstudio.study.planning.time_limits import named_by_dates
from foldstudio.study.study import Study
from foldstudio.table.read_settings import ReadSettings
from foldstudio.table.source import Source
from foldstudio.table.table import Table


class DataMoved(InputError):
    """The project's data is not where it was."""


class DataChanged(InputError):
    """The data is not what the folds were made for. A front can offer new folds with the same settings."""

    settings: Settings
    data_path: Path
    # For parts in separate files, each file with its part.
    parts: tuple[tuple[Path, str], ...] = ()


def project_bytes(study: Study, path: Path) -> bytes:
    table, settings, folder = study.table, study.settings, path.resolve().parent
    if not table.is_from_files:
        raise InputError("A project points to a data file, and these folds were made from a table in memory.")
    owners = [(part.name, part.table) for part in table.parts] or [("", table)]
    files = tuple(
        PartFile(
            name,
            _relative(source.path, folder),
            source.sha256,
            _layout(source, int(own.row_numbers[-1]), own.settings if name else settings),
        )
        for (name, own), source in zip(owners, table.sources, strict=True)
    )
    keep_from, area = (path and _relative(Path(path), folder) for path in (settings.keep_from, settings.area))
    identity = fingerprint(study.plan, study.data, settings, study.column_names)
    return encode(
        Project(
            data_path=files[0].path,
            data_sha256=files[0].sha256,
            layout=files[0].layout,
            part_files=files if table.parts else (),
            settings=replace(settings, splitter=None, keep_from=keep_from, area=area),
            choices=study.choices,
            # Audited labels are cells of the data, and may even be IDs. They are read from it again on opening.
            plan=study.plan.numbered() if settings.fold_column else study.plan,
            column_names=study.column_names,
            planning_findings=study.planning_findings,
            fingerprint=identity.code,
            cells={name: hashes_to_store(table, name, settings) for name in _columns_in_use(study, identity)},
            outcome_kind=study.data.outcome.kind if study.data.outcome else None,
            positive=study.data.positive,
            lookup_hash=study.lookup_hash,
            matched_rows=study.data.groups.matched_rows,
            prediction_distances=study.data.places.prediction_distances if study.data.places else None,
            blocks=study.data.groups.codes if study.data.groups.unblocked else None,
        )
    )


def _relative(path: Path, folder: Path) -> str:
    path = path.resolve()
    # Windows has no relative path from one drive to another.
    return (Path(os.path.relpath(path, folder)) if path.drive == folder.drive else path).as_posix()


def _layout(source: Source, last_row: int, settings: ReadSettings) -> ReadSettings:
    overruled = ReadSettings.taken_from(settings)
    if not source.has_layout:
        return overruled
    return replace(
        overruled,
        sheet=source.sheet,
        header_row=source.header_row or 0,
        last_row=last_row,
        drop_rows=source.set_aside,
        delimiter=source.delimiter,
        quoting=Dialect.of(source).quoting if source.delimiter else None,
        encoding=source.encoding,
    )


def open_project(path: Path, data: Path | None = None, same_data: bool = False) -> Study:
    """The stored folds, checked afresh. `data` says where the data is now, if it has moved."""
    project, folder, name = _read_project(path), path.resolve().parent, quoted(path.name)
    settings = project.settings
    if settings.keep_from:
        settings = replace(settings, keep_from=str(folder / settings.keep_from))
    if settings.area:
        settings = replace(settings, area=str(folder / settings.area))
    if project.part_files:
        table, same_bytes = _stored_parts(project, _part_paths(project, folder, data))
    else:
        data = _present(data or Path(os.path.normpath(folder / project.data_path)))
        same_bytes = file_sha256(data) == project.data_sha256
        if project.format == 1 and not same_bytes:
            return _format_1_saved_again(data, project, settings, same_data)
        if project.format == 1:
            table, project = format_1_rows(data, project)
        elif same_bytes:
            (table,) = _stored_rows([data], [project.layout], project)
            table = with_stored_names(table, project)
            project = with_lost_rows_named(project, data, table)
        else:
            table = _saved_again(data, project, settings)
    if len(table) != project.row_count:
        raise edited(name, "its folds do not fit the rows of its data")
    study = _study(project, settings, table)
    if not same_bytes:
        study = _without_new_predictors(study, project)
    now = fingerprint(study.plan, study.data, settings, study.column_names)
    stored_way = format_1_fingerprint(study.plan, study.data) if project.format == 1 else now.code
    if same_bytes and (fault := _misfit(project, study, stored_way)):
        raise edited(name, fault)
    if stored_way == project.fingerprint:
        return replace(study, saved_fingerprint=stored_way)
    message = (
        f"The project was saved with the fingerprint {quoted(project.fingerprint)}, and now has another. That happens "
        "when this release reads its IDs or its fold columns differently. The checks are of the data as it is read now."
    )
    findings = (*study.planning_findings, Finding("fingerprint-changed", "warning", message))
    return replace(study, saved_fingerprint=now.code, planning_findings=findings)


def _present(data: Path) -> Path:
    with explained_faults(data):
        is_there = data.is_file()
    if not is_there:
        raise DataMoved(f"The project's data is not at {quoted(str(data), 300)}. Say where it is now.")
    return data


def _part_paths(project: Project, folder: Path, data: Path | None) -> list[Path]:
    """Finds the parts' files. If they have moved, `data` is their new folder or one of the files in it."""
    paths = [Path(os.path.normpath(folder / one.path)) for one in project.part_files]
    if data is not None:
        with explained_faults(data):
            home = data if data.is_dir() else _present(data).parent
            is_stored = data.resolve() in paths
            moved = [home / title for title in titles_of(paths)]
            paths = [
                new if new.is_file() and not (is_stored and old.is_file()) else old
                for old, new in zip(paths, moved, strict=True)
            ]
    return [_present(path) for path in paths]


def _stored_parts(project: Project, paths: list[Path]) -> tuple[Table, bool]:
    """Stacks the parts' files, and says whether all have their old bytes. If not, the cells in use must be the same."""
    files, reading = project.part_files, ReadSettings.taken_from(project.settings)
    names = [one.part for one in files]
    changed = [path for path, one in zip(paths, files, strict=True) if file_sha256(path) != one.sha256]
    if not changed:
        tables = _stored_rows(paths, [one.layout for one in files], project)
        return stacked(tables, names, titles_of(paths), reading), True
    try:
        table = read_parts(paths, names, reading)
        if not (difference := _difference(table, project)):
            return table, False
    except InputError as error:
        difference = f" {error.message}"
    fault = _changed(changed[0], project.settings, difference)
    fault.parts = tuple(zip(paths, names, strict=True))
    raise fault


def _stored_rows(paths: list[Path], layouts: list[ReadSettings], project: Project) -> list[Table]:
    """Reads the very rows that were labelled, whatever this release would take for data."""
    tables = list(map(read_as_saved, paths, layouts))
    if sum(map(len, tables)) == project.row_count:
        return tables
    whole = [replace(one, keep_rows=(f"1-{one.last_row}",)) if one.last_row else one for one in layouts]
    return list(map(read_as_saved, paths, whole))


def _saved_again(data: Path, project: Project, settings: Settings) -> Table:
    """Reads a file whose bytes have changed, and accepts it if every cell in use is what it was."""
    # The end of the table is looked for afresh, so that added rows are noticed.
    wanted = replace(ReadSettings.taken_from(settings), sheet=project.layout.sheet)
    try:
        wanted = wanted.without(wanted.given().keys() - settings_for_format(detect_format(data)))
        try:
            table = read_table(data, wanted)
        except InputError as error:
            if settings.sheet or all(remedy.setting != "sheet" for remedy in error.remedies):
                raise
            table = read_table(data, replace(wanted, sheet=None))  # The sheet may have been renamed.
        if not (difference := _difference(table, project)):
            return table
    except InputError as error:
        difference = f" {error.message}"
    raise _changed(data, settings, difference)


def _format_1_saved_again(data: Path, project: Project, settings: Settings, same_data: bool) -> Study:
    """Opens a project of format 1 on changed bytes, if its fingerprint fits and the user vouches for the rest.

    That fingerprint covers only each ID's place in sorted order and its labels, so alone it proves too little.
    """
    study = None
    with suppress(InputError):
        table, project = format_1_rows(data, project)
        if len(table) == project.row_count:
            study = _study(project, settings, table)
    if study is None or format_1_fingerprint(study.plan, study.data) != project.fingerprint:
        raise _changed(data, settings, " Its rows or IDs do not fit the project's fingerprint.")
    if not same_data:
        unsure = DataChanged(
            f"{quoted(data.name)} was saved again or changed since the project was saved. The folds still fit its "
            "IDs, but a project of release 1.0.0 cannot show whether other cells are the same. If the file was only "
            "saved again, say so to open the project.",
            Remedy("It was only saved again", "same_data", True),
        )
        unsure.settings, unsure.data_path = settings, data
        raise unsure
    message = (
        "The data file was saved again after release 1.0.0 made these folds. They still fit its IDs. That its cells "
        "are unchanged is the user's word, and could not be checked."
    )
    findings = (*study.planning_findings, Finding("data-unconfirmed", "warning", message))
    return replace(study, saved_fingerprint=project.fingerprint, planning_findings=findings)


def _changed(data: Path, settings: Settings, difference: str) -> DataChanged:
    changed = DataChanged(
        f"{quoted(data.name)} has changed since the project was saved, or is another file.{difference} The stored "
        "folds belong to the old rows, so they are not applied. Use the original file, or make new folds."
    )
    changed.settings, changed.data_path = settings, data
    return changed


def _difference(table: Table, project: Project) -> str:
    """A sentence on how the cells in use differ from the project's, or nothing."""
    if len(table) != project.row_count:
        return f" It has {ROW.counted(len(table))}, not {project.row_count:,}."
    names = sorted({*project.cells, *named_columns(table, project.settings)})
    unlike = [quoted(name) for name in names if not has_same_cells(table, name, project.cells.get(name, ()))]
    return f" The cells of {listing(unlike)} differ." if unlike else ""


def _study(project: Project, settings: Settings, table: Table) -> Study:
    choices = project.choices
    settings = with_earlier_time_format(table, settings)
    # Format 1 shows how its outcome was read only by its metric.
    kind = project.outcome_kind or (METRICS[choices.metric].kind if project.format == 1 else None)
    outcome_is = settings.outcome_is or ("rate" if choices.is_rate else "total")
    as_read = replace(settings, outcome_kind=kind or settings.outcome_kind, outcome_is=outcome_is)
    dataset = with_places(dataset_of(table, as_read, project.matched_rows), settings, project.prediction_distances)
    if isinstance(dataset.outcome, ClassOutcome) and dataset.positive is not None and project.positive is not None:
        dataset = replace(dataset, outcome=replace(dataset.outcome, positive=project.positive))
    plan, names = project.plan, project.column_names
    if settings.fold_column:
        plan, names = read_audited_plan(dataset, settings)
        folds = choices.folds if plan.is_holdout else plan.splits_per_repeat
        choices = replace(choices, folds=folds, repeats=plan.repeats)
    if project.format == 1 and choices.stratifies and any(one.kind == "number" for one in dataset.variables):
        # The proof was for release 1.0.0's measure of a number, not for the imbalance that is now shown.
        plan = replace(plan, proved_best=False)
    if project.blocks is not None:
        dataset = in_blocks(dataset, project.blocks)
    plan = named_by_dates(plan, dataset, choices)
    checks = check_plan(plan, dataset, choices, splits_asked_for(settings, plan))
    findings = (*project.planning_findings, *doubts_about_kept_folds(project, dataset))
    return Study(settings, choices, dataset, plan, names, checks, "stored", findings, lookup_hash=project.lookup_hash)


def _misfit(project: Project, study: Study, code: str) -> str | None:
    """How a project fails to fit the very file that it was saved from, where no change of release explains that."""
    settings, data = study.settings, study.data
    if data.outcome is not None and not METRICS[project.choices.metric].suits(data.outcome):
        return "its metric does not suit its outcome"
    if project.format == 1:
        reads_alike = have_same_splits(study.plan, project.plan) and groups_as_in_format_1(data, settings)
        if reads_alike and code != project.fingerprint:
            return "its folds do not have its fingerprint"
    return None


def _columns_in_use(study: Study, identity: Fingerprint) -> list[str]:
    audited_inner = study.plan.inner_names if study.plan.read_from else ()
    named = named_columns(study.table, study.settings)
    # Until the models are fitted, any column may turn out to be a predictor.
    candidates = study.table.names if study.settings.fit and not study.settings.predictor else ()
    predictors = study.fits.predictors if study.fits else candidates
    return sorted({*named, *predictors, *study.plan.read_from, *audited_inner, *identity.columns})


def _without_new_predictors(study: Study, project: Project) -> Study:
    """Exclude the columns that have become fit to be predictors since saving, so that the scores stay the same."""
    settings = study.settings
    if settings.fit and not settings.predictor:
        with suppress(InputError):
            new = [one.name for one in choose_predictors(study)[0] if one.name not in project.cells]
            return replace(study, settings=replace(settings, exclude=(*settings.exclude, *new)))
    return study


def _read_project(path: Path) -> Project:
    try:
        stored = path.read_bytes()
    except OSError as error:
        raise InputError(f"The project {quoted(str(path), 300)} cannot be opened: {error.strerror}.") from error
    return decode(stored, quoted(path.name))
