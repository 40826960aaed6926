"""The workbook of the report's figures, read back with openpyxl."""

from io import BytesIO

import numpy as np
import openpyxl
import pandas as pd
import pytest

from foldstudio import make_folds
from foldstudio.charts.data import chart_data
from foldstudio.export.report_xlsx import _parsed, xlsx_bytes
from foldstudio.report.build import build_document
from foldstudio.report.document import TableBlock
from foldstudio.study.fitting.fit import fitted
from tests.studies import study_of

RANDOM = np.random.default_rng(0)
RISK = RANDOM.uniform(0.05, 0.95, 600)
FRAME = pd.DataFrame(
    {
        "policy": [f"POLICY{number % 60}" for number in range(600)],
        "clinic": [f"CLINIC{min(number % 14, 9)}" for number in range(600)],
        "year": 2015 + np.arange(600) // 100,
        "band": RANDOM.choice(["007", "=1+1", "12", "<b>&"], 600),
        "amount": RANDOM.gamma(4, RISK / 4),
        "event": 1 * (RANDOM.random(600) < RISK),
        "grade": RANDOM.choice(["a", "b", "c"], 600),
        "=risk'[1]": RISK,
    }
)
SCORED = {"group": "policy", "outcome": "amount", "prediction": "=risk'[1]"}


def sheets_of(file):
    return {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(file)}


def named(sheets, words):
    return next(pd.DataFrame(rows[1:], columns=rows[0]) for title, rows in sheets.items() if words in title)


@pytest.mark.parametrize(
    "settings",
    [
        SCORED | {"fit": "linear", "by": "band", "test_share": 0.2, "score_test": True},
        SCORED | {"outcome": "event", "group": "clinic", "method": "leave-one-out", "threshold": 0.3},
        SCORED | {"outcome": "event", "follow_up": "amount"},
        {"group": "policy", "outcome": "grade", "target": "later", "time": "year"},
        {"group": "policy"},
    ],
)
def test_every_table_and_chart_has_a_sheet_with_numbers(settings):
    study = fitted(study_of(FRAME, **settings), print)
    sheets = sheets_of(BytesIO(xlsx_bytes(study, False)))
    document = build_document(study, False, appendix=True)
    blocks = [*document.opening, *(block for section in document.sections for block in section.blocks)]
    tables, charts = [one for one in blocks if isinstance(one, TableBlock)], chart_data(study)
    assert len(sheets) == 1 + len(tables) + len(charts) + bool(study.scores)
    assert max(map(len, sheets)) <= 31 and settings["group"].upper() not in repr(sheets)
    for chart in charts:
        assert any(isinstance(cell, int | float) for cells in chart.numbers.values() for cell in cells)


def test_figures_are_numbers_and_text_stays_text(tmp_path):
    folds = make_folds(FRAME, by="band", **SCORED)
    (path,) = folds.export(report=tmp_path / "results.xlsx")
    sheets, model = sheets_of(path), folds.summary()["predictions"]["=risk'[1]"]
    ranked = named(sheets, "Scores Predicted by").set_index("Predicted by").loc["=risk'[1]"]
    assert ranked["Score"] == pytest.approx(model["record"], rel=1e-12)
    assert ranked["Gain"] == pytest.approx(model["gain"] / 100, rel=1e-12)
    assert ranked["95% interval, from"] == pytest.approx(model["interval"][0], rel=1e-12)
    slope = named(sheets, "Model 95").iloc[0].filter(like="slope").tolist()
    assert slope == pytest.approx([model["calibration"]["slope"], *model["calibration"]["slope_interval"]], rel=1e-12)
    assert named(sheets, "in full").set_index("Key in JSON").loc["gain", "Value"] == model["gain"]
    assert named(sheets, "Calibration")["Actual"].tolist() == [one["actual"] for one in model["calibration"]["bins"]]
    assert set(named(sheets, "by band").iloc[:, 0]) == {"007", "=1+1", "12", "<b>&"}
    assert all(cell.data_type != "f" for sheet in openpyxl.load_workbook(path) for row in sheet for cell in row)


def test_ids_appear_only_if_asked_for():
    study = study_of(FRAME, **SCORED | {"group": "clinic", "by": "clinic"})
    for show_ids in (True, False):
        assert ("CLINIC" in repr(sheets_of(BytesIO(xlsx_bytes(study, show_ids))))) == show_ids


@pytest.mark.parametrize(
    ("cell", "parts"),
    [
        ("1,070", [1070, None, None]),
        ("-8.0%", [-0.08, None, None]),
        ("0", [0, None, None]),
        ("1.5e-09", [1.5e-9, None, None]),
        ("-0.5 to 1,200", [None, -0.5, 1200]),
        ("0.84 (0.78 to 0.90)", [0.84, 0.78, 0.9]),
        ("12.1 (7.9 or more)", [12.1, 7.9, None]),
        ("3 or less", [None, None, 3]),
        *((text, [text, None, None]) for text in ("007", "2021-03", "undefined", "3 of 5", "1,2", "4 to", "5)")),
    ],
)
def test_a_printed_figure_gives_its_value_and_limits(cell, parts):
    assert _parsed(cell) == parts
