"""The column on the left: the data, and every setting that applies to it."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QCoreApplication, QEvent, QTimer

from foldstudio.base.words import COLUMN, ROW
from foldstudio.settings.settings import Settings
from foldstudio.settings.targets import TARGETS
from foldstudio.table.table import Table
from foldstudio.ui.dialogs.messages import ask_about_test_score
from foldstudio.ui.models.form.layout import SECTIONS
from foldstudio.ui.models.form.sections import Form
from foldstudio.ui.models.session import Session
from foldstudio.ui.widgets.basics import STRETCH, Scroller, button, column, paragraph, row
from foldstudio.ui.widgets.column_picker import ColumnPicker
from foldstudio.ui.widgets.controls import Control, Radios, TextInput
from foldstudio.ui.widgets.form_row import FormRow, control_for
from foldstudio.ui.widgets.form_section import FormSection


class SettingsPanel(Scroller):
    def __init__(self, session: Session, open_import: Callable[[], None]) -> None:
        super().__init__()
        self._session = session
        self.rows = {name: FormRow(self._control(name), self._change) for one in SECTIONS for name in one.names}
        self.sections = [FormSection(one, self.rows) for one in SECTIONS]
        for section in self.sections:
            section.opened.connect(partial(self._scroll_to, section))
        self._file, self._shape = paragraph(scale=1.14, bold=True), paragraph(role="muted")
        import_button = button("Read as…", open_import)
        import_button.setToolTip("See how the file was read, and correct it")
        data = row(column(self._file, self._shape, spacing=1), import_button)
        data.setStretch(0, 1)
        column(data, *self.sections, STRETCH, on=self.contents, spacing=4, margins=(14, 10))
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("Positive class Root mean squared error") + 86)

    def refresh(self) -> None:
        table = self._session.table
        if table is None:
            self._start_afresh()
            return
        self._describe(table)
        fields = Form.of(self._session).fields()
        if table.parts:
            del fields["fold_column"]
        for name in self.rows.keys() & fields.keys():
            self.rows[name].show_field(fields[name])
        in_view = set(self._session.settings.given())
        # A file that holds predictions was most likely opened to score them.
        if "prediction" in fields and fields["prediction"].suggestions:
            in_view.add("prediction")
        for section in self.sections:
            section.offer(fields, in_view)

    def section_of(self, name: str) -> FormSection:
        return next(one for one in self.sections if name in one.section.names)

    def invite(self, name: str) -> None:
        """Bring a setting into view and ask for its value."""
        name = "group" if name == "no_group" else name
        form_row = self.rows[name]
        self.section_of(name).set_open(True)

        def when_laid_out() -> None:
            if form_row.isVisible():
                self._lay_out()
                self.ensureWidgetVisible(form_row)
                form_row.control.invite()

        QTimer.singleShot(0, self, when_laid_out)

    def commit_typing(self) -> str:
        """Let what has been typed take effect. A refusal is brought into view and returned, once."""
        for form_row in self.rows.values():
            if isinstance(form_row.control, TextInput):
                form_row.control.commit()
        for name, form_row in self.rows.items():
            if form_row.refused and not form_row.isHidden():
                form_row.refused = False
                self.invite(name)
                return form_row.fault.text()
        return ""

    def _start_afresh(self) -> None:
        for form_row in self.rows.values():
            form_row.show_fault("")
        for section in self.sections:
            section.set_open(False)
        self.verticalScrollBar().setValue(0)

    def _change(self, changes: Mapping[str, object]) -> None:
        if changes.get("score_test"):
            ask_about_test_score(self.window(), partial(self._session.change, changes))
        else:
            self._session.request(changes)

    def _control(self, name: str) -> Control:
        declared = Settings.declarations()[name]
        if declared.names_column:
            return ColumnPicker(name, declared.repeatable, self._table)
        return Radios(name, len(TARGETS)) if name == "target" else control_for(name, declared)

    def _table(self) -> Table:
        assert self._session.table is not None
        return self._session.table

    def _describe(self, table: Table) -> None:
        source = table.source
        sheet = f"Sheet {source.sheet}, " if source and len(source.sheets) > 1 else ""
        # Lets a long name wrap, which it would do only at spaces.
        self._file.setText(table.title.replace("_", "_\N{ZERO WIDTH SPACE}"))
        self._shape.setText(f"{sheet}{ROW.counted(len(table))}, {COLUMN.counted(len(table.names))}")

    def _scroll_to(self, section: FormSection) -> None:
        self._lay_out()
        self.ensureWidgetVisible(section, 0, 8)

    def _lay_out(self) -> None:
        """Give rows that have just been shown their places now, so that they can be scrolled to."""
        # A request passes from a section to the contents, and from there to the scroll area.
        for _ in range(3):
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
