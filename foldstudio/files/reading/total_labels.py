"""The words that mark a row as a total or another summary of the data."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from foldstudio.base.arrays import Floats
from foldstudio.files.reading.sample import Row

Statistic: TypeAlias = Callable[[Floats], Any]

_WORDS = (
    r"(?:grand |sub-?|sous-|overall )?totals?|sum|average|mean|(?:zwischen|gesamt)?summe|(?:teil|gesamt)?ergebnis"
    r"|(?:ins)?gesamt|(?:sub|eind)?totaa?le?|totalt|somme|suma|summa|razem|celkem|итого|всего|合计|合計|总计|小计|小計"
)
_LAST_WORDS = r"(?:sub)?totaa?le?|ergebnis|summe|gesamt|итог"
_MARKS = r"[\s!-/:-@_]*"
# For Python and Arrow alike.
TOTAL_LABEL = rf"(?i:{_MARKS}(?:{_WORDS})(?:{_MARKS}|[ :].*)|.+ (?:{_LAST_WORDS}){_MARKS})"
_STATISTICS: dict[str, Statistic] = {
    "all|overall": np.sum,
    "avg|mittelwert": np.mean,
    "min|minimum": np.min,
    "max|maximum": np.max,
    "median": np.median,
    "count|anzahl": len,
    r"sd|std|st(?:d|andard)?\.? ?dev(?:iation)?": partial(np.std, ddof=1),
}


def is_total_label(row: Row) -> bool:
    return re.fullmatch(TOTAL_LABEL, _label(row)) is not None


def is_mean_label(row: Row) -> bool:
    return _label(row).startswith(("average", "mean"))


def named_statistic(row: Row) -> Statistic | None:
    """Such a label says less than Total does: Max is also a name."""
    return next((one for names, one in _STATISTICS.items() if re.fullmatch(f"(?:{names})[.:]?", _label(row))), None)


def is_summary_label(row: Row) -> bool:
    return is_total_label(row) or named_statistic(row) is not None


def _label(row: Row) -> str:
    return next(filter(None, row), "").casefold()
