from PySide6.QtWidgets import QCheckBox

from tests.studies import portfolio


def test_an_opened_test_part_stays_on_record_after_undo(user, tmp_path):
    portfolio().to_csv(tmp_path / "book.csv", index=False)
    user.open(tmp_path / "book.csv")
    user.session.change({"group": "policy", "outcome": "loss", "tariff": "exposure", "test_share": 0.2})
    user.wait()
    assert user.session.study.scores.predictions[0].test is None
    user.click(user.control("score_test").findChild(QCheckBox))
    user.click("Cancel")
    assert not user.session.settings.score_test and not user.control("score_test").box.isChecked()
    user.click(user.control("score_test").box)
    user.click("Open the test score")
    assert user.session.study.scores.predictions[0].test.scored_rows > 0
    user.session.undo()
    user.wait()
    study = user.session.study
    assert study.scores.predictions[0].test is None
    assert "test-part-opened" in [finding.code for finding in study.findings]
