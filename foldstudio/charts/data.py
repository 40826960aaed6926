"""Which charts a study has. Nothing here needs Qt, so it can run on a worker thread."""

from collections.abc import Iterator
from dataclasses import replace

from foldstudio.audit.balance.distributions import few_values, measure_holdings
from foldstudio.audit.results import Spread
from foldstudio.base.progress import report_progress
from foldstudio.base.variables import Classes
from foldstudio.base.words import figure
from foldstudio.charts.chart import Chart
from foldstudio.charts.folds.class_shares import MOST_CLASSES_SHOWN, class_shares_chart
from foldstudio.charts.folds.fold_sizes import fold_sizes_chart
from foldstudio.charts.folds.group_sizes import group_sizes_chart
from foldstudio.charts.folds.number_spread import number_spread_chart
from foldstudio.charts.folds.range_counts import range_counts_chart
from foldstudio.charts.folds.timeline import timeline_chart
from foldstudio.charts.folds.versus_random import versus_random_chart
from foldstudio.charts.scores.fold_scores import fold_scores_chart
from foldstudio.engine.plan import Membership
from foldstudio.report.terms import Terms
from foldstudio.study.study import Study


def chart_data(study: Study, repeat: int = 0, show_ids: bool = True) -> tuple[Chart, ...]:
    """Every chart that applies to one repeat of a study, in the order to show them."""
    charts = []
    for chart in _charts(Terms(study, show_ids, repeat)):
        report_progress("Drawing charts")
        charts.append(chart)
    return tuple(chart for chart in charts if chart is not None)


def _charts(terms: Terms) -> Iterator[Chart | None]:
    study, data, size_by = terms.study, terms.study.data, terms.study.choices.size_by
    if not terms.balance.rows.any():
        return
    membership = study.plan.membership(terms.repeat)
    if data.times is not None and (study.plan.shape == "splits" or study.choices.target.in_time_order):
        sizes = study.split_sizes
        if sizes.train_times is not None and sizes.validate_times is not None:
            yield timeline_chart(terms, data.times, sizes.train_times, sizes.validate_times)
    exposure = data.exposure if size_by == "weight" else None
    holdings = measure_holdings(membership, data.groups, exposure) if terms.grouped else None
    yield fold_sizes_chart(terms, None if size_by == "groups" else holdings)
    for spread in terms.spreads:
        if spread.variable is data.outcome:
            yield from _spread_charts(terms, "outcome", spread, membership)
    if study.random_balance is not None:
        yield versus_random_chart(terms, study.random_balance)
    if holdings is not None and len(holdings.rows):
        yield group_sizes_chart(terms, holdings)
    for spread in terms.spreads:
        if spread.variable is not data.outcome:
            yield from _spread_charts(terms, f"balance:{spread.variable.name}", spread, membership)
    yield scores_chart(terms)


def scores_chart(terms: Terms) -> Chart | None:
    scores = terms.study.scores if terms.study.settings.prediction else None
    return None if scores is None else fold_scores_chart(terms, scores)


def _spread_charts(terms: Terms, key: str, spread: Spread, membership: Membership) -> Iterator[Chart | None]:
    variable = spread.variable
    if isinstance(variable, Classes):
        yield class_shares_chart(terms, key, spread, variable.labels)
    elif few := few_values(membership, variable.values, MOST_CLASSES_SHOWN):
        # A count of claims, say, has no density to draw.
        values, counts = few
        labels = tuple(figure(value, 12) for value in values)
        yield class_shares_chart(terms, key, replace(spread, counts=counts), labels)
    else:
        if variable is terms.study.data.outcome:
            yield range_counts_chart(terms, variable, membership)
        yield number_spread_chart(terms, key, spread, variable, membership)
