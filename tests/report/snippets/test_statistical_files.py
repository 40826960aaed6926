"""The report's Python code reads a labelled file of SPSS, Stata or SAS, and finds the report's splits and score."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from foldstudio.files.read import read_table
from foldstudio.settings.settings import Settings
from foldstudio.study.make import make_study
from tests.files.statistical.sas_files import write_sas7bdat
from tests.report.snippets.test_snippets import as_lists, run_python


@pytest.mark.parametrize("suffix", [".sav", ".dta", ".xpt", ".csv.gz"])
@pytest.mark.parametrize("share", [None, 0.2])
def test_the_code_reads_stored_values(tmp_path, monkeypatch, suffix, share):
    monkeypatch.chdir(tmp_path)
    frame = pd.DataFrame({"id": np.arange(60) // 2, "sick": [1, 1, 2, 1, 9] * 12})
    pyreadstat.write_sav(
        frame, "in.sav", variable_value_labels={"sick": {1: "No", 2: "Yes"}}, missing_ranges={"sick": [9]}
    )
    study = make_study(read_table("in.sav"), Settings(group=("id",), outcome="sick", folds=3, test_share=share))
    splits, score = run_python(study, f"out{suffix}")
    assert splits == as_lists(study.plan.splits())
    assert score == pytest.approx(-(0.25 * np.log(0.25) + 0.75 * np.log(0.75)), abs=0.02)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_code_reads_a_copy_in_its_encoding_and_under_its_new_names(tmp_path, monkeypatch, encoding):
    monkeypatch.chdir(tmp_path)
    columns = {"Policy no": np.arange(60) // 2, "Paid out": np.arange(60), "town": ["Saint-Père"] * 60}
    table = read_table(write_sas7bdat(tmp_path / "in.sas7bdat", columns, encoding=encoding))
    study = make_study(table, Settings(group=("Policy no",), outcome="Paid out", folds=3))
    assert run_python(study, "out.xpt")[0] == as_lists(study.plan.splits())
