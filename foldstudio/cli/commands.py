"""inspect, make, audit and verify."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.system.side_thread import on_side_thread
from foldstudio.base.words import printable
from foldstudio.cli.terminal import show, wrapped
from foldstudio.cli.text import study_text, table_text
from foldstudio.existing_folds.parts.read import read_parts
from foldstudio.export.destinations import check_destinations
from foldstudio.export.export import ExportResult, export_study
from foldstudio.export.request import ExportRequest
from foldstudio.files.read import read_table
from foldstudio.project.project import DataChanged, DataMoved, open_project
from foldstudio.report.summary.summary import findings_summary, study_summary, table_summary
from foldstudio.settings.applicability import refuse_senseless
from foldstudio.settings.corrections import ColumnSettings
from foldstudio.settings.settings import Settings
from foldstudio.study.fitting.fit import fitted
from foldstudio.study.make import make_study
from foldstudio.study.study import Study
from foldstudio.suggestions.columns import suggest_columns
from foldstudio.table.columns.kinds import refuse_impossible_kinds
from foldstudio.table.read_settings import ReadSettings

# Steps that overlap raise the peak memory by up to a fifth, which a larger table can ill afford.
_MOST_ROWS_OVERLAPPED = 2_000_000


@dataclass(frozen=True)
class _Result:
    """Holds a command's answer in two forms, of which only the one that is asked for is worked out."""

    summary: Callable[[], dict[str, Any]]
    text: Callable[[], str]
    passed: bool = True

    def printed(self, as_json: bool) -> str:
        return json.dumps(self.summary(), allow_nan=False) if as_json else printable(self.text())


def run_command(parsed: Namespace) -> int:
    command = {"inspect": _inspect, "make": _make_or_audit, "audit": _make_or_audit, "verify": _verify}
    result = command[parsed.command](parsed)
    show(result.printed(parsed.json), sys.stdout)
    return 0 if result.passed else 1


def _announce(sentence: str) -> None:
    show(wrapped(f"{sentence} Press Ctrl+C to stop."), sys.stderr)


def _inspect(parsed: Namespace) -> _Result:
    table = read_table(Path(parsed.file), ReadSettings.taken_from(parsed))
    table = table.with_kinds(ColumnSettings.taken_from(parsed).kind)
    refuse_impossible_kinds(table)
    first = suggest_columns(table).first
    summary = table_summary(table) | {"suggested": first.summary()}
    return _Result(lambda: summary, lambda: table_text(table, summary, first))


def _make_or_audit(parsed: Namespace) -> _Result:
    path, settings, request = Path(parsed.file), Settings.taken_from(parsed), ExportRequest.taken_from(parsed)
    paths, reading = [path, *map(Path, parsed.more_files)], ReadSettings.taken_from(settings)
    if parsed.command == "make" and parsed.more_files:
        raise InputError(
            f"Folds are made from one file, and {len(paths)} were given. Put their rows into one file, or check "
            "them as the parts of a split with foldstudio audit."
        )
    has_parts = parsed.command == "audit" and bool(parsed.more_files or parsed.parts)
    if parsed.command == "audit" and not (settings.fold_column or has_parts):
        raise InputError(
            "Say which column holds the folds to audit, or give a file for each part.", Remedy("Name it", "fold_column")
        )
    if not has_parts:
        refuse_senseless(settings)
    check_destinations(request, paths, settings.keep_from)
    table = read_parts(paths, parsed.parts, reading) if has_parts else read_table(path, reading)
    study = fitted(make_study(table, settings), _announce)
    if not study.passed:
        request = request.without(["out", "lookup", "split_files"])

    def result(exported: ExportResult) -> _Result:
        files = {"written": [str(path) for path in exported.written], "notes": list(exported.notes)}
        closing = "\n".join([*(f"Wrote {path}" for path in exported.written), *map(wrapped, exported.notes)])
        return _Result(
            lambda: study_summary(study) | files, lambda: study_text(study, parsed.verbose, closing), study.passed
        )

    return result(_export(study, request, lambda: result(ExportResult(())).printed(parsed.json)))


def _export(study: Study, request: ExportRequest, rehearse: Callable[[], object]) -> ExportResult:
    """Search for leaks on a second core while this one scores and writes.

    No file appears until both are done, and `rehearse` has shown that the answer can be given.
    """
    if len(study.table) > _MOST_ROWS_OVERLAPPED:
        # These need the most memory, so they come before the search, which keeps some.
        _ = study.fingerprint, study.scores
        rehearse()
        return export_study(study, request)
    with on_side_thread(lambda: study.searched) as finish_search:

        @cache
        def finish() -> None:
            _ = study.fingerprint
            finish_search()
            rehearse()

        # These can refuse the input, which should not have to wait for a long write. The findings come second, since
        # they read some of the columns that the search is reading.
        _ = study.scores, study.findings_before_search
        if request.report or request.project:
            # They hold the search's result, and Qt must not be loaded beside another thread.
            finish()
        return export_study(study, request, before_saving=finish)


def _verify(parsed: Namespace) -> _Result:
    try:
        study = open_project(Path(parsed.file), Path(parsed.data) if parsed.data else None, parsed.same_data)
    except DataMoved as moved:
        raise InputError(moved.message, Remedy("Name the file", "data")) from moved
    except DataChanged as changed:
        finding = Finding("data-changed", "error", changed.explained(Remedy.as_option))
        summary = {"passed": False, "same_data": False, "findings": findings_summary([finding])}
        return _Result(lambda: summary, lambda: wrapped(finding.message, "FAILED  "), passed=False)
    study = fitted(study, _announce)
    same = "The data in use is unchanged since the project was saved."
    if any(finding.code == "data-unconfirmed" for finding in study.planning_findings):
        same = "The stored folds fit the data's IDs."
    return _Result(
        lambda: {"same_data": True, **study_summary(study)},
        lambda: study_text(study, parsed.verbose, same),
        study.passed,
    )
