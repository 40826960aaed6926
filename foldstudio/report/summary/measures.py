"""This module turns the measures beyond the scores into plain data for JSON."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from foldstudio.report.sections.answer import ranking_sentence
from foldstudio.scoring.estimates import Interval
from foldstudio.scoring.measures.segment_values import AUC, RATIO, SLOPE, Level, Pooled, Sites, weak_spots
from foldstudio.scoring.measures.values import Estimate, ModelMeasures, Segment
from foldstudio.scoring.results import Scores


def interval_summary(interval: Interval, prefix: str = "") -> dict[str, Any]:
    return {f"{prefix}interval": interval.bounds and list(interval.bounds), f"{prefix}interval_note": interval.note}


def ranking_summary(scores: Scores) -> dict[str, Any]:
    """Return the keys that concern all the models together."""
    ranking, double_lift = scores.measures.ranking, scores.measures.double_lift
    return {
        "by": scores.measures.by,
        "ranking": ranking
        and {
            "order": list(ranking.order),
            "best": ranking.best,
            "winner": ranking.winner,
            "rival": ranking.lead.over,
            "lead": ranking.lead.size,
            "can_tell": ranking.can_tell,
            "beats_baseline": ranking.beats_baseline,
            "sentence": ranking_sentence(scores),
        },
        "double_lift": double_lift and asdict(double_lift) | {"bins": [asdict(one) for one in double_lift.bins]},
    }


def measures_summary(measures: ModelMeasures, thresholds: Sequence[float]) -> dict[str, Any]:
    """Return the keys that one model's entry gains."""
    summary = estimate_summary("gain", measures.gain) | {"calibration": None}
    if calibration := measures.calibration:
        summary["calibration"] = {
            **estimate_summary("actual_over_expected", calibration.actual_over_expected),
            **estimate_summary("slope", calibration.slope),
            "bins": [asdict(one) | interval_summary(one.interval) for one in calibration.bins],
        }
    if measures.risks and thresholds:
        summary["thresholds"] = [asdict(measures.risks.at(one)) for one in thresholds]
    if measures.segments:
        summary["segments"] = [_segment(one) for one in measures.segments]
    return summary


def _segment(segment: Segment) -> dict[str, Any]:
    return {
        **{key: getattr(segment, key) for key in ("label", "rows", "groups", "exposure")},
        "score": segment.score.value,
        **interval_summary(segment.score.interval),
        **estimate_summary("actual_over_expected", segment.actual_over_expected),
    }


def estimate_summary(key: str, estimate: Estimate) -> dict[str, Any]:
    return {key: estimate.value, **interval_summary(estimate.interval, f"{key}_")}


def failure_summary(scores: Scores, model: str) -> dict[str, Any]:
    """Return the keys that say where one model fails."""
    factors = scores.factors.get(model, ())
    return {
        "sites": _sites(scores.sites[model]) if model in scores.sites else None,
        "weak_spots": [{"column": column, **_level(level)} for column, level in weak_spots(factors)],
        "factors": {one.column: [_level(level) for level in one.levels] for one in factors},
    }


def _sites(sites: Sites) -> dict[str, Any]:
    each = []
    for site in sites.each:
        each.append({"label": site.label, "rows": site.rows})
        for key, estimate in site.figures.items():
            each[-1] |= estimate_summary(key, estimate)
    pooled = {key: _pooled(sites.pooled[key]) if key in sites.pooled else None for key in (AUC, RATIO, SLOPE)}
    return {"each": each, "auc_metric": sites.ranked_by.name if AUC in sites.pooled else None, **pooled}


def _pooled(one: Pooled) -> dict[str, Any]:
    limits = interval_summary(one.estimate.interval)
    return {"pooled": one.estimate.value, **limits, "new_site": one.new_site and list(one.new_site), "sites": one.count}


def _level(level: Level) -> dict[str, Any]:
    return {"level": level.label, **{key: getattr(level, key) for key in ("share", "actual", "expected", RATIO)}}
