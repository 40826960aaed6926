"""Several positive classes, mixed words for yes and no, stray classes, and figures with flags."""

import numpy as np
import pandas as pd
import pytest

from foldstudio import audit_folds, make_folds, open_project
from foldstudio.base.errors import InputError
from foldstudio.report.command import command_for
from foldstudio.table.derive import derive_dataset
from tests.studies import study_of
from tests.table.builders import codes_of, offered, table_of


def outcome_of(cells, **options):
    return derive_dataset(table_of(y=cells), outcome="y", **options).outcome


@pytest.mark.parametrize(
    "cells", [["Yes", "No", "Y", "n"], ["1", "0", "true", "No"], ["TRUE", "0.0", " y", "false"], ["1", "0", "Y", "0"]]
)
def test_words_for_yes_and_no_are_two_classes(cells):
    outcome = outcome_of([*cells * 5, "NA"])
    assert (outcome.codes == outcome.positive).tolist() == [True, False] * 10 + [False]
    assert len(outcome.labels) == 2 and not outcome.known[-1]


@pytest.mark.parametrize("cells", [["Y", "Yes", "No", "maybe"], ["Y", "Yes", "true"], ["X", "Y", "N"]])
def test_such_words_stay_apart_among_others_or_without_their_opposites(cells):
    assert len(outcome_of(cells).labels) == len(cells)


@pytest.mark.parametrize("word", ["Y", "yes", "True", "1"])
def test_any_word_for_yes_names_the_class(word):
    assert outcome_of(["No", "Yes"], positive=(word,)).positive_label == "Yes"


@pytest.mark.parametrize(
    ("cells", "positive", "labels", "codes"),
    [
        (["a", "b", "c", None], ("C", "a"), ("b", "a or c"), [1, 0, 1, -1]),
        (["a", "b", "c"], ("b",), ("a or c", "b"), [0, 1, 0]),
        ([0, 1, 2, 3, 4], ("4",), ("not 4", "4"), [0, 0, 0, 0, 1]),
    ],
)
def test_the_classes_named_are_the_event(cells, positive, labels, codes):
    outcome = outcome_of(cells, positive=positive)
    assert (outcome.labels, outcome.codes.tolist(), outcome.positive) == (labels, codes, 1)


def loans():
    random = np.random.default_rng(0)
    shares = random.dirichlet([2, 2, 2], 200)
    status = np.array(["late", "lost", "paid"])[(random.random((200, 1)) > shares.cumsum(axis=1)).sum(axis=1)]
    columns = {f"p_{name}": share for name, share in zip(["late", "lost", "paid"], shares.T, strict=True)}
    frame = pd.DataFrame({"id": np.arange(200) // 2, "status": status, "bad": 1 * (status != "paid"), **columns})
    guess = np.array(["late", "lost", "paid"])[shares.argmax(axis=1)]
    return frame.assign(risk=1 - frame["p_paid"], guess=guess, flag=1 * (guess != "paid"), fold=frame["id"] % 4)


@pytest.mark.parametrize(("prediction", "recoded"), [("risk", "risk"), ("p_", "risk"), ("guess", "flag")])
def test_several_positive_classes_score_as_the_recoded_outcome_does(prediction, recoded):
    def score(**settings):
        study = study_of(loans(), group="id", fold_column="fold", **settings)
        return study.choices.metric, study.scores.predictions[0].by_unit["record"].value

    metric, value = score(outcome="status", positive=["late", "lost"], prediction=prediction)
    assert (metric, pytest.approx(value)) == score(outcome="bad", prediction=recoded)


def test_several_positive_classes_survive_a_project_and_the_command(tmp_path):
    loans().to_csv(tmp_path / "loans.csv", index=False)
    made = make_folds(tmp_path / "loans.csv", group="id", outcome="status", positive=["late", "lost"])
    made.export(project=tmp_path / "loans.foldstudio")
    opened = open_project(tmp_path / "loans.foldstudio")
    assert opened.summary()["positive"] == ["late", "lost"]
    assert "--positive late --positive lost" in command_for(opened._study)
    audited = audit_folds(loans(), fold_column="fold", group="id", outcome="status", positive="paid")
    assert audited.summary()["positive"] == "paid"


def churn(yes, no, stray, count):
    """A cancellation reason that only those who left have, though not all of them."""
    random = np.random.default_rng(1)
    left = random.random(900) < 0.25
    churned = np.where(left, yes, no).astype(object)
    churned[random.choice(900, count, replace=False)] = stray
    reason = np.where(left & (random.random(900) < 0.7), random.choice(["price", "moved"], 900), "")
    return pd.DataFrame({"id": random.permutation(900) // 2, "churned": churned, "reason": reason})


@pytest.mark.parametrize("count", [1, 8, 60])
@pytest.mark.parametrize("spelling", [("Yes", "No", "Yse"), ("left", "stayed", "?"), ("1", "0", "2"), ("2", "1", "3")])
def test_no_stray_class_hides_a_giveaway(spelling, count):
    findings = study_of(churn(*spelling, count), group="id", outcome="churned").leaks.findings
    assert [one.columns for one in findings if one.code == "giveaway-column"] == [("reason",)]


@pytest.mark.parametrize("count", [1, 2, 12])
def test_a_stray_class_is_to_be_merged_or_left_out(count):
    frame = churn("Yes", "No", "Yse", count).drop(columns="reason")
    findings = study_of(frame, group="id", outcome="churned").findings
    remedies = [(remedy.setting, remedy.value) for one in findings for remedy in one.remedies]
    assert remedies == [("positive", ("Yes",)), ("positive", ("Yes", "Yse")), ("missing", ("Yse",))]
    for setting, value in remedies:
        folds = make_folds(frame, group="id", outcome="churned", **{setting: value})
        assert len(folds._study.data.outcome.labels) == 2 and "rare-class" not in codes_of(folds._study.findings)


FIGURES = [round(3 + 0.7 * step, 1) for step in range(20)]


@pytest.mark.parametrize("flag", [" e", "p", " bp", "*", " (r)", " [x]"])
@pytest.mark.parametrize("every", [1, 2, 20])
def test_figures_with_flags_are_asked_about(flag, every):
    cells = [f"{value}{'' if place % every else flag}" for place, value in enumerate(FIGURES)] + [": ", ": c"]
    with pytest.raises(InputError, match="figures with flags") as asked:
        outcome_of(cells)
    assert offered(asked.value) == [("outcome_kind", "number"), ("outcome_kind", "class")]
    data = derive_dataset(table_of(y=cells), outcome="y", outcome_kind="number")
    assert data.outcome.values[data.outcome.known].tolist() == FIGURES and "flags-ignored" in codes_of(data.findings)
    assert len(outcome_of(cells, outcome_kind="class").labels) == len(cells)


@pytest.mark.parametrize("form", ["{} k", "<{}", "{}kg"])
def test_a_mark_that_may_change_a_figure_is_never_dropped(form):
    cells = [form.format(value) if place % 2 else str(value) for place, value in enumerate(FIGURES)]
    with pytest.raises(InputError, match="figures with flags") as asked:
        outcome_of(cells)
    assert offered(asked.value) == [("outcome_kind", "class")]
    with pytest.raises(InputError, match="should hold numbers"):
        outcome_of(cells, outcome_kind="number")


def test_stages_are_classes():
    assert len(outcome_of(["1a", "1b", "2a", "2b", "3", "4"]).labels) == 6
