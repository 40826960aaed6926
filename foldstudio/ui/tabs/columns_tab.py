"""One row for each column: what it is taken for, which can be changed here, and how well it predicts by itself."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QItemSelectionModel, QModelIndex, Qt
from PySide6.QtGui import QActionGroup, QShortcut
from PySide6.QtWidgets import QHeaderView, QLineEdit, QMenu, QTableView

from foldstudio.base.settings.column_kinds import Kind
from foldstudio.base.words import COLUMN
from foldstudio.ui.models.columns.choices import KIND_TITLES, LEFT_OUT, PREDICTOR, ROLE_TITLES, ColumnChoices
from foldstudio.ui.models.columns.survey import ColumnFacts, Survey
from foldstudio.ui.models.session import Session
from foldstudio.ui.tabs.columns_model import BLANK, KIND, ROLE, STRENGTH, VALUES, ColumnsModel
from foldstudio.ui.tabs.tab import Tab
from foldstudio.ui.widgets.basics import STRETCH, column, frame, label, named, paragraph, row
from foldstudio.ui.widgets.cell_painters import DropDownCell, ShareBar
from foldstudio.ui.worker import Worker

# Columns are described this many at a time, those in view first.
_BATCH, _MORE = 40, "more columns"
# In digits. The values take the rest.
_WIDTHS = (19, 14, 15, 16, 8, 27)
_OPENING_KEYS = ("Space", "Return", "Enter", "F2", "F4", "Alt+Down")
Contents = tuple[Survey, dict[str, ColumnFacts]]


class ColumnsTab(Tab[Contents]):
    title = "Columns"
    needs_folds = False
    background_activity = "Looking at the columns"

    def __init__(self, session: Session, worker: Worker) -> None:
        super().__init__(session, worker)
        self._survey: Survey | None = None
        self._names: tuple[str, ...] = ()
        self.search = named(QLineEdit(placeholderText="Search", clearButtonEnabled=True), "Search the columns")
        self.search.setMaximumWidth(220)
        self.count, self.note = label(role="muted"), paragraph(role="muted")
        self.cells, self.view = ColumnsModel(), named(QTableView(wordWrap=False, showGrid=False), self.title)
        self._set_up_view()
        bar = row(self.search, STRETCH, self.count, margins=(6, 6))
        column(bar, frame("rule"), self.view, frame("rule"), row(self.note, margins=(8, 6)), on=self.body, spacing=0)
        self.search.textChanged.connect(self._arrange)

    def forget(self) -> None:
        """Start afresh, for another table."""
        self._survey, self._names = None, ()
        self.cells.list_names([])
        self.cells.facts.clear()
        self.search.clear()
        self.view.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)

    def subject(self) -> object:
        return self.session.table, self.session.study, self.session.wishes

    def job(self) -> Callable[[], Contents]:
        table, settings, study = self.session.table, self.session.settings, self.session.study
        assert table is not None
        first = self._from_top_of_view()[:_BATCH] or table.names[:_BATCH]

        def work() -> Contents:
            survey = Survey(table, settings, study)
            return survey, survey.facts(first)

        return work

    def refresh(self, in_view: bool = True) -> None:
        self._lane.drop(_MORE)
        super().refresh(in_view)
        if in_view and self.is_current:
            self._veil.lift()
            self._fetch_more()

    def present(self, contents: Contents) -> None:
        session = self.session
        assert session.table is not None
        self._survey, facts = contents
        self._names = session.table.names
        self.cells.choices = ColumnChoices(session.table, session.settings, session.wishes)
        self.cells.outdated = set(self._names)
        self.note.setText(self._survey.note)
        self._take(facts)

    def _set_up_view(self) -> None:
        view, header = self.view, self.view.horizontalHeader()
        view.setModel(self.cells)
        view.setTabKeyNavigation(False)
        view.setSelectionMode(view.SelectionMode.SingleSelection)
        view.setHorizontalScrollMode(view.ScrollMode.ScrollPerPixel)
        view.verticalHeader().hide()
        view.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 14)
        view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        # A header that knew of the selection would ask about each of its rows at every repaint.
        header.setSelectionModel(QItemSelectionModel(self.cells, view))
        header.setStretchLastSection(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(self._arrange)
        for place, digits in enumerate(_WIDTHS):
            view.setColumnWidth(place, self.fontMetrics().horizontalAdvance("0" * digits))
        for place, painter in ((KIND, DropDownCell), (ROLE, DropDownCell), (STRENGTH, ShareBar)):
            view.setItemDelegateForColumn(place, painter(view))
        view.clicked.connect(self._drop_down)
        for keys in _OPENING_KEYS:
            shortcut = QShortcut(keys, view, context=Qt.ShortcutContext.WidgetShortcut)
            shortcut.activated.connect(lambda: self._drop_down(view.currentIndex()))

    def _from_top_of_view(self) -> list[str]:
        return self.cells.names[max(self.view.rowAt(0), 0) :]

    def _fetch_more(self) -> None:
        waiting = [name for name in (*self._from_top_of_view(), *self._names) if name in self.cells.outdated]
        if waiting and self._survey is not None:
            work = partial(self._survey.facts, dict.fromkeys(waiting[:_BATCH]))
            self._lane.start(_MORE, work, self._take, self._fail)

    def _take(self, facts: dict[str, ColumnFacts]) -> None:
        self.cells.take(facts)
        self._arrange()
        self._fetch_more()

    def _arrange(self) -> None:
        """List the columns that the search finds, in the chosen order, and keep the user's place among them."""
        cells, header, sought = self.cells, self.view.horizontalHeader(), self.search.text().strip().casefold()
        names = [name for name in self._names if sought in name.casefold()]
        if 0 <= (place := header.sortIndicatorSection()) <= VALUES:
            # The first click on a figure brings the largest to the top.
            is_descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            names.sort(key=partial(cells.sort_key, place=place), reverse=is_descending != (place in (STRENGTH, BLANK)))
        everything = COLUMN.counted(len(self._names))
        self.count.setText(everything if len(names) == len(self._names) else f"{len(names):,} of {everything}")
        if names != cells.names:
            current = self.view.currentIndex()
            name, across = cells.names[current.row()] if current.isValid() else None, current.column()
            cells.list_names(names)
            if name is not None and name in names:
                self.view.setCurrentIndex(cells.index(names.index(name), across))

    def _drop_down(self, index: QModelIndex) -> None:
        if index.column() not in (KIND, ROLE) or not self.is_current:
            return
        name, choices, menu = self.cells.names[index.row()], self.cells.choices, QMenu(self.view)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        one_of = QActionGroup(menu)

        def offer(text: str, is_chosen: bool, choose: Callable[[], None]) -> None:
            action = one_of.addAction(menu.addAction(text))
            action.setCheckable(True)
            action.setChecked(is_chosen)
            if not is_chosen:
                action.triggered.connect(lambda: choose())

        if index.column() == KIND:
            offer("As guessed", name not in choices.kinds, partial(self._choose_kind, name, None))
            for kind in choices.kinds_for(name):
                offer(KIND_TITLES[kind], choices.kinds.get(name) == kind, partial(self._choose_kind, name, kind))
        else:
            for role in choices.roles_for(name):
                offer(ROLE_TITLES[role], self.cells.role_of(name) == role, partial(self._choose_role, name, role))
        menu.popup(self.view.viewport().mapToGlobal(self.view.visualRect(index).bottomLeft()))
        menu.setActiveAction(one_of.checkedAction())

    def _choose_kind(self, name: str, kind: Kind | None) -> None:
        self.session.change(self.cells.choices.with_kind(name, kind))

    def _choose_role(self, name: str, role: str) -> None:
        changes = self.cells.choices.with_role(name, role)
        if changes or role != PREDICTOR or self.cells.role_of(name) != LEFT_OUT:
            self.session.change(changes)
        elif self.session.study is not None and self.session.settings.outcome:
            # To overrule the reason is to name all the predictors, which a person has to see.
            self.session.ask_about_predictors(ticking=name)
        else:
            self.said.emit("Change its kind, or choose the group and the outcome first.")
