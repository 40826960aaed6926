"""Gives the JSON keys that describe inner folds, limits in time, and the splits of a back-test."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from foldstudio.audit.checks.time_limits import rows_in_test_part
from foldstudio.audit.findings.splits import labelled_rows
from foldstudio.study.study import Study


def plan_details(study: Study) -> dict[str, Any]:
    """Return the keys for whichever of inner folds, a gap, a window and an out-of-time test part the plan has."""
    plan, choices = study.plan, study.choices
    details: dict[str, Any] = {
        name: value for name in ("gap", "window", "test_from") if (value := getattr(choices, name))
    }
    if choices.test_from:
        details["test_rows"] = int(np.count_nonzero(rows_in_test_part(plan.labellings[0])))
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
