"""Measures a sample of a column, to guess whether it is an ID, an outcome, a time or a fold column."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from foldstudio.table.cells.arrow import casefolded, matches
from foldstudio.table.cells.missing import missing_texts
from foldstudio.table.cells.selection import sample_cells
from foldstudio.table.cells.spellings import Spellings
from foldstudio.table.profile import column_kind
from foldstudio.table.table import Table

# Enough rows for IDs of a few rows each to show repeats, even among millions of rows in no order.
_ROWS_FOR_REPEATS = 20_000
_FEW_VALUES = 5
_ONE = r"1([.,]0*)?"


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
    # Whether the values are many, and all lie from 0 to 1.
    is_share: bool
    # The share of the rows that hold exactly 1.
    share_of_ones: float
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
        is_share=has_fractions and len(texts) > _FEW_VALUES and _are_shares(texts, table),
        share_of_ones=float(sample.counts[matches(sample.texts, _ONE)].sum()) / max(len(sample.codes), 1),
        few_values=frozenset(texts.to_pylist() if len(texts) <= _FEW_VALUES else ()),
    )


def is_constant_within(table: Table, name: str, group: str) -> bool:
    """Say whether, in a sample of rows, each value of the column `group` goes with one value of the column `name`."""
    values, groups = (Spellings.of(sample_cells(table.column(one).cells)).codes for one in (name, group))
    return len(np.unique(np.column_stack([values, groups]), axis=0)) == len(np.unique(groups))


def _are_shares(texts: pa.Array, table: Table) -> bool:
    is_share = matches(texts, rf"0|0?[.,]\d+|{_ONE}|\d([.,]\d+)?e-\d+")
    return bool((is_share | missing_texts(texts, table.settings)).all())


def _repeat_share(sample: Spellings, row_count: int) -> float:
    """Estimate the share of rows that repeat a value, scaling up since a sample misses most repeats."""
    counts = sample.counts[~matches(sample.texts, r"\s*")]
    seen = (counts.sum() - len(counts)) / max(counts.sum(), 1)
    return float(min(1, seen * row_count / max(len(sample.codes), 1)))
