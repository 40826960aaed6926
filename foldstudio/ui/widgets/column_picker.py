"""Chooses columns from a list that can be searched."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QFrame, QLineEdit, QListWidget, QListWidgetItem

from foldstudio.base.words import quoted
from foldstudio.table.table import Table
from foldstudio.ui.models.form.fields import Field
from foldstudio.ui.widgets.basics import button, column, literal, named, restyle
from foldstudio.ui.widgets.controls import Control, square_button

Changes = Mapping[str, object]
_MOST_LISTED = 300
_ROWS_IN_VIEW = 12
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class ColumnPicker(Control):
    """Picking replaces the choice. Where a setting takes several columns, the plus button adds and removes."""

    def __init__(self, name: str, several: bool, table: Callable[[], Table]) -> None:
        self.button = button("", self.invite, "picker")
        self.add_button = square_button("+", "Add or remove a column", lambda: self._open(adding=True))
        super().__init__(name, self.button, self.add_button)
        self._several, self._table = several, table

    @property
    def _chosen(self) -> tuple[str, ...]:
        value = self.field.value
        return value if isinstance(value, tuple) else (value,) if value else ()

    def invite(self) -> None:
        self.setFocus()
        self._open(adding=False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_names()

    def _show(self, field: Field) -> None:
        self.add_button.setVisible(self._several and bool(self._chosen))
        restyle(self.button, "empty", not self._chosen)
        self._show_names()

    def _show_names(self) -> None:
        names = " + ".join(self._chosen) or self.field.placeholder
        room = self.width() - (36 if self.add_button.isHidden() else 68)
        line = " ".join(names.split())
        self.button.setText(literal(self.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, room)))
        self.button.setAccessibleName(f"{self.field.label}: {names}")

    def _open(self, adding: bool) -> None:
        name, chosen = self.field.name, self._chosen

        def picking(column_name: str) -> Changes:
            if not adding:
                return {name: column_name}
            others = tuple(one for one in chosen if one != column_name)
            return {name: others if column_name in chosen else (*chosen, column_name)}

        none = ("No groups: split by row", {"no_group": True}) if name == "group" else ("None", {name: None})
        ColumnList(self, self._table(), chosen, picking, None if adding else none).pop_up()


class ColumnList(QFrame):
    def __init__(
        self,
        picker: ColumnPicker,
        table: Table,
        chosen: tuple[str, ...],
        picking: Callable[[str], Changes],
        none: tuple[str, Changes] | None,
    ) -> None:
        super().__init__(picker, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setProperty("role", "popup")
        self._picker, self._table, self._chosen, self._picking, self._none = picker, table, chosen, picking, none
        self._entries: list[tuple[str, Changes]] = []
        self.search = named(QLineEdit(placeholderText="Search the columns"), "Search the columns")
        self.list = named(QListWidget(), "Columns")
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        column(self.search, self.list, on=self, spacing=4, margins=(6, 6))
        self.search.textChanged.connect(self._fill)
        self.search.installEventFilter(self)
        self.list.itemClicked.connect(self._pick)
        self._fill()

    def pop_up(self) -> None:
        rows = min(len(self._entries), _ROWS_IN_VIEW) * self.list.sizeHintForRow(0)
        self.resize(380, rows + self.search.sizeHint().height() + 24)
        corner, screen = (
            self._picker.mapToGlobal(QPoint(0, self._picker.height() + 2)),
            self.screen().availableGeometry(),
        )
        if corner.y() + self.height() > screen.bottom():
            corner.setY(max(screen.top(), corner.y() - self._picker.height() - self.height() - 4))
        self.move(min(corner.x(), screen.right() - self.width()), corner.y())
        self.show()
        self.search.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if event.key() in _LIST_KEYS:
            return QApplication.sendEvent(self.list, event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and (item := self.list.currentItem()):
            self._pick(item)
            return True
        return False

    def _fill(self) -> None:
        typed, suggested = self.search.text().strip(), self._picker.field.suggestions
        names = dict.fromkeys([*self._chosen, *suggested, *self._table.names])
        found = [name for name in names if typed.casefold() in name.casefold()]
        found.sort(key=lambda name: name.casefold() != typed.casefold())
        self._entries = [(name, self._picking(name)) for name in found[:_MOST_LISTED]]
        if self._picker.field.name == "prediction" and typed and typed not in names and len(found) > 1:
            self._entries.append((f"One column per class, starting {quoted(typed)}", self._picking(typed)))
        if self._none and not typed:
            self._entries.insert(0, self._none)
        self.list.clear()
        for name, _ in self._entries:
            mark = "  ✓" if name in self._chosen else "  (suggested)" if name in suggested else ""
            if name in suggested and self._table.find(name) is None:
                name = f"One column per class, starting {quoted(name)}"
            self.list.addItem(" ".join(name.split()) + mark)
        if len(found) > _MOST_LISTED:
            more = QListWidgetItem(f"Search to find the other {len(found) - _MOST_LISTED:,}", self.list)
            more.setFlags(Qt.ItemFlag.NoItemFlags)
        self.list.setCurrentRow(int(bool(self._none and not typed)))

    def _pick(self, item: QListWidgetItem) -> None:
        place = self.list.row(item)
        if 0 <= place < len(self._entries):
            self.close()
            self._picker.edited.emit(self._entries[place][1])
