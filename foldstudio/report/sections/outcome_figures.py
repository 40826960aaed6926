"""The fold table's columns for a skewed outcome or for an event, in the report, the window and the terminal."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from foldstudio.audit.balance.fold_outcomes import Amounts
from foldstudio.audit.sentences import shows_outcome
from foldstudio.base.words import figure, quoted, upper_first
from foldstudio.report.sections.fold_table import FoldFigures
from foldstudio.report.terms import Terms


def outcome_figures(terms: Terms) -> Iterator[FoldFigures]:
    if not shows_outcome(terms.shown_balance, terms.study.data):
        return
    outcomes = terms.balance.outcomes
    for column in _amount_figures(outcomes.amounts) if outcomes.amounts else _event_figures(terms):
        # The validation sets of separate splits may overlap, so they have no total.
        yield replace(column, overall=None) if terms.study.plan.shape == "splits" else column


def amount_name(terms: Terms) -> str:
    """What a row's amount is called: the outcome, or its product with the exposure if it is given as a rate."""
    data = terms.study.data
    name = data.outcome.name if data.outcome else ""
    is_rate = data.exposure is not None and terms.study.settings.outcome_is == "rate"
    return f"{name} × {data.exposure_name}" if is_rate else name


def _amount_figures(amounts: Amounts) -> Iterator[FoldFigures]:
    largest = amounts.largest[np.nan_to_num(np.abs(amounts.largest), nan=-1).argmax()]
    yield FoldFigures("Non-zero rows", amounts.nonzero_rows, figure, int(amounts.nonzero_rows.sum()))
    yield FoldFigures("Total", amounts.totals, figure, float(amounts.totals.sum()))
    yield FoldFigures("Furthest from 0" if amounts.signs[0] else "Largest", amounts.largest, figure, float(largest))
    yield FoldFigures(f"Rows of {amounts.large_range}", amounts.large_rows, figure, int(amounts.large_rows.sum()))


def _event_figures(terms: Terms) -> Iterator[FoldFigures]:
    events = terms.balance.outcomes.events
    if events is None:
        return
    label = quoted(events.label, 20)
    yield FoldFigures(f"Rows with {label}", events.rows, figure, int(events.rows.sum()))
    if terms.grouped:
        yield FoldFigures(f"{upper_first(terms.group.many)} with {label}", events.groups, figure, events.all_groups)
