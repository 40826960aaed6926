"""Scores of small tables whose folds are given."""

from types import SimpleNamespace

import numpy as np

from foldstudio.engine.plan import Labelling, Plan
from foldstudio.scoring.metrics import METRICS
from foldstudio.settings.settings import Settings
from foldstudio.study.scores.score import score_study
from foldstudio.table.derive import derive_dataset
from tests.table.builders import table_of


def folds_of(*repeats, test_share=None):
    """Each repeat holds one fold per row, from 0; with `test_share`, the last is the test part."""
    count = max(repeats[0]) + (test_share is None)
    return Plan("folds", tuple(Labelling.of_folds(np.array(one), int(count), test_share) for one in repeats))


def scores_of(plan, metric, unit="record", predictions=None, positive=None, kind=None, **columns):
    """The columns are `group`, `y`, perhaps `exposure`, and predictions."""
    data = derive_dataset(
        table_of(**columns),
        group=("group",) if "group" in columns else (),
        outcome="y",
        outcome_kind=kind or METRICS[metric].kind,
        positive=(positive,) if positive else (),
        weight="exposure" if "exposure" in columns else None,
        outcome_is="total",
    )
    names = predictions or [name for name in columns if name not in ("group", "y", "exposure")]
    plan = plan if isinstance(plan, Plan) else folds_of(plan)
    return score_study(data, plan, Settings(prediction=names), SimpleNamespace(metric=metric, unit=unit, seed=1))


def values_of(by_unit):
    return {unit: score.value for unit, score in by_unit.items()}
