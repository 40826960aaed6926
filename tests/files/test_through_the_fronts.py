"""Projects, lookups and the report's code work on the formats of statistics programs, archives and web pages."""

import warnings
import zipfile

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from foldstudio import make_folds
from foldstudio.project.project import open_project

FRAME = pd.DataFrame({"id": np.arange(40) // 2 + 100, "sick": [1, 1, 2, 1, 9] * 8, "guess": [1, 2] * 20})
LABELS = {"sick": {1: "No", 2: "Yes", 9: "Unknown"}}


def write_zip(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("a.csv", "x\n1\n")
        archive.writestr("b.csv", FRAME.to_csv(index=False))


WRITERS = {
    "in.sav": lambda path: pyreadstat.write_sav(FRAME, path, variable_value_labels=LABELS),
    "in.dta": lambda path: FRAME.to_stata(path, write_index=False, value_labels=LABELS),
    "in.xpt": lambda path: pyreadstat.write_xport(FRAME, path),
    "in.csv.gz": lambda path: FRAME.to_csv(path, index=False),
    "in.xls": lambda path: FRAME.to_html(path, index=False),
    "in.zip": write_zip,
}


@pytest.fixture(autouse=True)
def without_notes():
    with warnings.catch_warnings(action="ignore"):
        yield


@pytest.mark.parametrize("name", WRITERS)
def test_a_project_reopens_even_if_its_data_was_saved_again(tmp_path, name):
    WRITERS[name](path := tmp_path / name)
    folds = make_folds(
        path, group="id", outcome="sick", outcome_kind="class", member="b.csv" if name == "in.zip" else None
    )
    folds.export(project=tmp_path / "a.foldstudio")
    for _ in range(2):
        study = open_project(tmp_path / "a.foldstudio")
        assert study.passed
        assert study.data.outcome.labels == folds._study.data.outcome.labels
        with path.open("ab") as file:
            file.write({"in.xls": b"\n", "in.zip": b"\0", "in.csv.gz": b"\0"}.get(name, b""))


@pytest.mark.parametrize("suffix", [".sav", ".dta", ".xpt"])
def test_a_lookup_keeps_the_folds(tmp_path, suffix):
    WRITERS["in.sav"](path := tmp_path / "in.sav")
    make_folds(path, group="id", seed=1).export(lookup=tmp_path / f"ids{suffix}", out=tmp_path / "a.csv")
    make_folds(path, group="id", seed=2, keep_from=tmp_path / f"ids{suffix}").export(out=tmp_path / "b.csv")
    assert (tmp_path / "a.csv").read_text() == (tmp_path / "b.csv").read_text()


def test_predicted_classes_may_be_stored_values(tmp_path):
    pyreadstat.write_sav(FRAME, path := tmp_path / "in.sav", variable_value_labels=LABELS, missing_ranges={"sick": [9]})
    folds = make_folds(path, group="id", outcome="sick", prediction="guess", metric="error-rate", unit="record")
    known = FRAME[FRAME["sick"] != 9]
    assert folds.summary()["predictions"]["guess"]["record"] == pytest.approx((known["sick"] != known["guess"]).mean())
