"""The looks and the axes that the charts of scores share, so that a model is drawn alike in all of them."""

from collections.abc import Iterable, Sequence

from foldstudio.base.words import figure, percent, quoted, shortened
from foldstudio.charts.chart import INK, Axis, Dots, Mark, Point, Polyline, Series, Symbol
from foldstudio.charts.palette import hue
from foldstudio.charts.scales import linear_axis
from foldstudio.report.presenter import Presenter
from foldstudio.scoring.results import Scores

ACTUAL = Series("actual", "◆", INK)
_SYMBOLS: tuple[Symbol, ...] = ("●", "■", "▲", "▼")
# The share of an axis's height that is added for a legend.
_LEGEND_ROOM = 0.16
# So many lines fit in a chart of the usual height. Each further one needs this many pixels.
_USUAL_LINES, _LINE_HEIGHT = 8, 17


def model_series(scores: Scores) -> dict[str, Series]:
    """Return the look of each of the best few models by its name, best first."""
    ranking = scores.measures.ranking
    names = ranking.order if ranking else [model.name for model in scores.predictions]
    return {name: Series(name, symbol, hue(at)) for at, (name, symbol) in enumerate(zip(names, _SYMBOLS, strict=False))}


def joined_dots(series: Series, points: Iterable[Point]) -> tuple[Mark, Mark]:
    placed = tuple(points)
    return Polyline(placed, series.colour), Dots(placed, series.symbol, series.colour, 8)


def outcome_axis(presenter: Presenter, scores: Scores, values: Sequence[float], title: str = "") -> Axis:
    """Make an axis for mean outcomes or predictions, with room for a legend."""
    low, high = min(values), max(values)
    margin = high - low
    low = 0 if 0 <= low <= margin else low - 0.05 * margin
    title = title or _mean_outcome(presenter, scores)
    return linear_axis(title, low, high + _LEGEND_ROOM * margin, shares=_are_shares(presenter))


def outcome_text(presenter: Presenter, value: float) -> str:
    return percent(value, 1) if _are_shares(presenter) else figure(value)


def row_axis(names: Sequence[str], has_legend: bool = False) -> Axis:
    """Make a y axis with a row for each name: the first at 0, at the top, and the next at -1."""
    ticks = tuple((-float(place), shortened(name, 22)) for place, name in enumerate(names))[::-1]
    return Axis("", 0.4 - len(names), 0.6 + has_legend * _LEGEND_ROOM * len(names), ticks)


def rows_height(lines: int) -> int:
    """Return how many pixels beyond the usual a chart of so many lines needs."""
    return _LINE_HEIGHT * max(0, lines - _USUAL_LINES)


def is_priced(presenter: Presenter) -> bool:
    """Say whether the charts of pricing apply, as they do to an amount and wherever there is a tariff."""
    outcome = presenter.study.data.outcome
    return bool(presenter.study.settings.tariff or (outcome and outcome.is_amount))


def _are_shares(presenter: Presenter) -> bool:
    outcome = presenter.study.data.outcome
    return outcome is not None and outcome.has_probabilities


def _mean_outcome(presenter: Presenter, scores: Scores) -> str:
    outcome = presenter.study.data.outcome
    assert outcome is not None
    if not _are_shares(presenter):
        return f"Mean {presenter.name_of(outcome)}"
    return "Share" if scores.positive is None else f"Share of {quoted(scores.positive, 20)}"
