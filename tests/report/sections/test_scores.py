"""What the report, the terminal and the JSON say of scores agrees with the figures beside it."""

import numpy as np
import pandas as pd
import pytest

import foldstudio
from foldstudio.cli.text import study_text
from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.scores import answer_sentence, answer_table
from foldstudio.report.sections.statement import statement
from foldstudio.report.summary.summary import study_summary
from tests.report.plain_text import report_text
from tests.studies import study_of

GROUP = np.arange(400) // 2


def audit_of(**columns):
    settings = {key: columns.pop(key) for key in ("metric", "weight") if key in columns}
    frame = pd.DataFrame({"policy": GROUP, "fold": GROUP % 4 + 1} | columns)
    return study_of(frame, group="policy", outcome="y", fold_column="fold", prediction="p", **settings)


def said(study):
    return report_text(study, appendix=False), " ".join(study_text(study, verbose=True).split())


def test_a_lone_lower_limit_and_its_reason_go_everywhere():
    study = audit_of(y=np.random.default_rng(1).lognormal(0, 1.5, 400), p=3.0)
    for text in said(study):
        assert " or more " in text and "no upper limit" in text
    low, high = study_summary(study)["predictions"]["p"]["interval"]
    assert (low > 0, high) == (True, None)


def test_a_biased_pooled_auc_is_not_set_against_one_half():
    random = np.random.default_rng(1)
    study = audit_of(
        y=np.where(random.random(400) < 0.1 + GROUP % 4 / 6, "ill", "well"), p=random.random(400), metric="auc"
    )
    report, terminal = said(study)
    assert "Score to beat: No fair one with all folds ranked together" in report
    assert "By fold, which is fair, it scores 0.5, and p scores" in report
    assert all('The positive class is "ill"' in text for text in (statement(Presenter(study, False)), terminal))


def test_a_metric_that_the_unit_moves_is_named_though_the_chosen_one_stays():
    y, p = np.tile([0.0, 10.0], 200), np.tile([1.0, 9.0], 200)
    study = audit_of(y=y + GROUP, p=p + GROUP)
    assert "moves this model's root mean squared error by 1% at most." in said(study)[1]
    frame = pd.DataFrame({"y": y, "p": p, "e": np.tile([9.0, 1.0], 200), "fold": GROUP % 4 + 1})
    settings = {"outcome_kind": "number", "outcome_is": "rate", "weight": "e", "no_group": True}
    study = study_of(
        frame, outcome="y", fold_column="fold", prediction="p", prediction_is="rate", metric="rmse", **settings
    )
    assert "by 1% at most, but its mean Tweedie deviance from 2.018 to 3.604" in said(study)[1]


def test_exposure_weights_the_score_by_default():
    study = audit_of(y=GROUP % 9 * 1.0, p=4.0, e=1.0 + GROUP % 3, weight="e")
    assert study.choices.unit == "weight"


def test_the_long_form_is_scored_on_every_repeat():
    first = pd.DataFrame(
        {"policy": GROUP, "y": GROUP * 1.0, "p": GROUP + 20.0, "Resample": [f"Fold{n % 4 + 1}.Rep1" for n in GROUP]}
    )
    second = first.assign(p=GROUP - 10.0, Resample=[f"Fold{n // 50 + 1}.Rep2" for n in GROUP])
    audit = foldstudio.audit_folds(
        pd.concat([first, second]), group="policy", outcome="y", fold_column="Resample", prediction="p"
    )
    model = audit.summary()["predictions"]["p"]
    assert (model["record"], model["by_repeat"]) == (pytest.approx(15), [20, 10])


@pytest.mark.parametrize("metric", ["rmse", "gini"])
def test_the_bars_reach_the_line_just_where_the_answer_says_chance(metric):
    random = np.random.default_rng(0)
    signal, noise = random.normal(size=(2, 400))
    p = 20 + signal + random.normal(0, 0.3, 400)
    models = {"a": p, "twin": p + random.normal(0, 0.02, 400), "poor": p + random.normal(0, 2, 400)}
    frame = {"policy": GROUP, "fold": GROUP % 4 + 1, "y": 20 + signal + noise, **models}
    study = study_of(frame, group="policy", outcome="y", fold_column="fold", prediction=list(models), metric=metric)
    (table,) = answer_table(presenter := Presenter(study, False))
    assert "could be chance" in answer_sentence(presenter)
    assert [row[-1] for row in table.rows] == ["", "could be chance", "clearly worse", "clearly worse"]
    assert [bar.low <= bar.line <= bar.high for bar in table.bars] == [True, True, False, False]
    assert all(bar.high < bar.line for bar in table.bars[2:])
