"""Declares the export settings, which say which files to write and how."""

from dataclasses import dataclass

from foldstudio.base.settings.declaration import Declared, setting, switch
from foldstudio.files.formats import WRITTEN_NAMES

REPORT_SUFFIXES = (".html", ".pdf", ".docx", ".xlsx")
PROJECT_SUFFIX = ".foldstudio"


@dataclass(frozen=True, kw_only=True)
class ExportRequest(Declared):
    out: str | None = setting("Labelled table", f"Write every row with its fold: {WRITTEN_NAMES}.", metavar="FILE")
    lookup: str | None = setting("Lookup table", "Write one row per ID with its fold.", metavar="FILE")
    split_files: str | None = setting(
        "Split files", "Write each split's training and validation rows as CSV files in this folder.", metavar="DIR"
    )
    report: tuple[str, ...] = setting(
        "Report", "Write the report: HTML, PDF, DOCX or XLSX.", metavar="FILE", repeatable=True
    )
    project: str | None = setting("Project", "Save the settings and the folds as a .foldstudio file.", metavar="FILE")
    appendix: bool = setting(
        "Add the appendix", "Add the participants, every check and search, more scores and code to the report.", switch
    )
    show_ids: bool = setting("Name IDs in the report", "Let the report name IDs.", switch)
    exact_text: bool = setting(
        "Keep text exact", "Add no apostrophe to CSV text that a spreadsheet would run as a formula.", switch
    )
    force: bool = setting("Replace existing files", "Replace existing files, except the source.", switch)
