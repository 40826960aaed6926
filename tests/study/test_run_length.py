import numpy as np
import pandas as pd
import pytest

from foldstudio.base.errors import InputError
from foldstudio.cli.main import run
from foldstudio.export.lookup import why_no_lookup
from tests.studies import study_of

SIGNAL = pd.DataFrame(np.random.default_rng(0).normal(size=(205, 3)).round(3), columns=["a", "Run", "y"])


@pytest.mark.parametrize("others", [{}, {"no_group": True}, {"join_matches": True}])
def test_runs_stay_together(others):
    study = study_of(SIGNAL, run_length=20, outcome="y", **others)
    folds = pd.Series(study.plan.labellings[0].codes)
    assert study.data.groups.count == 11 and folds.groupby(folds.index // 20).nunique().max() == 1
    assert study.verdict == "passed" and why_no_lookup(study)


@pytest.mark.parametrize("settings", [{"run_length": 20, "group": "a"}, {"run_length": 1}, {"run_length": 10**30}])
def test_senseless_runs_are_refused(settings):
    with pytest.raises(InputError):
        study_of(SIGNAL, **settings)


def test_runs_are_reported_and_audited_but_not_written(tmp_path):
    data, out, report = (str(tmp_path / name) for name in ("signal.csv", "out.csv", "report.html"))
    SIGNAL.to_csv(data, index=False)
    assert run(["make", data, "--run-length", "20", "--outcome", "y", "--out", out, "--report", report]) == 0
    assert list(pd.read_csv(out)) == [*SIGNAL, "fold"]
    assert "in runs of 20 consecutive rows" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert [run(["audit", out, "--fold-column", "fold", "--run-length", length]) for length in ("20", "30")] == [0, 1]
