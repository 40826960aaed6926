"""One dialog for every file that a study can become."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox, QDialog, QLineEdit, QWidget

from foldstudio.base.errors import InputError
from foldstudio.base.progress import Cancelled
from foldstudio.base.words import Noun
from foldstudio.export.export import ExportResult, export_study
from foldstudio.export.request import PROJECT_SUFFIX, ExportRequest
from foldstudio.files.writing.add_columns import SourceChanged
from foldstudio.report.command import command_words
from foldstudio.settings.cover import CoverSettings
from foldstudio.study.study import Study
from foldstudio.ui.chart_rendering import renderer
from foldstudio.ui.dialogs.copy_command import copy_command
from foldstudio.ui.models.exporting import (
    Output,
    file_name,
    how_to_use,
    outputs_for,
    request_for,
    writes_text,
)
from foldstudio.ui.models.notices import Notice, export_notice
from foldstudio.ui.models.offers import Act, Action, Apply, Offer
from foldstudio.ui.widgets.basics import STRETCH, button, column, frame, label, named, paragraph, row, tip
from foldstudio.ui.widgets.controls import DropDown
from foldstudio.ui.widgets.file_choosers import choose_folder
from foldstudio.ui.widgets.notice_view import NoticeView
from foldstudio.ui.widgets.status_bar import ProgressView
from foldstudio.ui.worker import Worker

_SLOT = "export"
_FILE = Noun("file", "files")
_WIDTH = 620
_EXACT_TEXT = "Unless kept exact, text such as =A1 gets an apostrophe in a CSV file, so that no spreadsheet runs it."
_NO_FITS = (
    "The reference models are not fitted yet, so these files will lack their predictions and scores. "
    "To include them, export once the Scores tab shows them.",
    "They lack the predictions and scores of the reference models, which were not fitted yet.",
)
_NO_LADDER = (
    "The ladder is not fitted yet, so a report will lack it. To include it, export once the Scores tab shows it.",
    "The ladder was not fitted yet, so no report has it.",
)


class OutputRow(QWidget):
    def __init__(self, output: Output, label_width: int) -> None:
        super().__init__()
        self.output = output
        self.wanted = QCheckBox(output.label)
        self.wanted.setChecked(output.wanted and not output.refusal)
        self.wanted.setEnabled(not output.refusal)
        self.wanted.setFixedWidth(label_width)
        self.name = named(QLineEdit(output.stem), f"{output.label}: file name")
        self.suffix = DropDown()
        self.suffix.addItems(output.suffixes)
        self.suffix.setAccessibleName(f"{output.label}: format")
        self.suffix.setFixedWidth(self.fontMetrics().horizontalAdvance(PROJECT_SUFFIX) + 48)
        purpose = paragraph(output.refusal or output.purpose, "muted", scale=0.92)
        column(
            row(self.wanted, self.name, self.suffix, spacing=6),
            row(label_width + 8, purpose, spacing=0),
            on=self,
            spacing=2,
        )
        self.suffix.setVisible(bool(output.suffixes))
        for editor in (self.name, self.suffix):
            editor.setEnabled(self.wanted.isChecked())
            self.wanted.toggled.connect(editor.setEnabled)


class ExportDialog(QDialog):
    """It is modal, so the study that it was opened with stays the current one."""

    exported = Signal(object)
    reload_asked = Signal()

    def __init__(self, parent: QWidget, study: Study, worker: Worker, folder: Path, switches: dict[str, bool]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.study, self._worker = study, worker
        # What to say before and after an export that lacks some of the fits.
        self._lacks = _NO_LADDER if study.awaits_ladder else _NO_FITS if study.settings.fit and not study.fits else ()
        self._writing = False
        self.written: tuple[Path, ...] = ()
        self._reports: list[Path] = []
        self.notice, self._form = NoticeView(sign_size=22), QWidget()
        self.notice.hide()
        self.notice.taken.connect(self._take)
        self._lay_out_form(folder, switches)
        self.export_button = button("Export", self._export, "primary")
        self.export_button.setDefault(True)
        self._close, self._command = button("Cancel", self.reject), button("Copy as command", self._copy_command)
        self._command.setToolTip("Copy the command line that writes the same files")
        self._reveal = button("Show in folder", lambda: _open(self.written[0].parent))
        self._read = button("Open the report", lambda: _open(self._reports[0]))
        self._reveal.hide()
        self._read.hide()
        buttons = row(self._command, self._reveal, self._read, STRETCH, self._close, self.export_button)
        column(self._form, self.notice, ProgressView(worker), STRETCH, buttons, on=self, spacing=14, margins=(20, 18))
        self.setFixedWidth(_WIDTH)
        self.export_button.setFocus()
        self._fit()

    def reject(self) -> None:
        """While files are being written, Cancel stops that, and the dialog stays to say how it ended."""
        if self._writing:
            self._worker.interrupt(_SLOT)
        else:
            super().reject()

    def _lay_out_form(self, folder: Path, switches: dict[str, bool]) -> None:
        label_width = self.fontMetrics().horizontalAdvance("Labelled table") + 36
        self.rows = {output.name: OutputRow(output, label_width) for output in outputs_for(self.study)}
        self.folder, caption = named(QLineEdit(str(folder)), "Folder"), label("Folder")
        caption.setFixedWidth(label_width)
        browse = button(
            "Browse…",
            lambda: choose_folder(self, Path(self.folder.text()), lambda path: self.folder.setText(str(path))),
        )
        declared = ExportRequest.declarations()
        self.switches = {name: QCheckBox(declared[name].label) for name in (*switches, "exact_text")}
        for name, box in self.switches.items():
            box.setToolTip(tip(declared[name].help))
            box.setChecked(switches.get(name, False))
        boxes = row(label_width + 6, *self.switches.values(), STRETCH, spacing=16)
        self.cover: dict[str, QLineEdit] = {}
        for name, declaration in CoverSettings.declarations().items():
            self.cover[name] = named(QLineEdit(getattr(self.study.settings, name) or ""), f"Report: {name}")
            self.cover[name].setPlaceholderText(declaration.label)
            self.cover[name].setToolTip(tip(declaration.help))
        title, author, note = self.cover.values()
        cover = column(row(label_width + 6, title, author, spacing=6), row(label_width + 6, note, spacing=6), spacing=6)
        outputs = list(self.rows.values())
        after_report = list(self.rows).index("report") + 1
        column(
            row(caption, self.folder, browse, spacing=6),
            frame("rule"),
            *outputs[:after_report],
            cover,
            *outputs[after_report:],
            column(boxes, row(label_width + 8, paragraph(_EXACT_TEXT, "muted", scale=0.92), spacing=0), spacing=2),
            on=self._form,
            spacing=12,
        )
        for one in self.rows.values():
            for changed in (one.wanted.toggled, one.suffix.activated, one.name.textEdited):
                changed.connect(self._edited)
        self.folder.textChanged.connect(self._edited)
        self._edited()

    def _edited(self) -> None:
        # An offer to replace files was about the names as they stood.
        self.notice.show_notice(Notice("warning", self._lacks[0]) if self._lacks else None)
        ticked = [one for one in self.rows.values() if one.wanted.isChecked()]
        for name in ("appendix", "show_ids"):
            self.switches[name].setEnabled(self.rows["report"] in ticked)
        self.switches["exact_text"].setEnabled(writes_text(one.suffix.currentText() for one in ticked))

    def _request(self) -> ExportRequest:
        """Read the form, and give the study the title, author and note that it holds."""
        self.study = self.study.with_cover(CoverSettings(**{name: one.text() for name, one in self.cover.items()}))
        names = {
            setting: file_name(one.output, one.name.text(), one.suffix.currentText())
            for setting, one in self.rows.items()
            if one.wanted.isChecked()
        }
        switches = {name: box.isChecked() and box.isEnabled() for name, box in self.switches.items()}
        return request_for(self.folder.text(), names, **switches)

    def _export(self, force: bool = False) -> None:
        try:
            request = replace(self._request(), force=force)
        except InputError as error:
            self._failed(error)
            return
        self._say(None, writing=True)
        work = partial(export_study, self.study, request, renderer(self._worker))
        self._worker.start(_SLOT, work, partial(self._done, request), self._failed)

    def _take(self, offer: Offer) -> None:
        if not isinstance(offer, Apply):
            self.reject()
            self.reload_asked.emit()
            return
        for name, value in offer.changes.items():
            if name in self.switches:
                self.switches[name].setChecked(bool(value))
        self._export(force=bool(offer.changes.get("force")))

    def _failed(self, error: BaseException) -> None:
        if isinstance(error, Cancelled):
            self._say(Notice("info", "The export was cancelled, and no file was written."))
        elif isinstance(error, SourceChanged):
            self._say(Notice("error", error.message, (Act("Reload the data", Action.RELOAD),)))
        else:
            self._say(export_notice(error))

    def _done(self, request: ExportRequest, result: ExportResult) -> None:
        self.written, self._reports = result.written, [Path(name) for name in request.report]
        folder = Path(request.split_files or "")
        shown = list(dict.fromkeys(folder if path.parent == folder else path for path in result.written))
        names = "\n".join(path.name for path in shown)
        advice = [how_to_use(self.study)] if request.out else []
        text = "\n\n".join([f"{names}\nin {shown[0].parent}", *result.notes, *self._lacks[1:], *advice])
        for widget in (self._form, self.export_button):
            widget.hide()
        self._reveal.show()
        self._read.setVisible(bool(self._reports))
        self._close.setText("Done")
        self._close.setDefault(True)
        self._close.setFocus()
        self._say(Notice("passed", text, heading=f"Exported {_FILE.counted(len(result.written))}"))
        self.exported.emit(request)

    def _say(self, notice: Notice | None, writing: bool = False) -> None:
        self._writing = writing
        for widget in (self._form, self.export_button, self._command):
            widget.setEnabled(not writing)
        self.notice.show_notice(notice)
        self._fit()

    def _fit(self) -> None:
        layout = self.layout()
        assert layout is not None
        layout.activate()
        self.resize(_WIDTH, layout.totalHeightForWidth(_WIDTH))

    def _copy_command(self) -> None:
        try:
            request = self._request()
            copied = partial(self._command.setText, "Command copied")
            copy_command(self, command_words(self.study, request.given()), copied)
        except InputError as error:
            self._failed(error)


def _open(path: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))
