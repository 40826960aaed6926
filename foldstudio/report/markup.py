"""A document as HTML: one page for a browser, or the same markup styled for Qt's rich text."""

import base64
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from foldstudio.base.resources import resource_path
from foldstudio.report.document import Block, Document, Facts, IntervalBar, Paragraph, Section, Signatures

# Of the text and the charts, in pixels.
PAGE_WIDTH = 680


def browser_page(document: Document) -> str:
    return _page(document, "screen.css")


def rich_text_page(document: Document) -> str:
    return _page(document, "rich_text.css")


def rich_text_pieces(document: Document) -> Iterator[str]:
    """The page in pieces that are best not broken across sheets: a heading stays with what it heads."""
    piece = template("piece.html")
    yield piece.render(document=document, heading=None, blocks=())
    for section in (Section("", document.opening), *document.sections):
        for place, blocks in enumerate(_runs(section)):
            yield piece.render(document=None, heading=None if place else section.title, blocks=blocks)


def _runs(section: Section) -> list[tuple[Block, ...]]:
    """Divide a section into runs of blocks to keep on one page, such as a table with its lead-in and its footnote."""
    # A signature must share its sheet with what is signed.
    kinds = set(map(type, section.blocks))
    if kinds == {Paragraph} or Signatures in kinds:
        return [section.blocks]
    runs: list[tuple[Block, ...]] = []
    for place, block in enumerate(section.blocks):
        is_aside = isinstance(block, Paragraph) and block.style == "aside"
        is_led_to = place == 1 and isinstance(section.blocks[0], Paragraph | Facts)
        is_labelled = isinstance(before := section.blocks[place - 1], Paragraph) and before.style == "label"
        if runs and (is_aside or is_led_to or is_labelled):
            runs[-1] += (block,)
        else:
            runs.append((block,))
    return runs


def _stretches(bar: IntervalBar) -> list[tuple[str, int]]:
    """Divide a bar into the cells of a table, each with its style and its width in per cent."""
    styles = ["range" if bar.low <= step / 49 <= bar.high else "gap" for step in range(50)]
    styles[round(49 * bar.value)] = "point"
    if bar.line is not None:
        styles[round(49 * bar.line)] = "line"
    return [(style, 2 * len(list(run))) for style, run in groupby(styles)]


def _page(document: Document, stylesheet: str) -> str:
    return template("page.html").render(stylesheet=stylesheet, document=document)


def template(name: str) -> Template:
    return _environment().get_template(name)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(resource_path("report")),
        # The snippets are code, which is escaped like any other text when it is set in the page.
        autoescape=lambda name: not (name or "").endswith(".jinja"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["base64"] = lambda data: base64.b64encode(data).decode("ascii")
    environment.filters["stretches"] = _stretches
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.globals["page_width"] = PAGE_WIDTH
    return environment
