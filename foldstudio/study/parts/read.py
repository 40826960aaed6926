"""Reads several files or frames as the parts of one table."""

import os
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

from foldstudio.base.errors import InputError
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import quoted
from foldstudio.files.formats import FILE_SETTINGS, detect_format
from foldstudio.files.read import applicable_settings, explained_faults, read_table
from foldstudio.study.parts.names import part_names
from foldstudio.study.parts.stack import ROW_SETTINGS, stacked
from foldstudio.table.read_settings import ReadSettings
from foldstudio.table.table import Table


def read_parts(data: Sequence[Path | Table], given: str | Sequence[str] | None, settings: ReadSettings) -> Table:
    """Read and stack the parts. Each setting goes to the files whose format has a use for it."""
    if len(data) < 2:
        raise InputError("An audit of separate parts needs at least two tables, such as one to train and one to test.")
    paths = [one if isinstance(one, Path) else one.source.path if one.source else None for one in data]
    _refuse_repeats([path for path in paths if path])
    titles = titles_of(paths)
    names = part_names(titles, paths, given)
    usable = {one: _usable(one) for one in data if isinstance(one, Path)}
    for name in sorted(settings.given()):
        if name in ROW_SETTINGS or (name in FILE_SETTINGS and not any(name in one for one in usable.values())):
            why = "it counts the rows of one file" if name in ROW_SETTINGS else "none of these tables has a use for it"
            message = f"{quoted(settings.declarations()[name].label)} does not apply here: {why}."
            raise InputError(message, Remedy("Do without it", name, None))
    tables = [
        read_table(one, settings.without(settings.given().keys() - usable[one])) if isinstance(one, Path) else one
        for one in data
    ]
    return stacked(tables, names, titles, settings)


def titles_of(paths: Sequence[Path | None]) -> list[str]:
    """Name each file, with its folders if two share a name. A table from memory goes by its place."""
    files = [Path(os.path.normpath(path.absolute())) for path in paths if path]
    depth = 1
    while len({file.parts[-depth:] for file in files}) < len(set(files)):
        depth += 1
    shown = (Path(*file.parts[-depth:]).as_posix() for file in files)
    return [next(shown) if path else f"table {place}" for place, path in enumerate(paths, 1)]


def _usable(path: Path) -> frozenset[str]:
    with explained_faults(path):
        return applicable_settings(detect_format(path))


def _refuse_repeats(paths: list[Path]) -> None:
    for one, other in combinations(paths, 2):
        if one.exists() and other.exists() and one.samefile(other):
            raise InputError(f"The file {quoted(str(other), 200)} is given twice. Each part needs its own file.")
