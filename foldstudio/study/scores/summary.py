"""This module turns the measures beyond the scores into plain data for JSON."""

from dataclasses import asdict
from typing import Any

from foldstudio.scoring.estimates import Interval
from foldstudio.scoring.measures.values import Estimate, Measures, ModelMeasures, Segment


def interval_summary(interval: Interval, prefix: str = "") -> dict[str, Any]:
    return {f"{prefix}interval": interval.bounds and list(interval.bounds), f"{prefix}interval_note": interval.note}


def ranking_summary(measures: Measures) -> dict[str, Any]:
    """Return the keys that concern all the models together."""
    ranking, double_lift = measures.ranking, measures.double_lift
    return {
        "by": measures.by,
        "ranking": ranking
        and asdict(ranking) | {"best": ranking.best, "order": list(ranking.order), "lead": ranking.lead.value},
        "double_lift": double_lift and asdict(double_lift) | {"bins": [asdict(one) for one in double_lift.bins]},
    }


def measures_summary(measures: ModelMeasures) -> dict[str, Any]:
    """Return the keys that one model's entry gains."""
    summary = _estimate("gain", measures.gain) | {"calibration": None}
    if calibration := measures.calibration:
        summary["calibration"] = {
            **_estimate("actual_over_expected", calibration.actual_over_expected),
            **_estimate("slope", calibration.slope),
            "bins": [asdict(one) | interval_summary(one.interval) for one in calibration.bins],
        }
    if measures.segments:
        summary["segments"] = [_segment(one) for one in measures.segments]
    return summary


def _segment(segment: Segment) -> dict[str, Any]:
    return {
        **{key: getattr(segment, key) for key in ("label", "rows", "groups", "exposure")},
        "score": segment.score.value,
        **interval_summary(segment.score.interval),
        **_estimate("actual_over_expected", segment.actual_over_expected),
    }


def _estimate(key: str, estimate: Estimate) -> dict[str, Any]:
    return {key: estimate.value, **interval_summary(estimate.interval, f"{key}_")}
