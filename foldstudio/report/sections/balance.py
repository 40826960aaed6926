"""How even the folds are, in words and in a table."""

from collections.abc import Iterator
from dataclasses import replace
from typing import assert_never

import numpy as np

from foldstudio.audit.balance.fold_outcomes import Amounts
from foldstudio.audit.results import Spread
from foldstudio.audit.sentences import balance_summary, outlier_sentences, rounded_means, shows_outcome
from foldstudio.base.variables import Classes, Numbers
from foldstudio.base.words import figure, listing, percent, quoted, shortened, upper_first
from foldstudio.report.document import Block, Paragraph
from foldstudio.report.presenter import Presenter, share_text
from foldstudio.report.sections.fold_table import FoldFigures, fold_table, like_figures

_MOST_COLUMNS = 7
_MOST_CLASSES = 3


def brief_balance_blocks(presenter: Presenter) -> tuple[Paragraph, Block]:
    """Give the balance in a sentence and in one table."""
    study = presenter.study
    repeat = f"Repeat 1 of {study.plan.repeats}: " if study.plan.repeats > 1 else ""
    summary = balance_summary(presenter.shown_balance, study.data, study.choices.size_by)
    return Paragraph(repeat + summary), next(_tables(presenter))


def balance_blocks(presenter: Presenter) -> Iterator[Block]:
    study = presenter.study
    if study.plan.repeats > 1:
        gaps = [balance.imbalance for balance in study.balances]
        low, high = _gap(min(gaps)), _gap(max(gaps))
        over = f"is {low} in each" if low == high else f"runs from {low} to {high}"
        yield Paragraph(f"The table and charts show the first of {len(gaps)} repeats. Their imbalance {over}.")
    yield from _tables(presenter)
    if study.plan.has_column_per_split and study.choices.target.in_time_order:
        yield Paragraph("Time decides these splits, so the outcome is not evened out across them.")
    elif len(presenter.labels) > 1 and study.passed:
        yield from _imbalance(presenter)


def _tables(presenter: Presenter) -> Iterator[Block]:
    """Sizes and means, with the outcome's further figures beside them if the page is wide enough, or else below."""
    main = [
        *_size_figures(presenter),
        *(one for spread in presenter.spreads for one in _spread_figures(presenter, spread)),
    ]
    further = list(outcome_figures(presenter))
    fits = len(main) + len(further) <= _MOST_COLUMNS and not presenter.balance.outcomes.amounts
    yield fold_table(presenter.part, presenter.labels, main + further if fits else main[:_MOST_COLUMNS])
    if further and not fits:
        yield fold_table(presenter.part, presenter.labels, further)
        yield from _amount_notes(presenter)


def _amount_notes(presenter: Presenter) -> Iterator[Paragraph]:
    amounts, data = presenter.balance.outcomes.amounts, presenter.study.data
    if amounts is None:
        return
    share = percent(amounts.large_rows.sum() / max(amounts.nonzero_rows.sum(), 1))
    undivided = ", not its rate" if data.exposure is not None else ""
    yield Paragraph(
        f"These figures are of {quoted(amount_name(presenter))}{undivided}. "
        f"Values of {amounts.large_range} count as large: {share} of those that are not zero.",
        "aside",
    )
    if outliers := outlier_sentences(presenter.shown_balance, data):
        yield Paragraph(" ".join(outliers))


def _imbalance(presenter: Presenter) -> Iterator[Paragraph]:
    study, part, random = presenter.study, presenter.part, presenter.study.random_balance
    if study.plan.is_holdout and not study.data.variables:
        # The parts are meant to differ in size, and there is nothing else to compare.
        return
    text = f"The imbalance is {_gap(presenter.balance.imbalance)}"
    if random is not None:
        text += f", against {_gap(random.imbalance)} at random"
    sizes = [] if study.plan.is_holdout else ["size"]
    alike = listing([*sizes, *(variable.name for variable in study.data.variables)])
    shares = " have their intended sizes and" if study.plan.is_holdout and not study.settings.fold_column else ""
    text += f". It is 0 where the {part.many}{shares} are perfectly even in {alike}."
    if study.plan.proved_best:
        respect = "what the method evens out" if study.choices.stratifies else "size"
        text += f" In {respect}, these {part.many} are the best possible."
    yield Paragraph(text)


def _gap(imbalance: float) -> str:
    return figure(round(imbalance, 6), 3)


def _size_figures(presenter: Presenter) -> Iterator[FoldFigures]:
    balance, data = presenter.balance, presenter.study.data
    # The validation sets of separate splits may overlap, so they have no total.
    adds_up = presenter.study.plan.is_partition
    yield FoldFigures("Rows", balance.rows, figure, int(balance.rows.sum()) if adds_up else None)
    if presenter.grouped:
        yield FoldFigures(
            upper_first(presenter.group.many), balance.groups, figure, data.groups.count if adds_up else None
        )
    if presenter.study.choices.size_by == "weight":
        total = float(balance.sizes.sum()) if adds_up else None
        yield FoldFigures(shortened(str(data.exposure_name), 30), balance.sizes, like_figures(balance.sizes), total)
    if adds_up and balance.sizes.any():
        yield FoldFigures("Share of size", balance.sizes / balance.sizes.sum(), share_text, 1)


def _spread_figures(presenter: Presenter, spread: Spread) -> Iterator[FoldFigures]:
    variable = spread.variable
    name = shortened(presenter.name_of(variable), 40)
    match variable:
        case Numbers():
            means, overall = (rounded_means(spread, one) for one in (spread.means, spread.overall_mean))
            yield FoldFigures(f"Mean {name}", means, like_figures(means), float(overall))
        case Classes():
            yield from _class_figures(presenter, spread, variable, name)
        case _:
            assert_never(variable)


def _class_figures(presenter: Presenter, spread: Spread, variable: Classes, name: str) -> Iterator[FoldFigures]:
    known, totals = spread.counts.sum(axis=1), spread.counts.sum(axis=0)
    commonest = np.sort(np.argsort(-totals, kind="stable")[:_MOST_CLASSES]).tolist()
    for place in [presenter.headline_class(spread)] if len(totals) <= 2 else commonest:
        shares = spread.counts[:, place] / np.where(known > 0, known, np.nan)
        title = f"{name}: {shortened(variable.labels[place], 20)}"
        yield FoldFigures(title, shares, share_text, totals[place] / totals.sum())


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
    is_rate = data.exposure is not None and presenter.study.data.outcome_is == "rate"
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
