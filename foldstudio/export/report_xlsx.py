"""Writes the report's figures as a workbook: a sheet for each table of the document and for each chart's numbers."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from io import BytesIO
from typing import TypeAlias

import pyarrow as pa

from foldstudio.base.words import Rounded, printable, upper_first
from foldstudio.charts.data import chart_data
from foldstudio.files.workbook.xlsx.write_new import write_sheets
from foldstudio.files.writing.new_table import NewTable
from foldstudio.report.build import build_document
from foldstudio.report.document import Block, Callout, Facts, Figure, Paragraph, Section, TableBlock
from foldstudio.report.summary.summary import study_summary
from foldstudio.study.study import Study
from foldstudio.table.table import Column

_Cell: TypeAlias = str | float | None
_Columns: TypeAlias = list[tuple[str, Sequence[_Cell]]]
_NUMBER = r"(-?(?:0|[1-9]\d*(?:,\d{3})*)(?:\.\d+)?(?:e[-+]\d+|%)?)"
# The ways in which the report writes a value, a lower limit and an upper one. An empty group is one that it lacks.
_LIMITS = (f"{_NUMBER} to {_NUMBER}", f"{_NUMBER} or more()", f"(){_NUMBER} or less")
_WRITTEN = (f"{_NUMBER}()()", *(f"(){one}" for one in _LIMITS), *(rf"{_NUMBER} \({one}\)" for one in _LIMITS))
_ROUNDING = "Figures are not rounded, and 5% is 0.05."


def xlsx_bytes(study: Study, show_ids: bool) -> bytes:
    charts = {(one.key, printable(one.title)): one for one in chart_data(study, show_ids=show_ids)}
    figures = [Figure(one.key, one.title, one.caption, b"") for one in charts.values()]
    document = build_document(study, show_ids, figures, appendix=True)
    lines = [(document.title, document.subtitle, document.footer), (document.title, "Figures", _ROUNDING)]
    sheets: dict[str, _Columns] = {}

    def add(section: str, title: str, columns: _Columns, caption: str = "") -> None:
        # A sheet's name is short and plain, and its number makes it unique.
        words = re.sub(r"[\W_\U00010000-\U0010ffff]+", " ", f"{len(sheets) + 1} {title}")
        sheets[name := words[:31].strip()] = columns
        lines.append((section, title, f"See the sheet {name}. {caption}".strip()))

    for section in (Section("Summary", document.opening), *document.sections):
        title = upper_first(section.title.removeprefix("Appendix: "))
        for block in section.blocks:
            if isinstance(block, TableBlock):
                add(title, f"{title}: {block.header[0]}", list(_table_columns(block)))
            elif isinstance(block, Figure) and (numbers := charts[block.key, block.title].numbers):
                add(title, block.title, list(numbers.items()), block.caption)
            lines += [(title, *line) for line in _sentences(block)]
    summary = study_summary(study)
    models = [*summary["predictions"].items(), *summary["baselines"].items()]
    if numbers_in_full := [(name, *leaf) for name, model in models for leaf in _numbers_in(model)]:
        add("Scores", "Scores in full", _headed(("Predicted by", "Key in JSON", "Value"), numbers_in_full))
    stream, every = BytesIO(), {"Report": _headed(("Section", "Subject", "Text"), lines), **sheets}
    write_sheets(stream, {name: _new_table(columns) for name, columns in every.items()})
    return stream.getvalue()


def _sentences(block: Block) -> Sequence[tuple[str, str]]:
    match block:
        case Paragraph(text=text, lead=subject) | Callout(text=text, heading=subject):
            return [(subject, text)]
        case Facts():
            return block.pairs
    return []


def _headed(header: Sequence[str], rows: Sequence[Sequence[_Cell]]) -> _Columns:
    return [(heading, [row[place] for row in rows]) for place, heading in enumerate(header)]


def _table_columns(table: TableBlock) -> Iterator[tuple[str, Sequence[_Cell]]]:
    """Leave the columns of text as they are, and give each figure and each of its limits a column of numbers."""
    for place, (heading, cells) in enumerate(_headed(table.header, table.rows)):
        if place < table.text_columns:
            yield heading, cells
            continue
        parts = _headed((heading, f"{heading}, from", f"{heading}, to"), [_parsed(row[place]) for row in table.rows])
        yield from [part for part in parts if any(one is not None for one in part[1])] or parts[:1]


def _parsed(cell: str) -> list[_Cell]:
    for pattern in _WRITTEN:
        if found := re.fullmatch(pattern, cell):
            shown = (float(one.replace(",", "").replace("%", "e-2")) for one in found.groups() if one)
            numbers = iter(cell.numbers) if isinstance(cell, Rounded) else shown
            return [float(next(numbers)) if one else None for one in found.groups()]
    return [cell or None, None, None]


def _numbers_in(value: object, key: str = "") -> Iterator[tuple[str, float]]:
    """Yield each number of some JSON with its path. No text is yielded, since that may hold an ID."""
    if isinstance(value, Mapping | list):
        for name, part in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from _numbers_in(part, f"{key}.{name}" if key else str(name))
    elif isinstance(value, int | float) and not isinstance(value, bool):
        yield key, value


def _new_table(columns: _Columns) -> NewTable:
    made = []
    for heading, cells in columns:
        numbers = [
            None if isinstance(one, str) or one is None or not math.isfinite(one) else float(one) for one in cells
        ]
        texts = [printable(one) or None if isinstance(one, str) else None for one in cells]
        typed = pa.StructArray.from_arrays([pa.array(numbers, pa.float64())], ["number"])
        shown = [text if number is None else f"{number:g}" for text, number in zip(texts, numbers, strict=True)]
        made.append(Column(heading, pa.chunked_array([shown], pa.string()), typed))
    return NewTable(tuple(printable(heading) for heading, _ in columns), tuple(made))
