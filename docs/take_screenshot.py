"""Retakes ladder.png, screenshot.png and scores.png: python docs/take_screenshot.py"""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtWidgets import QApplication

from foldstudio import make_folds
from foldstudio.charts.drawing.images import render_chart
from foldstudio.charts.scores.ladder import ladder_chart
from foldstudio.ui.main_window import MainWindow
from foldstudio.ui.theme import LIGHT
from foldstudio.ui.worker import favour_gui_thread

SIZE = (1366, 768)
SETTLING_MS = 300


def visits(clinics: int = 30, patients: int = 450, visits_each: int = 8) -> pd.DataFrame:
    """Simulate visits whose outcome depends on the dose, the clinic and the patient. Only the dose carries over."""
    random = np.random.default_rng(1)
    patient = random.permutation(np.repeat(np.arange(patients), visits_each))
    clinic = patient % clinics
    dose, noise = random.normal(size=(2, len(patient)))
    of_clinic, of_patient = random.normal(size=clinics)[clinic], random.normal(size=patients)[patient]
    return pd.DataFrame(
        {
            "Patient": [f"P{one:04}" for one in patient],
            "Clinic": [f"C{one:02}" for one in clinic],
            "Height": random.normal(170, 10, patients)[patient].round(1),
            "Weight": random.normal(75, 12, patients)[patient].round(1),
            "Dose": (50 + 10 * dose).round(),
            "Pressure": (130 + 6 * dose + 8 * of_clinic + 8 * of_patient + 4 * noise).round(),
        }
    )


def draw_ladder(folder: Path) -> None:
    scores = make_folds(visits(), group="Patient", outcome="Pressure", fit="trees").scores
    chart = ladder_chart(scores) if scores else None
    if chart is None or not render_chart(chart).save(str(folder / "ladder.png")):
        raise SystemExit("The ladder was not written.")


def settle(window: MainWindow) -> None:
    loop = QEventLoop()
    timer = QTimer(interval=SETTLING_MS)
    timer.timeout.connect(lambda: window.worker.busy or loop.quit())
    timer.start()
    loop.exec()


def take_screenshots(folder: Path) -> None:
    window = MainWindow()
    window.theme.choose(LIGHT)
    window.showNormal()
    window.resize(*SIZE)
    window.load_workspace()
    window.commands.open_sample()
    settle(window)
    drawn = window.preview.overview.is_current and window.grab().save(str(folder / "screenshot.png"))
    window.session.change({"fit": ("linear", "trees"), "tariff": "Premium", "predictors_confirmed": True})
    window.preview.show_tab(window.preview.scores)
    settle(window)
    study = window.session.study
    drawn = drawn and study is not None and study.fits is not None and window.grab().save(str(folder / "scores.png"))
    window.session.close()
    window.close()
    if not drawn:
        raise SystemExit("The pictures were not written.")


if __name__ == "__main__":
    application = QApplication([])
    favour_gui_thread(application)
    with tempfile.TemporaryDirectory() as preferences:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, preferences)
        draw_ladder(Path(__file__).parent)
        take_screenshots(Path(__file__).parent)
