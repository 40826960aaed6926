"""The tables of groups and of rows, to sort, search, filter and copy."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QModelIndex, Qt, QTimer, Signal
from PySide6.QtWidgets import QLineEdit

from foldstudio.base.arrays import Ints
from foldstudio.table.dataset import Groups
from foldstudio.ui.models.grids.data_grid import data_grid
from foldstudio.ui.models.grids.grid import GridData, Query, select
from foldstudio.ui.models.grids.groups_grid import SIZE_COLUMN, groups_grid
from foldstudio.ui.models.session import Session
from foldstudio.ui.tabs.tab import Tab
from foldstudio.ui.widgets.basics import STRETCH, button, column, frame, label, literal, named, row
from foldstudio.ui.widgets.controls import DropDown
from foldstudio.ui.widgets.grid_view import GridView
from foldstudio.ui.worker import Worker

_TYPING_PAUSE_MS = 200
Contents = tuple[GridData, Query, Ints]


class GridTab(Tab[Contents]):
    first_query = Query()

    def __init__(self, session: Session, worker: Worker) -> None:
        super().__init__(session, worker)
        self.query = self.first_query
        self._grid_is_of: object = None
        # The codes of a query's groups mean something only for the grouping that they came from.
        self._grouping: Groups | None = None
        self.search = named(QLineEdit(placeholderText="Search", clearButtonEnabled=True), "Search")
        self.search.setMaximumWidth(220)
        self.fold, self.count = DropDown(), label(role="muted")
        self.fold.setAccessibleName("Filter by fold")
        self.fold.setMinimumWidth(130)
        self.only = button("", lambda: self._ask(groups=None), "small")
        self.only.setToolTip("Show all again")
        self.view = GridView(self.title)
        self.let_copy(self.view)
        bar = row(self.search, self.fold, self.only, STRETCH, self.count, margins=(6, 6))
        column(bar, frame("rule"), self.view, on=self.body, spacing=0)
        self._connect()

    def grid_job(self) -> Callable[[], GridData]:
        raise NotImplementedError

    def show_only(self, groups: tuple[int, ...]) -> None:
        self._grouping = self.study.data.groups
        self.search.clear()
        self.query = replace(self.query, search="", fold=None, groups=groups)

    def forget(self) -> None:
        """Start afresh, for another table."""
        self.search.clear()
        self.query, self._grid_is_of = self.first_query, None
        self.view.show_rows(GridData((), self.view.cells.rows[:0]), self.view.cells.rows[:0])

    def subject(self) -> object:
        return self._source(), self.query

    def job(self) -> Callable[[], Contents]:
        study, query, kept = self.session.study, self.query, self.view.cells.grid
        make = None if self._grid_is_of == self._source() else self.grid_job()
        if study is None or self._grouping is None or study.data.groups.codes is not self._grouping.codes:
            query = replace(query, groups=None)

        def work() -> Contents:
            grid = make() if make else kept
            possible = query if (query.fold or 0) < len(grid.folds) else replace(query, fold=None)
            return grid, possible, select(grid, possible)

        return work

    def present(self, contents: Contents) -> None:
        grid, query, rows = contents
        self._grid_is_of = self._source()
        self.view.show_rows(grid, rows)
        self.fold.clear()
        self.fold.addItems(["All folds", *grid.folds])
        self.fold.setCurrentIndex(0 if query.fold is None else query.fold + 1)
        self.fold.setVisible(bool(grid.folds))
        self._show_groups(query.groups)
        names = [one.name for one in grid.columns]
        order = Qt.SortOrder.DescendingOrder if query.descending else Qt.SortOrder.AscendingOrder
        self.view.horizontalHeader().setSortIndicator(
            names.index(query.sort_by) if query.sort_by in names else -1, order
        )
        everything = grid.noun.counted(len(grid.row_numbers))
        self.count.setText(everything if len(rows) == len(grid.row_numbers) else f"{len(rows):,} of {everything}")

    def _source(self) -> object:
        return self.session.table, self.session.study, self.session.repeat

    def _connect(self) -> None:
        pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        pause.timeout.connect(lambda: self._ask(search=self.search.text().strip()))
        self.search.textEdited.connect(lambda: pause.start())
        self.fold.activated.connect(lambda index: self._ask(fold=index - 1 if index else None))
        self.view.horizontalHeader().setSortIndicatorShown(True)
        self.view.horizontalHeader().sectionClicked.connect(self._sort)
        self.view.add_action("&Sort by this column", "Alt+Down", lambda: self._sort(self.view.currentIndex().column()))

    def _ask(self, **changes: Any) -> None:
        self.query = replace(self.query, **changes)
        self.refresh(self.isVisible())

    def _sort(self, place: int) -> None:
        """Cycle a column's order through ascending, descending and the order of the file."""
        if place < 0:
            return
        name = self.view.cells.grid.columns[place].name
        if name != self.query.sort_by:
            self._ask(sort_by=name, descending=False)
        else:
            self._ask(sort_by=None if self.query.descending else name, descending=not self.query.descending)

    def _show_groups(self, groups: tuple[int, ...] | None) -> None:
        self.only.setVisible(groups is not None)
        if groups is not None and self._grouping is not None:
            noun = self._grouping.noun
            named = (
                f"{noun.one} {self._grouping.name(groups[0])[:30]}" if len(groups) == 1 else noun.counted(len(groups))
            )
            self.only.setText(literal(f"Only {named}  ×"))


class DataTab(GridTab):
    title = "Data"
    needs_folds = False

    def grid_job(self) -> Callable[[], GridData]:
        assert self.session.table is not None
        return partial(data_grid, self.session.table, self.session.study, self.session.repeat)


class GroupsTab(GridTab):
    title = "Groups"
    first_query = Query(sort_by=SIZE_COLUMN, descending=True)
    group_clicked = Signal(int)

    def __init__(self, session: Session, worker: Worker) -> None:
        super().__init__(session, worker)
        self.view.verticalHeader().hide()
        self.view.setToolTip("Double-click a group, or press Enter, to see its rows")
        self.view.activated.connect(self._open_group)

    def grid_job(self) -> Callable[[], GridData]:
        return partial(groups_grid, self.study, self.session.repeat)

    def _open_group(self, index: QModelIndex) -> None:
        if self.is_current:
            self.group_clicked.emit(int(self.view.cells.rows[index.row()]))
