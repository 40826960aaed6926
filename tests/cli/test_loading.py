"""The command loads the slow libraries only when it needs them."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

SCRIPT = (
    "import sys; from foldstudio.cli.main import main; status = main(); "
    "print(status, sorted({'pandas', 'scipy.special'} & set(sys.modules)))"
)


@pytest.fixture
def claims(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    losses = np.random.default_rng(0).random(300).round(9)
    frame = pd.DataFrame({"policy": [f"P{row // 3}" for row in range(300)], "loss": losses})
    frame.to_csv("claims.csv", index=False)
    return frame


def make(out):
    line = f"make claims.csv --group policy --outcome loss --out {out}"
    return subprocess.run([sys.executable, "-c", SCRIPT, *line.split()], capture_output=True, text=True).stdout


def test_csv_to_csv_needs_neither_pandas_nor_scipy(claims):
    assert make("folds.csv").splitlines()[-1] == "0 []"


def test_a_writer_that_needs_pandas_still_gets_it(claims):
    make("folds.dta")
    pd.testing.assert_frame_equal(pd.read_stata("folds.dta")[["policy", "loss"]], claims, check_dtype=False)
