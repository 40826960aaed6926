"""Shows one finding that needs action, the worst. The rest fold into one line."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from foldstudio.base.words import Noun, listing
from foldstudio.ui.models.notices import Notice
from foldstudio.ui.theme import icon
from foldstudio.ui.widgets.basics import STRETCH, Scroller, button, column, frame, row
from foldstudio.ui.widgets.notice_view import NoticeView

_MOST_OF_WINDOW, _MOST_WHEN_UNFOLDED = 0.17, 0.3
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
        self._expanded, self._may_ask = False, True
        self._views: list[NoticeView] = []
        self._scroller = Scroller()
        self._list = column(on=self._scroller.contents, spacing=7)
        self._list.setContentsMargins(3, 0, 0, 0)
        self._list.addWidget(self._aside)
        self.toggle = button("", self._toggle, "link")
        self._rule = frame("rule")
        column(self._rule, self._scroller, row(self.toggle, STRETCH), on=self, spacing=4)
        self._scroller.contents.installEventFilter(self)

    def show_notices(self, notices: tuple[Notice, ...], aside: Notice | None, may_ask: bool = True) -> None:
        """`may_ask` is false while the headline has a question of its own."""
        self._notices, self._may_ask = notices, may_ask
        self._aside.show_notice(aside)
        urgent = tuple(notice for notice in notices[:1] if may_ask and notice.tone != "info")
        shown = notices if self._expanded else urgent
        while len(self._views) < len(shown):
            self._views.append(NoticeView())
            self._views[-1].taken.connect(self.taken)
            self._list.addWidget(self._views[-1])
        for place, view in enumerate(self._views):
            view.show_notice(shown[place] if place < len(shown) else None)
        rest = notices[len(urgent) :]
        self.toggle.setText("Show fewer" if self._expanded else _summary(rest, urgent))
        self.toggle.setIcon(icon("down" if self._expanded else "right"))
        for part in (self._rule, self._scroller):
            part.setVisible(bool(shown or aside))
        self.toggle.setVisible(bool(rest))
        self.setVisible(bool(notices or aside))

    def fold(self) -> None:
        self._expanded = False

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Keep the scrolling area as tall as its text, up to a share of the window."""
        if event.type() in (QEvent.Type.Show, QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            needed = self._list.totalHeightForWidth(self._scroller.width())
            most = int((_MOST_WHEN_UNFOLDED if self._expanded else _MOST_OF_WINDOW) * self.window().height())
            # A scroll bar narrows the text, which can lengthen it enough to keep the bar there.
            bar = Qt.ScrollBarPolicy.ScrollBarAlwaysOn if needed > most else Qt.ScrollBarPolicy.ScrollBarAlwaysOff
            self._scroller.setVerticalScrollBarPolicy(bar)
            self._scroller.setFixedHeight(max(0, min(needed, most)))
        return False

    def _toggle(self) -> None:
        self._expanded = not self._expanded
        self.show_notices(self._notices, self._aside.notice, self._may_ask)


def _summary(folded: tuple[Notice, ...], shown: tuple[Notice, ...]) -> str:
    tones: list[str] = [notice.tone for notice in folded]
    counts = [
        f"{count} {'more ' if any(notice.tone == tone for notice in shown) else ''}{noun.of(count)}"
        for tone, noun in _KINDS.items()
        if (count := tones.count(tone))
    ]
    return f"Show {listing(counts)}" if counts else ""
