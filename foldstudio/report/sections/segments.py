"""Where the best model fails: its figures pooled over the sites, and its weak spots."""

from collections.abc import Iterator

from foldstudio.base.words import figure, fixed, percent, quoted, shortened, upper_first
from foldstudio.report.document import Block, TableBlock
from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.answer import model_name
from foldstudio.scoring.measures.segment_values import AUC, Factor, Level, Sites, weak_spots
from foldstudio.scoring.results import Scores
from foldstudio.scoring.wording import interval_text, limits_text

_MOST_SPOTS = 5


def best_sites(scores: Scores) -> tuple[str, Sites] | None:
    """Return the name and the sites of the best model that has any."""
    order = scores.measures.ranking.order if scores.measures.ranking else ()
    return next(((name, scores.sites[name]) for name in order if name in scores.sites), None)


def best_factors(scores: Scores) -> tuple[str, tuple[Factor, ...]] | None:
    order = scores.measures.ranking.order if scores.measures.ranking else ()
    return next(((name, scores.factors[name]) for name in order if scores.factors.get(name)), None)


def sites_sentence(presenter: Presenter, scores: Scores) -> str:
    """Give the figure that is pooled within sites, which differences between the sites neither raise nor lower."""
    if (best := best_sites(scores)) is None:
        return ""
    name, sites = best
    key = AUC if AUC in sites.pooled else next(iter(sites.pooled))
    pooled = sites.pooled[key].estimate
    title = "the concordance" if key == AUC and sites.ranked_by.name != "auc" else f"the {sites.title(key)}"
    text = f"Pooled within {presenter.group.many}, {title} of {model_name(scores, name)} is "
    text += f"{pooled.value:z,.3f}{interval_text(pooled.interval)}"
    by_metric = next(one.by_metric or {} for one in scores.predictions if one.name == name)
    overall = by_metric.get(sites.ranked_by.name, {}).get("record" if scores.unit == "fold" else scores.unit)
    is_compared = key == AUC and overall and overall.value is not None
    return text + (f", against {overall.value:.3f} over all rows." if overall and is_compared else ".")


def weak_spot_sentence(presenter: Presenter, scores: Scores) -> str:
    """Name the best model's worst weak spot, if it has any."""
    if (best := best_factors(scores)) is None or not (spots := weak_spots(best[1])):
        return ""
    (column, level), calibration = spots[0], scores.measures.models[best[0]].calibration
    text = f"The weakest spot of {model_name(scores, best[0])} is where {quoted(column)} is "
    text += f"{quoted(_label(presenter, level))}: "
    overall = calibration.actual_over_expected.value if calibration else None
    if level.actual_over_expected is None or overall is None:
        return text + f"the outcome averages {figure(level.actual, 3)}, against {figure(level.expected, 3)} predicted."
    return text + f"actual over expected is {level.actual_over_expected:,.2f}, against {overall:,.2f} overall."


def failure_blocks(presenter: Presenter, scores: Scores) -> Iterator[Block]:
    """Give the pooled figures and the worst weak spots as tables."""
    noun = presenter.group
    if best := best_sites(scores):
        name, sites = best
        rows = []
        for key, one in sites.pooled.items():
            low, high = one.estimate.interval.bounds or (None, None)
            assert low is not None and high is not None and one.estimate.value is not None
            new = limits_text(*one.new_site) if one.new_site else "not tested"
            pooled = fixed(one.estimate.value, 3)
            rows.append((upper_first(sites.title(key)), pooled, limits_text(low, high), new, str(one.count)))
        corner = f"{shortened(name, 24)}, within {noun.many}"
        yield TableBlock((corner, "Pooled", "95% interval", f"A new {noun.one}", upper_first(noun.many)), tuple(rows))
    if (found := best_factors(scores)) and (spots := weak_spots(found[1])):
        of = f", worst {_MOST_SPOTS} of {len(spots):,}" if spots[_MOST_SPOTS:] else ""
        header = (f"Weak spots of {shortened(found[0], 24)}{of}", "Level", "Share", "Actual", "Predicted", "Ratio")
        cells = tuple(
            (
                shortened(column, 24),
                shortened(_label(presenter, one), 30),
                percent(one.share, 1),
                figure(one.actual, 3),
                figure(one.expected, 3),
                fixed(one.actual / one.expected, 2) if one.actual_over_expected is not None and one.expected else "",
            )
            for column, one in spots[:_MOST_SPOTS]
        )
        yield TableBlock(header, cells, text_columns=2)


def _label(presenter: Presenter, level: Level) -> str:
    return level.label if presenter.show_ids else level.label_without_id
