"""These are the API's entry points. Their keywords have the names of the command line's options."""

import os
import warnings
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from foldstudio.api.folds import Folds
from foldstudio.api.keywords import settings_from
from foldstudio.base.errors import InputError
from foldstudio.files import read
from foldstudio.files.formats import FILE_SETTINGS
from foldstudio.study.fitting.fit import fitted
from foldstudio.study.make import make_study
from foldstudio.study.project import project
from foldstudio.study.settings.settings import Settings
from foldstudio.study.study import Study
from foldstudio.table.frames import table_from_frame
from foldstudio.table.read_settings import ReadSettings
from foldstudio.table.table import Table

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["Folds", "audit_folds", "make_folds", "open_project", "read_table"]

Data: TypeAlias = "pd.DataFrame | Table | str | os.PathLike[str]"


def read_table(path: str | os.PathLike[str], **settings: Any) -> Table:
    """Read a spreadsheet with its IDs intact. Keywords such as `sheet` overrule what is found."""
    return read.read_table(Path(path), settings_from(ReadSettings, settings))


def make_folds(data: Data, **settings: Any) -> Folds:
    """Make and check folds for a DataFrame, a file, or a table from `read_table`."""
    return _folds(data, settings_from(Settings, settings))


def audit_folds(data: Data, *, fold_column: str | list[str], **settings: Any) -> Folds:
    """Check the folds in `fold_column`, and score each `prediction` column on them."""
    return _folds(data, settings_from(Settings, {**settings, "fold_column": fold_column}))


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
        if reading.given():
            raise InputError(f"This table is already read. Pass {', '.join(reading.given())} to read_table instead.")
        return _with_models(make_study(data, replace(settings, **data.settings.given())))
    if about_files := reading.given().keys() & FILE_SETTINGS:
        raise InputError(f"A DataFrame has no use for {', '.join(sorted(about_files))}, which is for reading a file.")
    return _with_models(make_study(table_from_frame(data, reading), settings, data), data.index)


def _with_models(study: Study, index: "pd.Index[Any] | None" = None) -> Folds:
    return Folds(fitted(study, warnings.warn), index)
