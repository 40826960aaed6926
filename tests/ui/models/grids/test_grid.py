import datetime
import decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from foldstudio.base.errors import InputError
from foldstudio.files.read import read_table
from foldstudio.settings.settings import Settings
from foldstudio.study.make import make_study
from foldstudio.table.frames import table_from_frame
from foldstudio.ui.models.grids.data_grid import data_grid
from foldstudio.ui.models.grids.grid import Query, select
from foldstudio.ui.models.grids.groups_grid import groups_grid
from foldstudio.ui.models.grids.pasting import MOST_COPIED_CELLS, as_pasted

# Each holds its middle value, a blank, its largest and its smallest.
COLUMNS = {
    "number as text": pa.array(["9", None, "10", "-1"]),
    "date as text": pa.array(["30/01/2020", None, "01/02/2020", "31/12/2019"]),
    "slips": pa.array(["b", None, "c", "a"]),
    "half": pa.array(np.array([2, np.nan, 10, 1], np.float16)),
    "decimal": pa.array([decimal.Decimal(2), None, decimal.Decimal(10), decimal.Decimal(1)]),
    "date": pa.array([datetime.date(2020, 1, day) if day else None for day in (2, 0, 3, 1)]),
    "category": pa.array(["b", None, "c", "a"]).dictionary_encode(),
    "list": pa.array([[2], None, [3], [1]]),
}


def shown(grid):
    return {column.name: column.texts(np.arange(len(grid.row_numbers))) for column in grid.columns}


@pytest.mark.parametrize("name", COLUMNS)
def test_any_column_sorts_by_value_with_blanks_last(tmp_path, name):
    pq.write_table(pa.table(COLUMNS), tmp_path / "kinds.parquet")
    grid = data_grid(read_table(tmp_path / "kinds.parquet"))
    assert select(grid, Query(sort_by=name)).tolist() == [3, 0, 2, 1]
    assert select(grid, Query(sort_by=name, descending=True)).tolist() == [2, 0, 3, 1]
    assert select(grid, Query(sort_by=name, search="no such text")).tolist() == []
    assert shown(grid)[name][1] == ""


def test_a_groups_figures_are_per_exposure_and_leave_out_missing_outcomes():
    frame = pd.DataFrame({"id": list("aabbc"), "loss": [2, 4, 9, None, 1], "years": [1, 3, 2, 5, 1]})
    study = make_study(table_from_frame(frame), Settings(group="id", outcome="loss", weight="years", folds=2))
    groups = shown(groups_grid(study, 0))
    assert groups["Total years"] == ["4", "7", "1"]
    assert groups["Mean loss per years"] == ["1.5", "4.5", "1"]
    assert groups["Total loss"] == ["6", "9", "1"]


def test_a_group_in_several_folds_shows_them_all():
    frame = pd.DataFrame({"id": list("aaaab"), "fold": [1, 2, 3, 2, 2]})
    grid = groups_grid(make_study(table_from_frame(frame), Settings(group="id", fold_column="fold")), 0)
    assert shown(grid)["Folds"] == ["1, 2, 3", "2"]
    assert [select(grid, Query(fold=fold)).tolist() for fold in range(3)] == [[0], [0, 1], [0]]


def test_too_much_to_copy_is_refused():
    grid = data_grid(table_from_frame(pd.DataFrame({"id": ["a"]})))
    with pytest.raises(InputError, match="Export the table instead"):
        as_pasted(grid.columns, np.zeros(MOST_COPIED_CELLS + 1, int), with_header=False)
