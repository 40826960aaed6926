"""A table view over a grid of any length. It holds only the cells that have been in view."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QAction, QColor, QFont, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableView

from foldstudio.base.arrays import Ints
from foldstudio.ui.models.grids.grid import Emphasis, GridColumn, GridData
from foldstudio.ui.widgets.basics import tip

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_ROLE = Qt.ItemDataRole
_PAGE_ROWS = 32
_PAGES_KEPT = 512
_LONGEST_CELL = 300
_MEASURED_COLUMNS = 40
_WIDEST_COLUMN = 280
_MOST_PADDING = 90
_ALIGNMENTS = {
    True: Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter,
    False: Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter,
}


class GridModel(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.rows: Ints = np.arange(0)
        self.grid = GridData((), self.rows)
        self.page = lru_cache(_PAGES_KEPT)(self._read_page)

    def show_rows(self, grid: GridData, rows: Ints) -> None:
        self.beginResetModel()
        self.grid, self.rows = grid, rows
        self.page.cache_clear()
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.grid.columns)

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> object:
        if role == _ROLE.DisplayRole:
            return self.page(index.row() // _PAGE_ROWS, index.column())[index.row() % _PAGE_ROWS]
        if role == _ROLE.TextAlignmentRole:
            return _ALIGNMENTS[self.grid.columns[index.column()].numeric]
        if role == _ROLE.DecorationRole and (colour := self.grid.columns[index.column()].colour):
            name = colour(int(self.rows[index.row()]))
            return QColor(name) if name else None
        if role == _ROLE.ToolTipRole and len(text := str(self.data(index))) > 30:
            return tip(text)
        if role in (_ROLE.FontRole, _ROLE.ForegroundRole) and self.grid.emphasis:
            return _emphasised(self.grid.emphasis(int(self.rows[index.row()])), role)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole) -> object:
        across = orientation == Qt.Orientation.Horizontal
        if section >= len(self.grid.columns if across else self.rows):
            return None
        if role == _ROLE.DisplayRole and across:
            return " ".join(self.grid.columns[section].name.split())
        if role == _ROLE.DisplayRole:
            return str(self.grid.row_numbers[self.rows[section]])
        if role == _ROLE.TextAlignmentRole:
            return _ALIGNMENTS[not across or self.grid.columns[section].numeric]
        return None

    def _read_page(self, page: int, column: int) -> list[str]:
        rows = self.rows[page * _PAGE_ROWS : (page + 1) * _PAGE_ROWS]
        return [text[:_LONGEST_CELL].replace("\n", " ") for text in self.grid.columns[column].texts(rows)]


def _emphasised(emphasis: Emphasis | None, role: int) -> object:
    if role == _ROLE.ForegroundRole:
        return QGuiApplication.palette().placeholderText() if emphasis == "weak" else None
    font = QFont()
    font.setBold(emphasis == "strong")
    font.setItalic(emphasis == "weak")
    return font


class GridView(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__(wordWrap=False)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.cells = GridModel(self)
        self.setModel(self.cells)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setSelectionMode(self.SelectionMode.ContiguousSelection)
        self.setIconSize(QSize(9, 9))
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            # A header that knew of the selection would ask about each of its rows at every repaint.
            header.setSelectionModel(QItemSelectionModel(self.cells, self))

    def show_rows(self, grid: GridData, rows: Ints, measure: bool = False) -> None:
        """Columns keep their widths while they keep their names, unless `measure` says otherwise."""
        other_columns = [one.name for one in grid.columns] != [one.name for one in self.cells.grid.columns]
        self.cells.show_rows(grid, rows)
        widest_number = str(grid.row_numbers.max()) if len(grid.row_numbers) else ""
        self.verticalHeader().setFixedWidth(self.fontMetrics().horizontalAdvance(widest_number) + 22)
        if measure or other_columns:
            measured = enumerate(grid.columns[:_MEASURED_COLUMNS])
            widths = [self._width(column, self.cells.page(0, place)) for place, column in measured]
            # A few columns spread out to fill the view, within reason.
            spare = max(0, self.width() - self.verticalHeader().width() - sum(widths) - 16)
            for place, width in enumerate(widths):
                self.setColumnWidth(place, width + min(spare // len(widths), _MOST_PADDING))

    def add_action(self, text: str, keys: QKeySequence.StandardKey | str, act: Callable[[], object]) -> None:
        """Add an entry to the right-click menu, whose keys work while the table has the focus."""
        action = QAction(text, self, shortcut=QKeySequence(keys), shortcutContext=Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(lambda: act())
        self.addAction(action)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def selected_block(self) -> tuple[tuple[GridColumn, ...], Ints]:
        """The selected columns and rows."""
        blocks = [self.selectionModel().selection().at(i) for i in range(self.selectionModel().selection().count())]
        if not blocks:
            return (), self.cells.rows[:0]
        across = slice(min(one.left() for one in blocks), max(one.right() for one in blocks) + 1)
        down = slice(min(one.top() for one in blocks), max(one.bottom() for one in blocks) + 1)
        return self.cells.grid.columns[across], self.cells.rows[down]

    def _width(self, column: GridColumn, texts: list[str]) -> int:
        measure = self.fontMetrics().horizontalAdvance
        widest = max(measure(column.name), measure(max(texts, key=len, default="")), measure("0000"))
        return min(widest + 34, _WIDEST_COLUMN)
