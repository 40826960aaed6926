"""A chart in the window: title, plot and caption, with figures on hovering, and copying and saving."""

from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QAction, QGuiApplication, QImage, QKeySequence, QMouseEvent, QPalette
from PySide6.QtGui import Qt as GuiQt
from PySide6.QtWidgets import QFileDialog, QLabel, QMessageBox, QSizePolicy, QToolTip, QVBoxLayout, QWidget

from foldstudio.base.errors import InputError
from foldstudio.charts.chart import Chart, Tip
from foldstudio.charts.drawing.images import png_bytes, sharp_image
from foldstudio.charts.drawing.plot import Plot
from foldstudio.files.writing.staging import Staging


class ChartView(QWidget):
    group_clicked = Signal(int)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.plot = Plot(self)
        self._title, self._caption = _plain_label(), _plain_label()
        bold = self._title.font()
        bold.setBold(True)
        self._title.setFont(bold)
        small = self._caption.font()
        small.setPointSizeF(0.88 * self.fontInfo().pointSizeF())
        self._caption.setFont(small)
        # Room for two lines keeps the plots of charts that stand side by side level.
        self._caption.setMinimumHeight(2 * self._caption.fontMetrics().lineSpacing())
        layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 8, 8, 6)
        layout.setSpacing(0)
        layout.addWidget(self._title)
        layout.addWidget(self.plot, 1)
        layout.addWidget(self._caption)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._add_actions()

    @property
    def chart(self) -> Chart | None:
        return self.plot.chart

    def show_chart(self, chart: Chart) -> None:
        self._title.setText(chart.title)
        self._caption.setText(chart.caption)
        self.setAccessibleName(chart.title)
        self.setAccessibleDescription(chart.caption)
        self.plot.show_chart(chart)

    def image(self) -> QImage:
        return sharp_image(self)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        tip = self._tip_at(event.position().toPoint())
        clickable = tip is not None and tip.group is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if clickable else Qt.CursorShape.ArrowCursor)
        text = GuiQt.convertFromPlainText(tip.text, Qt.WhiteSpaceMode.WhiteSpacePre) if tip else ""
        QToolTip.showText(event.globalPosition().toPoint(), text, self)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        tip = self._tip_at(event.position().toPoint())
        if event.button() == Qt.MouseButton.LeftButton and tip is not None and tip.group is not None:
            self.group_clicked.emit(tip.group)

    def leaveEvent(self, event: QEvent) -> None:
        QToolTip.hideText()

    def _tip_at(self, position: QPoint) -> Tip | None:
        return self.plot.tip_at(self.plot.mapFrom(self, position))

    def _add_actions(self) -> None:
        copy, save = QAction("&Copy chart", self), QAction("&Save chart…", self)
        copy.setShortcut(QKeySequence.StandardKey.Copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        copy.triggered.connect(self._copy)
        save.triggered.connect(self._save)
        self.addActions([copy, save])
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setImage(self.image())

    def _save(self) -> None:
        dialog = QFileDialog(self, "Save chart", "chart.png", "PNG image (*.png)")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix("png")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(self._save_as)
        dialog.open()

    def _save_as(self, name: str) -> None:
        # Any other name could be that of the user's data.
        if Path(name).suffix.lower() != ".png":
            self._refuse(f"A chart is saved as a PNG image, so its name must end in .png: {name}")
            return
        try:
            with Staging() as staging:
                with staging.open(Path(name)) as stream:
                    stream.write(png_bytes(self.image()))
                staging.commit()
        except InputError as error:
            self._refuse(error.message)

    def _refuse(self, message: str) -> None:
        box = QMessageBox(QMessageBox.Icon.Warning, "Save chart", message, parent=self)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()


def _plain_label() -> QLabel:
    label = QLabel(textFormat=Qt.TextFormat.PlainText, alignment=Qt.AlignmentFlag.AlignTop)
    label.setForegroundRole(QPalette.ColorRole.Text)
    # A long column name must not widen the window.
    label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    label.setWordWrap(True)
    return label
