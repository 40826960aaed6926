"""Writes every file that a request asks for, or none of them."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from foldstudio.base.errors import InputError
from foldstudio.base.progress import report_progress
from foldstudio.export.destinations import Destination, check_destinations, destinations_of
from foldstudio.export.labelled import write_labelled
from foldstudio.export.lookup import why_no_lookup, write_lookup
from foldstudio.export.request import ExportRequest
from foldstudio.export.split_files import split_destinations, why_no_split_files, write_split_files
from foldstudio.files.packed import packed_as_named
from foldstudio.files.writing.staging import Staging
from foldstudio.study.study import Study

# Turns a chart into an image. Its types are Qt's, which only a report loads.
Render = Callable[[Any], Any]


@dataclass(frozen=True)
class ExportResult:
    written: tuple[Path, ...]
    # What the user should know about the files, as sentences.
    notes: tuple[str, ...] = ()


def export_study(
    study: Study,
    request: ExportRequest,
    render: Render | None = None,
    before_saving: Callable[[], object] | None = None,
) -> ExportResult:
    """Write the files under hidden names and then rename them. If `before_saving` raises in between, none appears."""
    _check_study(study, request)
    files, notes = destinations_of(request), []
    folder = None if request.split_files is None else Path(request.split_files).expanduser()
    splits = split_destinations(study, folder) if folder else []
    sources = [source.path for source in study.table.sources]
    sources += [Path(study.settings.area).expanduser()] if study.settings.area else []
    check_destinations(request, sources, study.settings.keep_from, splits)
    with Staging() as staging:
        for file in files:
            report_progress(f"Writing the {file.content}")
            with staging.open(file.path) as staged, packed_as_named(staged, file.path) as stream:
                notes += _write(stream, file, study, request, render)
        if folder:
            notes += write_split_files(staging, folder, study, request.exact_text)
        if before_saving:
            before_saving()
        # The last chance to cancel, and to notice a file that has appeared in the meantime.
        report_progress("Saving", 1)
        check_destinations(request, sources, study.settings.keep_from, splits)
        staging.commit()
    return ExportResult(tuple(file.path for file in (*files, *splits)), tuple(notes))


def _check_study(study: Study, request: ExportRequest) -> None:
    if not study.passed and (request.out or request.lookup or request.split_files):
        raise InputError(
            "These folds failed their checks, so they are not written as a labelled table, a lookup or split files. "
            "The report can be written, and says what failed."
        )
    if request.lookup and (reason := why_no_lookup(study)):
        raise InputError(f"{reason} Write the labelled table instead.")
    if request.split_files and (reason := why_no_split_files(study)):
        raise InputError(f"{reason} Write the labelled table instead.")


def _write(
    stream: BinaryIO, file: Destination, study: Study, request: ExportRequest, render: Render | None
) -> list[str]:
    match file.content:
        case "labelled table":
            return write_labelled(stream, file, study, request.exact_text)
        case "lookup table":
            return write_lookup(stream, file, study, request.exact_text)
        case "report":
            from foldstudio.export.report import report_bytes  # Loads Qt.

            stream.write(report_bytes(study, file.suffix, request.show_ids, render, request.out, request.appendix))
        case "project":
            from foldstudio.project.project import project_bytes

            stream.write(project_bytes(study, file.path))
    return []
