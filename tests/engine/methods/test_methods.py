"""What holds for every method, whatever the data."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from foldstudio.base.errors import InputError
from foldstudio.base.progress import Cancelled, watched_by
from foldstudio.base.variables import Classes, Numbers
from foldstudio.engine.methods import METHODS
from foldstudio.engine.problem import Problem
from tests.engine.problems import classes, group_parts, portfolio

pytestmark = pytest.mark.filterwarnings("error")
every_method = pytest.mark.parametrize("method", METHODS)
NUMBERS = st.sampled_from([np.nan, 0.0, 1.0, 1e300, -1e-300]) | st.floats(-1e6, 1e6)


@st.composite
def problems(draw, method):
    accepted = METHODS[method].accepted_settings
    sizes = draw(st.lists(st.sampled_from([1, 1, 2, 3, 7, 40]), min_size=4, max_size=30))
    groups = np.repeat(np.arange(-1, len(sizes)), [draw(st.integers(0, 2)), *sizes])

    def column(values):
        return np.resize(draw(st.lists(values, min_size=1, max_size=40)), len(groups))

    weights = column(st.sampled_from([0.0, 0.1, 1.0, 365.25])) if draw(st.booleans()) else None
    usable = (groups >= 0) & (True if weights is None else weights > 0)
    kinds = [classes(column(st.integers(0, 3))).only(groups >= 0), Numbers("y", column(NUMBERS), weights).only(usable)]
    variables = draw(st.permutations(kinds))[: draw(st.integers(0, 2))]
    test_share = draw(st.sampled_from([None, 0.01, 0.3, 0.9])) if "test_share" in accepted else None
    folds = draw(st.integers(2, min(len(sizes) - 1, 9)))
    shares = draw(st.sampled_from([(0.8, 0.2), (0.98, 0.01, 0.01)])) if "shares" in accepted else ()
    pinned = None
    if "keep_folds" in accepted and draw(st.booleans()):
        parts = st.just(-1) | st.integers(-1, (len(shares) or folds + (test_share is not None)) - 1)
        pinned = np.array([draw(parts) for _ in sizes])
    return Problem(
        groups,
        len(sizes),
        folds=folds,
        seed=draw(st.integers(0, 2**63 - 1)),
        repeats=draw(st.integers(1, 2)) if "repeats" in accepted else 1,
        size_by=draw(st.sampled_from(["rows", "groups", "rows" if weights is None else "weight"])),
        weights=weights,
        variables=tuple(variables) if METHODS[method].stratifies else (),
        shares=shares,
        test_share=test_share,
        pinned=pinned,
        times=(np.arange(len(groups)) * draw(st.integers(1, 7))) % 23 - 1,
        gap=draw(st.integers(0, 2)),
        new_groups=draw(st.booleans()),
    )


def plan_of(method, problem):
    try:
        return METHODS[method].make(problem)
    except InputError:
        assume(problem.pinned is None and method != "time")
        raise


def in_order(problem, rows):
    def moved(values):
        return None if values is None else values[rows]

    variables = tuple(
        replace(one, codes=one.codes[rows])
        if isinstance(one, Classes)
        else replace(one, values=one.values[rows], exposure=moved(one.exposure))
        for one in problem.variables
    )
    columns = {name: moved(getattr(problem, name)) for name in ("groups", "weights", "times")}
    return replace(problem, variables=variables, **columns)


@every_method
@settings(max_examples=40, derandomize=True, deadline=None)
@given(data=st.data())
def test_every_plan_is_sound(method, data):
    problem = data.draw(problems(method))
    plan = plan_of(method, problem)
    expected = {"holdout": problem.repeats, "leave-one-out": problem.group_count}.get(
        method, problem.folds * problem.repeats
    )
    assert plan.split_count == len(list(plan.splits())) == expected
    for train, validate in plan.splits():
        assert len(train) and len(validate)
        assert min(problem.groups[train].min(), problem.groups[validate].min()) >= 0
        if method == "time":
            assert 0 <= problem.times[train].min() <= problem.times[train].max() < problem.times[validate].min()
        if method != "time" or problem.new_groups:
            assert not set(problem.groups[train]) & set(problem.groups[validate])
    if method == "time":
        return
    for labelling in plan.labellings:
        parts = group_parts(problem, labelling.codes)
        assert np.array_equal(labelling.codes, np.append(parts, -1)[problem.groups])
        assert set(parts) == set(range(len(labelling.labels)))
        if problem.pinned is not None:
            assert np.array_equal(parts[problem.pinned >= 0], problem.pinned[problem.pinned >= 0])
        if problem.test_share:
            assert np.array_equal(labelling.codes == problem.folds, plan.labellings[0].codes == problem.folds)


@every_method
@settings(max_examples=15, derandomize=True, deadline=None)
@given(data=st.data())
def test_row_order_does_not_matter(method, data):
    problem = data.draw(problems(method))
    rows = np.random.default_rng(0).permutation(len(problem.groups))
    plan, shuffled = plan_of(method, problem), plan_of(method, in_order(problem, rows))
    for one, other in zip(plan.labellings, shuffled.labellings, strict=True):
        assert np.array_equal(one.codes[rows], other.codes)


def test_row_order_does_not_matter_among_many_groups():
    problem = portfolio(6000)
    rows = np.random.default_rng(0).permutation(len(problem.groups))
    one, other = (plan_of("stratified", each).labellings[0] for each in (problem, in_order(problem, rows)))
    assert np.array_equal(one.codes[rows], other.codes)


def test_the_search_can_be_cancelled_part_way():
    def cancel(activity, done):
        if done:
            raise Cancelled

    with watched_by(cancel), pytest.raises(Cancelled):
        METHODS["stratified"].make(portfolio(100))
