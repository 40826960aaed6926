"""A short code for an assignment, the same in any row order and any file format."""

import hashlib

import numpy as np

from foldstudio.engine.plan import Plan
from foldstudio.table.dataset import Groups


def fingerprint(plan: Plan, groups: Groups) -> str:
    """A hash of how many rows of each group carry each label."""
    digest = hashlib.sha256()
    for labelling in plan.labellings:
        pairs = groups.codes.astype("<i8") * (len(labelling.labels) + 1) + labelling.codes + 1
        pairs.sort()
        starts = np.flatnonzero(np.append(True, pairs[1:] != pairs[:-1]))
        digest.update(np.concatenate([pairs[starts], starts, [len(pairs)]]).astype("<i8").data)
        digest.update("\n".join(labelling.labels).encode())
    return digest.hexdigest()[:16]
