"""A table with a line for each fold, or for very many folds a line each for the lowest, middle and highest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.words import Noun, figure, fixed, shortened, upper_first
from foldstudio.report.document import TableBlock

MOST_LISTED = 20
_SUMMARIES = {"Lowest": 0, "Median": 0.5, "Highest": 1}


@dataclass(frozen=True, eq=False)
class FoldFigures:
    title: str
    # One for each fold; NaN where there is none.
    values: Floats | Ints
    written: Callable[[float], str]
    overall: float | None = None

    def cell(self, value: float | None) -> str:
        return "" if value is None else "n/a" if np.isnan(value) else self.written(value)

    def cell_at(self, share: float) -> str:
        known = self.values[~np.isnan(self.values)]
        return self.cell(float(np.quantile(known, share, method="lower")) if len(known) else np.nan)


def fold_table(part: Noun, labels: Sequence[str], columns: Sequence[FoldFigures]) -> TableBlock:
    if len(labels) <= MOST_LISTED:
        corner = upper_first(part.one)
        rows = [
            (shortened(label, 24), *(one.cell(one.values[fold]) for one in columns))
            for fold, label in enumerate(labels)
        ]
    else:
        corner = f"Over {part.counted(len(labels))}"
        rows = [(name, *(one.cell_at(share) for one in columns)) for name, share in _SUMMARIES.items()]
    totalled = any(one.overall is not None for one in columns)
    if totalled:
        rows.append(("All", *(one.cell(one.overall) for one in columns)))
    return TableBlock((corner, *(one.title for one in columns)), tuple(rows), totalled=totalled)


def like_figures(values: Floats) -> Callable[[float], str]:
    """Writes a column's figures to the same decimals, so that they line up and can be compared."""
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    # Where the sizes lie far apart, the middle one keeps its digits, within reason.
    typical = max(float(np.median(sizes)), float(sizes.max()) / 1000) if len(sizes) else 0
    if not 1e-6 <= typical < 1e12:
        return figure
    decimals = max(0, 3 - int(np.floor(np.log10(typical))))
    return lambda value: fixed(value, decimals)
