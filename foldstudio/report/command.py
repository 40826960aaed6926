"""The shell command that gives a study again."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType
from typing import Any

from foldstudio.base.settings.remedy import CHOOSE, Remedy, option_words
from foldstudio.base.system.shells import shell_lines, shell_phrase
from foldstudio.settings.applicability import without_inapplicable
from foldstudio.settings.cover import COVER
from foldstudio.study.custom import splitter_name
from foldstudio.study.study import Study

_PATHS = {"keep_from", "area", "out", "lookup", "split_files", "report", "project"}


def command_for(study: Study, folders: bool = True) -> str:
    """Return the command for a POSIX shell, or on Windows for PowerShell."""
    return next(iter(shell_lines(command_words(study, folders=folders)).values()))


def command_words(
    study: Study, request: Mapping[str, object] = MappingProxyType({}), folders: bool = True
) -> list[str]:
    """`request` adds export options. Without `folders`, files go by their names alone, as in a report."""
    table = study.table
    # A table from memory is to be saved as one file, which then holds any parts as a column.
    parts = table.parts if table.is_from_files else ()
    titles = [part.title for part in parts] or [table.title]
    files = ([str(one.path) for one in table.sources] if folders else titles) if table.is_from_files else ["data.csv"]
    # A report shows its title, author and note elsewhere.
    settings = study.settings if folders else study.settings.without(COVER)
    words = ["foldstudio", "audit" if study.settings.fold_column else "make"]
    words += [f"./{file}" if file.startswith("-") else file for file in files]
    given = settings.given()
    if parts:
        given = {"parts": ",".join(part.name for part in parts), **settings.without(["fold_column"]).given()}
    for name, value in {**given, **_defaults_in_force(study), **request}.items():
        words += option_words(name, _as_typed(name, value, folders))
    return words


def remedy_for_shell(remedy: Remedy, study: Study | None) -> str:
    """The option to paste, or the whole command where the remedy turns making folds into an audit."""
    if study is None or remedy.setting != "fold_column" or study.settings.fold_column:
        return remedy.as_option()
    columns = ("COLUMN",) if remedy.value is CHOOSE else remedy.value
    changes: dict[str, Any] = {"fold_column": columns, "folds": None, "seed": None, "keep_from": None}
    audit = without_inapplicable(replace(study.settings, **changes))
    return shell_phrase(command_words(replace(study, settings=audit)))


def _defaults_in_force(study: Study) -> dict[str, object]:
    """Spelled out, so that the command still means the same if a default changes."""
    choices = study.choices
    scoring: dict[str, object] = {"metric": choices.metric, "unit": choices.unit} if study.data.outcome else {}
    if study.data.outcome and study.data.outcome.exposure is not None:
        scoring["outcome_is"] = study.data.outcome_is
    if study.settings.fold_column or study.settings.method:
        return scoring
    return {"method": choices.method, **scoring}


def _as_typed(name: str, value: object, folders: bool) -> object:
    if name == "splitter" and not (folders and isinstance(value, str)):
        return splitter_name(value) if isinstance(value, str) else f"splitter.py:{splitter_name(value)}"
    if name in _PATHS and not folders:
        return tuple(Path(str(one)).name for one in (value if isinstance(value, tuple) else (value,)))
    return value
