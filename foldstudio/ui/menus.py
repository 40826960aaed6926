"""The menu bar, its shortcuts, and when each entry can be used."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QAction, QActionGroup, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QLineEdit, QMainWindow, QMenu, QTextEdit, QWidget

from foldstudio.ui.commands import Commands
from foldstudio.ui.dialogs.messages import HelpDialog, show_about
from foldstudio.ui.models.session import Session
from foldstudio.ui.preferences import Preferences
from foldstudio.ui.theme import DARK, LIGHT, SYSTEM, Theme
from foldstudio.ui.widgets.basics import literal

if TYPE_CHECKING:
    from foldstudio.ui.panels.preview import Preview

EXPORT_KEY = "Ctrl+E"
_KEY = QKeySequence.StandardKey
_TABS = ("&Overview", "&Groups", "&Data", "&Scores", "&Report", "&Leaks", "&Columns")
_APPEARANCES = {SYSTEM: "As the &system", LIGHT: "&Light", DARK: "&Dark"}


class Menus:
    def __init__(
        self,
        window: QMainWindow,
        session: Session,
        commands: Commands,
        theme: Theme,
        once_current: Callable[[Callable[[], object]], Callable[[], None]],
        export: Callable[[], None],
    ) -> None:
        """`once_current` wraps an action so that it waits for the folds of the settings on screen."""
        self._window, self._session, self._commands, self._theme = window, session, commands, theme
        self._once_current, self._export = once_current, export
        # The preview is loaded after the window shows.
        self.preview: Preview | None = None
        self._conditions: dict[QAction, Callable[[], object]] = {}
        bar = window.menuBar()
        self._fill_file(bar.addMenu("&File"))
        self._fill_edit(bar.addMenu("&Edit"))
        self._fill_view(bar.addMenu("&View"))
        self._fill_help(bar.addMenu("&Help"))

    def refresh(self) -> None:
        for action, condition in self._conditions.items():
            action.setEnabled(bool(condition()))

    def _fill_file(self, menu: QMenu) -> None:
        window, session, commands = self._window, self._session, self._commands
        self._add(menu, "&Open…", commands.browse, _KEY.Open)
        recent = menu.addMenu("Open &recent")
        menu.aboutToShow.connect(partial(self._fill_recent, recent))
        self._add(menu, "Open the sa&mple", commands.open_sample)
        self._add(menu, "Open the clinica&l sample", commands.open_trial)
        menu.addSeparator()
        self._add(menu, "Read the f&ile as…", commands.open_import, "Ctrl+I", lambda: session.path and self.preview)
        self._add(menu, "Re&load the data", session.reload, "F5", lambda: session.path)
        menu.addSeparator()
        self._add(menu, "&Save project", self._once_current(commands.save), _KEY.Save, lambda: session.study)
        self._add(
            menu, "Save project &as…", self._once_current(commands.save_as), "Ctrl+Shift+S", lambda: session.study
        )
        self._add(menu, "&Export…", self._export, EXPORT_KEY, lambda: session.study)
        menu.addSeparator()
        self._add(menu, "&Close", commands.close_file, "Ctrl+W", lambda: session.path or session.project)
        self._add(menu, "&Quit", window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _fill_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in Preferences().recent_files():
            self._add(menu, literal(path.name), partial(self._commands.open, path))
        menu.setEnabled(not menu.isEmpty())

    def _fill_edit(self, menu: QMenu) -> None:
        session, commands = self._session, self._commands
        self._add(menu, "&Undo setting", session.undo, _KEY.Undo, lambda: session.history.can_undo)
        self._add(menu, "&Redo setting", session.redo, _KEY.Redo, lambda: session.history.can_redo)
        menu.addSeparator()
        self._add(menu, "&Find in the table", self._find_text, _KEY.Find, lambda: session.table)
        self._add(menu, "Copy as co&mmand", self._once_current(commands.copy_command), when=lambda: session.study)

    def _fill_view(self, menu: QMenu) -> None:
        for place, title in enumerate(_TABS):
            self._add(menu, title, partial(self._show_tab, place), f"Ctrl+{place + 1}", lambda: self._session.table)
        menu.addSeparator()
        appearance, one_of = menu.addMenu("&Appearance"), QActionGroup(self._window)
        for choice, text in _APPEARANCES.items():
            action = one_of.addAction(self._add(appearance, text, partial(self._choose_appearance, choice)))
            action.setCheckable(True)
            action.setChecked(choice == self._theme.choice)

    def _fill_help(self, menu: QMenu) -> None:
        self._add(menu, "Fold Studio &help", lambda: HelpDialog.of(self._window).show(), "F1")
        self._add(menu, "&About Fold Studio", partial(show_about, self._window)).setMenuRole(QAction.MenuRole.AboutRole)

    def _find_text(self) -> None:
        if self.preview is not None:
            self.preview.find_text()

    def _show_tab(self, place: int) -> None:
        preview = self.preview
        if preview is not None and preview.bar.isTabEnabled(place):
            preview.show_tab(preview.tabs[place])

    def _choose_appearance(self, choice: str) -> None:
        Preferences().keep("appearance", choice)
        self._theme.choose(choice)

    def _add(
        self,
        menu: QMenu,
        text: str,
        act: Callable[[], object],
        keys: QKeySequence.StandardKey | str = "",
        when: Callable[[], object] | None = None,
    ) -> QAction:
        action = menu.addAction(text)
        action.setShortcuts(QKeySequence.keyBindings(keys) if isinstance(keys, _KEY) else [QKeySequence(keys)])
        action.triggered.connect(lambda: act())
        if when is not None:
            self._conditions[action] = when
        return action


class KeyBeforeEditors(QObject):
    """This keeps a menu shortcut from the text editors, which on Linux take Ctrl+E to mean the end of the line."""

    def __init__(self, key: str, within: QWidget) -> None:
        super().__init__(within)
        self._key = QKeySequence(key)
        for kind in (QLineEdit, QAbstractSpinBox, QTextEdit):
            for editor in within.findChildren(kind):
                editor.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_claim = event.type() == QEvent.Type.ShortcutOverride
        return is_claim and isinstance(event, QKeyEvent) and QKeySequence(event.keyCombination()) == self._key
