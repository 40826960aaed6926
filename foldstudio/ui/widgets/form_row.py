"""A control with its label, its note, its suggestions and what was wrong with the last edit."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from foldstudio.base.errors import InputError
from foldstudio.base.settings.declaration import Declaration
from foldstudio.ui.models.form.fields import Field
from foldstudio.ui.widgets.basics import STRETCH, button, column, empty, label, paragraph, row, say, tip
from foldstudio.ui.widgets.controls import (
    Control,
    CountInput,
    FileChoice,
    OptionList,
    ShareInput,
    Switch,
    TextInput,
    TickList,
    WordsInput,
)

_SPACING = 6
_SUGGESTED_CHARACTERS = 22


def control_for(name: str, declared: Declaration) -> Control:
    """The control that suits a setting, unless it names a column."""
    if declared.is_switch:
        return Switch(name)
    if name in ("positive", "censored"):
        return TickList(name)
    if declared.choices or declared.metavar in ("VALUE", "NAME", "CHAR"):
        return OptionList(name)
    if declared.metavar in ("K", "N", "R"):
        return CountInput(name, partial(_allows, declared))
    if declared.metavar in ("LOOKUP", "FILE"):
        return FileChoice(name)
    if name == "test_share":
        return ShareInput(name)
    return WordsInput(name) if declared.repeatable else TextInput(name)


def _allows(declared: Declaration, value: int) -> bool:
    try:
        declared.accept(value)
    except InputError:
        return False
    return True


class FormRow(QWidget):
    """`change` may raise InputError, whose message then stands under the control."""

    def __init__(self, control: Control, change: Callable[[Mapping[str, object]], None]) -> None:
        super().__init__()
        self.control, self._change = control, change
        self.fault, self._note = paragraph(role="fault", scale=0.92), paragraph(role="muted", scale=0.92)
        self._label = label()
        self._label.setFixedWidth(self.fontMetrics().horizontalAdvance("Positive class") + 4)
        self._suggested: tuple[str, ...] = ()
        self._suggestions = row(spacing=2)
        first = row(self._label, control, spacing=_SPACING)
        column(first, self._suggestions, self._note, self.fault, on=self, spacing=2)
        self._label.setVisible(control.labelled)
        self.fault.hide()
        # Whether the last edit was refused, and the user may not have noticed.
        self.refused = False
        control.edited.connect(self._edit)

    def show_field(self, field: Field) -> None:
        if field == self.control.field:
            return
        if field.value != self.control.field.value:
            self.show_fault("")
        self._label.setText(field.label)
        self._label.setToolTip(tip(field.help))
        self.control.show_field(field)
        say(self._note, field.note)
        is_chosen = field.value and not field.options
        self._suggest(() if is_chosen or field.name == "fold_column" else field.suggestions[:2])

    def show_fault(self, message: str) -> None:
        say(self.fault, message)
        self.refused = bool(message)

    def _edit(self, changes: Mapping[str, object]) -> None:
        try:
            self._change(changes)
            self.show_fault("")
        except InputError as error:
            self.show_fault(error.message)
        self.control.show_field(self.control.field)

    def _suggest(self, names: tuple[str, ...]) -> None:
        if sum(map(len, names)) > _SUGGESTED_CHARACTERS:
            names = names[:1]
        if names == self._suggested:
            return
        self._suggested = names
        empty(self._suggestions)
        if names:
            caption = label("Suggested", "muted", scale=0.92)
            caption.setFixedWidth(self._label.minimumWidth() + _SPACING + 3)
            links = [self._suggestion(name) for name in names]
            self._suggestions.addLayout(row(caption, *links, STRETCH, spacing=2))
            for link in reversed(links):
                self.setTabOrder(self.control, link)

    def _suggestion(self, name: str) -> QWidget:
        text = next((one.label for one in self.control.field.options if one.value == name), name)
        shown = self.fontMetrics().elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, 160)
        made = button(shown, lambda: self._edit({self.control.field.name: name}), "link")
        made.setAccessibleName(f"Use {text} as {self.control.field.label}")
        return made
