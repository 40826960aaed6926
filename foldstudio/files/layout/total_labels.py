"""Finds the cells that call a row a total, an average or another summary of the data."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from foldstudio.base.arrays import Ints
from foldstudio.table.cells.arrow import matches, may_hold
from foldstudio.table.cells.spellings import Spellings

# A label is one of these words, alone or beside a name: Total, Total north, P001 Average.
_WORDS = {
    "sum": r"(?:grand |sub-?|sous-|overall |eind)?tota(?:l[est]?|al)|sum|(?:zwischen|gesamt)?summe|somme|summ?a"
    r"|(?:teil|gesamt)?ergebnis|(?:ins)?gesamt|razem|celkem|итого?|всего|合计|合計|总计|小计|小計|集計|総計|汇总",
    "mean": "average|mean|avg|mittelwert|durchschnitt|moyenne",
    "size": "count|anzahl",
    "min": "min(?:imum)?",
    "max": "max(?:imum)?",
    "median": "median",
    "std": r"sd|std|st(?:d|andard)?\.? ?dev(?:iation)?",
}
_ANY_WORD = "|".join(_WORDS.values())
_MARKS = r"[\s!-/:-@_]*"
_LABEL = rf"(?i:(?:.+ )?{_MARKS}(?:{_ANY_WORD})(?:{_MARKS}|[ :].*))"


@dataclass(frozen=True, eq=False)
class TotalCandidates:
    """Total candidates are the rows that have the same kind of total label in one column. They are judged together."""

    column: int
    # A key of _WORDS.
    statistic: str
    # Whether the word stands alone.
    is_bare: bool
    rows: Ints


def is_total_label(cell: str) -> bool:
    return re.fullmatch(_LABEL, cell) is not None


def total_candidates(column: int, texts: pa.ChunkedArray) -> Iterator[TotalCandidates]:
    if not any(map(_holds_a_word, texts.chunks)):
        return
    spellings = Spellings.of(texts)
    is_left = matches(spellings.texts, _LABEL)
    forms = ((True, "{marks}(?:{words}){marks}"), (False, ".+ (?:{words}){marks}"), (False, "{marks}(?:{words})[ :].*"))
    for is_bare, form in forms:
        for statistic, words in _WORDS.items():
            own = is_left.copy()
            own[own] = matches(spellings.texts.filter(own), f"(?i:{form.format(words=words, marks=_MARKS)})")
            if own.any():
                is_left &= ~own
                yield TotalCandidates(column, statistic, is_bare, spellings.rows_of(own))


def _holds_a_word(texts: pa.Array) -> bool:
    data = texts.buffers()[2]
    has_letters = data is not None and np.frombuffer(data, np.uint8).max(initial=0) >= ord("A")
    return bool(has_letters) and may_hold(texts, f"(?i){_ANY_WORD}")
