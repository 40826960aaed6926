"""One kind of control for each kind of setting."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QLineEdit,
    QMenu,
    QRadioButton,
    QSizePolicy,
    QStyledItemDelegate,
    QWidget,
)

from foldstudio.ui.models.form.fields import Field, Option
from foldstudio.ui.widgets.basics import button, column, literal, restyle, row, tip
from foldstudio.ui.widgets.file_choosers import TABLES, choose_file


class Control(QWidget):
    """Shows a field, and tells of the user's edits as a mapping of settings to values."""

    edited = Signal(object)
    # Whether the form puts the label beside it.
    labelled = True

    def __init__(self, name: str, editor: QWidget, *beside: QWidget) -> None:
        super().__init__()
        self.field = Field(name, "", "", None)
        self.setObjectName(name)
        self.setFocusProxy(editor)
        # Long names are cut off rather than allowed to widen the form.
        editor.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        row(editor, *beside, on=self, spacing=4).setStretch(0, 1)
        self._editor = editor

    def show_field(self, field: Field) -> None:
        self.field = field
        self.setToolTip(tip(field.help))
        self._editor.setAccessibleName(field.label)
        self._editor.setAccessibleDescription(field.help)
        self._show(field)

    def invite(self) -> None:
        """Ask the user for a value."""
        self.setFocus()

    def _show(self, field: Field) -> None:
        raise NotImplementedError

    def _edit(self, value: object) -> None:
        self.edited.emit({self.field.name: value})


