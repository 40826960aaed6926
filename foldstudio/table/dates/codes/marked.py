"""Reads 2021M07, 2021-W07, 2021-45 and the financial year 2020/21, whose mark shows that they are no numbers."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Ints
from foldstudio.table.cells.arrow import matches
from foldstudio.table.dates.codes.digits import weeks

_YEAR, _PERIOD = r"(?P<year>(?:19|20)\d\d)", r"(?P<period>0?[1-9]|[1-4]\d|5[0-3])"
_MONTHS = rf"{_YEAR}(?:_|[-_ ]?m)(?P<period>0?[1-9]|1[0-2])"
_WEEKS = (rf"{_YEAR}(?:[-/_ ]|[-/_. ]?(?:w|wk|cw|kw) ?){_PERIOD}", rf"(?:w|wk|cw|kw)? ?{_PERIOD}[-/_ ]{_YEAR}")
MARKED = "|".join((_MONTHS, *_WEEKS)).replace("?P<year>", "").replace("?P<period>", "")


def marked_periods(texts: pa.Array) -> pa.Array | None:
    """Return a sortable time for each text, or None unless all are of one such form."""
    if matches(texts, _MONTHS).all():
        year, month = _year_and_period(texts, _MONTHS)
        return pa.array(((year - 1970) * 12 + month - 1).astype("M8[M]").astype("M8[D]"))
    for pattern in _WEEKS:
        if matches(texts, pattern).all():
            year, period = _year_and_period(texts, pattern)
            if len(year) > 1 and (period == (year + 1) % 100).all():
                return weeks(year, period, mark="/")
            # 2021-13 alone among months is a slip, which the reader of dates names.
            if matches(texts, ".*w.*").any() or len(np.unique(period[period > 12])) > 1:
                return weeks(year, period)
    return None


def _year_and_period(texts: pa.Array, pattern: str) -> list[Ints]:
    found = pc.extract_regex(texts, f"^{pattern}$")
    return [found.field(name).cast(pa.int64()).to_numpy() for name in ("year", "period")]
