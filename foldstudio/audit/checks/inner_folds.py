"""This check passes or fails the inner folds of a nested plan, from their labels alone."""

import numpy as np

from foldstudio.audit.incidence import has_several
from foldstudio.audit.results import Check
from foldstudio.base.findings import Finding
from foldstudio.base.words import SPLIT
from foldstudio.engine.plan import Plan
from foldstudio.table.dataset import Groups


def check_inner_folds(plan: Plan, groups: Groups, keeps_groups: bool, expected_folds: int | None) -> Check:
    """Check that each split's inner folds hold all of its training rows and no others, and keep groups whole."""
    outside, unlabelled, divided, miscounted = counts = np.zeros((4, plan.split_count), np.int64)
    for split, ((train, _), inner) in enumerate(zip(plan.splits(), plan.inner, strict=True)):
        labels = inner.codes[train]
        outside[split] = np.count_nonzero(inner.codes >= 0) - np.count_nonzero(labels >= 0)
        unlabelled[split] = np.count_nonzero(labels < 0)
        filled = np.count_nonzero(np.bincount(labels[labels >= 0]))
        miscounted[split] = filled < 2 or expected_folds not in (None, filled)
        if keeps_groups:
            group, label = groups.codes[train][labels >= 0], labels[labels >= 0]
            divided[split] = np.count_nonzero(has_several(group, label, groups.count))
    problems = (
        "the inner folds hold rows that the split does not train on, so a model is tuned on rows that it is scored on",
        "some training rows have no inner fold",
        f"some {groups.noun.many} are in two inner folds",
        f"the number of inner folds is {f'not {expected_folds:,}' if expected_folds else 'below 2'}",
    )
    found = [
        f"In {np.count_nonzero(faults):,} of {SPLIT.counted(plan.split_count)}, {problem}."
        for faults, problem in zip(counts, problems, strict=True)
        if faults.any()
    ]
    finding = Finding("inner-leak", "error", " ".join([*found, "Make new folds."])) if found else None
    claim = f"Inner folds hold only {f'whole training {groups.noun.many}' if keeps_groups else 'training rows'}"
    return Check("inner-leak", claim, "faults in the inner folds", counts.sum(axis=0), finding)
