"""Whatever is clicked, in whatever order: no error of our own, and what is shown is what is set."""

import random

import pytest
from PySide6.QtWidgets import QApplication

from foldstudio.base.errors import InputError
from foldstudio.ui.widgets.column_picker import ColumnPicker
from foldstudio.ui.widgets.controls import OptionList, Radios, Switch, TextInput

STEPS = 36
TYPED = ["2", "3", "7", "0", "70", "", "x", "20%", "70,30", "60,20,20"]


def use_a_control(user, dice):
    user.wait()
    name = dice.choice(sorted(user.shown_settings() - {"keep_from", "fit", "score_test"}))
    match control := user.control(name):
        case ColumnPicker():
            adding = control.add_button.isVisible() and dice.random() < 0.6
            user.pick(name, dice.choice(user.session.table.names), adding)
        case OptionList() if control.box.count():
            user.choose(name, control.box.itemText(dice.randrange(control.box.count())))
        case Radios():
            user.click(dice.choice(control.buttons))
        case Switch():
            user.click(control.box)
        case TextInput():
            user.type(name, dice.choice(TYPED), wait=dice.random() < 0.5)


def take_an_offer(user, dice):
    offers = user.buttons(user.preview.headline) + user.buttons(user.preview.findings)
    if offers:
        user.click(dice.choice(offers))
    for opened in (QApplication.activePopupWidget(), QApplication.activeModalWidget()):
        if opened:
            opened.close()


def change_tab(user, dice):
    user.press(f"Ctrl+{dice.randint(1, 5)}", wait=False)


def undo(user, dice):
    user.preview.bar.setFocus()
    user.press("Ctrl+Z", wait=False)


@pytest.mark.parametrize("seed", [1, 2])
def test_random_walk(folded, seed):
    dice, session, studies = random.Random(seed), folded.session, set()
    for _ in range(STEPS):
        stuck = session.problem is not None or session.needs_group
        dice.choice([take_an_offer, undo] if stuck else [use_a_control] * 5 + [take_an_offer, change_tab])(folded, dice)
        assert session.study is None or session.study.settings == session.settings
        assert folded.preview.export_button.isEnabled() == (session.study is not None)
        assert session.problem is None or isinstance(session.problem, InputError)
        if not folded.window.worker.busy:
            assert folded.preview.tab.is_current
            studies.add(session.study and session.study.settings)
    assert len(studies) > 3
