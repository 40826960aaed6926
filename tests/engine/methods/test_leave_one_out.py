from foldstudio.engine.methods import METHODS
from tests.engine.problems import of_sizes


def test_splits_of_very_many_groups_come_one_at_a_time():
    plan = METHODS["leave-one-out"].make(of_sizes([2] * 100_000))
    train, validate = next(plan.splits())
    assert (plan.split_count, len(train), list(validate)) == (100_000, 199_998, [0, 1])
