"""Works the window as a person would: by clicks and keys, on what is in view."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QFileDialog, QLabel, QLineEdit, QScrollArea

from foldstudio.ui.widgets.column_picker import ColumnList

LEFT = Qt.MouseButton.LeftButton
PATIENCE_MS = 60_000


class User:
    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.session = qtbot, window, window.session

    @property
    def preview(self):
        return self.window.preview

    @property
    def front(self):
        """The dialog on top, or the window."""
        return QApplication.activeModalWidget() or self.window

    def wait(self):
        QApplication.processEvents()
        self.qtbot.waitUntil(lambda: not self.window.worker.busy, timeout=PATIENCE_MS)
        QApplication.processEvents()

    def sees(self, within=None):
        labels = (within or self.front).findChildren(QLabel)
        return "\n".join(label.text() for label in labels if label.isVisible())

    def buttons(self, within=None):
        buttons = (within or self.front).findChildren(QAbstractButton)
        return [button for button in buttons if button.isVisible() and button.isEnabled()]

    def click(self, target, wait=True):
        """A widget, or the button whose text starts with `target`."""
        if isinstance(target, str):
            found = [one for one in self.buttons() if one.text().replace("&", "").startswith(target)]
            assert found, f"No button {target!r} among {[one.text() for one in self.buttons()]}"
            target = found[0]
        assert target.isVisible() and target.isEnabled()
        self._scroll_to(target)
        point = target.rect().center()
        point.setX(min(point.x(), 12))
        QTest.mouseClick(target, LEFT, pos=point)
        if wait:
            self.wait()

    def press(self, keys, wait=True):
        front = self.front
        front.activateWindow()
        self.qtbot.waitUntil(front.isActiveWindow)
        QTest.keySequence(QApplication.focusWidget() or front, keys)
        if wait:
            self.wait()

    def fill(self, line, text):
        line.setFocus()
        line.selectAll()
        QTest.keyClick(line, Qt.Key.Key_Delete)
        QTest.keyClicks(line, text)

    def open(self, path):
        self.press("Ctrl+O")
        self.answer_file_dialog(path)

    def answer_file_dialog(self, path):
        dialog = self.front
        assert isinstance(dialog, QFileDialog)
        line = dialog.findChild(QLineEdit, "fileNameEdit")
        line.setText(str(path))
        QTest.keyClick(line, Qt.Key.Key_Return)
        self.wait()

    def control(self, name):
        panel = self.window.workspace.settings
        if self.front is not self.window:
            return self.front.rows[name].control
        section = panel.section_of(name)
        if not section.is_open:
            self.click(section.handle)
        assert panel.rows[name].isVisible(), f"{name} is not shown"
        return panel.rows[name].control

    def shown_settings(self):
        """The settings that the form offers, in view or in a closed drawer."""
        return {name for section in self.window.workspace.settings.sections for name in section.offered}

    def pick(self, name, column, adding=False):
        control = self.control(name)
        self.click(control.add_button if adding else control.button)
        self.pick_in_open_list(column)

    def pick_in_open_list(self, column):
        popup = QApplication.activePopupWidget()
        assert isinstance(popup, ColumnList)
        QTest.keyClicks(popup.search, column)
        QTest.keyClick(popup.search, Qt.Key.Key_Return)
        self.wait()

    def close_popup(self):
        if popup := QApplication.activePopupWidget():
            popup.close()

    def choose(self, target, text):
        box = target if isinstance(target, QComboBox) else self.control(target).box
        index = box.findText(text, Qt.MatchFlag.MatchStartsWith)
        assert index >= 0, f"No {text!r} among {[box.itemText(i) for i in range(box.count())]}"
        self.click(box)
        box.view().setCurrentIndex(box.model().index(index, 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        self.wait()

    def type(self, name, text, wait=True):
        line = self.control(name).line
        self.fill(line, text)
        QTest.keyClick(line, Qt.Key.Key_Return)
        if wait:
            self.wait()

    def tab(self, title):
        bar = self.preview.bar
        index = [bar.tabText(i) for i in range(bar.count())].index(title)
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(index).center())
        self.wait()
        assert self.preview.tab.title == title and self.preview.tab.is_current
        return self.preview.tab

    def table(self):
        """The table in view, by column."""
        model = self.preview.tab.view.model()
        return {
            model.headerData(across, Qt.Orientation.Horizontal): [
                model.index(down, across).data() for down in range(model.rowCount())
            ]
            for across in range(model.columnCount())
        }

    def _scroll_to(self, widget):
        parent = widget.parentWidget()
        while parent is not None and not isinstance(parent, QScrollArea):
            parent = parent.parentWidget()
        if parent is not None:
            parent.ensureWidgetVisible(widget)
