"""Labels, buttons and boxes. Qt takes text for markup unless told otherwise, so all text comes through here."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont
from PySide6.QtGui import Qt as GuiQt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

Box = TypeVar("Box", bound=QBoxLayout)
Widget = TypeVar("Widget", bound=QWidget)
STRETCH = None
Item = QWidget | QLayout | int | None


def named(widget: Widget, name: str) -> Widget:
    """A widget with the name that a screen reader gives it."""
    widget.setAccessibleName(name)
    return widget


def label(text: str = "", role: str = "", *, scale: float = 1, bold: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText)
    made.setProperty("role", role)
    font = made.font()
    font.setPointSizeF(font.pointSizeF() * scale)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    made.setFont(font)
    return made


def paragraph(text: str = "", role: str = "", *, scale: float = 1, bold: bool = False) -> QLabel:
    """Wrapped text that can be selected, and that never widens its parent."""
    made = label(text, role, scale=scale, bold=bold)
    made.setWordWrap(True)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    made.setMinimumWidth(40)
    return made


def section_title(text: str) -> QLabel:
    made = label(text, "section", scale=0.86, bold=True)
    font = made.font()
    font.setCapitalization(QFont.Capitalization.AllUppercase)
    font.setLetterSpacing(QFont.SpacingType.PercentageSpacing, 105)
    made.setFont(font)
    return made


def say(target: QLabel, text: str) -> None:
    """Set a label's text; one with nothing to say takes no room."""
    target.setText(text)
    target.setVisible(bool(text))


def literal(text: str) -> str:
    """Text for a button or a menu, where an ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def tip(text: str) -> str:
    return GuiQt.convertFromPlainText(text, Qt.WhiteSpaceMode.WhiteSpaceNormal) if text else ""


def button(text: str, clicked: Callable[[], object], role: str = "") -> QPushButton:
    made = QPushButton(literal(text), autoDefault=False)
    made.setProperty("role", role)
    made.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
    made.clicked.connect(lambda: clicked())
    return made


def frame(role: str) -> QFrame:
    made = QFrame()
    made.setProperty("role", role)
    if role == "rule":
        made.setFixedHeight(1)
    return made


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Change a property that the style sheet looks at."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def row(*items: Item, on: QWidget | None = None, spacing: int = 8, margins: tuple[int, int] = (0, 0)) -> QHBoxLayout:
    """Items side by side. A number is a gap, and STRETCH takes the spare room."""
    return _filled(QHBoxLayout(on) if on else QHBoxLayout(), items, spacing, margins)


def column(*items: Item, on: QWidget | None = None, spacing: int = 8, margins: tuple[int, int] = (0, 0)) -> QVBoxLayout:
    return _filled(QVBoxLayout(on) if on else QVBoxLayout(), items, spacing, margins)


def _filled(box: Box, items: tuple[Item, ...], spacing: int, margins: tuple[int, int]) -> Box:
    box.setSpacing(spacing)
    box.setContentsMargins(*margins, *margins)
    for item in items:
        if item is STRETCH:
            box.addStretch(1)
        elif isinstance(item, int):
            box.addSpacing(item)
        elif isinstance(item, QWidget):
            box.addWidget(item)
        else:
            box.addLayout(item)
    return box


def empty(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()
        elif (inner := item.layout()) is not None:
            empty(inner)


class Scroller(QScrollArea):
    """Scrolls `contents` up and down only."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.contents = QWidget()
        self.contents.setProperty("role", "contents")
        self.setWidget(self.contents)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.contents.setAutoFillBackground(False)
        self.viewport().setAutoFillBackground(False)
