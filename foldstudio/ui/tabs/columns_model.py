"""The rows of the Columns tab, as a virtual model over the names that the search and the order pick."""

from collections.abc import Mapping

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QFont, QGuiApplication

from foldstudio.base.words import percent, upper_first
from foldstudio.ui.models.columns.choices import KIND_TITLES, LEFT_OUT, PREDICTOR, ROLE_TITLES, ColumnChoices
from foldstudio.ui.models.columns.survey import ColumnFacts
from foldstudio.ui.models.terms import TERMS
from foldstudio.ui.widgets.basics import tip
from foldstudio.ui.widgets.cell_painters import VALUE
from foldstudio.ui.widgets.grid_view import Index

HEADINGS = ("Column", "Kind", "Role", "Strength", "Blank", "Why left out", "Values")
NAME, KIND, ROLE, STRENGTH, BLANK, WHY, VALUES = range(len(HEADINGS))
_ROOT, _DATA = QModelIndex(), Qt.ItemDataRole


class ColumnsModel(QAbstractTableModel):
    choices: ColumnChoices

    def __init__(self) -> None:
        super().__init__()
        self.names: list[str] = []
        self.facts: dict[str, ColumnFacts] = {}
        # The facts of these are of earlier settings. They keep the rows in place until the new ones come.
        self.outdated: set[str] = set()

    def take(self, facts: Mapping[str, ColumnFacts]) -> None:
        self.facts.update(facts)
        self.outdated -= facts.keys()
        if self.names:
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.names) - 1, VALUES))

    def list_names(self, names: list[str]) -> None:
        self.beginResetModel()
        self.names = names
        self.endResetModel()

    def role_of(self, name: str) -> str:
        facts = self.facts.get(name)
        return self.choices.roles.get(name) or (LEFT_OUT if facts and facts.left_out else PREDICTOR)

    def text(self, name: str, place: int) -> str:
        facts = self.facts.get(name)
        if place == NAME:
            return " ".join(name.split())
        if facts is None or (place == STRENGTH and name in self.outdated):
            return "…"
        if place == KIND:
            return KIND_TITLES[self.choices.kinds.get(name, facts.kind)]
        if place == ROLE:
            return ROLE_TITLES[self.role_of(name)]
        if place == STRENGTH:
            return "" if facts.strength is None else f"{facts.strength:.1%}"
        if place == BLANK:
            return percent(facts.blank_share) if facts.blank_share else "0%"
        if place == WHY:
            role = self.choices.roles.get(name)
            return "Your choice" if role == LEFT_OUT else upper_first(facts.left_out) if role in (None, "time") else ""
        return facts.values

    def sort_key(self, name: str, place: int) -> tuple[float, str]:
        facts = self.facts.get(name)
        if facts is None or place not in (STRENGTH, BLANK):
            return -1, self.text(name, place).casefold()
        figure = facts.strength if place == STRENGTH else facts.blank_share
        return -1 if figure is None else figure, ""

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.names)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(HEADINGS)

    def data(self, index: Index, role: int = _DATA.DisplayRole) -> object:
        name, place = self.names[index.row()], index.column()
        is_set = place == KIND and name in self.choices.kinds
        if role == _DATA.DisplayRole:
            return self.text(name, place)
        if role == _DATA.ToolTipRole and place == KIND:
            return "You set this kind." if is_set else "This kind is a guess."
        if role == _DATA.ToolTipRole:
            return tip(self.text(name, place))
        if role == VALUE and place == STRENGTH:
            return None if name in self.outdated else self.facts[name].strength
        if role == VALUE:
            return is_set
        if role == _DATA.FontRole and (is_set or (place == ROLE and self.role_of(name) not in (PREDICTOR, LEFT_OUT))):
            font = QFont()
            font.setBold(True)
            return font
        if role == _DATA.ForegroundRole and is_set:
            return QGuiApplication.palette().link()
        if role == _DATA.ForegroundRole and (place == VALUES or self.role_of(name) == LEFT_OUT):
            return QGuiApplication.palette().placeholderText()
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DATA.DisplayRole) -> object:
        if role == _DATA.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        if role == _DATA.ToolTipRole and orientation == Qt.Orientation.Horizontal:
            return TERMS.get(HEADINGS[section])
        return HEADINGS[section] if role == _DATA.DisplayRole and orientation == Qt.Orientation.Horizontal else None
