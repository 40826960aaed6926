"""Gives the JSON keys that describe the plan: its limits in time, its splits, and the outcome in each fold."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from foldstudio.audit.balance.fold_outcomes import rounded
from foldstudio.audit.findings.splits import labelled_rows
from foldstudio.audit.results import Balance
from foldstudio.base.arrays import Floats
from foldstudio.study.study import Study


def plan_details(study: Study) -> dict[str, Any]:
    """Return the keys for whichever of inner folds, a gap, a window and an out-of-time test part the plan has."""
    plan, choices = study.plan, study.choices
    details: dict[str, Any] = {
        name: value for name in ("gap", "window", "test_from") if (value := getattr(choices, name))
    }
    if choices.test_from:
        details["test_rows"] = int(np.count_nonzero(plan.labellings[0].test_rows))
        details["left_out_rows"] = int(np.count_nonzero(study.data.groups.included & ~labelled_rows(plan)))
    if plan.inner:
        details["inner_columns"] = list(plan.inner_names)
    return details


def split_details(study: Study) -> Iterator[dict[str, Any]]:
    """Yield the keys of each split that has its own column. `label` is the number that ends that column's name."""
    sizes, times = study.split_sizes, study.data.times
    for split, rows in enumerate(sizes.train_rows.tolist()):
        details = {"label": str(split + 1), "train_rows": rows}
        if study.plan.periods:
            details["period"] = study.plan.periods[split]
        for side, spans in (("train", sizes.train_times), ("validate", sizes.validate_times)):
            if times and spans is not None and spans[split, 0] >= 0:
                details[f"{side}_from"], details[f"{side}_to"] = map(times.label, spans[split].tolist())
        yield details


def outcome_terms(balance: Balance) -> dict[str, Any]:
    """What the folds' figures count as a large value, or as the event."""
    amounts, events = balance.outcomes.amounts, balance.outcomes.events
    if amounts:
        return {"large_from": amounts.large_from}
    return {"event": events.label} if events else {}


def outcome_by_fold(balance: Balance) -> list[dict[str, Any]]:
    """The figures of the fold table, with one entry for each fold."""
    outcomes = balance.outcomes
    columns: dict[str, list[Any]] = {}
    if outcomes.data.outcome and (means := balance.spreads[0].means) is not None:
        columns["mean"] = _numbers(means)
    if amounts := outcomes.amounts:
        without = {outlier.fold: outlier.mean_without for outlier in amounts.outliers}
        columns |= {
            "nonzero_rows": amounts.nonzero_rows.tolist(),
            "total": _numbers(amounts.totals),
            "largest": _numbers(amounts.largest),
            "large_rows": amounts.large_rows.tolist(),
            "mean_without_giant": [without.get(fold) for fold in range(len(balance.labels))],
        }
    if events := outcomes.events:
        columns |= {"event_rows": events.rows.tolist(), "event_groups": events.groups.tolist()}
    return [{key: values[fold] for key, values in columns.items()} for fold in range(len(balance.labels))]


def _numbers(values: Floats) -> list[float | None]:
    """The last digits of a sum depend on row order, so they are dropped. JSON has no NaN, so that becomes null."""
    return [rounded(value, 13) if math.isfinite(value) else None for value in values.tolist()]
