"""Shows one section of the form: a title over its rows, or a drawer that opens and closes."""

from collections.abc import Collection, Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from foldstudio.ui.models.form.layout import Section
from foldstudio.ui.theme import icon
from foldstudio.ui.widgets.basics import button, column, paragraph, section_title
from foldstudio.ui.widgets.form_row import FormRow


class FormSection(QWidget):
    opened = Signal()

    def __init__(self, section: Section, rows: Mapping[str, FormRow]) -> None:
        super().__init__()
        self.section, self._rows = section, {name: rows[name] for name in section.names}
        self.is_open = not section.is_drawer
        self.offered: set[str] = set()
        self._in_force: Collection[str] = ()
        self.handle = button(section.title, self._toggle, "link") if section.is_drawer else None
        self._about = paragraph(section.about, "muted", scale=0.92)
        layout = column(self.handle or section_title(section.title), self._about, *self._rows.values(), on=self)
        layout.setSpacing(4)
        layout.setContentsMargins(0, 0 if section.is_drawer else 7, 0, 0)

    def offer(self, names: Collection[str], in_force: Collection[str]) -> None:
        """Take the settings that apply, and those of them that stay in view even in a closed drawer."""
        self.offered, self._in_force = self._rows.keys() & names, in_force
        self.set_open(self.is_open)

    def set_open(self, is_open: bool) -> None:
        self.is_open = is_open or not self.section.is_drawer
        for name, form_row in self._rows.items():
            form_row.setVisible(name in self.offered and (self.is_open or name in self._in_force))
        self._about.setVisible(self.is_open and bool(self.section.about))
        self.setVisible(bool(self.offered) or not self._rows)
        if self.handle is not None:
            self.handle.setIcon(icon("down" if self.is_open else "right"))
            self.handle.setAccessibleDescription("Open" if self.is_open else "Closed")

    def _toggle(self) -> None:
        self.set_open(not self.is_open)
        if self.is_open:
            self.opened.emit()
