import io
from datetime import date

import docx
import pytest

from foldstudio import InputError, make_folds, open_project
from foldstudio.charts.data import chart_data
from foldstudio.export.report import report_bytes
from foldstudio.report.build import build_document
from foldstudio.report.document import TableBlock
from tests.studies import portfolio, study_of

pytestmark = pytest.mark.usefixtures("qapp")


def styled(word, style):
    return [one.text for one in word.paragraphs if one.style.name == style]


def test_word_gets_the_same_headings_tables_and_charts_on_a4():
    study = study_of(portfolio(), group="policy", outcome="loss")
    word = docx.Document(io.BytesIO(report_bytes(study, ".docx", False, appendix=True)))
    document = build_document(study, False, appendix=True)
    assert styled(word, "Heading 1") == [section.title for section in document.sections]
    headed = [table for table in word.tables if table._tbl.xpath("w:tr[1]/w:trPr/w:tblHeader")]
    cells = [tuple(tuple(cell.text for cell in row.cells) for row in table.rows) for table in headed]
    grids = [block for section in document.sections for block in section.blocks if isinstance(block, TableBlock)]
    assert cells.pop(1)[0] == ("Role", "Name", "Signature", "Date")
    assert [(one.header, *one.rows) for one in grids] == cells
    alt_texts, captions = word.element.xpath("//wp:docPr/@descr"), styled(word, "Caption")
    assert len(alt_texts) == len(captions) == len(chart_data(study))
    assert all(any(chart.title in text for text in alt_texts) for chart in chart_data(study))
    page = word.sections[0]
    assert (round(page.page_width.mm), round(page.page_height.mm)) == (210, 297)
    assert page.footer._element.xpath("//w:fldSimple/@w:instr") == ["PAGE", "NUMPAGES"]


def test_markup_and_control_characters_stay_text():
    name = "<w:b/>&amp;\x07"
    frame = portfolio().rename(columns={"loss": name})
    study = study_of(frame, group="policy", outcome=name, title="{ PAGE }\x00\ud800\uffff")
    word = docx.Document(io.BytesIO(report_bytes(study, ".docx", False)))
    assert styled(word, "Title") == [r"{ PAGE }\x00\ud800\uffff"]
    assert r"<w:b/>&amp;\x07" in " ".join(word.element.xpath("//w:t/text()"))
    assert b"\x07" not in report_bytes(study, ".html", False)


def test_a_project_keeps_the_title_author_and_note_with_the_same_folds(tmp_path):
    portfolio().to_csv(tmp_path / "data.csv", index=False)
    plain = make_folds(tmp_path / "data.csv", group="policy")
    titled = make_folds(tmp_path / "data.csv", group="policy", title="Motor", note="A first\ndraft.")
    titled.export(project=tmp_path / "plan.foldstudio", author="Pricing")
    reopened = open_project(tmp_path / "plan.foldstudio")
    assert reopened.fingerprint == plain.fingerprint
    reopened.export(report=tmp_path / "report.docx")
    word = docx.Document(tmp_path / "report.docx")
    assert (word.core_properties.title, word.core_properties.author) == ("Motor", "Pricing")
    assert styled(word, "Subtitle") == [f"Validation plan · data.csv · Pricing · {date.today()}"]
    assert "Author's note. A first draft." in styled(word, "Normal")
    with pytest.raises(InputError, match="at most 200 characters"):
        reopened.export(report=tmp_path / "long.docx", title="x" * 201)
