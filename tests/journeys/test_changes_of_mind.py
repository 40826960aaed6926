"""A later change keeps what still holds, and drops what does not."""

from dataclasses import replace

import pytest

from foldstudio.settings.settings import Settings
from foldstudio.study.revise import revise_study
from foldstudio.ui.models.form.editing import edited

OF_IDS, OF_OUTCOME = "same-entity:dob=Twins", "giveaway-column:fee=Set at sale"


@pytest.mark.parametrize(
    ("change", "kept"),
    [
        ({"outcome": "other"}, (OF_IDS,)),
        ({"outcome": "other", "group": "other"}, ()),
        ({"group_pattern": "(P.)"}, ()),
        ({"sheet": "Last year"}, ()),
        ({"folds": 3}, (OF_IDS, OF_OUTCOME)),
    ],
)
def test_a_dismissal_lasts_as_long_as_what_it_is_about(change, kept):
    settings = Settings(group="id", outcome="y", dismiss=(OF_IDS, OF_OUTCOME))
    assert edited(settings, change).dismiss == kept


def reopen(user, folder):
    user.press("Ctrl+S")
    user.answer_file_dialog(folder / "plan.foldstudio")
    user.open(folder / "plan.foldstudio")


def test_scoring_a_project_in_another_way_keeps_its_saved_folds(folded, tmp_path):
    reopen(folded, tmp_path)
    plan = folded.session.study.plan
    folded.choose("metric", "Mean absolute")
    folded.choose("unit", "Each policy")
    assert folded.session.study.plan is plan and "The project's saved folds" in folded.sees()
    shown = folded.session.study.choices
    assert (shown.metric, shown.unit) == ("mae", "group")
    folded.press("Ctrl+S")
    folded.open(tmp_path / "plan.foldstudio")
    assert folded.session.study.choices == shown


def test_a_project_s_warning_about_predictions_follows_its_tariffs(folded, tmp_path):
    def warns():
        return "predictions-unverified" in [finding.code for finding in folded.session.review.findings]

    folded.session.change({"prediction": "Exposure", "tariff": "Exposure"})
    folded.wait()
    reopen(folded, tmp_path)
    assert not warns()
    folded.session.change({"tariff": ()})
    folded.wait()
    assert warns() and folded.session.study.origin == "stored"


def test_a_project_keeps_the_unit_that_was_once_the_default(folded):
    folded.pick("weight", "Exposure")
    study = folded.session.study
    old = replace(study, choices=replace(study.choices, unit="record"))
    assert study.choices.unit == "weight"
    assert revise_study(old.table, replace(old.settings, by="Region"), [old]).choices.unit == "record"


def test_reloading_a_project_keeps_what_was_changed_since(folded, tmp_path):
    reopen(folded, tmp_path)
    folded.choose("metric", "Mean absolute")
    folded.press("F5")
    study = folded.session.study
    assert (study.origin, study.choices.metric) == ("stored", "mae") and folded.session.unsaved


def test_folds_that_were_saved_over_are_no_longer_called_saved(folded, tmp_path):
    reopen(folded, tmp_path)
    folded.type("test_share", "20")
    folded.press("Ctrl+S")
    folded.session.undo()
    folded.wait()
    assert folded.preview.headline.notice.heading.startswith("New folds") and not folded.session.folds_are_kept
