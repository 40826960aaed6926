"""SAS files of any program are read right, and their copies take any column."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from foldstudio import InputError, make_folds
from foldstudio.base.progress import Cancelled, watched_by
from foldstudio.files.read import read_table
from tests.files.statistical.sas_files import write_sas7bdat
from tests.files.statistical.test_statistical import IDS, READERS, WRITERS, cells, exported

HERE = Path(__file__).parent


def test_files_that_other_programs_wrote_have_each_columns_own_values():
    table = read_table(HERE / "haven.sas7bdat")
    assert [cells(table, name)[:3] for name in table.names] == [[1, 1, 2], [0.1, 0.2, 0.3], [101, 102, 103]]
    assert cells(read_table(HERE / "stat_transfer.sas7bdat"), "AGE")[:3] == [30, 31, 32]


def test_a_long_read_can_be_cancelled_and_a_cut_file_is_refused(tmp_path):
    path = write_sas7bdat(tmp_path / "in.sas7bdat", {"id": [1.0] * 300_000})

    def cancel(_activity, done):
        if done:
            raise Cancelled

    with watched_by(cancel), pytest.raises(Cancelled):
        read_table(path)
    path.write_bytes(path.read_bytes()[:-4096])
    with pytest.raises(InputError, match="cut off"):
        read_table(path)


def test_a_sas_name_that_a_transport_file_forbids_is_changed_and_kept_as_the_label(tmp_path):
    columns = {"id": IDS, "Car age": [3] * 24, "Car_age": [4] * 24, "Prämie": [5] * 24, "2020": ["a"] * 24}
    path = write_sas7bdat(tmp_path / "in.sas7bdat", columns, labels={"2020": "Last year"}, encoding="cp1252")
    new, dictionary = pyreadstat.read_xport(exported(path, "out.xpt"), encoding="cp1252")
    assert new.iloc[0, 1:-1].to_dict() == {"Car_age_2": 3, "Car_age": 4, "Pramie": 5, "v2020": "a"}
    assert dictionary.column_labels[1:-1] == ["Car age", None, "Prämie", "Last year"]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("suffix", [".sas7bdat", ".xpt", ".dta", ".sav"])
def test_a_file_with_short_names_takes_predictions_for_classes_of_any_name(tmp_path, suffix):
    rng, path = np.random.default_rng(0), tmp_path / f"in{suffix}"
    columns = {"id": np.arange(90.0) // 2, "x": rng.normal(size=90), "y": ["very low", "mid", "5+"] * 30}
    if suffix == ".sas7bdat":
        write_sas7bdat(path, columns, labels={"x": "Dose"})
    else:
        options = {"file_format_version": 5} if suffix == ".xpt" else {}
        WRITERS[suffix](pd.DataFrame(columns), path, column_labels={"x": "Dose"}, **options)
    folds = make_folds(path, group="id", outcome="y", folds=3, fit="linear")
    out = tmp_path / f"out{suffix.replace('sas7bdat', 'xpt')}"
    for one in (out, tmp_path / "out.csv"):
        folds.export(out=one)
    new, dictionary = READERS[out.suffix](out)
    assert (list(new)[:4], dictionary.column_labels[1]) == (["id", "x", "y", "fold"], "Dose")
    assert "predicted_linear_very_low" in new
    np.testing.assert_allclose(new.drop(columns="y"), pd.read_csv(tmp_path / "out.csv").drop(columns="y"))
