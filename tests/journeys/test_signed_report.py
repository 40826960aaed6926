import docx

from tests.journeys.test_leaks import START


def test_the_title_typed_on_export_reaches_word_and_the_project_and_keeps_the_folds(user, claims, tmp_path):
    user.open(claims)
    user.click(START)
    user.press("Ctrl+S")
    user.answer_file_dialog(tmp_path / "plan.foldstudio")
    user.open(tmp_path / "plan.foldstudio")
    plan = user.session.study.plan
    user.press("Ctrl+E")
    dialog = user.front
    user.fill(dialog.cover["title"], "Motor pricing")
    user.choose(dialog.rows["report"].suffix, ".docx")
    user.click(dialog.export_button)
    assert docx.Document(dialog.written[-1]).paragraphs[0].text == "Motor pricing"
    user.click("Done")
    assert user.session.study.plan is plan
    user.press("Ctrl+S")
    user.open(tmp_path / "plan.foldstudio")
    user.press("Ctrl+E")
    assert user.front.cover["title"].text() == "Motor pricing"
    user.click("Cancel")
