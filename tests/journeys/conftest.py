import csv
import gc
import threading

import pytest
from PySide6.QtCore import QEvent, QSettings, QStandardPaths, Qt
from PySide6.QtWidgets import QApplication

from foldstudio.ui.main_window import MainWindow
from tests.journeys.user import User


@pytest.fixture
def launch(qtbot, tmp_path, monkeypatch):
    """Opens windows with preferences and a home of their own, and fails if they leave a thread behind."""
    for home in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(home, str(tmp_path))
    # Windows does not take the Documents folder from a variable.
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda _: str(tmp_path))
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "preferences"))
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    threads, windows = set(threading.enumerate()), []

    def open_window():
        window = MainWindow()
        windows.append(window)
        window.showNormal()
        window.resize(1280, 720)
        window.load_workspace()
        user = User(qtbot, window)
        user.wait()
        return user

    # As in the application, garbage is never collected on the worker.
    gc.disable()
    yield open_window
    for window in windows:
        window.session.close()
        window.close()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.enable()
    # The offscreen clipboard outlives Python, and crashes if it still holds our data.
    QApplication.clipboard().clear()
    assert set(threading.enumerate()) <= threads


@pytest.fixture
def user(launch):
    return launch()


@pytest.fixture
def write_csv(tmp_path):
    def write(name, rows):
        with (tmp_path / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
        return tmp_path / name

    return write


@pytest.fixture
def claims_rows():
    """60 policies of three rows, and the policy FLEET with 60: a quarter of the 240 rows."""
    policies = [f"P{number:03}" for number in range(60) for _ in range(3)] + ["FLEET"] * 60
    rows = [
        [policy, 2020 + row % 6, "NSEW"[row % 4], 1 + row % 3, (row * 37) % 101 + 0.5, "no" if row % 5 else "yes"]
        for row, policy in enumerate(policies)
    ]
    return [["Policy", "Year", "Region", "Exposure", "Claim", "Lapsed"], *rows]


@pytest.fixture
def claims(write_csv, claims_rows):
    return write_csv("claims.csv", claims_rows)


@pytest.fixture
def folded(user, claims):
    """A user who has opened the claims and chosen the two columns."""
    user.open(claims)
    user.session.change({"group": ("Policy",), "outcome": "Claim"})
    user.wait()
    return user
