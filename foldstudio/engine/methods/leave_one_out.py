"""Makes a leave-one-group-out plan, in which each group is a fold of its own."""

from foldstudio.engine.parts import PARTITION_SETTINGS
from foldstudio.engine.plan import Labelling, Plan
from foldstudio.engine.problem import Method, Problem


def _leave_one_out(problem: Problem) -> Plan:
    return Plan("folds", (Labelling.of_folds(problem.groups, problem.group_count),))


LEAVE_ONE_OUT = Method(
    name="leave-one-out",
    title="Leave one out",
    description="Each {group} is a fold of its own.",
    make=_leave_one_out,
    accepted_settings=PARTITION_SETTINGS,
)
