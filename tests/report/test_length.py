"""The report and the terminal stay short, and what they leave out is one option away."""

import io
import re
import subprocess
from functools import cache
from shutil import which

import docx
import numpy as np
import pandas as pd
import pytest

from foldstudio.cli.text import study_text
from foldstudio.export.report import report_bytes
from foldstudio.export.report_docx import docx_bytes
from foldstudio.report.build import build_document
from foldstudio.report.document import Document, Paragraph, TableBlock
from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.ladder import gain_heading, ladder_caption
from foldstudio.report.sections.participants import participant_blocks
from foldstudio.report.shown_findings import shown_findings
from foldstudio.study.fitting.fit import fitted
from foldstudio.study.sample_data import SAMPLE_PATH, TRIAL_PATH
from tests.report.plain_text import report_text
from tests.report.plans import PLANS, planned
from tests.studies import study_of

pytestmark = pytest.mark.usefixtures("qapp")
RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=2400)
WIDE = pd.DataFrame(RANDOM.normal(size=(2400, 70))).add_prefix("measure ")
ROWS = pd.DataFrame({"x": X, "y": X + RANDOM.normal(size=2400), "year": 2018 + np.arange(2400) % 6})
ROWS["died"] = np.where(ROWS["y"] > 0.5, "yes", "no")
PORTFOLIO = {"group": "Policy", "outcome": "Loss", "weight": "Exposure", "exclude": "Claim"}
# Each kind's table, its settings, and the further ones that go with models.
KINDS = {
    "portfolio": (lambda: pd.read_csv(SAMPLE_PATH), PORTFOLIO, {"tariff": "Premium", "fit": ("linear", "trees")}),
    "trial": (lambda: pd.read_csv(TRIAL_PATH), {"group": "Centre", "outcome": "Status", "follow_up": "Months"}, {}),
    "sites": (
        lambda: ROWS.drop(columns="y").assign(hospital=RANDOM.integers(20, size=2400), band=np.arange(2400) % 29),
        {"group": "hospital", "outcome": "died"},
        {"by": "band", "threshold": (0.1, 0.3)},
    ),
    "wide back-test": (
        lambda: ROWS.drop(columns="died").join(WIDE).assign(policy=np.arange(2400) // 6),
        {"group": "policy", "outcome": "y", "target": "later", "time": "year", "test_from": "2023", "folds": 4},
        {"score_test": True},
    ),
    "places": (
        lambda: ROWS[["x", "y"]].assign(lat=RANDOM.uniform(50, 52, 2400), lon=RANDOM.uniform(4, 7, 2400))[:600],
        {"outcome": "y", "target": "new-places", "latitude": "lat", "longitude": "lon"},
        {},
    ),
}


@cache
def study(kind, with_models):
    table, settings, more = KINDS[kind]
    return fitted(study_of(table(), **settings, **({"fit": "linear", **more} if with_models else {})), print)


def pages(pdf):
    return len(re.findall(rb"/Type /Page\b", pdf))


@pytest.mark.parametrize(("with_models", "most"), [(False, 3), (True, 5)])
@pytest.mark.parametrize("kind", KINDS)
def test_the_report_is_a_few_pages_and_complete(kind, with_models, most):
    made = study(kind, with_models)
    assert pages(report_bytes(made, ".pdf", False)) <= most
    text = report_text(made, appendix=False)
    first_page, rest = text.split("## Statement of method")
    assert all(f"\n{label}: " in first_page for label in ("Held out", "Measure", "What to do next"))
    assert all(one.text(False) in first_page for one in shown_findings(made.findings) if one.severity != "info")
    assert "foldstudio make" in rest and "Reviewed by" in rest and "import numpy" not in text
    assert not with_models or f'"{next(iter(made.fits.strength))}" (' in rest


@pytest.mark.parametrize("name", PLANS)
def test_every_plan_fits_three_pages_and_one_screen(name):
    made = planned(name)
    assert pages(report_bytes(made, ".pdf", False)) <= (5 if made.settings.scored_columns else 3)
    assert len(study_text(made).splitlines()) <= 32


@pytest.mark.skipif(not which("pdftotext"), reason="needs Poppler")
@pytest.mark.parametrize("kind", ["portfolio", "trial"])
def test_the_first_sheet_ends_on_its_chart(kind):
    pdf = report_bytes(study(kind, True), ".pdf", False)
    text = subprocess.run(["pdftotext", "-l", "1", "-", "-"], input=pdf, capture_output=True, check=True).stdout
    assert b"Open questions" in text and b"Each bar is a new fit" in text


@pytest.mark.parametrize("columns", ["80", "100"])
@pytest.mark.parametrize("kind", ["portfolio", "trial", "places"])
def test_the_terminal_gives_one_screen_with_every_warning_and_remedy(kind, columns, monkeypatch):
    monkeypatch.setenv("COLUMNS", columns)
    made = study(kind, True)
    brief, full = (study_text(made, verbose) for verbose in (False, True))
    assert len(brief.splitlines()) <= 32 < len(full.splitlines())
    for finding in shown_findings(made.findings):
        text = " ".join((full if finding.severity == "info" else brief).split())
        assert finding.message in text and all(remedy.label in text for remedy in finding.remedies)


def test_the_ladder_says_whose_gain_it_is_and_why_it_differs_from_the_tables():
    scores = study("portfolio", True).scores
    assert abs(scores.ladder.plan.gain.value - scores.measures.models["trees"].gain.value) > 1
    assert gain_heading(scores, scores.ladder).endswith(f"on {scores.ladder.rows:,} of the rows")
    assert "boosted trees, since" in ladder_caption(scores, scores.ladder)


def test_the_participants_are_described_with_their_missing_values_but_no_closed_outcome():
    frame = {"id": np.arange(200) // 2, "year": 2020 + np.arange(200) // 50, "y": np.arange(200) % 7}
    frame |= {"age": [None, 30, 40, 50, 60] * 40, "sex": ["F", "M", "M", "M", "M"] * 40}
    made = study_of(frame, group="id", outcome="y", time="year", test_from="2023")
    table, _ = participant_blocks(Presenter(made, False))
    rows = {name: cells for name, *cells in table.rows}
    assert rows["Rows"] == ["150", "", "50", ""] and rows["y"][2] == "not shown"
    assert rows["age"] == ["45 (37.5 to 52.5)", "30 (20.0%)", "45 (37.5 to 52.5)", "10 (20.0%)"]
    assert rows["sex: F"] == ["30 (20.0%)", "", "10 (20.0%)", ""]
    titles = [[one.title for one in build_document(made, False, appendix=on).sections] for on in (False, True)]
    assert titles[1][: len(titles[0]) + 1] == [*titles[0], "Appendix: participants"]


def test_word_gives_every_number_room_and_no_place_to_break():
    cells = ("a model with a name that is rather long", *["-12,345,678"] * 9)
    blocks = (TableBlock(("Model", *"ABCDEFGHI"), (cells,)), Paragraph("From -1.5 on 2024-03-01"))
    word = docx.Document(io.BytesIO(docx_bytes(Document("Title", "", blocks, (), ""))))
    assert not any("-" in text for text in word.element.xpath("//w:t/text()"))
    assert word.paragraphs[-1].text == blocks[1].text
    for cell in word.tables[0].rows[1].cells[1:]:
        # A digit of Calibri is 0.51 of its size wide, and a cell's margins take 10.8 points.
        assert cell.text == cells[1] and cell.width.pt - 10.8 > 0.51 * cell.paragraphs[0].runs[0].font.size.pt * 11
