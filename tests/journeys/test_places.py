import pytest

from tests.towns import towns


@pytest.fixture
def asked(user, tmp_path):
    towns().to_csv(tmp_path / "plots.csv", index=False)
    user.open(tmp_path / "plots.csv")
    user.session.change({"no_group": True, "outcome": "crop"})
    user.wait()
    assert user.preview.headline.notice.tone == "warning" and "latitude" not in user.shown_settings()
    return user


def test_the_same_places_keep_the_folds(asked):
    plan = asked.session.study.plan
    asked.click("The same places")
    assert asked.preview.headline.notice.tone == "passed" and asked.session.study.plan is plan


def test_new_places_make_blocks_and_take_an_area(asked, tmp_path):
    asked.click("New places")
    assert asked.preview.headline.notice.tone == "passed" and asked.session.study.data.groups.count < 60
    assert {"latitude", "longitude", "area"} <= set(asked.shown_settings())
    asked.click("Around these places")
    asked.answer_file_dialog(tmp_path / "plots.csv")
    assert asked.session.study.data.groups.count == 360


def test_the_radio_button_takes_up_the_coordinates_or_asks_for_them(asked, write_csv):
    asked.click(asked.control("target").buttons[2])
    assert asked.preview.headline.notice.tone == "passed" and asked.session.settings.target == "new-places"
    asked.session.open(write_csv("plain.csv", [["Policy", "Loss"], *([row // 2, row] for row in range(40))]))
    asked.wait()
    asked.session.change({"no_group": True})
    asked.click(asked.control("target").buttons[2])
    assert asked.preview.headline.notice.tone == "prompt"
