from PySide6.QtWidgets import QApplication, QScrollArea, QVBoxLayout, QWidget

from foldstudio.ui.models.notices import Notice
from foldstudio.ui.panels.findings_panel import FindingsPanel


def test_a_finding_is_in_view_after_the_panel_was_empty(qtbot):
    window, panel = QWidget(), FindingsPanel()
    qtbot.addWidget(window)
    QVBoxLayout(window).addWidget(panel)
    window.setFixedSize(600, 400)
    window.show()
    warning, heights = (Notice("warning", "One policy is large."),), []
    for notices in (warning, (), warning):
        panel.show_notices(notices, None)
        for _ in range(5):
            QApplication.processEvents()
        heights.append(panel.findChild(QScrollArea).height())
    assert heights[0] == heights[2] > 0
