"""These are the API's entry points. Their keywords have the names of the command line's options."""

import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import pandas as pd

from foldstudio.api.folds import Folds
from foldstudio.api.other_frames import as_pandas
from foldstudio.base.errors import InputError
from foldstudio.base.settings.remedy import Remedy
from foldstudio.existing_folds.parts.read import read_parts
from foldstudio.files import read
from foldstudio.files.formats import FILE_SETTINGS
from foldstudio.project import project
from foldstudio.settings.settings import Settings
from foldstudio.study.fitting.fit import fitted
from foldstudio.study.make import make_study
from foldstudio.study.study import Study
from foldstudio.table.frames import table_from_frame
from foldstudio.table.read_settings import ReadSettings
from foldstudio.table.table import Table

__all__ = ["Folds", "audit_folds", "make_folds", "open_project", "read_table"]


class ArrowData(Protocol):
    """A polars frame or an Arrow table."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


Data: TypeAlias = "pd.DataFrame | ArrowData | Table | str | os.PathLike[str]"


def read_table(path: str | os.PathLike[str], **settings: Any) -> Table:
    """Read a spreadsheet with its IDs intact. Keywords such as `sheet` overrule what is found."""
    return read.read_table(Path(path), ReadSettings.from_keywords(settings))


def make_folds(data: Data, **settings: Any) -> Folds:
    """Make and check folds for a pandas or polars frame, an Arrow table, a file, or a table from `read_table`."""
    if isinstance(data, list | tuple) and data and all(isinstance(one, str | os.PathLike) for one in data):
        raise InputError("Folds are made from one table. Put the rows into one, or check the files with audit_folds.")
    return _folds(data, Settings.from_keywords(settings))


def audit_folds(
    data: "Data | Sequence[Data] | Mapping[str, Data]",
    *,
    fold_column: str | list[str] | None = None,
    parts: str | Sequence[str] | None = None,
    **settings: Any,
) -> Folds:
    """Check the folds in `fold_column`, and score each `prediction` column on them.

    Parts that are kept apart come as a dict of name to data, or as a list, named by `parts` or by the files' names.
    """
    chosen = Settings.from_keywords({**settings, "fold_column": fold_column})
    if isinstance(data, Mapping):
        if parts is not None:
            raise InputError("The dict's keys name the parts.", Remedy("Do without it", "parts", None))
        return _of_parts(list(data.values()), list(data), chosen)
    if isinstance(data, Sequence) and not isinstance(data, str):
        return _of_parts(data, parts, chosen)
    if parts is not None or not chosen.fold_column:
        message = "For one table, say which column holds the folds to audit. Separate parts go in a list or a dict."
        raise InputError(message, Remedy("Name it", "fold_column"))
    return _folds(data, chosen)


def _of_parts(data: Sequence[Data], names: str | Sequence[str] | None, settings: Settings) -> Folds:
    reading = ReadSettings.taken_from(settings)

    def readable(one: Data) -> Path | Table:
        if isinstance(one, str | os.PathLike):
            return Path(one)
        if isinstance(one, Table):
            _refuse_reading_again(reading)
            return one
        return table_from_frame(as_pandas(one), reading.without(FILE_SETTINGS))

    return _with_models(make_study(read_parts([readable(one) for one in data], names, reading), settings))


def open_project(
    path: str | os.PathLike[str], data: str | os.PathLike[str] | None = None, *, same_data: bool = False
) -> Folds:
    """Open the folds stored in a project.

    `data` says where its data file is, if that has moved. `same_data` vouches that the data of a project of
    release 1.0.0 was only saved again.
    """
    return _with_models(project.open_project(Path(path), None if data is None else Path(data), same_data))


def _folds(data: Data, settings: Settings) -> Folds:
    reading = ReadSettings.taken_from(settings)
    if isinstance(data, str | os.PathLike):
        return _with_models(make_study(read.read_table(Path(data), reading), settings))
    if isinstance(data, Table):
        _refuse_reading_again(reading)
        return _with_models(make_study(data, replace(settings, **data.settings.given())))
    if about_files := reading.given().keys() & FILE_SETTINGS:
        raise InputError(f"A DataFrame has no use for {', '.join(sorted(about_files))}, which is for reading a file.")
    frame = as_pandas(data)
    study = make_study(table_from_frame(frame, reading), settings, frame if frame is data else None)
    return _with_models(study, frame.index)


def _refuse_reading_again(reading: ReadSettings) -> None:
    if reading.given():
        raise InputError(f"This table is already read. Pass {', '.join(reading.given())} to read_table instead.")


def _with_models(study: Study, index: "pd.Index[Any] | None" = None) -> Folds:
    return Folds(fitted(study, warnings.warn), index)
