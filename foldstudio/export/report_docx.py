"""Writes the report as a Word document on A4, with real styles so that it can be restyled or pasted into a paper."""

import io
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, assert_never

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from foldstudio.base.progress import report_progress
from foldstudio.report.document import (
    Block,
    Callout,
    Code,
    Document,
    Facts,
    Figure,
    IntervalBar,
    Paragraph,
    Signatures,
    TableBlock,
)
from foldstudio.report.sections.background import PRODUCT

_TEXT_WIDTH = 174  # In millimetres.
_INK, _NAVY, _GREY, _RED, _PALE = "1F2933", "17375E", "55616F", "A82018", "F2F5F9"
_CODE_SIZE, _TABLE_SIZE = 8, 9
# In characters: an interval's bar, and the longest word that a column of text makes room for.
_BAR_LENGTH, _LONGEST_WORD = 15, 16
# In millimetres: a digit in a table, with room for a wider font than Calibri, and a cell's two margins.
_DIGIT_WIDTH, _MARGINS = 2.05, 4
# Word would end a line at the minus of a number, or within a date.
_HYPHEN_IN_NUMBER = re.compile(r"-(?=\.?\d)")
# Word refuses a longer document property.
_LONGEST_PROPERTY = 255
# Each style's size, colour, boldness, and space before and after, in points.
_STYLES = {
    "Normal": (10, _INK, False, 0, 6),
    "Title": (22, _NAVY, True, 0, 2),
    "Subtitle": (11, _GREY, False, 0, 8),
    "Heading 1": (14, _NAVY, True, 14, 4),
    "Heading 2": (10, _INK, True, 8, 3),
    "Caption": (9, _GREY, False, 2, 10),
    "Footer": (8, _GREY, False, 0, 0),
    "Answer": (10, _INK, True, 0, 6),
    "Aside": (9, _GREY, False, 0, 6),
    "Table Text": (_TABLE_SIZE, _INK, False, 2, 2),
    "Table Gap": (4, _INK, False, 0, 0),
    "Code": (_CODE_SIZE, _INK, False, 0, 0),
}
_PARAGRAPH_STYLES = {"body": "Normal", "aside": "Aside", "answer": "Answer", "label": "Heading 2"}
# Each tone's background and the colour of its heading.
_TONES = {
    "passed": ("E9F5EE", "17633B"),
    "open": ("ECEFF3", _INK),
    "suspect": ("FDF6E6", "805600"),
    "warning": ("FDF6E6", "805600"),
    "failed": ("FDEEEC", _RED),
    "error": ("FDEEEC", _RED),
    "info": ("F5F6F8", _INK),
}


def docx_bytes(document: Document) -> bytes:
    word = docx.Document()
    # The template's thumbnail would show some other page in a file manager.
    links = word.part.package.rels
    for key in [key for key, link in links.items() if link.reltype == RELATIONSHIP_TYPE.THUMBNAIL]:
        del links[key]
    _set_styles(word)
    _set_page(word, document.footer)
    properties = word.core_properties
    properties.title, properties.author = document.title[:_LONGEST_PROPERTY], document.author[:_LONGEST_PROPERTY]
    properties.comments, properties.last_modified_by = "", PRODUCT
    properties.created = properties.modified = datetime.now(UTC)
    word.add_paragraph(document.title, "Title")
    word.add_paragraph(document.subtitle, "Subtitle")
    writer = _BlockWriter(word)
    for block in document.opening:
        writer.add(block)
    for section in document.sections:
        report_progress("Writing the report's pages")
        word.add_heading(section.title, 1)
        for block in section.blocks:
            writer.add(block)
    stream = io.BytesIO()
    word.save(stream)
    return stream.getvalue()


def _set_styles(word: Any) -> None:
    for name, (size, colour, bold, before, after) in _STYLES.items():
        style = word.styles[name] if name in word.styles else word.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        # The template's theme fonts and rules would win over what is set here.
        for own in style.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:tabs"):
            own.getparent().remove(own)
        font, spacing = style.font, style.paragraph_format
        font.name = "Consolas" if name == "Code" else "Calibri"
        font.size, font.color.rgb, font.bold = Pt(size), RGBColor.from_string(colour), bold
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1
    word.styles["Code"].font.no_proof = word.styles["Code"].paragraph_format.keep_together = True
    word.styles["Caption"].paragraph_format.keep_together = True
    word.styles["Footer"].paragraph_format.tab_stops.add_tab_stop(Mm(_TEXT_WIDTH), WD_TAB_ALIGNMENT.RIGHT)
    # Otherwise Word opens the file in the compatibility mode of its 2010 release.
    for mode in word.settings.element.xpath("w:compat/w:compatSetting[@w:name='compatibilityMode']"):
        mode.set(qn("w:val"), "15")


