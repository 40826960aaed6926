"""Which charts a study has. Nothing here needs Qt, so it can run on a worker thread."""

from collections.abc import Iterator

from foldstudio.audit.results import Spread
from foldstudio.base.outcomes import SurvivalOutcome
from foldstudio.base.progress import report_progress
from foldstudio.base.variables import Numbers
from foldstudio.charts.chart import Chart
from foldstudio.charts.folds.class_shares import class_share_chart
from foldstudio.charts.folds.event_curves import event_curves_chart
from foldstudio.charts.folds.fold_sizes import fold_sizes_chart
from foldstudio.charts.folds.places import place_charts
from foldstudio.charts.folds.range_counts import classes_chart, number_chart
from foldstudio.charts.folds.timeline import timeline_chart
from foldstudio.charts.scores.calibration import calibration_chart
from foldstudio.charts.scores.curves import curve_chart
from foldstudio.charts.scores.decision import decision_chart
from foldstudio.charts.scores.factors import factor_charts
from foldstudio.charts.scores.fold_scores import fold_scores_chart
from foldstudio.charts.scores.importance import importance_chart
from foldstudio.charts.scores.ladder import ladder_chart
from foldstudio.charts.scores.lift import double_lift_chart, lift_chart
from foldstudio.charts.scores.segments import segments_chart
from foldstudio.charts.scores.sites import sites_chart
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
    study, data = presenter.study, presenter.study.data
    if not presenter.balance.rows.any():
        return
    membership = study.plan.membership(presenter.repeat)
    is_by_time = study.plan.has_column_per_split or study.choices.target.in_time_order or study.choices.test_from
    if presenter.times and is_by_time:
        sizes = study.split_sizes
        if sizes.train_times is not None and sizes.validate_times is not None:
            yield timeline_chart(presenter, presenter.times, sizes.train_times, sizes.validate_times)
    yield from place_charts(presenter)
    yield fold_sizes_chart(presenter, membership)
    of_outcome = data.outcome.balanced if data.outcome else ()
    for spread in presenter.spreads:
        if spread.variable is data.outcome:
            yield _spread_chart(presenter, "outcome", spread, membership)
    if isinstance(data.outcome, SurvivalOutcome) and not data.outcome.are_spells:
        yield event_curves_chart(presenter, data.outcome, membership)
    for spread in presenter.spreads:
        if spread.variable not in of_outcome:
            yield _spread_chart(presenter, f"balance:{spread.variable.name}", spread, membership)


def _score_charts(presenter: Presenter) -> Iterator[Chart | None]:
    scores = presenter.study.scores
    if scores is None or not scores.predictions:
        return
    yield ladder_chart(scores)
    # Segments come next, since they are there only if the user has asked for them.
    for make in (segments_chart, sites_chart, lift_chart, calibration_chart, curve_chart, double_lift_chart):
        yield make(presenter, scores)
    yield from factor_charts(presenter, scores)
    yield importance_chart(presenter, scores)
    yield fold_scores_chart(presenter, scores)
    # The table of thresholds follows it in the report.
    yield decision_chart(scores, presenter.study.settings.threshold)


def _spread_chart(presenter: Presenter, key: str, spread: Spread, membership: Membership) -> Chart:
    variable = spread.variable
    if isinstance(variable, Numbers):
        return number_chart(presenter, key, variable, membership)
    if len(variable.labels) <= 2:
        return class_share_chart(presenter, key, spread, variable.labels)
    return classes_chart(presenter, key, variable.name, variable.labels, spread.counts)
