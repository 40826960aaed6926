"""What the window shows until a file is open: the ways in, and how opening one is going."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QLabel, QWidget

from foldstudio.files.formats import READ_TITLES
from foldstudio.ui.models.notices import Notice
from foldstudio.ui.theme import application_icon
from foldstudio.ui.widgets.basics import (
    STRETCH,
    Scroller,
    button,
    column,
    empty,
    frame,
    label,
    paragraph,
    restyle,
    row,
    section_title,
    tip,
)
from foldstudio.ui.widgets.notice_view import NoticeView

_WIDTH = 680
_CENTRE = Qt.AlignmentFlag.AlignCenter


class StartScreen(Scroller):
    def __init__(
        self,
        browse: Callable[[], None],
        sample: Callable[[], None],
        trial: Callable[[], None],
        reopen: Callable[[Path], None],
    ) -> None:
        super().__init__()
        self._reopen = reopen
        self.open_button = button("Open a file…", browse, "primary")
        self.sample_button = button("Try the sample", sample)
        self.trial_button = button("Try the clinical sample", trial)
        self.notice, self._notice_card = NoticeView(sign_size=22), frame("card")
        column(self.notice, on=self._notice_card, margins=(14, 12))
        self._recent = column(spacing=2)
        middle = QWidget()
        middle.setFixedWidth(_WIDTH)
        column(self._masthead(), 10, self._notice_card, self._drop_area(), 6, self._recent, on=middle, spacing=12)
        column(STRETCH, row(STRETCH, middle, STRETCH), STRETCH, on=self.contents, margins=(0, 16))

    def show_notice(self, notice: Notice | None) -> None:
        self.notice.show_notice(notice)
        self._notice_card.setVisible(notice is not None)
        restyle(self._notice_card, "tone", notice.tone if notice else "")

    def show_recent(self, paths: list[Path]) -> None:
        empty(self._recent)
        if paths:
            self._recent.addWidget(section_title("Recent files"))
        for path in paths:
            link = button(self._elided(path.name), partial(self._reopen, path), "link")
            link.setToolTip(tip(str(path)))
            self._recent.addLayout(row(link, STRETCH, label(self._elided(str(path.parent)), "muted", scale=0.92)))

    def _elided(self, text: str) -> str:
        return self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, _WIDTH // 2 - 16)

    def _masthead(self) -> QWidget:
        picture, masthead = QLabel(), QWidget()
        picture.setPixmap(application_icon().pixmap(QSize(64, 64), self.devicePixelRatioF()))
        purpose = paragraph(
            "Cross-validation folds that keep each policyholder, patient or clinic whole.", "muted", scale=1.08
        )
        words = column(STRETCH, label("Fold Studio", scale=2, bold=True), purpose, STRETCH, spacing=2)
        row(picture, words, on=masthead, spacing=16).setStretch(1, 1)
        return masthead

    def _drop_area(self) -> QWidget:
        area = frame("drop")
        lines = (
            label("Drop a spreadsheet here", scale=1.35, bold=True),
            label(f"{READ_TITLES} or a saved project", "muted"),
            label(
                "The samples are a simulated insurance portfolio and trial. Your data never leaves this computer.",
                "muted",
                scale=0.92,
            ),
        )
        for line in lines:
            line.setAlignment(_CENTRE)
        buttons = row(STRETCH, self.open_button, self.sample_button, self.trial_button, STRETCH, spacing=10)
        column(*lines[:2], 14, buttons, 14, lines[2], on=area, spacing=4, margins=(16, 38))
        return area
