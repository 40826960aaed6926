"""The fold table's columns for a skewed outcome or for an event, in the report, the window and the terminal."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from foldstudio.audit.balance.fold_outcomes import Amounts
from foldstudio.audit.sentences import shows_outcome
from foldstudio.base.words import figure, quoted, upper_first
from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.fold_table import FoldFigures


def outcome_figures(presenter: Presenter) -> Iterator[FoldFigures]:
    if not shows_outcome(presenter.shown_balance, presenter.study.data):
        return
    outcomes = presenter.balance.outcomes
    for column in _amount_figures(outcomes.amounts) if outcomes.amounts else _event_figures(presenter):
        # The validation sets of separate splits may overlap, so they have no total.
        yield column if presenter.study.plan.is_partition else replace(column, overall=None)


def amount_name(presenter: Presenter) -> str:
    """What a row's amount is called: the outcome, or its product with the exposure if it is given as a rate."""
    data = presenter.study.data
    name = data.outcome.name if data.outcome else ""
    is_rate = data.exposure is not None and presenter.study.settings.in_force("outcome_is") == "rate"
    return f"{name} × {data.exposure_name}" if is_rate else name


def _amount_figures(amounts: Amounts) -> Iterator[FoldFigures]:
    largest = amounts.largest[np.nan_to_num(np.abs(amounts.largest), nan=-1).argmax()]
    yield FoldFigures("Non-zero rows", amounts.nonzero_rows, figure, int(amounts.nonzero_rows.sum()))
    yield FoldFigures("Total", amounts.totals, figure, float(amounts.totals.sum()))
    yield FoldFigures("Furthest from 0" if amounts.signs[0] else "Largest", amounts.largest, figure, float(largest))
    yield FoldFigures(f"Rows of {amounts.large_range}", amounts.large_rows, figure, int(amounts.large_rows.sum()))


def _event_figures(presenter: Presenter) -> Iterator[FoldFigures]:
    events = presenter.balance.outcomes.events
    if events is None:
        return
    label = quoted(events.label, 20)
    yield FoldFigures(f"Rows with {label}", events.rows, figure, int(events.rows.sum()))
    if presenter.grouped:
        yield FoldFigures(f"{upper_first(presenter.group.many)} with {label}", events.groups, figure, events.all_groups)
