"""The final score is the score on the test part, which the folds set aside."""

import numpy as np

from foldstudio.engine.plan import TEST, Labelling, Plan


def plan_of_test_part(plan: Plan) -> Plan | None:
    """Return a plan that validates the test part and trains on all other labelled rows, or None if there is none.

    It has one labelling for each repeat. The predictions for it are those of that repeat's first labelling.
    """
    labellings = []
    for repeat in range(plan.repeats):
        is_test, is_labelled = np.zeros((2, len(plan.labellings[0].codes)), bool)
        for at in plan.columns_of(repeat):
            one = plan.labellings[at]
            # Splits made elsewhere may each call their own validation rows "test".
            if TEST not in one.labels or (plan.has_column_per_split and one.labels.index(TEST) in one.validated):
                return None
            is_test |= one.test_rows
            is_labelled |= one.codes >= 0
        labellings.append(Labelling.of_split(is_labelled & ~is_test, is_test, len(is_test)))
    return Plan("holdout", tuple(labellings))
