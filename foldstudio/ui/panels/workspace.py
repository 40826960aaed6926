"""The settings beside the preview. Importing this loads the charts and the core."""

from collections.abc import Callable

from PySide6.QtWidgets import QSplitter

from foldstudio.ui.models.session import Session
from foldstudio.ui.panels.preview import Preview
from foldstudio.ui.panels.settings_panel import SettingsPanel
from foldstudio.ui.worker import Worker


class Workspace(QSplitter):
    def __init__(
        self, session: Session, worker: Worker, open_import: Callable[[], None], export: Callable[[], None]
    ) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=4)
        self.settings = SettingsPanel(session, open_import)
        self.preview = Preview(session, worker, export)
        self.setFocusProxy(self.settings.rows["group"].control)
        self.addWidget(self.settings)
        self.addWidget(self.preview)
        self.setStretchFactor(1, 1)
        self.setSizes([self.settings.minimumWidth(), self.preview.minimumSizeHint().width()])

    def refresh(self) -> None:
        self.settings.refresh()
        self.preview.refresh()
