"""Makes a holdout, or several: two or three balanced parts, each with a given share of the data."""

import numpy as np

from foldstudio.engine.parts import PARTITION_SETTINGS, pins, row_codes
from foldstudio.engine.plan import Labelling, Plan, holdout_labels
from foldstudio.engine.problem import Method, Problem
from foldstudio.engine.search.balancer import Balancer, are_proved_best, repeated


def _holdout(problem: Problem) -> Plan:
    shares = np.array(problem.shares)
    labels = holdout_labels(len(shares))
    # The first two parts are drawn anew in each repeat. A third is the test part, which all repeats share.
    repeats = repeated(Balancer(problem, shares), pins(problem, len(shares)), 2, problem.repeats)
    labellings = tuple(Labelling.of_parts(row_codes(problem, one.parts), labels, shares) for one in repeats)
    return Plan("holdout", labellings, are_proved_best(repeats))


HOLDOUT = Method(
    name="holdout",
    title="Holdout",
    description=(
        "The {groups} are placed, then moved and swapped between the parts, "
        "so that each part holds its share of the data and of any outcome."
    ),
    make=_holdout,
    accepted_settings=PARTITION_SETTINGS
    | ({"seed", "repeats", "size_by", "balance", "shares", "keep_folds", "keep_from"}),
    stratifies=True,
)
