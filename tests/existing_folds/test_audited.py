"""Folds made elsewhere pass in each form that programs write, and fail in each form if they leak."""

import numpy as np
import pandas as pd
import pytest

from foldstudio.existing_folds.detection import find_fold_sets
from foldstudio.report.document import Code
from foldstudio.report.presenter import Presenter
from foldstudio.report.snippets.blocks import snippet_blocks
from foldstudio.table.frames import table_from_frame
from tests.studies import finding_of, study_of

ROWS = np.arange(120)
RECORDS = pd.DataFrame({"patient": ROWS // 3, "y": np.random.default_rng(0).normal(size=120).round(3)})


def dealt(seed=0, leaky=False):
    """Four folds of ten patients. A leaky plan has two rows swapped."""
    folds = (np.random.default_rng(seed).permutation(40) % 4)[RECORDS["patient"]]
    if leaky:
        other = np.flatnonzero(folds != folds[0])[0]
        folds[[0, other]] = folds[[other, 0]]
    return folds + 1


def stacked(leaky, labels):
    """Three repeats, in no order, of which only the last can leak."""
    repeats = [RECORDS.assign(**labels(pd.Series(dealt(r, leaky and r == 3)).astype(str), r)) for r in (1, 2, 3)]
    return pd.concat(repeats).sample(frac=1, random_state=0).assign(pred=np.arange(360) / 7)


def audit(frame, columns, **settings):
    return study_of(frame, group="patient", outcome="y", fold_column=columns, **settings)


LONG_FORMS = {
    "caret": (lambda fold, r: {"Resample": "Fold" + fold + f".Rep{r}"}, "Resample"),
    "repeat first": (lambda fold, r: {"cv": f"Repeat0{r}_Fold0" + fold}, "cv"),
    "rsample": (lambda fold, r: {"id": f"Repeat{r}", "id2": "Fold" + fold}, ("id", "id2")),
    "rsample's id2": (lambda fold, r: {"id": f"Repeat{r}", "id2": "Fold" + fold}, "id2"),
    "rsample's id": (lambda fold, r: {"id": f"Repeat{r}", "id2": "Fold" + fold}, "id"),
    "both named": (lambda fold, r: {"iteration": r, "fold": fold}, ("fold", "iteration")),
    "repeat beside": (lambda fold, r: {"rep": r, "fold": fold}, "fold"),
}


@pytest.mark.parametrize("leaky", [False, True])
@pytest.mark.parametrize("form", LONG_FORMS)
def test_the_long_form_is_checked_repeat_by_repeat(form, leaky):
    labels, columns = LONG_FORMS[form]
    study = audit(stacked(leaky, labels), columns)
    assert (study.plan.repeats, study.plan.split_count) == (3, 12)
    assert [check.code for check in study.checks if not check.passed] == ["group-leak"] * leaky
    assert {(len(train), len(held)) for train, held in study.plan.splits()} == {(90, 30)}
    assert not finding_of(study, "duplicate-rows") and not finding_of(study, "identical-repeats")


def test_repeats_that_hold_different_records_fail():
    frame = stacked(False, LONG_FORMS["caret"][0])
    assert "number of rows" in finding_of(audit(frame[1:], "Resample"), "invalid-plan").message
    assert '"y" differs' in finding_of(audit(frame.assign(y=np.arange(360)), "Resample"), "invalid-plan").message


def test_repeated_measurements_are_not_taken_for_repeats():
    replicates = RECORDS.assign(rep=ROWS % 3, fold=np.random.default_rng(0).integers(0, 4, 120))
    for frame in (
        replicates,
        replicates.assign(y=ROWS // 3),
        stacked(False, LONG_FORMS["repeat beside"][0]).assign(x=range(360)),
    ):
        study = audit(frame, "fold")
        assert finding_of(study, "group-leak")
        assert finding_of(study, "possible-repeats").remedies[0].value == ("rep", "fold")


def test_identical_repeats_are_found_in_the_long_form():
    frame = pd.concat(RECORDS.assign(repeat=r, fold=dealt()) for r in (1, 2))
    assert finding_of(audit(frame, "fold"), "identical-repeats")


@pytest.mark.parametrize("leaky", [False, True])
@pytest.mark.parametrize(("yes", "no"), [(1, 0), (0, 1), (True, False), ("x", None), ("Yes", "No")])
def test_one_hot_columns_are_one_plan(yes, no, leaky):
    folds = dealt(leaky=leaky)
    study = audit(RECORDS.assign(**{f"fold{k}": np.where(folds == k, yes, no) for k in (1, 2, 3, 4)}), "fold")
    assert (study.passed, study.plan.repeats) == (not leaky, 1)
    assert (study.plan.labellings[0].codes + 1).tolist() == folds.tolist()


def test_a_row_in_no_one_hot_column_fails():
    frame = RECORDS.assign(**{f"fold{k}": 1 * (dealt() == k) for k in (1, 2, 3)})
    assert finding_of(audit(frame, "fold"), "invalid-plan")


def test_overlapping_marks_are_splits_and_halves_are_repeats():
    quarters = audit(RECORDS.assign(**{f"s{r}": 1 * (dealt(r) == 1) for r in range(3)}), "s")
    assert [(len(train), len(held)) for train, held in quarters.plan.splits()] == [(90, 30)] * 3
    halves = audit(RECORDS.assign(**{f"s{r}": dealt(r) % 2 for r in range(3)}), "s")
    assert (halves.plan.repeats, halves.plan.split_count) == (3, 6)


@pytest.mark.parametrize("leaky", [False, True])
@pytest.mark.parametrize(
    "words",
    [
        "Modelling,Holdout", "Analysis,Assessment", "Derivation cohort,Validation cohort", "1_Training,2_Testing",
        "dev,val", "In-sample,Out-of-sample", "Entwicklung,Test", "train,test,holdout", "DEV,VAL,OOT", "train,dev,eval",
    ],
)  # fmt: skip
def test_other_words_for_the_parts(words, leaky):
    words = words.split(",")
    parts = np.maximum(dealt() - 5 + len(words), 0)
    if leaky:
        parts[np.flatnonzero(parts == len(words) - 1)[0]] -= 1
    study = audit(RECORDS.assign(part=np.array(words)[parts]), "part")
    assert (study.passed, study.plan.shape) == (not leaky, "holdout")
    ((train, held),) = study.plan.splits()
    assert (set(parts[train]), set(parts[held])) == ({0}, {1})


@pytest.mark.parametrize(("name", "trained"), [("is_test", 90), ("holdout", 90), ("train_flag", 30)])
def test_a_flag_marks_the_part_that_it_is_named_after(name, trained):
    ((train, _),) = audit(RECORDS.assign(**{name: dealt() == 1}), name).plan.splits()
    assert len(train) == trained


def test_fold_columns_are_known_by_name_and_content():
    folds, named = dealt(), lambda *words: np.array(words)[dealt() % len(words)]
    found = {
        "CV Group": folds,
        "bucket": named(*"ABCD"),
        "xval_no": folds - 1,
        "a": [f"Fold {fold}" for fold in folds],
        "b": [f"Fold{fold}.Rep1" for fold in folds],
        "Sample": named("Modelling", "Holdout"),
        "c": named("1", "2", "3", "test"),
        "is_test": folds == 1,
    }
    others = {"age group": folds, "cv_risk": folds, "test": folds % 2, "visit": folds, "fold_change": ROWS / 7}
    others |= {"generation": named("F1", "F2"), "transport": named("train", "bus"), "group": ROWS // 3}
    sets = find_fold_sets(table_from_frame(pd.DataFrame(found | others)))
    assert [one.columns for one in sets] == [(name,) for name in found]


@pytest.mark.parametrize(("leaky", "severity"), [(False, "info"), (True, "warning")])
def test_making_folds_mentions_those_in_the_file(leaky, severity):
    frame = RECORDS.assign(**{"CV Group": dealt(leaky=leaky)})
    finding = finding_of(study_of(frame, group="patient"), "existing-folds")
    assert (finding.severity, finding.remedies[0].value) == (severity, ("CV Group",))
    assert not finding_of(study_of(frame, group="CV Group", folds=2), "existing-folds")


def test_an_audit_offers_no_remedy_that_it_would_refuse():
    parts = np.where(dealt() == 1, "test", "train")
    assert finding_of(audit(RECORDS.assign(a=parts, b=parts), ("a", "b")), "identical-repeats").remedies == ()


@pytest.mark.parametrize("names", [("fold1", "fold2"), ("is_train", "is_test")])
def test_a_group_marked_in_two_one_hot_columns_fails(names):
    first = dealt() > 1
    frame = RECORDS.assign(**{names[0]: first, names[1]: ~first})
    assert audit(frame, names).passed
    frame.loc[frame["patient"] == 0, list(names)] = True
    assert "3 rows are marked in more" in finding_of(audit(frame, names), "invalid-plan").message


@pytest.mark.parametrize("leaky", [False, True])
def test_a_row_for_each_split_and_side(leaky):
    frame = pd.concat(
        RECORDS.assign(Fold=f"Fold{k}", Data=np.where(dealt(leaky=leaky) == k, "Assessment", "Analysis"))
        for k in (1, 2, 3, 4)
    )
    study = audit(frame, ("Fold", "Data"))
    assert study.passed != leaky
    assert [(len(train), len(held)) for train, held in study.plan.splits()] == [(90, 30)] * 4


def test_a_site_whose_name_could_be_a_parts_is_validated():
    assert (
        audit(RECORDS.assign(site=np.array(["Build", "Val", "Ops", "Legal"])[dealt() - 1]), "site").plan.split_count
        == 4
    )


def test_the_report_gives_no_code_for_columns_that_the_table_lacks():
    study = audit(stacked(False, LONG_FORMS["caret"][0]), "Resample")
    assert not any(isinstance(block, Code) for block in snippet_blocks(Presenter(study, False)))
