"""Ticking the classes that count as the event."""


def tick(user, label):
    menu = user.control("positive").menu
    next(action for action in menu.actions() if action.text() == label).trigger()
    user.qtbot.wait(1)
    user.wait()


def test_several_classes_can_be_the_event(folded):
    folded.session.change({"outcome": "Region"})
    folded.wait()
    assert folded.control("positive").button.text() == "None: score every class"
    tick(folded, "S")
    tick(folded, "N")
    assert folded.session.study.data.outcome.labels == ("E or W", "N or S")
    assert folded.control("positive").button.text() == "N, S"
    tick(folded, "S")
    tick(folded, "N")
    assert len(folded.session.study.data.outcome.labels) == 4


def test_of_two_classes_a_tick_moves_to_the_other(folded):
    folded.session.change({"outcome": "Lapsed"})
    folded.wait()
    assert folded.control("positive").button.text() == "yes"
    tick(folded, "no")
    assert folded.session.study.data.positive_label == "no"
