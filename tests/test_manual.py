"""The manual's tables of settings and findings match the code, and its links lead somewhere."""

import re

import pytest

from foldstudio.base.settings.remedy import option_for
from foldstudio.export.request import ExportRequest
from foldstudio.settings.settings import Settings
from tests.test_every_finding import ROOT, codes_in_source

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]


def first_cells(page):
    return " ".join(re.findall(r"^\| (`.*?) \|", (DOCS / page).read_text(encoding="utf-8"), re.MULTILINE))


def test_the_table_of_findings_has_each_code_once():
    assert sorted(re.findall(r"`(.+?)`", first_cells("findings.md"))) == sorted(codes_in_source())


def test_the_table_of_settings_has_each_option_once_and_marks_the_repeatable():
    declarations = Settings.declarations() | ExportRequest.declarations()
    declared = [(option_for(name), "+" if one.repeatable else "") for name, one in declarations.items()]
    assert sorted(re.findall(r"`(.+?)`(\+?)", first_cells("settings.md"))) == sorted([*declared, ("--parts", "")])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.is_file()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings]


def test_the_readme_links_to_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in DOCS.glob("*.md") if f"(docs/{page.name})" not in readme] == []
