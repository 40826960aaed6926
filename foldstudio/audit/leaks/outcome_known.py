"""Searches for an outcome that belongs to the group, under a plan that trains on the groups that it validates."""

from collections.abc import Iterable
from itertools import islice

import numpy as np

from foldstudio.audit.leaks.search import LeakContext, Result, Search
from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.findings import Finding
from foldstudio.base.progress import report_progress
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.variables import Variable
from foldstudio.base.words import percent, quoted
from foldstudio.table.dataset import Groups

# Rows of one group may differ this many times as often as rows of different groups do, which allows for slips.
_MOST_OF_CHANCE = 0.05
# With fewer differences expected by chance, seeing none says nothing.
_FEWEST_EXPECTED = 8
_SPLITS_COUNTED = 10


def _search(context: LeakContext) -> Result:
    groups, outcome = context.data.groups, context.data.outcome
    if outcome is None:
        return Result(unchecked="no outcome is chosen")
    if not groups.is_grouped:
        return Result(unchecked="no group is chosen")
    if context.whole_groups:
        return Result(unchecked=f"the plan is not meant to train on a held-out {groups.noun.one}")
    varying = context.keep("outcome-known", lambda: _varying_groups(groups, outcome))
    if varying is None:
        return Result()
    plan = context.planned.plan
    share, held_out = _share_trained_on(groups, outcome, islice(plan.splits(), _SPLITS_COUNTED)), "validated"
    if not share and plan.has_test_part:
        parts = plan.labellings[0]
        is_test = parts.codes == len(parts.labels) - 1
        final = (np.flatnonzero((parts.codes >= 0) & ~is_test), np.flatnonzero(is_test))
        share, held_out = _share_trained_on(groups, outcome, [final]), "test"
    if not share:
        return Result()
    noun = groups.noun
    how_often = f"varies within only {noun.counted(varying)}" if varying else f"never varies within any one {noun.one}"
    message = (
        f"{quoted(outcome.name)} {how_often}, and for {percent(share)} of the {held_out} rows the same {noun.one} is "
        f"in training. A model that recognises the {noun.one} can look the answer up, so its score says nothing about "
        f"{noun.many} whose outcome is not yet known."
    )
    remedies = [Remedy(f"Predict new {noun.many}", "target", "new")]
    if context.in_time_order:
        remedies.insert(0, Remedy(f"Predict new {noun.many} at later dates", "target", "new-later"))
    return Result((Finding("outcome-known", "warning", message, remedies=tuple(remedies), columns=(outcome.name,)),))


def _varying_groups(groups: Groups, outcome: Variable) -> int | None:
    """Count the groups in which the outcome varies, or return None unless it is all but constant within groups."""
    rows = np.flatnonzero(outcome.known)
    forms = (outcome,) if outcome.totals is None else (outcome, outcome.totals)
    counts = (_varying_in(groups.codes[rows], form.row_keys[rows]) for form in forms)
    return min((count for count in counts if count is not None), default=None)


def _varying_in(groups: Ints, values: Floats | Ints) -> int | None:
    first = np.full(groups.max() + 1, len(groups))
    np.minimum.at(first, groups, np.arange(len(groups)))
    later = np.flatnonzero(first[groups] != np.arange(len(groups)))
    own, firsts = values[later], values[first[groups[later]]]
    differs = own != firsts
    if differs.mean() > _MOST_OF_CHANCE if len(later) else True:
        return None
    by_chance = np.count_nonzero(own != np.random.default_rng(0).permutation(firsts))
    if by_chance < _FEWEST_EXPECTED or differs.sum() > _MOST_OF_CHANCE * by_chance:
        return None
    return len(np.unique(groups[later[differs]]))


def _share_trained_on(groups: Groups, outcome: Variable, splits: Iterable[tuple[Ints, Ints]]) -> float:
    """Return the share of the splits' held-out rows whose group has an outcome among the training rows."""
    seen, validated = 0, 0
    for train, validate in splits:
        report_progress("Looking for outcomes that training holds")
        trained = np.zeros(groups.count, bool)
        trained[groups.codes[train[outcome.known[train]]]] = True
        held = trained[groups.codes[validate[outcome.known[validate]]]]
        seen, validated = seen + int(held.sum()), validated + len(held)
    return seen / max(validated, 1)


SEARCH = Search("outcome-known", "An outcome that training already holds", _search, uses_plan=True)
