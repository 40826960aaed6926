"""The window's colours, in light and in dark."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from foldstudio.base.resources import resource_path

SYSTEM, LIGHT, DARK = "system", "light", "dark"


@dataclass(frozen=True)
class Colours:
    page: str
    card: str
    line: str
    edge: str
    faint: str
    muted: str
    text: str
    accent: str
    accent_strong: str
    accent_wash: str
    link: str
    selection: str
    fault: str
    fault_wash: str
    caution: str
    caution_wash: str


COLOURS = {
    LIGHT: Colours(
        page="#f3f5f8", card="#ffffff", line="#e3e7ed", edge="#c9d0d9", faint="#929ba8", muted="#5c6674",
        text="#1b222c", accent="#1f63c6", accent_strong="#1953a8", accent_wash="#e4eefc", link="#1c5dbb",
        selection="#d6e5fa", fault="#bd2727", fault_wash="#fdecec", caution="#d18f00", caution_wash="#fdf6e6",
    ),
    DARK: Colours(
        page="#16191e", card="#20242b", line="#2e343d", edge="#434b57", faint="#6f7986", muted="#a0a9b6",
        text="#e7eaef", accent="#2f6fd0", accent_strong="#3d7ddd", accent_wash="#1f2e45", link="#82b4ff",
        selection="#2a4367", fault="#ff8a8a", fault_wash="#3b2024", caution="#d9a53a", caution_wash="#332b18",
    ),
}  # fmt: skip


def icon(name: str) -> QIcon:
    return QIcon(str(resource_path("icons") / f"{name}.svg"))


def application_icon() -> QIcon:
    return QIcon(str(resource_path("icon.svg")))


class Theme(QObject):
    """Dresses the application, and follows the system unless the user has chosen otherwise."""

    def __init__(self, choice: str, parent: QObject) -> None:
        super().__init__(parent)
        self.choose(choice)
        QApplication.styleHints().colorSchemeChanged.connect(self._dress)

    def choose(self, choice: str) -> None:
        self.choice = choice if choice in COLOURS else SYSTEM
        self._dress()

    def _dress(self) -> None:
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        system = DARK if application.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT
        colours = COLOURS[system if self.choice == SYSTEM else self.choice]
        sheet = Template(resource_path("window.qss").read_text(encoding="utf-8")).substitute(
            asdict(colours), icons=resource_path("icons").as_posix()
        )
        if sheet != application.styleSheet():
            application.setStyleSheet("")
            application.setStyle("Fusion")
            application.setPalette(_palette(colours))
            application.setStyleSheet(sheet)


def _palette(colours: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colours.card), QColor(colours.page))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)
    for colour, roles in (
        (colours.text, texts),
        (colours.card, (role.Base, role.ToolTipBase)),
        (colours.page, (role.AlternateBase,)),
        (colours.line, (role.Mid,)),
        (colours.muted, (role.PlaceholderText,)),
        (colours.selection, (role.Highlight,)),
        (colours.link, (role.Link, role.Accent)),
    ):
        for one in roles:
            palette.setColor(one, QColor(colour))
    for one in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, one, QColor(colours.faint))
    return palette
