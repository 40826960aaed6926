"""Recognises figures with flags, such as 11.3 e for an estimate, which would otherwise be taken for classes."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools
from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import ROW, quoted
from foldstudio.table.cells.arrow import matches, trimmed
from foldstudio.table.cells.missing import missing_texts
from foldstudio.table.cells.spellings import spellings_of
from foldstudio.table.table import Column, Table

_FIGURE = r"[-+−]?\d(?:[\d.,' ]*\d)?"
# The letters that statistical offices use, footnote signs, and a note in brackets. None of them scales a figure.
_FLAG = r"\s*(?:[bcdefnprsuzBCDEFNPRSUZ]{1,3}|[*†‡#]+|\(\w{1,3}\)|\[\w{1,3}\])"
# Any other short mark may change the figure's meaning, as in 12 k or <0.5, so it is never dropped.
_MARKED = rf"[<>≤≥~]=?\s*{_FIGURE}|{_FIGURE}(?:{_FLAG}|\s*\pL{{1,3}})"
# What those offices print where there is no figure.
_NO_FIGURE = rf"(?::|\.{{2,3}}|…)(?:{_FLAG})?"
# Stages such as 1a and 2b are classes. Figures show by their number, or by their decimals.
_MANY_FIGURES, _MANY_WITH_DECIMALS = 11, 3


def ask_about_flags(table: Table, name: str, as_numbers: Remedy, as_classes: Remedy) -> None:
    """Raise InputError if the column holds figures of which some carry a flag."""
    column = table.column(name)
    spellings = spellings_of(table, column)
    texts = trimmed(spellings.texts)
    marked = matches(texts, _MARKED)
    is_figure = marked | matches(texts, _FIGURE)
    others = ~(is_figure | matches(texts, _NO_FIGURE) | missing_texts(texts, table.settings))
    figures = pc.unique(pc.extract_regex(texts.filter(is_figure), f"(?P<figure>{_FIGURE})").field(0))
    are_many = len(figures) >= _MANY_FIGURES or matches(figures, r".*[.,].*").sum() >= _MANY_WITH_DECIMALS
    if marked.any() and are_many and others.sum() < len(figures):
        can_drop = np.array_equal(marked, _flagged(texts))
        raise InputError(
            f"{quoted(column.name)} holds figures with flags, such as {quoted(spellings.commonest(marked, 1)[0], 30)}, "
            f"in {table.rows_named(spellings.rows_of(marked))}. Are they numbers? "
            + ("If so, the flags can be ignored." if can_drop else "If so, make them plain numbers in the file."),
            *([replace(as_numbers, label="Read the numbers and ignore the flags")] if can_drop else []),
            as_classes,
        )


def without_flags(table: Table, name: str) -> tuple[Table, tuple[Finding, ...]]:
    """Return a table from which the column can be read as numbers, and a note if flags were dropped for that."""
    column = table.column(name)
    spellings = spellings_of(table, column)
    texts = trimmed(spellings.texts)
    flagged = _flagged(texts) & ~missing_texts(texts, table.settings)
    if not flagged.any():
        return table, ()
    bare = pc.if_else(flagged, pc.replace_substring_regex(texts, f"{_FLAG}$", ""), texts)
    cells = pc.replace_substring_regex(bare, f"^{_NO_FIGURE}$", "").take(spellings.codes)
    seen = f"The flags after the figures in {quoted(column.name)} are ignored in "
    seen += ROW.counted(int(spellings.counts[flagged].sum()))
    example = quoted(spellings.commonest(flagged, 1)[0], 30)
    note = Finding("flags-ignored", "info", f"{seen}, as in {example}.", f"{seen}.")
    plain = Column(column.name, pa.chunked_array([cells]))
    return replace(table, names=(column.name,), columns=[plain], parts=()), (note,)


def _flagged(texts: pa.Array) -> Bools:
    return matches(texts, _FIGURE + _FLAG)
