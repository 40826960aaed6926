"""Makes a single split into two or three balanced parts, each with a given share of the data."""

import numpy as np

from foldstudio.engine.parts import pins, row_codes
from foldstudio.engine.plan import Labelling, Plan, holdout_labels
from foldstudio.engine.problem import Method, Problem
from foldstudio.engine.search.balancer import Balancer


def _holdout(problem: Problem) -> Plan:
    shares = np.array(problem.shares)
    labels = holdout_labels(len(shares))
    best = Balancer(problem, shares).best(pins(problem, len(shares)))
    labelling = Labelling.of_parts(row_codes(problem, best.parts), labels, shares)
    return Plan("holdout", (labelling,), best.proved_best)


HOLDOUT = Method(
    name="holdout",
    title="Holdout",
    description=(
        "The {groups} are placed, then moved and swapped between the parts, "
        "so that each part holds its share of the data and of any outcome."
    ),
    make=_holdout,
    accepted_settings=frozenset({"seed", "size_by", "balance", "shares", "keep_folds", "keep_from"}),
    stratifies=True,
)
