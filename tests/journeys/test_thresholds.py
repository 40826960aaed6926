"""The slider of the Scores tab."""

import openpyxl
from PySide6.QtCore import Qt

from tests.scoring.measures.site_worlds import hospitals


def test_the_slider_sets_thresholds_without_scoring_again(user):
    user.click("Try the sample")
    user.session.change({"outcome": "Claim", "fit": "linear", "predictors_confirmed": True})
    user.wait()
    user.tab("Scores")
    user.click("Threshold")
    study, slider = user.session.study, user.preview.scores.slider.slider
    assert "Decision curve" in user.sees() and "Sensitivity" not in user.sees()
    slider.setValue(19)
    user.qtbot.keyClick(slider, Qt.Key.Key_Right)
    assert "Sensitivity" in user.sees() and not user.session.settings.threshold
    user.qtbot.waitUntil(lambda: len(user.session.settings.threshold) == 1)
    user.wait()
    (first,) = user.session.settings.threshold
    assert f"{study.scores.measures.models['linear'].risks.at(first).sensitivity:.1%}" in user.sees()
    user.click("Keep it and add another")
    slider.setValue(40)
    user.qtbot.waitUntil(lambda: user.session.settings.threshold == (first, 2 * first))
    user.wait()
    assert user.session.study.scores is study.scores and user.session.study.fits is study.fits
    user.session.undo()
    user.wait()
    assert slider.value() == 20


def test_no_chart_covers_the_foot_of_a_tall_forest_plot(user, tmp_path):
    frame = hospitals(count=20, size=60)
    frame.assign(**{f"x{step}": frame.index % step for step in range(2, 7)}).to_csv(tmp_path / "a.csv", index=False)
    user.session.open(tmp_path / "a.csv")
    user.wait()
    user.session.change({"group": ("hospital",), "outcome": "died", "tariff": ("p",)})
    user.wait()
    user.tab("Scores")
    user.click("Where it fails")
    user.wait()
    forest, _, below, *_ = user.preview.scores.charts.views
    assert forest.chart.key == "scores:sites" and forest.geometry().bottom() < below.y()


def test_the_export_dialog_writes_the_workbook(folded):
    folded.click("Export…")
    dialog = folded.front
    folded.choose(dialog.rows["report"].suffix, ".xlsx")
    folded.click("Export")
    assert any("Rows in each fold" in name for name in openpyxl.load_workbook(dialog.written[-1]).sheetnames)