def _set_page(word: Any, footer: str) -> None:
    page = word.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm((210 - _TEXT_WIDTH) / 2)
    page.footer_distance = Mm(10)
    line = page.footer.paragraphs[0]
    line.add_run(f"{footer}\tPage ")
    _add_field(line, "PAGE")
    line.add_run(" of ")
    _add_field(line, "NUMPAGES")


class _BlockWriter:
    """Adds blocks to a Word document, numbering the figures."""

    def __init__(self, word: Any) -> None:
        self._word, self._figures = word, 0

    def add(self, block: Block) -> None:
        match block:
            case Paragraph():
                _add_text(self._word.add_paragraph(style=_PARAGRAPH_STYLES[block.style]), block.lead, block.text)
            case Callout():
                self._callout(block)
            case Facts():
                self._table(block.pairs, [2, 7], text_columns=2)
            case TableBlock():
                self._grid(block)
            case Signatures():
                for row in self._table((block.header, *block.rows), [2, 4, 5, 2], 4, has_header=True).rows[1:]:
                    row.height = Mm(12)
            case Figure():
                self._figure(block)
            case Code():
                self._word.add_heading(block.title, 2)
                run = self._word.add_paragraph(style="Code").add_run(block.text)
                if block.scale < 1:
                    run.font.size = Pt(max(1, _CODE_SIZE * block.scale))
            case _:
                assert_never(block)

    def _callout(self, callout: Callout) -> None:
        fill, colour = _TONES[callout.tone]
        cell = self._word.add_table(1, 1).cell(0, 0)
        _shade(cell, fill)
        text = cell.paragraphs[0]
        text.paragraph_format.space_before = Pt(6)
        _add_text(text, callout.heading + ("\n" if callout.is_headed else "."), callout.text)
        text.runs[0].font.color.rgb = RGBColor.from_string(colour)
        if callout.is_headed:
            text.runs[0].font.size = Pt(13)
        self._word.add_paragraph(style="Table Gap")

    def _grid(self, block: TableBlock) -> None:
        rows = (block.header, *block.rows)
        if block.bars:
            ends = (block.bars_heading, *map(_bar_text, block.bars))
            rows = tuple((*row, end) for row, end in zip(rows, ends, strict=True))
        widths, scale = _column_widths(rows, block.text_columns)
        table = self._table(rows, widths, block.text_columns, has_header=True)
        for run in table._tbl.xpath(".//w:r") if scale < 1 else ():
            run.get_or_add_rPr().sz_val = Pt(int(2 * _TABLE_SIZE * scale) / 2)
        for row in table.rows[1:] if block.bars else ():
            font = row.cells[-1].paragraphs[0].runs[0].font
            font.name, font.size, font.color.rgb = (
                "Courier New",
                Pt(int(_CODE_SIZE * scale)),
                RGBColor.from_string(_NAVY),
            )
        for place in {*block.failed, *([len(block.rows) - 1] if block.totalled else [])}:
            for cell in table.rows[place + 1].cells:
                run = cell.paragraphs[0].runs[0]
                run.bold = True
                if place in block.failed:
                    run.font.color.rgb = RGBColor.from_string(_RED)

    def _table(
        self, rows: tuple[tuple[str, ...], ...], widths: Sequence[float], text_columns: int, has_header: bool = False
    ) -> Any:
        """Add a ruled table whose columns share the page in proportion to `widths`."""
        table = self._word.add_table(len(rows), len(widths))
        table.autofit = False
        rules = _element("tblBorders")
        rules.extend(_element(side, val="single", sz="4", color="D0D5DC") for side in ("bottom", "insideH"))
        table._tbl.tblPr.find(qn("w:tblLayout")).addprevious(rules)
        sizes = [Mm(_TEXT_WIDTH * width / sum(widths)) for width in widths]
        for column, size in zip(table.columns, sizes, strict=True):
            column.width = size
        style = self._word.styles["Table Text"].style_id
        for number, (row, texts) in enumerate(zip(table.rows, rows, strict=True)):
            is_header = has_header and not number
            row._tr.get_or_add_trPr().extend(map(_element, ["cantSplit", "tblHeader"][: 1 + is_header]))
            for place, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
                cell.width, line = sizes[place], cell.paragraphs[0]
                line._p.style = style
                _add_run(line, text).bold = is_header or (not has_header and not place) or None
                line.paragraph_format.keep_with_next = number < len(rows) - 1
                if place >= text_columns:
                    line.alignment = WD_ALIGN_PARAGRAPH.RIGHT
                if is_header:
                    _shade(cell, _PALE)
        self._word.add_paragraph(style="Table Gap")
        return table

    def _figure(self, figure: Figure) -> None:
        self._figures += 1
        holder = self._word.add_paragraph()
        holder.paragraph_format.keep_with_next, holder.paragraph_format.space_after = True, Pt(0)
        picture = holder.add_run().add_picture(io.BytesIO(figure.png), width=Mm(_TEXT_WIDTH))
        picture._inline.docPr.set("descr", f"Chart: {figure.title}. {figure.caption}")
        caption = self._word.add_paragraph("Figure ", "Caption")
        _add_field(caption, r"SEQ Figure \* ARABIC", str(self._figures))
        caption.add_run(". ")
        _add_text(caption, f"{figure.title}.", figure.caption)


