from foldstudio.settings.settings import Settings
from foldstudio.ui.models.form.editing import edited


def test_a_new_outcome_drops_what_was_chosen_for_the_old_one():
    before = Settings(group="id", outcome="a", metric="auc", positive="yes", prediction="p", folds=3)
    assert edited(before, {"outcome": "b"}) == Settings(group="id", outcome="b", folds=3)
    assert edited(before, {"outcome": "a"}) == before


def test_a_rule_for_ids_is_asked_again_for_another_column():
    assert edited(Settings(group="a", blank_ids="own", exact_ids=True), {"group": "b"}) == Settings(group="b")


def test_a_group_and_no_groups_replace_each_other():
    assert edited(Settings(group="a"), {"no_group": True}) == Settings(no_group=True)
    assert edited(Settings(no_group=True), {"group": "a"}) == Settings(group="a")
