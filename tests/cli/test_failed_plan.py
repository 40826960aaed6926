"""Should a method ever make a plan that leaks, its labels reach no file."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from foldstudio.study.planning.plan import make_plan


def test_a_plan_that_fails_its_checks_is_reported_but_not_written(foldstudio, monkeypatch):
    def leaky(*arguments):
        plan = make_plan(*arguments)
        return replace(plan, labellings=tuple(replace(one, codes=np.roll(one.codes, 1)) for one in plan.labellings))

    monkeypatch.setattr("foldstudio.study.make.make_plan", leaky)
    ran = foldstudio("make data.csv --group policy --out out.csv --lookup ids.csv --report report.html")
    assert (ran.status, sorted(path.name for path in Path().iterdir())) == (1, ["data.csv", "report.html"])
