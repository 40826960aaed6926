"""The final score is the score on the test part, which the folds set aside."""

from dataclasses import replace

import numpy as np

from foldstudio.engine.plan import TEST, Labelling, Plan


def plan_of_test_part(plan: Plan) -> Plan | None:
    """Return a plan that validates the test part and trains on all other labelled rows, or None if there is none.

    It has one labelling for each of the plan's, so the plan's predictions fit it as well.
    """
    if plan.has_column_per_split or not all(TEST in one.labels for one in plan.labellings):
        return None
    labellings = (
        Labelling.of_split((one.codes >= 0) & ~is_test, is_test, len(is_test))
        for one in plan.labellings
        for is_test in [np.asarray(one.codes == one.labels.index(TEST))]
    )
    return replace(plan, shape="holdout", labellings=tuple(labellings))
