"""The shell command that gives a study again."""

import os
import re
import shlex
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from types import MappingProxyType

from foldstudio.base.remedy import option_for
from foldstudio.study.splitter_code import splitter_name
from foldstudio.study.study import Study

_PATHS = {"keep_from", "out", "lookup", "report", "project"}


def command_for(study: Study, request: Mapping[str, object] = MappingProxyType({}), folders: bool = True) -> str:
    """`request` adds export options. Without `folders`, files go by their names alone, as in a report."""
    source = study.table.source
    file = (str(source.path) if folders else source.path.name) if source else "data.csv"
    words = ["foldstudio", "audit" if study.settings.fold_column else "make"]
    words.append(f"./{file}" if file.startswith("-") else file)
    for name, value in {**study.settings.given(), **_defaults_in_force(study), **request}.items():
        words += _option(name, value, folders)
    quote: Callable[[str], str] = _quote_for_powershell if os.name == "nt" else shlex.quote
    return " ".join(map(quote, words))


def _defaults_in_force(study: Study) -> dict[str, object]:
    """Spelled out, so that the command still means the same if a default changes."""
    choices = study.choices
    scoring: dict[str, object] = {"metric": choices.metric, "unit": choices.unit}
    if study.settings.fold_column or study.settings.method:
        return scoring
    return {"method": choices.method, **scoring}


def _option(name: str, value: object, folders: bool) -> Iterator[str]:
    option = option_for(name)
    if value is True:
        yield option
        return
    if name == "shares" and isinstance(value, tuple):
        value = ",".join(f"{share:g}" for share in value)
    elif name == "splitter" and not (folders and isinstance(value, str)):
        value = splitter_name(value) if isinstance(value, str) else f"splitter.py:{splitter_name(value)}"
    for one in value if isinstance(value, tuple) else (value,):
        text = Path(one).name if name in _PATHS and not folders else "tab" if one == "\t" else str(one)
        yield from (f"{option}={text}",) if text.startswith("-") else (option, text)


def _quote_for_powershell(word: str) -> str:
    if re.fullmatch(r"[\w./:\\=-]+", word):
        return word
    # PowerShell takes the typographic single quotes for plain ones.
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
