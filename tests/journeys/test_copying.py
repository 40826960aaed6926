"""Every table reaches a spreadsheet whole, and the user's text arrives as text."""

import re

from PySide6.QtWidgets import QApplication

from foldstudio.ui.models.grids.pasting import words_as_pasted


def copied():
    return [line.split("\t") for line in QApplication.clipboard().text().split("\n")]


def test_text_that_a_spreadsheet_would_change_is_marked_as_text():
    rows = [("007", "1.5"), ("1-2", "12%"), ("=1+1", "123456789012"), ("<b>", "-3"), ("1.10", "1,234.5"), ("3", "")]
    cells = re.findall("<td([^>]*)>(.*?)</td>", words_as_pasted(("@id", "n"), rows, text_columns=1).html)
    assert [text for marks, text in cells if not marks] == ["1.5", "12%", "-3", "1,234.5", "3"]
    assert {"007", "1-2", "'=1+1", "&lt;b&gt;", "123456789012", "1.10", "'@id"} < {text for mark, text in cells if mark}


def test_the_tables_of_the_overview_and_the_scores(folded):
    folded.click("More charts and figures")
    folded.click("Copy")
    header, *rows = copied()
    assert sum(int(row[header.index("Rows")]) for row in rows[:5]) == 240
    folded.session.change({"tariff": "Exposure"})
    folded.tab("Scores")
    folded.click("Copy")
    assert any("Exposure" in row[0] for row in copied())


def test_a_whole_grid(folded):
    (action,) = (one for one in folded.tab("Groups").view.actions() if "whole" in one.text())
    action.trigger()
    folded.wait()
    assert len(copied()) == 62 and QApplication.clipboard().mimeData().html().count("<tr>") == 62
