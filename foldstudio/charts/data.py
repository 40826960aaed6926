"""Which charts a study has. Nothing here needs Qt, so it can run on a worker thread."""

from collections.abc import Iterator
from dataclasses import replace
from typing import assert_never

from foldstudio.audit.balance.distributions import GroupsInFolds, few_values, groups_per_fold
from foldstudio.audit.results import Spread
from foldstudio.base.progress import report_progress
from foldstudio.base.variables import Classes, Numbers
from foldstudio.base.words import figure
from foldstudio.charts.chart import Chart
from foldstudio.charts.folds.class_shares import MOST_CLASSES_SHOWN, class_shares_chart
from foldstudio.charts.folds.fold_sizes import fold_sizes_chart
from foldstudio.charts.folds.group_sizes import group_sizes_chart
from foldstudio.charts.folds.number_spread import number_spread_chart
from foldstudio.charts.folds.range_counts import range_counts_chart
from foldstudio.charts.folds.timeline import timeline_chart
from foldstudio.charts.folds.versus_random import versus_random_chart
from foldstudio.charts.scores.calibration import calibration_chart
from foldstudio.charts.scores.curves import curve_chart
from foldstudio.charts.scores.fold_scores import fold_scores_chart
from foldstudio.charts.scores.importance import importance_chart
from foldstudio.charts.scores.leakage import leakage_chart
from foldstudio.charts.scores.lift import double_lift_chart, lift_chart
from foldstudio.charts.scores.segments import segments_chart
from foldstudio.engine.plan import Membership
from foldstudio.report.presenter import Presenter
from foldstudio.study.study import Study


def chart_data(study: Study, repeat: int = 0, show_ids: bool = True) -> tuple[Chart, ...]:
    """Every chart that applies to one repeat of a study, in the order to show them."""
    presenter = Presenter(study, show_ids, repeat)
    return (*fold_charts(presenter), *score_charts(presenter))


def fold_charts(presenter: Presenter) -> tuple[Chart, ...]:
    return _made(_fold_charts(presenter))


def score_charts(presenter: Presenter) -> tuple[Chart, ...]:
    """Return the charts of the models' scores, whose keys all start with "scores"."""
    return _made(_score_charts(presenter))


def _made(charts: Iterator[Chart | None]) -> tuple[Chart, ...]:
    made = []
    for chart in charts:
        report_progress("Drawing charts")
        made.append(chart)
    return tuple(chart for chart in made if chart is not None)


def _fold_charts(presenter: Presenter) -> Iterator[Chart | None]:
    study, data, size_by = presenter.study, presenter.study.data, presenter.study.choices.size_by
    if not presenter.balance.rows.any():
        return
    membership = study.plan.membership(presenter.repeat)
    is_by_time = study.plan.has_column_per_split or study.choices.target.in_time_order or study.choices.test_from
    if data.times is not None and is_by_time:
        sizes = study.split_sizes
        if sizes.train_times is not None and sizes.validate_times is not None:
            yield timeline_chart(presenter, data.times, sizes.train_times, sizes.validate_times)
    exposure = data.exposure if size_by == "weight" else None
    # Where a group may lie on both sides, its size explains nothing about the folds.
    deals_groups = presenter.grouped and study.choices.target.whole_groups
    groups_in_folds = groups_per_fold(membership, data.groups, exposure) if deals_groups else None
    yield fold_sizes_chart(presenter, None if size_by == "groups" else groups_in_folds)
    for spread in presenter.spreads:
        if spread.variable is data.outcome:
            yield from _spread_charts(presenter, "outcome", spread, membership)
    if study.random_balance is not None:
        yield versus_random_chart(presenter, study.random_balance)
    if groups_in_folds is not None and _group_sizes_tell(presenter, groups_in_folds):
        yield group_sizes_chart(presenter, groups_in_folds)
    for spread in presenter.spreads:
        if spread.variable is not data.outcome:
            yield from _spread_charts(presenter, f"balance:{spread.variable.name}", spread, membership)


def _group_sizes_tell(presenter: Presenter, groups_in_folds: GroupsInFolds) -> bool:
    """Say whether folds mix groups of different sizes. A split in time holds only a period's rows of each group."""
    if presenter.study.choices.target.in_time_order:
        return False
    rows = groups_in_folds.rows
    return bool(len(rows) and rows.min() < rows.max() and presenter.balance.groups.max() > 1)


def _score_charts(presenter: Presenter) -> Iterator[Chart | None]:
    scores = presenter.study.scores
    if scores is None or not scores.predictions:
        return
    # Segments come first, since they are there only if the user has asked for them.
    for make in (segments_chart, lift_chart, calibration_chart, curve_chart, double_lift_chart):
        yield make(presenter, scores)
    yield importance_chart(presenter, scores)
    yield leakage_chart(presenter, scores)
    yield fold_scores_chart(presenter, scores)


def _spread_charts(presenter: Presenter, key: str, spread: Spread, membership: Membership) -> Iterator[Chart | None]:
    variable = spread.variable
    match variable:
        case Classes():
            yield class_shares_chart(presenter, key, spread, variable.labels)
        case Numbers():
            yield from _number_charts(presenter, key, spread, variable, membership)
        case _:
            assert_never(variable)


def _number_charts(
    presenter: Presenter, key: str, spread: Spread, variable: Numbers, membership: Membership
) -> Iterator[Chart | None]:
    if few := few_values(membership, variable.values, MOST_CLASSES_SHOWN):
        # A count of claims, say, has no density to draw.
        values, counts = few
        labels = tuple(figure(value, 12) for value in values)
        yield class_shares_chart(presenter, key, replace(spread, counts=counts), labels)
    else:
        if variable is presenter.study.data.outcome:
            yield range_counts_chart(presenter, variable, membership)
        yield number_spread_chart(presenter, key, spread, variable, membership)
