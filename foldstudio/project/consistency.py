"""Finds where a project contradicts itself or its data, as one does that was edited and given a new checksum."""

from collections.abc import Iterator
from dataclasses import asdict

import numpy as np

from foldstudio.engine.methods import METHODS
from foldstudio.engine.plan import TEST, TRAIN, VALIDATE, Labelling, Plan
from foldstudio.settings.applicability import MADE_ELSEWHERE, target_of
from foldstudio.settings.plan import CUSTOM
from foldstudio.settings.settings import Settings
from foldstudio.study.choices import Choices

_HOLDOUT_LABELS = {(TRAIN, VALIDATE), (TRAIN, TEST), (TRAIN, VALIDATE, TEST)}
# The plan itself has the last word on these.
_SET_BY_THE_PLAN = ("folds", "repeats")


def contradictions(settings: Settings, choices: Choices, plan: Plan) -> Iterator[str]:
    """What no release would have written."""
    in_force = asdict(choices) | {"target": choices.target.name}
    for name, value in settings.given().items():
        if name in in_force and in_force[name] != value and name not in _SET_BY_THE_PLAN and value != CUSTOM:
            yield f"it gives two values for {name}"
    if choices.target != target_of(settings) or (choices.target.in_time_order and not settings.time):
        yield "its target does not follow from its settings"
    if choices.method not in ((MADE_ELSEWHERE,) if settings.fold_column else (*METHODS, CUSTOM)):
        yield "its method is unknown"
    if choices.repeats != plan.repeats or (not plan.is_holdout and choices.folds * plan.repeats != plan.split_count):
        yield "its number of folds is not that of its labels"
    if not settings.fold_column and not all(_has_usual_roles(one, plan) for one in plan.labellings):
        yield "its labels do not have their usual roles"
    if (plan.inner or choices.inner_folds) and len(plan.inner) != plan.split_count:
        yield "it does not have inner folds for each split"
    if choices.test_from is not None and not settings.time:
        yield "its test part starts at a time, and it has no time column"


def _has_usual_roles(labelling: Labelling, plan: Plan) -> bool:
    """The exported labels are all that a model sees, so they must stand for the splits that are checked."""
    labels = labelling.labels
    if plan.is_k_fold:
        trains = [label != TEST for label in labels]
        is_usual, validated = len(set(labels)) == len(labels), np.flatnonzero(trains).tolist()
    else:
        is_usual = labels in _HOLDOUT_LABELS if plan.is_holdout else labels in _HOLDOUT_LABELS - {(TRAIN, TEST)}
        trains, validated = [label == TRAIN for label in labels], [1]
    return is_usual and labelling.trains.tolist() == trains and labelling.validated.tolist() == validated