class DropDown(QComboBox):
    def __init__(self) -> None:
        super().__init__()
        self.setItemDelegate(QStyledItemDelegate(self))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(14)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling past a control must not change it."""
        event.ignore()

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 480))
        super().showPopup()


class OptionList(Control):
    def __init__(self, name: str) -> None:
        self.box = DropDown()
        super().__init__(name, self.box)
        self._options: tuple[Option, ...] = ()
        self.box.activated.connect(lambda index: self._edit(self._options[index].value))

    def invite(self) -> None:
        super().invite()
        self.box.showPopup()

    def _show(self, field: Field) -> None:
        if field.options != self._options:
            self._options = field.options
            self.box.clear()
            for index, option in enumerate(field.options):
                self.box.addItem(option.label)
                self.box.setItemData(index, tip(option.help), Qt.ItemDataRole.ToolTipRole)
        values = [option.value for option in field.options]
        index = values.index(field.value) if field.value in values else -1
        self.box.setPlaceholderText(field.placeholder if field.value is None else str(field.value))
        self.box.setCurrentIndex(index)
        self.box.setToolTip(self.box.itemData(index, Qt.ItemDataRole.ToolTipRole) or "")


class TickList(Control):
    """Some of the options, but never all: ticking the last one left moves the choice to it."""

    def __init__(self, name: str) -> None:
        self.button = button("", self.invite, "picker")
        super().__init__(name, self.button)
        self.menu = QMenu(self)

    def invite(self) -> None:
        super().invite()
        self.menu.popup(self.button.mapToGlobal(self.button.rect().bottomLeft()))

    def _show(self, field: Field) -> None:
        self.button.setText(literal(", ".join(field.value) or field.placeholder))
        restyle(self.button, "empty", not field.value)
        self.menu.clear()
        for option in field.options:
            action = self.menu.addAction(literal(option.label))
            action.setCheckable(True)
            action.setChecked(option.value in field.value)
            # Queued, because an edit rebuilds the menu whose action is being handled.
            action.triggered.connect(partial(self._toggle, option.value), Qt.ConnectionType.QueuedConnection)

    def _toggle(self, value: object, *_: object) -> None:
        values = [option.value for option in self.field.options]
        ticked = tuple(one for one in values if (one in self.field.value) != (one == value))
        self._edit((value,) if len(ticked) == len(values) else ticked)


class Radios(Control):
    labelled = False

    def __init__(self, name: str, count: int) -> None:
        holder = QWidget()
        self.buttons = [QRadioButton() for _ in range(count)]
        column(*self.buttons, on=holder, spacing=3)
        holder.setFocusProxy(self.buttons[0])
        super().__init__(name, holder)
        group = QButtonGroup(self)
        for index, radio in enumerate(self.buttons):
            group.addButton(radio, index)
        group.idClicked.connect(lambda index: self._edit(self.field.options[index].value))

    def _show(self, field: Field) -> None:
        for place, radio in enumerate(self.buttons):
            radio.setVisible(place < len(field.options))
        for radio, option in zip(self.buttons, field.options, strict=False):
            radio.setText(literal(option.label))
            radio.setToolTip(tip(option.help))
            radio.setChecked(option.value == field.value)


class Switch(Control):
    labelled = False

    def __init__(self, name: str) -> None:
        self.box = QCheckBox()
        super().__init__(name, self.box)
        self.box.clicked.connect(self._edit)

    def _show(self, field: Field) -> None:
        self.box.setText(literal(field.label))
        self.box.setChecked(field.value)


class TextInput(Control):
    """Text that takes effect on Enter or on leaving the control. Emptying it restores the default."""

    def __init__(self, name: str, editor: "QLineEdit | _Stepper | None" = None) -> None:
        editor = editor or QLineEdit()
        super().__init__(name, editor)
        self.line = editor if isinstance(editor, QLineEdit) else editor.lineEdit()
        self._typing = False
        self.line.textEdited.connect(self._begin)
        editor.editingFinished.connect(self.commit)

    def commit(self) -> None:
        if self._typing:
            self._typing = False
            self._edit(self._parsed(self.line.text().strip()))

    def _begin(self) -> None:
        self._typing = True

    def _parsed(self, text: str) -> object:
        return text or None

    def _show(self, field: Field) -> None:
        self.line.setPlaceholderText(field.placeholder)
        if not self._typing:
            self.line.setText(_as_typed(field.value))


class WordsInput(TextInput):
    def _parsed(self, text: str) -> object:
        return tuple(word.strip() for word in text.split(",") if word.strip())


class ShareInput(TextInput):
    def _parsed(self, text: str) -> object:
        """No share is 1 or more, so 20 can only mean 20%."""
        return f"{text}%" if re.fullmatch(r"[1-9][\d.]*", text) else text or None


class CountInput(TextInput):
    """A whole number of any size, which a QSpinBox could not hold. The setting itself knows its limits."""

    def __init__(self, name: str, allows: Callable[[int], bool]) -> None:
        self.stepper = _Stepper()
        super().__init__(name, self.stepper)
        self._allows = allows
        self.stepper.stepped.connect(self._step)

    def _step(self, steps: int) -> None:
        self.commit()
        value = (self.field.value or 0) + steps
        if self._allows(value):
            self._edit(value)


class _Stepper(QAbstractSpinBox):
    stepped = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def stepBy(self, steps: int) -> None:
        self.stepped.emit(steps)

    def stepEnabled(self) -> QAbstractSpinBox.StepEnabledFlag:
        return self.StepEnabledFlag.StepUpEnabled | self.StepEnabledFlag.StepDownEnabled

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class FileChoice(Control):
    def __init__(self, name: str) -> None:
        self.button = button("", self.invite, "picker")
        self._clear = square_button("×", "Do without this file", lambda: self._edit(None))
        super().__init__(name, self.button, self._clear)

    def invite(self) -> None:
        choose_file(self, self.field.label, TABLES, lambda path: self._edit(str(path)))

    def _show(self, field: Field) -> None:
        self.button.setText(literal(Path(field.value).name if field.value else field.placeholder))
        restyle(self.button, "empty", not field.value)
        self._clear.setVisible(bool(field.value))


def square_button(sign: str, meaning: str, clicked: Callable[[], object]) -> QWidget:
    made = button(sign, clicked, "square")
    made.setFixedWidth(28)
    made.setToolTip(meaning)
    made.setAccessibleName(meaning)
    return made


def _as_typed(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(f"{one:g}" if isinstance(one, float) else str(one) for one in value)
    if isinstance(value, float):
        return f"{100 * value:g}%"
    return "" if value is None else str(value)
