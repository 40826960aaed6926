"""The finding that repeats are not really different plans."""

import hashlib
from collections.abc import Iterator

import numpy as np

from foldstudio.audit.situation import Situation
from foldstudio.base.findings import Finding
from foldstudio.base.remedy import Remedy
from foldstudio.engine.plan import Labelling


def identical_repeats(situation: Situation) -> Iterator[Finding]:
    plan = situation.plan
    if plan.repeats == 1:
        return
    distinct = len({_partition_digest(labelling) for labelling in plan.labellings})
    if distinct < plan.repeats:
        plans = "only one plan" if distinct == 1 else f"only {distinct} different plans"
        remedy = Remedy("Use no repeats" if distinct == 1 else f"Use {distinct} repeats", "repeats", distinct)
        yield Finding(
            "identical-repeats",
            "warning",
            f"The {plan.repeats} repeats hold {plans}, fold numbers aside: this data allows few even ones. "
            "A repeat of the same plan adds nothing to a score.",
            remedies=(remedy,) if situation.folds_adjustable or plan.shape == "holdout" else (),
        )


def _partition_digest(labelling: Labelling) -> bytes:
    """The same for labellings that differ only in how their folds are numbered."""
    first_rows = np.full(len(labelling.labels) + 1, len(labelling.codes))
    np.minimum.at(first_rows, labelling.codes, np.arange(len(labelling.codes)))
    roles = np.append(labelling.trains, False)
    return hashlib.sha256((2 * first_rows + roles)[labelling.codes]).digest()
