"""A notice: its sign, its words and its buttons."""

from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from foldstudio.ui.models.notices import Notice
from foldstudio.ui.models.offers import Apply, Choose
from foldstudio.ui.theme import icon
from foldstudio.ui.widgets.basics import STRETCH, button, column, empty, paragraph, row, say

# Longer labels, taken together, go under the text instead of beside it.
_CHARACTERS_BESIDE = 36
_CHARACTERS_IN_A_ROW = 96


class NoticeView(QWidget):
    taken = Signal(object)

    def __init__(self, sign_size: int = 16, always_below: bool = False) -> None:
        super().__init__()
        self._room_beside = 0 if always_below else _CHARACTERS_BESIDE
        self.notice: Notice | None = None
        self._sign = QLabel()
        self._sign.setFixedSize(QSize(sign_size, sign_size + 2))
        self._heading, self._text = paragraph(scale=1.14, bold=True), paragraph()
        self._beside, self._below = row(spacing=6), column(spacing=6)
        words = column(self._heading, self._text, self._below, spacing=3)
        line = row(self._sign, words, self._beside, on=self, spacing=10)
        line.setStretch(1, 1)
        line.setAlignment(self._sign, Qt.AlignmentFlag.AlignTop)
        line.setAlignment(self._beside, Qt.AlignmentFlag.AlignTop)
        line.setAlignment(words, Qt.AlignmentFlag.AlignTop)

    def show_notice(self, notice: Notice | None) -> None:
        self.setVisible(notice is not None)
        if notice == self.notice:
            return
        self.notice = notice
        if notice is not None:
            size = self._sign.width()
            self._sign.setPixmap(icon(notice.tone).pixmap(QSize(size, size), self.devicePixelRatioF()))
            self._sign.setAccessibleName(notice.tone)
            say(self._heading, notice.heading)
            say(self._text, notice.text)
            buttons = [button(one.label, partial(self.taken.emit, one), "small") for one in notice.offers]
            if buttons and notice.tone in ("prompt", "warning") and isinstance(notice.offers[0], Apply | Choose):
                buttons[0].setProperty("role", "recommended")
            self._place(buttons)

    def _place(self, buttons: list[QPushButton]) -> None:
        empty(self._beside)
        empty(self._below)
        # Beside a heading there is room for one short button.
        if _length(buttons) <= (self._room_beside if self._heading.isHidden() else self._room_beside * 2 // 3):
            for one in buttons:
                self._beside.addWidget(one)
            return
        lines: list[list[QPushButton]] = []
        for one in buttons:
            if not lines or _length([*lines[-1], one]) > _CHARACTERS_IN_A_ROW:
                lines.append([])
            lines[-1].append(one)
        for line in lines:
            self._below.addLayout(row(*line, STRETCH, spacing=6, margins=(0, 2)))


def _length(buttons: list[QPushButton]) -> int:
    return sum(len(one.text()) + 3 for one in buttons)
