"""How well each predictor does by itself, and whether a person has confirmed them."""

import json

import numpy as np
import pandas as pd
import pytest

from foldstudio.cli.main import run
from foldstudio.settings.settings import Settings
from foldstudio.study.fitting.strength import Strengths
from foldstudio.study.make import make_study
from foldstudio.table.frames import table_from_frame

ROWS = 3000


@pytest.fixture
def frame():
    random = np.random.default_rng(1)
    policy, x = np.arange(ROWS) // 5, random.normal(size=ROWS)
    exposure = random.uniform(0.05, 1, ROWS)
    return pd.DataFrame(
        {
            "policy": policy,
            "noise": random.normal(size=ROWS),
            "x": x,
            "label": [f"L{one}" for one in random.integers(0, 1200, ROWS)],
            "owner": [f"O{one}" for one in policy],
            "exposure": exposure,
            "days": np.round(365 * exposure),
            "y": x + random.normal(size=ROWS),
            "of policy": random.normal(size=ROWS)[policy],
            "count": random.poisson(3 * exposure),
            "grade": np.array(["a", "b", "c"])[np.digitize(x, [-0.5, 0.5])],
        }
    )


def study_of(frame, **settings):
    return make_study(table_from_frame(frame), Settings(group="policy", method="random", **settings))


def strengths(frame, **settings):
    study = study_of(frame, **settings)
    return Strengths(study.columns, study.plan)


def test_strength_is_the_share_of_the_loss_that_a_column_explains(frame):
    of = strengths(frame, outcome="y").of
    assert of("x") == pytest.approx(0.5, abs=0.04) and max(of("noise"), of("label")) < 0.005
    of = strengths(frame, outcome="grade").of
    assert of("x") > 0.9 and max(of("noise"), of("label")) < 0.005


def test_a_label_of_the_group_earns_nothing(frame):
    assert strengths(frame, outcome="of policy").of("owner") == 0


def test_a_copy_of_the_exposure_earns_nothing_once_that_is_allowed_for(frame):
    assert strengths(frame, outcome="count").of("days") > 0.2
    assert strengths(frame, outcome="count", weight="exposure").of("days") < 0.005


def test_the_outcomes_of_the_test_part_count_for_nothing(frame):
    labelling = study_of(frame, outcome="y", test_share=0.3).plan.labellings[0]
    changed = frame.assign(y=frame.y.where(labelling.codes != labelling.labels.index("test"), 50 * frame.noise))
    before, after = (strengths(one, outcome="y", test_share=0.3).ranked(["noise", "x"]) for one in (frame, changed))
    assert before == after and list(after) == ["x", "noise"]


@pytest.mark.parametrize("options", [[], ["--predictor", "x"], ["--predictors-confirmed"]])
def test_the_answer_asks_until_the_predictors_are_confirmed(frame, tmp_path, capsys, options):
    frame[["policy", "noise", "x", "y"]].to_csv(data := tmp_path / "data.csv", index=False)
    command = ["make", str(data), "--group", "policy", "--outcome", "y", "--fit", "linear", *options]
    run([*command, "--json"])
    fit = json.loads(capsys.readouterr().out)["fit"]
    assert fit["confirmed"] is bool(options) and set(fit["strength"]) == set(fit["predictors"])
    assert fit["strength"]["x"] == pytest.approx(0.5, abs=0.04)
    run([*command, "--verbose", "--report", str(report := tmp_path / "report.html")])
    for text in (" ".join(capsys.readouterr().out.split()), report.read_text(encoding="utf-8")):
        assert ("known when you predict?" in text) != bool(options)
        assert ("A person has confirmed" in text) == bool(options) and f"{fit['strength']['x']:.1%}" in text