def _column_widths(rows: Sequence[Sequence[str]], text_columns: int) -> tuple[list[float], float]:
    """Give each column room for its longest word, and say how far to shrink the type if the page is too narrow."""
    least, wanted = [], []
    for place, (title, *cells) in enumerate(zip(*rows, strict=True)):
        word = max(len(word) for text in (title, *cells) for word in text.split(" "))
        least.append(_DIGIT_WIDTH * (min(word, _LONGEST_WORD) if place < text_columns else word))
        wanted.append(max(0.1, _DIGIT_WIDTH * min(40, max(map(len, cells), default=0)) - least[-1]))
    room = _TEXT_WIDTH - _MARGINS * len(least)
    scale = min(1, max(0.2, room / sum(least)))
    spare = max(0, room - sum(least))
    share = min(1, spare / sum(wanted))
    even = (spare - share * sum(wanted)) / len(least)
    return [_MARGINS + scale * own + share * more + even for own, more in zip(least, wanted, strict=True)], scale


def _bar_text(bar: IntervalBar | None) -> str:
    """Draw a bar in characters of equal width, which stay in their row wherever the table is pasted."""
    if bar is None:
        return ""
    low, value, high = (round(share * (_BAR_LENGTH - 1)) for share in (bar.low, bar.value, bar.high))
    marks = ["─" if low <= place <= high else "\N{NO-BREAK SPACE}" for place in range(_BAR_LENGTH)]
    marks[0], marks[-1] = "◄" if bar.low == 0 else marks[0], "►" if bar.high == 1 else marks[-1]
    marks[value] = "●"
    if bar.line is not None:
        line = round(bar.line * (_BAR_LENGTH - 1))
        marks[line] = "┼" if bar.low < bar.line < bar.high else "│"
    return "".join(marks)


def _add_text(paragraph: Any, lead: str, text: str) -> None:
    if lead:
        _add_run(paragraph, lead if lead.endswith("\n") else f"{lead} ").bold = True
    _add_run(paragraph, text)


def _add_run(paragraph: Any, text: str) -> Any:
    first, *pieces = _HYPHEN_IN_NUMBER.split(text)
    run = paragraph.add_run(first)
    for piece in pieces:
        run._r.append(_element("noBreakHyphen"))
        run._r.extend(paragraph.add_run(piece)._r)
        paragraph._p.remove(paragraph._p[-1])
    return run


def _add_field(paragraph: Any, instruction: str, shown: str = "1") -> None:
    """Add a number that Word keeps up to date."""
    field = _element("fldSimple", instr=instruction)
    field.append(paragraph.add_run(shown)._r)
    paragraph._p.append(field)


def _shade(cell: Any, fill: str) -> None:
    cell._tc.get_or_add_tcPr().append(_element("shd", val="clear", color="auto", fill=fill))


def _element(name: str, **attributes: str) -> Any:
    return OxmlElement(f"w:{name}", {qn(f"w:{key}"): value for key, value in attributes.items()})
