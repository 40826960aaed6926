"""The outcome in each fold, as plain data for JSON."""

import math
from typing import Any

from foldstudio.audit.balance.fold_outcomes import rounded
from foldstudio.audit.results import Balance
from foldstudio.base.arrays import Floats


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
