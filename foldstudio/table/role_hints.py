"""Measures a sample of a column, to guess whether it is an ID, an outcome, a time or a fold column."""

from dataclasses import dataclass

import numpy as np

from foldstudio.table.cells.arrow import casefolded, matches
from foldstudio.table.cells.selection import sample_cells
from foldstudio.table.cells.spellings import Spellings
from foldstudio.table.profile import column_kind
from foldstudio.table.table import Table

# Enough rows for IDs of a few rows each to show repeats, even among millions of rows in no order.
_ROWS_FOR_REPEATS = 20_000
_FEW_VALUES = 5


@dataclass(frozen=True)
class RoleHints:
    name: str
    position: int
    kind: str
    # In the sample.
    distinct: int
    blank_share: float
    # An estimate of the share of rows that repeat an earlier row's value.
    repeat_share: float
    # Whether most rows have the value of the row above.
    in_runs: bool
    has_fractions: bool
    # Whether the values are single words with a digit, such as N626VA.
    is_coded: bool
    # In lower case; none if there are more than a few.
    few_values: frozenset[str]


def role_hints_of(table: Table, name: str) -> RoleHints:
    cells = table.column(name).cells
    sample = Spellings.of(sample_cells(cells))
    texts = casefolded(sample.texts)
    filled = ~matches(texts, "")
    texts, kind = texts.filter(filled), column_kind(table, name)
    has_fractions = kind == "number" and bool(matches(texts, r".*[.,]\d*[1-9].*").any())
    repeat_share = _repeat_share(sample, len(cells))
    if repeat_share < 0.5 and not has_fractions and len(cells) > len(sample.codes):
        repeat_share = _repeat_share(Spellings.of(cells.slice(0, _ROWS_FOR_REPEATS)), len(cells))
    return RoleHints(
        name=name,
        position=table.names.index(name),
        kind=kind,
        distinct=len(texts),
        blank_share=float(sample.counts[~filled].sum()) / max(len(sample.codes), 1),
        repeat_share=repeat_share,
        in_runs=bool(2 * np.count_nonzero(np.diff(sample.codes)) <= len(sample.codes)),
        has_fractions=has_fractions,
        is_coded=bool(np.count_nonzero(matches(texts, r"\S*\d\S*")) > 0.9 * len(texts)),
        few_values=frozenset(texts.to_pylist() if len(texts) <= _FEW_VALUES else ()),
    )


def _repeat_share(sample: Spellings, row_count: int) -> float:
    """Estimate the share of rows that repeat a value, scaling up since a sample misses most repeats."""
    counts = sample.counts[~matches(sample.texts, r"\s*")]
    seen = (counts.sum() - len(counts)) / max(counts.sum(), 1)
    return float(min(1, seen * row_count / max(len(sample.codes), 1)))
