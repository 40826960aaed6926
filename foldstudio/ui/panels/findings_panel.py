"""The findings, worst first. The first two are always in view, and the rest a click away."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from foldstudio.base.words import Noun
from foldstudio.ui.models.notices import Notice
from foldstudio.ui.widgets.basics import STRETCH, Scroller, button, column, frame, row
from foldstudio.ui.widgets.notice_view import NoticeView

_ALWAYS_SHOWN = 2
_MOST_OF_WINDOW = 0.36
_KINDS = {
    "error": Noun("error", "errors"),
    "warning": Noun("warning", "warnings"),
    "info": Noun("note", "notes"),
}


class FindingsPanel(QWidget):
    taken = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._notices: tuple[Notice, ...] = ()
        self._aside = NoticeView()
        self._aside.taken.connect(self.taken)
        self._expanded = False
        self._views: list[NoticeView] = []
        self._scroller = Scroller()
        self._list = column(on=self._scroller.contents, spacing=7)
        self._list.setContentsMargins(3, 0, 0, 0)
        self._list.addWidget(self._aside)
        self.toggle = button("", self._toggle, "link")
        column(frame("rule"), 6, self._scroller, row(25, self.toggle, STRETCH, spacing=0), on=self, spacing=2)
        self._scroller.contents.installEventFilter(self)

    def show_notices(self, notices: tuple[Notice, ...], aside: Notice | None) -> None:
        self._notices = notices
        self._aside.show_notice(aside)
        shown = notices if self._expanded else notices[:_ALWAYS_SHOWN]
        while len(self._views) < len(shown):
            self._views.append(NoticeView())
            self._views[-1].taken.connect(self.taken)
            self._list.addWidget(self._views[-1])
        for place, view in enumerate(self._views):
            view.show_notice(shown[place] if place < len(shown) else None)
        rest: list[str] = [notice.tone for notice in notices[_ALWAYS_SHOWN:]]
        counts = [f"{n} more {noun.of(n)}" for tone, noun in _KINDS.items() if (n := rest.count(tone))]
        self.toggle.setText("Show fewer" if self._expanded else "Show " + " and ".join(counts))
        self.toggle.setVisible(bool(rest))
        self.setVisible(bool(notices or aside))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Keep the scrolling area as tall as its text, up to a share of the window."""
        if event.type() in (QEvent.Type.Show, QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            needed = self._list.totalHeightForWidth(self._scroller.width())
            most = int(_MOST_OF_WINDOW * self.window().height())
            # A scroll bar narrows the text, which can lengthen it enough to keep the bar there.
            bar = Qt.ScrollBarPolicy.ScrollBarAlwaysOn if needed > most else Qt.ScrollBarPolicy.ScrollBarAlwaysOff
            self._scroller.setVerticalScrollBarPolicy(bar)
            self._scroller.setFixedHeight(max(0, min(needed, most)))
        return False

    def _toggle(self) -> None:
        self._expanded = not self._expanded
        self.show_notices(self._notices, self._aside.notice)
