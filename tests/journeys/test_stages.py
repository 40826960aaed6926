"""A changed setting repeats the steps from its stage on, and no earlier one."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest

from foldstudio.audit.leaks.search import Search, SearchResult
from foldstudio.base.errors import InputError
from foldstudio.study import revise
from foldstudio.study.fitting.fit import fitted
from foldstudio.study.make import make_study
from foldstudio.ui.models.fitter import FITTING, FITTING_LADDER
from tests.leak_searches import install

RUN_IN_CHILD = "foldstudio.base.system.child_process.run_in_child"
JOBS = {FITTING: "fit", FITTING_LADDER: "ladder"}


@pytest.fixture
def steps(monkeypatch):
    """Counts how often folds are made, the data and the plan are searched, and models and rungs are fitted."""
    counts = Counter()

    def counted(step, work):
        return lambda *arguments: counts.update([step]) or work(*arguments)

    searches = (
        Search(step, step, counted(step, lambda _: SearchResult()), step == "plan") for step in ("data", "plan")
    )
    install(monkeypatch, *searches)
    monkeypatch.setattr(revise, "make_study", counted("folds", make_study))
    monkeypatch.setattr(RUN_IN_CHILD, lambda activity, job: counted(JOBS[activity], job)())
    return counts


@pytest.fixture
def change(user, steps, tmp_path):
    """Opens a table whose outcome can be read as numbers or as classes. Returns the steps that a change repeats."""
    random = np.random.default_rng(0)
    x, noise = random.normal(size=(2, 240))
    frame = {"patient": [f"P{row // 3}" for row in range(240)], "x": x, "noise": noise, "ward": list("AB") * 120}
    pd.DataFrame(frame | {"stage": 1 + (x + random.normal(size=240) < 0)}).to_csv(tmp_path / "a.csv", index=False)
    user.open(tmp_path / "a.csv")

    def changed(**settings):
        steps.clear()
        user.session.change(settings)
        user.wait()
        return dict(steps)

    changed(group="patient", outcome="stage", metric="rmse", fit="linear", test_share=0.2)
    return changed


def test_each_change_repeats_only_the_steps_that_depend_on_it(user, change):
    for settings in ({"metric": "mae"}, {"unit": "group"}, {"by": "ward"}, {"title": "Stages"}):
        assert change(**settings) == {}
    scores = user.session.study.scores
    assert (scores.metric, scores.unit, scores.measures.by) == ("mae", "group", "ward")
    assert change(predictor=("x", "noise")) == {"fit": 1, "ladder": 1}
    assert change(exclude="noise") == {"data": 1, "plan": 1, "fit": 1, "ladder": 1}
    assert user.session.study.fits.predictors == ("x",)
    assert change(seed=5) == {"folds": 1, "plan": 1, "fit": 1, "ladder": 1}
    assert change(seed=6, exclude=()) == {"folds": 1, "data": 1, "plan": 1, "fit": 1, "ladder": 1}
    assert change(balance="ward") == {"folds": 1, "data": 1, "plan": 1, "fit": 1, "ladder": 1}


def test_a_metric_that_reads_the_outcome_as_another_kind_starts_afresh(user, change):
    for metric, kind, repeats in (("gini", "class", True), ("log-loss", "class", False), ("rmse", "number", True)):
        assert change(metric=metric) == dict.fromkeys(("folds", "data", "plan", "fit", "ladder") if repeats else (), 1)
        study = user.session.study
        afresh = fitted(make_study(study.table, study.settings), print)
        assert study.data.outcome.kind == kind
        assert study.scores.predictions[0].by_unit == afresh.scores.predictions[0].by_unit


def test_a_test_part_that_could_not_be_scored_is_not_on_record_as_opened(user, change, monkeypatch):
    def is_on_record():
        return "test-part-opened" in [finding.code for finding in user.session.study.findings]

    def fail(*_):
        raise InputError("The fit broke off.")

    user.tab("Scores")
    with monkeypatch.context() as patch:
        patch.setattr(RUN_IN_CHILD, fail)
        change(score_test=True)
        assert user.session.fitter.problem and not is_on_record()
        assert user.session.study.scores.baselines[0].test is None
        change(score_test=False)
        assert not is_on_record()
    change(score_test=True)
    change(score_test=False)
    assert is_on_record()
