"""Writes every file that a request asks for, or none of them."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from foldstudio.base.errors import InputError
from foldstudio.base.progress import report_progress
from foldstudio.export.labelled import write_labelled
from foldstudio.export.lookup import why_no_lookup, write_lookup
from foldstudio.export.request import ExportRequest
from foldstudio.export.targets import Target, TargetExists, check_targets, targets_of
from foldstudio.files.writing.staging import Staging
from foldstudio.study.study import Study

__all__ = ["ExportResult", "TargetExists", "check_targets", "export_study"]

# Turns a chart into an image. Its types are Qt's, which only a report loads.
Render = Callable[[Any], Any]


@dataclass(frozen=True)
class ExportResult:
    written: tuple[Path, ...]
    # What the user should know about the files, as sentences.
    notes: tuple[str, ...] = ()


def export_study(study: Study, request: ExportRequest, render: Render | None = None) -> ExportResult:
    source = study.table.source.path if study.table.source else None
    check_targets(request, source, study.settings.keep_from)
    _check_study(study, request)
    targets, notes = targets_of(request), []
    with Staging() as staging:
        for target in targets:
            report_progress(f"Writing the {target.content}")
            with staging.open(target.path) as stream:
                notes += _write(stream, target, study, request, render)
        # The last chance to cancel, and to notice a file that has appeared in the meantime.
        report_progress("Saving", 1)
        check_targets(request, source, study.settings.keep_from)
        staging.commit()
    return ExportResult(tuple(target.path for target in targets), tuple(notes))


def _check_study(study: Study, request: ExportRequest) -> None:
    if not study.passed and (request.out or request.lookup):
        raise InputError(
            "These folds failed their checks, so they are not written as a labelled table or a lookup. "
            "The report can be written, and says what failed."
        )
    if request.lookup and (reason := why_no_lookup(study)):
        raise InputError(f"{reason} Write the labelled table instead.")


def _write(stream: BinaryIO, target: Target, study: Study, request: ExportRequest, render: Render | None) -> list[str]:
    match target.content:
        case "labelled table":
            return write_labelled(stream, target, study, request.exact_text)
        case "lookup table":
            return write_lookup(stream, target, study, request.exact_text)
        case "report":
            from foldstudio.export.report import report_bytes  # Loads Qt.

            stream.write(report_bytes(study, target.suffix, request.show_ids, render))
        case "project":
            from foldstudio.study.project import project_bytes

            stream.write(project_bytes(study, target.path))
    return []
