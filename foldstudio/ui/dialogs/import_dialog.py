"""Shows how a file is read, and lets the user correct that."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QWidget

from foldstudio.settings.settings import Settings
from foldstudio.table.read_settings import ReadSettings
from foldstudio.ui.models.form.editing import edited
from foldstudio.ui.models.grids.pasting import as_pasted
from foldstudio.ui.models.importing import ImportView, import_view
from foldstudio.ui.models.notices import Notice, problem_notice
from foldstudio.ui.models.offers import Apply, Choose, Offer
from foldstudio.ui.widgets.basics import STRETCH, button, column, frame, row
from foldstudio.ui.widgets.clipboard import copy_table
from foldstudio.ui.widgets.form_row import FormRow, control_for
from foldstudio.ui.widgets.grid_view import GridView
from foldstudio.ui.widgets.notice_view import NoticeView
from foldstudio.ui.worker import Worker

_SLOT = "import"


class ImportDialog(QDialog):
    def __init__(self, parent: QWidget, path: Path, settings: Settings, worker: Worker) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"How to read {path.name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._path, self._settings, self._worker = path, settings, worker
        self._usable: ReadSettings | None = None
        declarations = ReadSettings.declarations().items()
        self.rows = {name: FormRow(control_for(name, declared), self._change) for name, declared in declarations}
        self.view, self.notice = GridView("The file's cells"), NoticeView(sign_size=22)
        self.view.add_action("&Copy", QKeySequence.StandardKey.Copy, self._copy)
        self._accept = button("Read it this way", self.accept, "primary")
        self._lay_out()
        self.notice.taken.connect(self._take)
        self.finished.connect(lambda: worker.drop(_SLOT))
        self._change({})

    @property
    def changes(self) -> dict[str, Any]:
        """Every reading setting, as last previewed."""
        return {name: getattr(self._usable, name) for name in self.rows}

    def _lay_out(self) -> None:
        form, card = QWidget(), frame("card")
        form.setFixedWidth(self.fontMetrics().horizontalAdvance("Positive class Western European (found)") + 56)
        column(*self.rows.values(), STRETCH, on=form)
        for form_row in self.rows.values():
            form_row.hide()
        column(self.view, on=card, margins=(4, 4))
        preview = column(self.notice, card, spacing=10)
        preview.setStretch(1, 1)
        reset = button("Find everything again", lambda: self._change(dict.fromkeys(self.rows)))
        buttons = row(reset, STRETCH, button("Cancel", self.reject), self._accept)
        column(row(form, preview, spacing=20), buttons, on=self, spacing=14, margins=(18, 16))
        self.setFocus()
        self.resize(1060, 600)

    def _change(self, changes: Mapping[str, object]) -> None:
        self._settings = edited(self._settings, changes)
        self._accept.setEnabled(False)
        self.view.setEnabled(False)
        self.notice.show_notice(Notice("working", "", heading="Reading…"))
        work = partial(import_view, self._path, ReadSettings.taken_from(self._settings))
        self._worker.start(_SLOT, work, self._show, lambda error: self.notice.show_notice(problem_notice(error)))

    def _show(self, shown: ImportView) -> None:
        for name, form_row in self.rows.items():
            if name in shown.fields:
                form_row.show_field(shown.fields[name])
            form_row.setVisible(name in shown.fields)
        self._usable = shown.usable
        self._accept.setEnabled(shown.usable is not None)
        self.notice.show_notice(shown.notice)
        self.view.setEnabled(True)
        self.view.show_rows(shown.grid, np.arange(len(shown.grid.row_numbers)), measure=True)

    def _take(self, offer: Offer) -> None:
        if isinstance(offer, Choose) and offer.setting in self.rows:
            self.rows[offer.setting].control.invite()
        else:
            self._change(offer.changes if isinstance(offer, Apply) else {})

    def _copy(self) -> None:
        columns, rows = self.view.selected_block()
        if columns:
            copy_table(as_pasted(columns, rows, with_header=False))
