"""Reads several files or frames as the parts of one table, and fits a study's settings to them."""

import os
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from foldstudio.base.errors import InputError
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import listing, quoted
from foldstudio.existing_folds.parts.names import part_names
from foldstudio.existing_folds.parts.stack import ONE_FILE_SETTINGS, stacked
from foldstudio.files.formats import FILE_SETTINGS, detect_format
from foldstudio.files.read import explained_faults, read_table, settings_for_format
from foldstudio.settings.settings import Settings
from foldstudio.table.cells.as_text import is_text
from foldstudio.table.ids.column import read_id_column
from foldstudio.table.ids.damage import refuse_rounded_ids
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
        if name in ONE_FILE_SETTINGS or (name in FILE_SETTINGS and not any(name in one for one in usable.values())):
            why = (
                "it counts the rows of one file"
                if name in ONE_FILE_SETTINGS
                else "none of these tables has a use for it"
            )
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
        return settings_for_format(detect_format(path))


def _refuse_repeats(paths: list[Path]) -> None:
    for one, other in combinations(paths, 2):
        if one.exists() and other.exists() and one.samefile(other):
            raise InputError(f"The file {quoted(str(other), 200)} is given twice. Each part needs its own file.")


def auditing_parts(table: Table, settings: Settings) -> Settings:
    """Return the settings with the column of parts as the fold column. Refuse a part that lacks an ID or the time."""
    if settings.fold_column not in ((), table.names[-1:]):
        message = "Each of these tables is a part, so there is no fold column to name."
        raise InputError(message, Remedy("Do without it", "fold_column", None))
    ids = [table.column(name).name for name in (*settings.group, *settings.link)]
    for part in table.parts:
        for name in (*ids, *([table.column(settings.time).name] if settings.time else [])):
            if name not in part.own_names:
                own = listing([quoted(one) for one in part.table.names], most=12)
                raise InputError(
                    f"{quoted(part.title)} has no column {quoted(name)}, which every part needs in order to be "
                    f"checked against the others. Its columns are {own}."
                )
            column = part.table.column(part.own_names[name])
            # Stacking can turn numbers into text, which no longer shows that they were rounded.
            if name in ids and not settings.exact_ids and (column.typed is not None or not is_text(column.cells)):
                with part.naming_faults():
                    refuse_rounded_ids(part.table, read_id_column(part.table, column.name))
    return replace(settings, fold_column=table.names[-1:])
