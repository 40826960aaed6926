import errno

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPalette, QTextDocumentFragment
from PySide6.QtWidgets import QFileDialog, QGraphicsTextItem, QGraphicsView, QMessageBox, QToolTip

from foldstudio.charts.data import chart_data
from foldstudio.charts.drawing.images import render_chart
from foldstudio.charts.drawing.view import ChartView
from foldstudio.charts.palette import fold_colour
from tests.charts.drawing.points import position
from tests.studies import ids_of_sizes, study_of

# Three folds of 30, 20 and 10 rows, each one group.
FRAME = {"policy": [f"<b>{name}" for name in ids_of_sizes([30, 20, 10])], "<i>a & b": ["x", "y", "z"] * 20}


@pytest.fixture(scope="module")
def charts():
    frame = {**FRAME, "cv": [1] * 30 + [2] * 20 + [3] * 10}
    return {one.key: one for one in chart_data(study_of(frame, group="policy", outcome="<i>a & b", fold_column="cv"))}


@pytest.fixture
def view(qtbot, charts):
    view = ChartView()
    qtbot.addWidget(view)
    view.resize(480, 320)
    view.show_chart(charts["fold-sizes"])
    with qtbot.waitExposed(view):
        view.show()
    return view


def colour_at(view, x, y):
    image = view.image()
    return image.pixelColor(position(view, x, y) * image.devicePixelRatio()).name()


@pytest.mark.parametrize(("paper", "ink"), [("#ffffff", "#000000"), ("#202124", "#eeeeee")])
def test_bars_are_painted_to_their_height_on_the_palettes_paper(view, paper, ink):
    palette = view.palette()
    palette.setColor(QPalette.ColorRole.Base, QColor(paper))
    palette.setColor(QPalette.ColorRole.Text, QColor(ink))
    view.setPalette(palette)
    assert colour_at(view, 1, 18) == fold_colour(1, 3)
    assert colour_at(view, 2, 8) == fold_colour(2, 3)
    assert colour_at(view, 2, 17) == colour_at(view, 1, 28) == paper


def test_the_reports_image_shows_every_fold(qapp, charts):
    image = render_chart(charts["fold-sizes"])
    across = {image.pixelColor(x, image.height() * 2 // 3).name() for x in range(image.width())}
    assert {"#ffffff", *(fold_colour(fold, 3) for fold in range(3))} <= across


def test_clicking_a_block_picks_its_group(view, qtbot):
    picked = []
    view.group_clicked.connect(picked.append)
    for point in ((2, 25), (1, 5)):
        qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=position(view, *point))
    assert picked == [1]


def test_hovering_gives_figures_with_the_id_as_text(view, qtbot):
    qtbot.mouseMove(view, position(view, 1, 4))
    qtbot.mouseMove(view, position(view, 1, 5))
    qtbot.waitUntil(lambda: bool(QToolTip.text()))
    words = QTextDocumentFragment.fromHtml(QToolTip.text()).toPlainText().split()
    QToolTip.hideText()
    assert words[:4] == ["Policy", "<b>P001", "20", "rows"]


def test_an_axis_title_is_never_taken_as_markup(view, charts):
    view.show_chart(charts["outcome"])
    items = view.findChild(QGraphicsView).scene().items()
    assert "<i>a & b" in [item.toPlainText().strip() for item in items if isinstance(item, QGraphicsTextItem)]


def test_a_chart_can_be_copied(view):
    view.actions()[0].trigger()
    assert QGuiApplication.clipboard().image().size() == view.size() * 2
    QGuiApplication.clipboard().clear()


@pytest.mark.parametrize(("name", "saved"), [("chart.png", True), ("data.csv", False), ("none/chart.png", False)])
def test_a_chart_is_saved_as_png_or_the_user_is_told(view, tmp_path, name, saved):
    view.actions()[1].trigger()
    dialog = view.findChild(QFileDialog)
    dialog.fileSelected.emit(str(tmp_path / name))
    dialog.close()
    assert QImage(str(tmp_path / name)).isNull() != saved
    assert (view.findChild(QMessageBox) is None) == saved


def test_a_full_disk_leaves_the_earlier_chart_whole(view, tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(errno.ENOSPC, "No space left")

    monkeypatch.setattr("os.fsync", full_disk)
    (tmp_path / "chart.png").write_text("earlier")
    view.actions()[1].trigger()
    view.findChild(QFileDialog).fileSelected.emit(str(tmp_path / "chart.png"))
    assert "the disk is full" in view.findChild(QMessageBox).text()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_the_reports_image_is_light_on_a_dark_desktop_and_leaves_no_widget(qapp, charts):
    palette, widgets = qapp.palette(), len(qapp.allWidgets())
    qapp.setPalette(QPalette(QColor("#202124")))
    try:
        image = render_chart(charts["fold-sizes"])
    finally:
        qapp.setPalette(palette)
    assert image.pixelColor(1, 1).name() == "#ffffff"
    assert len(qapp.allWidgets()) <= widgets
