"""The report says nothing that its own figures contradict."""

import io
import re

import docx
import numpy as np

from foldstudio.cli.text import study_text
from foldstudio.export.report import report_bytes
from foldstudio.report.sections.answer import ranking_sentence
from tests.report.plain_text import report_text
from tests.studies import study_of

RANDOM = np.random.default_rng(0)
POLICY = np.arange(2400) // 4
RISK = RANDOM.lognormal(size=600)[POLICY]
CLAIMS = {"policy": POLICY, "loss": RISK * RANDOM.lognormal(-1, 1.4, 2400), "glm": RISK, "blunt": RISK**0.8}
SCORED = {"group": "policy", "outcome": "loss", "prediction": ("glm", "blunt"), "metric": "tweedie-deviance"}


def test_the_terminal_gives_the_answer_then_one_table_and_each_caution_once():
    text = " ".join(study_text(study_of(CLAIMS, **SCORED)).split())
    assert "%) below that of the overall mean" in text
    assert text.index("below that of") < text.index("Predicted by")
    assert text.count("Errors far larger") == text.count("95% interval") == 1


def test_folds_that_are_even_in_size_only_are_called_best_only_in_size():
    study = study_of({"policy": POLICY[:48], "loss": CLAIMS["loss"][:48]}, group="policy", outcome="loss", folds=3)
    assert "In size, these folds are the best possible." in " ".join(report_text(study).split())


def test_word_draws_each_gap_against_the_best_models_line():
    word = docx.Document(io.BytesIO(report_bytes(study_of(CLAIMS, **SCORED), ".docx", False)))
    (table,) = (one for one in word.tables if one.rows[0].cells[-1].text == "better →")
    best, _, baseline = (row.cells[-1].text for row in table.rows[1:])
    assert re.fullmatch(r"[◄─]+●─*\s*│\s*", baseline.strip()) and best.strip() == "│"
    assert best.index("│") == baseline.index("│")


def test_a_gain_over_the_overall_mean_does_not_hide_a_better_rule():
    frame = {"policy": POLICY, "loss": RISK + RANDOM.normal(size=2400) / 10, "weak": RISK / 2 + 0.8}
    text = report_text(study_of(frame, group="policy", outcome="loss", prediction=("weak",), target="known"))
    assert re.search(r"The error of .weak. is [\d,]+% above that of each policy's [\w -]+\.", text)


def test_the_mean_of_a_centred_outcome_is_not_given_to_eight_decimals():
    change = RANDOM.normal(size=1200)
    frame = {"policy": np.arange(2400) // 2, "change": np.column_stack([change, -change - 4e-5]).ravel()}
    study = study_of(frame, group="policy", outcome="change")
    for text in (report_text(study), " ".join(study_text(study).split())):
        assert 'the mean of "change" is 0 in each' in text
        assert "-0.0000" not in text


def test_groups_of_one_size_are_not_said_to_count_unequally():
    assert "with more rows count more" not in report_text(study_of(CLAIMS, group="policy", outcome="loss"))


def test_parts_of_unlike_sizes_are_not_called_perfectly_even():
    study = study_of({"part": ["train"] * 49 + ["validate"] * 11}, no_group=True, fold_column="part")
    assert "perfectly even" not in report_text(study) + study_text(study)


def test_a_gain_under_a_heavy_tail_has_a_lower_limit_above_zero():
    loss = RISK * np.random.default_rng(1).lognormal(-0.125, 0.5, 2400)
    study = study_of(CLAIMS | {"loss": loss, "blunt": RISK**0.2}, **SCORED | {"metric": "rmse"})
    sentence = ranking_sentence(study.scores)
    gain, least = re.search(r"Its error is (\d+)% \(at least (\d+)%\) below", sentence).groups()
    assert study.scores.predictions[0].interval.bounds[1] is None
    assert 10 < int(least) < int(gain)
