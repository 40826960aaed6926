"""Finds where a project contradicts itself or its data, as one does that was edited and given a new checksum."""

import hashlib
from collections.abc import Iterator
from dataclasses import asdict

import numpy as np

from foldstudio.engine.methods import METHODS
from foldstudio.engine.plan import TEST, TRAIN, VALIDATE, Labelling, Plan
from foldstudio.study.settings.applicability import MADE_ELSEWHERE, target_of
from foldstudio.study.settings.choices import Choices
from foldstudio.study.settings.plan import CUSTOM
from foldstudio.study.settings.settings import Settings
from foldstudio.table.dataset import Dataset
from foldstudio.table.ids.normalise import keys_of, ranks_of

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


def have_same_splits(plan: Plan, other: Plan) -> bool:
    """Whether two plans differ at most in the words of their labels."""
    return len(plan.labellings) == len(other.labellings) and all(
        np.array_equal(getattr(one, part), getattr(two, part))
        for one, two in zip(plan.labellings, other.labellings, strict=True)
        for part in ("codes", "validated", "trains")
    )


def format_1_fingerprint(plan: Plan, data: Dataset) -> str:
    """The fingerprint that format 1 stores: a hash of how many rows of each group carry each label."""
    digest = hashlib.sha256()
    for labelling in plan.labellings:
        pairs = np.sort(data.groups.codes.astype("<i8") * (len(labelling.labels) + 1) + labelling.codes + 1)
        starts = np.flatnonzero(np.append(True, pairs[1:] != pairs[:-1]))
        digest.update(np.concatenate([pairs[starts], starts, [len(pairs)]]).astype("<i8").data)
        digest.update("\n".join(labelling.labels).encode())
    return digest.hexdigest()[:16]


def groups_as_in_format_1(data: Dataset, settings: Settings) -> bool:
    """Whether no ID is affected by the look-alike rules that came after format 1."""
    columns = (*data.groups.ids, *data.groups.links)
    return all(np.array_equal(one.ids, ranks_of(keys_of(one.spellings.texts, settings.exact_ids))) for one in columns)
