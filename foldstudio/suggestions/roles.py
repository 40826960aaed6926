"""Rates a column as the outcome and as the exposure."""

import numpy as np
import pyarrow as pa

from foldstudio.base.arrays import Floats
from foldstudio.base.variables import Numbers
from foldstudio.suggestions.candidates import Candidate
from foldstudio.table.cells.selection import sample_cells
from foldstudio.table.columns.headings import Meaning, words_for
from foldstudio.table.columns.roles import SURE
from foldstudio.table.dataset import Dataset

_MOST_CLASSES, _MOST_STATES = 20, 3
# Parts of a year on risk pile up at exactly 1, which probabilities do not.
_LEAST_FULL_YEARS = 0.05
_LEAST_WITHOUT_EVENTS = 0.3

_LEAST_ROWS = 30
# The ratio of the 95th percentile to the 5th. Row numbers have 19.
_LEAST_SPREAD = 30
# A column that is about as large as the outcome is more likely a part of it, or its price.
_LEAST_TIMES_OUTCOME = 10
_LEAST_RANK_CORRELATION = 0.3


def as_outcome(column: Candidate, columns: list[Candidate]) -> float:
    heading = column.heading
    if not heading.suggests(Meaning.OUTCOME, Meaning.EVENT, Meaning.MEASURE):
        return 0
    if heading.is_id or heading.suggests(Meaning.TIME, Meaning.COORDINATE) or _is_y_of_a_map(column, columns):
        return 0
    if column.kind in ("date", "id", "text") or (column.kind == "category" and column.distinct > _MOST_CLASSES):
        return 0
    # "Claim count" is an outcome, but "Claim handler" and "Prior claims" are not.
    subject = set(heading.words) - words_for(Meaning.QUANTITY)
    # A number is a horizon in "died_30d", but "claims_2019" and "y2" are one of several.
    is_plain = not any(map(str.isdigit, column.name)) or (column.distinct <= 2 and heading.suggests(Meaning.EVENT))
    if is_plain and set() < subject <= words_for(Meaning.OUTCOME, Meaning.EVENT) and not _is_belied(column, columns):
        return SURE + 1 + heading.suggests(Meaning.OUTCOME) + _is_total(column) / 2
    if heading.words == ("status",) and column.distinct <= _MOST_STATES and any(map(_is_follow_up, columns)):
        return SURE
    return 1 + heading.suggests(Meaning.OUTCOME, Meaning.EVENT) + 1 / len(heading.words)


def _is_belied(column: Candidate, columns: list[Candidate]) -> bool:
    """Whether its many numbers are something else: claims' serial numbers, days of death, or one symbol of several."""
    if column.distinct <= _MOST_CLASSES:
        return False
    # Counts and costs of events reach down towards zero.
    is_far_from_zero = column.heading.suggests(Meaning.EVENT) and column.numbers.min() > np.ptp(column.numbers)
    is_symbol = len(column.name) == 1 and sum(len(one.name) == 1 for one in columns) > 1
    return bool(is_far_from_zero or is_symbol or (column.is_in_runs and not column.sample.has_fractions))


def _is_follow_up(column: Candidate) -> bool:
    return (column.heading.suggests(Meaning.FOLLOW_UP) or column.name.lower() in ("time", "tstop")) and column.is_amount


def _is_y_of_a_map(column: Candidate, columns: list[Candidate]) -> bool:
    """Whether it is "y" or "pos_y" beside the same heading with an x."""
    twin = tuple("x" if word == "y" else word for word in column.heading.words)
    return twin != column.heading.words and any(one.heading.words == twin for one in columns)


def as_exposure(column: Candidate, outcome: Candidate | None) -> float:
    if column is outcome or not len(column.numbers) or column.numbers.min() < 0:
        return 0
    heading = column.heading
    is_of_totals = outcome is not None and _is_total(outcome)
    if heading.suggests(Meaning.EXPOSURE):
        # In a study, "exposure" is as often a yes or a no, or a level.
        is_amount = column.is_amount or column.sample.has_fractions or (is_of_totals and column.numbers.all())
        return (SURE if is_amount else 1) + 1 + 1 / len(heading.words)
    if heading.suggests(Meaning.SIZE):
        if not (outcome and is_of_totals and column.is_amount):
            return 2
        # A further word may change the meaning, as in "Population density", so the cells have to agree.
        return SURE + 0.5 if len(heading.words) == 1 or _is_in_proportion(outcome, column) else 2
    if outcome and is_of_totals and not heading.may_be_id and is_size(column, outcome.sample.values):
        return SURE
    if column.is_share and np.mean(column.numbers == 1) >= _LEAST_FULL_YEARS:
        return SURE if is_of_totals else 1
    return 0


def _is_in_proportion(outcome: Candidate, size: Candidate) -> bool:
    """Whether the outcome is likelier, by Poisson's law, to be in proportion to the size than the same throughout."""
    rows = (size.sample.values > 0) & (outcome.sample.values >= 0)
    sizes = size.sample.values[rows]
    return bool(rows.any() and outcome.sample.values[rows] @ np.log(sizes / sizes.mean()) > 0)


def _is_total(outcome: Candidate) -> bool:
    """Whether it counts or sums events, such as claims, which many rows then have none of."""
    if outcome.kind != "number" or outcome.distinct <= 2 or outcome.heading.words == ("status",):
        return False
    return outcome.heading.suggests(Meaning.EVENT) or bool(np.mean(outcome.numbers == 0) > _LEAST_WITHOUT_EVENTS)


def suggest_sizes(data: Dataset, columns: tuple[str, ...]) -> tuple[str, ...]:
    """Name the columns that look like the size behind the chosen outcome."""
    if not isinstance(data.outcome, Numbers) or data.exposure is not None:
        return ()
    outcome = sample_cells(pa.chunked_array([data.outcome.values])).to_numpy()
    return tuple(name for name in columns if is_size(Candidate(data.table, name), outcome))


def is_size(column: Candidate, outcome: Floats) -> bool:
    """Say whether a column holds positive amounts that vary widely, dwarf the outcome and rise with it, in a sample."""
    if column.kind != "number":
        return False
    import pandas as pd

    both = pd.DataFrame({"size": column.sample.values, "outcome": outcome}).dropna()
    if len(both) < _LEAST_ROWS or both["outcome"].min() < 0:
        return False
    low, high = both["size"].quantile([0.05, 0.95])
    return bool(
        0 < _LEAST_SPREAD * low <= high
        and both["size"].sum() >= _LEAST_TIMES_OUTCOME * both["outcome"].sum()
        and both.rank().corr().to_numpy()[0, 1] >= _LEAST_RANK_CORRELATION
    )
