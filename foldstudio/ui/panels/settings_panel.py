"""The column on the left: the data, and every setting that applies to it."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from foldstudio.base.words import COLUMN, ROW
from foldstudio.study.settings.settings import Settings
from foldstudio.study.settings.targets import TARGETS
from foldstudio.table.table import Table
from foldstudio.ui.models.form.profiles import Profiles
from foldstudio.ui.models.form.sections import MORE_SECTIONS, SECTIONS, Form
from foldstudio.ui.models.jobs import Jobs
from foldstudio.ui.models.session import Session
from foldstudio.ui.theme import icon
from foldstudio.ui.widgets.basics import STRETCH, Scroller, button, column, paragraph, row, section_title
from foldstudio.ui.widgets.column_picker import ColumnPicker
from foldstudio.ui.widgets.controls import Control, Radios, TextInput
from foldstudio.ui.widgets.form_row import FormRow, control_for

_UNDER_MORE = frozenset(name for names in MORE_SECTIONS.values() for name in names)


class SettingsPanel(Scroller):
    def __init__(self, session: Session, jobs: Jobs, open_import: Callable[[], None]) -> None:
        super().__init__()
        self._session, self._jobs = session, jobs
        self._profiles: Profiles | None = None
        self._set_under_more: set[str] = set()
        self.rows: dict[str, FormRow] = {}
        self._sections: list[tuple[QWidget, tuple[str, ...]]] = []
        self._file, self._shape = paragraph(scale=1.14, bold=True), paragraph(role="muted")
        import_button = button("Read as…", open_import)
        import_button.setToolTip("See how the file was read, and correct it")
        data = row(column(self._file, self._shape, spacing=1), import_button)
        data.setStretch(0, 1)
        self.more_button, self._more = button("", self._toggle_more, "link"), QWidget()
        sections = self._build(SECTIONS)
        column(*self._build(MORE_SECTIONS), on=self._more, spacing=14)
        column(data, *sections, self.more_button, self._more, STRETCH, on=self.contents, spacing=14, margins=(14, 12))
        self._show_more(False)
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
        for name, form_row in self.rows.items():
            if name in fields:
                form_row.show_field(fields[name])
            form_row.setVisible(name in fields)
        for section, names in self._sections:
            section.setVisible(any(name in fields for name in names))
        # A setting that has just come into force is never left out of sight.
        was, self._set_under_more = self._set_under_more, self._session.settings.given().keys() & _UNDER_MORE
        self._set_under_more &= fields.keys()
        self._show_more(not self._more.isHidden() or bool(self._set_under_more - was))

    def invite(self, name: str) -> None:
        """Bring a setting into view and ask for its value."""
        form_row = self.rows["group" if name == "no_group" else name]
        if name in _UNDER_MORE:
            self._show_more(True)

        def when_laid_out() -> None:
            if form_row.isVisible():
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
        self._profiles, self._set_under_more = None, set()
        for form_row in self.rows.values():
            form_row.show_fault("")
        self._show_more(False)
        self.verticalScrollBar().setValue(0)

    def _build(self, sections: Mapping[str, tuple[str, ...]]) -> list[QWidget]:
        built = []
        for title, names in sections.items():
            self.rows |= {name: FormRow(self._control(name), self._session.change) for name in names}
            built.append(QWidget())
            column(section_title(title), *(self.rows[name] for name in names), on=built[-1], spacing=5)
            self._sections.append((built[-1], names))
        return built

    def _control(self, name: str) -> Control:
        declared = Settings.declarations()[name]
        if declared.names_column:
            return ColumnPicker(name, declared.repeatable, self._current_profiles)
        return Radios(name, len(TARGETS)) if name == "target" else control_for(name, declared)

    def _current_profiles(self) -> Profiles:
        table = self._session.table
        assert table is not None
        if self._profiles is None or self._profiles.table is not table:
            self._profiles = Profiles(table, self._jobs)
        return self._profiles

    def _describe(self, table: Table) -> None:
        source = table.source
        sheet = f"Sheet {source.sheet}, " if source and len(source.sheets) > 1 else ""
        # Lets a long name wrap, which it would do only at spaces.
        self._file.setText(table.title.replace("_", "_\N{ZERO WIDTH SPACE}"))
        self._shape.setText(f"{sheet}{ROW.counted(len(table))}, {COLUMN.counted(len(table.names))}")

    def _toggle_more(self) -> None:
        self._show_more(self._more.isHidden())
        bar, top = self.verticalScrollBar(), self.more_button.y() - self.height() // 4
        if not self._more.isHidden():
            QTimer.singleShot(30, self, lambda: bar.setValue(top))

    def _show_more(self, shown: bool) -> None:
        self._more.setVisible(shown)
        count = len(self._set_under_more)
        self.more_button.setText(f"More options ({count} set)" if count else "More options")
        self.more_button.setIcon(icon("down" if shown else "right"))
