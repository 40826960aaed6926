import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from PySide6.QtGui import QImage, QTextDocument

from foldstudio.charts.data import chart_data
from foldstudio.export.report import report_bytes, report_preview
from foldstudio.export.report_pdf import pdf_bytes
from foldstudio.report.document import Document, Paragraph
from tests.report.plans import with_labels
from tests.studies import ids_of_sizes, portfolio, study_of

pytestmark = pytest.mark.usefixtures("qapp")


class Page(HTMLParser):
    def __init__(self, study, show_ids=False):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(report_bytes(study, ".html", show_ids, appendix=True).decode())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def pages(pdf):
    return len(re.findall(rb"/Type /Page\b", pdf))


def blank_image(chart):
    image = QImage(68, 21, QImage.Format.Format_RGB32)
    image.fill("white")
    return image


def test_the_page_holds_every_chart_and_needs_no_other_file():
    study = study_of(portfolio(), group="policy", outcome="loss", metric="mae", unit="group")
    page = Page(study)
    sources = [attributes[name] for _, attributes in page.tags for name in ("src", "href") if name in attributes]
    assert len(sources) == len(chart_data(study)) == 2
    assert all(source.startswith("data:image/png;base64,") for source in sources)
    assert "Scores are mean absolute error, with each policy counting equally." in page.text


def test_markup_in_the_data_stays_text():
    name = '<u onclick="x">a & {b}</u>'
    frame = with_labels(portfolio(), ["<s>1", "<s>2"]).rename(columns={"region": name}).replace("north", "<i>n")
    study = study_of(frame, group="policy", outcome=name, fold_column="cv")
    page, preview = Page(study), QTextDocument()
    preview.setHtml(report_preview(study, False, blank_image, appendix=True))
    assert {"u", "s", "i"}.isdisjoint(tag for tag, _ in page.tags)
    for text in (name, "<s>1", "<i>n"):
        assert text in page.text
        assert text in preview.toPlainText()


@pytest.mark.parametrize(
    "settings",
    [
        {"prediction": "guess"},
        {"fold_column": "by row"},
        {"fold_column": "policy", "prediction": "guess"},
        {"fold_column": "copy", "outcome": "claim"},
        {"balance": "policy", "target": "known"},
    ],
    ids=str,
)
def test_ids_appear_only_when_asked_for(settings):
    ids = ids_of_sizes([200, *[3] * 30])
    rows = np.arange(len(ids))
    frame = {"policy": ids, "copy": ids, "loss": rows * 1.5, "claim": rows < 5, "guess": 7.0, "by row": rows % 2}
    study = study_of(frame, **{"group": "policy", "outcome": "loss", **settings})
    assert re.findall(r".{0,60}P0\d\d", Page(study).text + repr(chart_data(study, show_ids=False))) == []
    assert "P000" in Page(study, show_ids=True).text


@pytest.mark.parametrize("settings", [{"folds": 1000}, {"method": "leave-one-out"}, {"repeats": 30}], ids=str)
def test_the_pdf_stays_a_few_pages_long(settings):
    frame = pd.DataFrame({"policy": np.arange(4000) // 2, "loss": np.arange(4000) % 97})
    study = study_of(frame, **{"group": "policy", "outcome": "loss", "method": "random", **settings})
    assert 3 <= pages(report_bytes(study, ".pdf", False, blank_image, appendix=True)) <= 6


def test_text_too_long_for_one_sheet_runs_on():
    assert pages(pdf_bytes(Document("Title", "", (Paragraph("word " * 3000),), (), ""))) > 2


def test_a_worker_can_write_the_pdf_while_another_thread_draws():
    study, drawn = study_of(portfolio(), group="policy"), []

    def render(chart):
        drawn.append(chart.key)
        return blank_image(chart)

    with ThreadPoolExecutor(1) as worker:
        assert worker.submit(report_bytes, study, ".pdf", False, render).result().startswith(b"%PDF")
    assert drawn == ["fold-sizes"]


def test_the_command_writes_both_forms_with_no_display_and_names_no_folder(tmp_path):
    source, html, pdf = (tmp_path / name for name in ("claims.csv", "report.html", "report.pdf"))
    portfolio().to_csv(source, index=False)
    screenless = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    options = ["--group", "policy", "--outcome", "claim", "--report", html, "--report", pdf]
    run = subprocess.run(
        [sys.executable, "-m", "foldstudio", "make", source, *options], env=screenless, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    assert pages(pdf.read_bytes()) == 2
    assert "claims.csv" in html.read_text(encoding="utf-8")
    assert tmp_path.name not in html.read_text(encoding="utf-8")
