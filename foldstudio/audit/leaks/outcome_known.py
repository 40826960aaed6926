"""Searches for an outcome that belongs to the group, under a plan that trains on the groups that it validates."""

from collections.abc import Iterable
from itertools import islice

import numpy as np

from foldstudio.audit.leaks.columns.traits import agreement
from foldstudio.audit.leaks.search import LeakContext, Search, SearchResult
from foldstudio.base.arrays import Ints, dense_ranks, has_several
from foldstudio.base.findings import Finding
from foldstudio.base.outcomes import Outcome
from foldstudio.base.progress import report_progress
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import percent, quoted
from foldstudio.table.dataset import Groups

# The agreement between the rows of one group, which allows for slips.
_STEADY = 0.95
_SPLITS_COUNTED = 10


def _search(context: LeakContext) -> SearchResult:
    groups, outcome = context.data.groups, context.data.outcome
    if outcome is None or not groups.is_grouped:
        return SearchResult(unchecked=f"no {'group' if outcome else 'outcome'} is chosen", applies=False)
    if context.whole_groups:
        return SearchResult(unchecked=f"the plan is not meant to train on a held-out {groups.noun.one}", applies=False)
    varying = context.keep("outcome-known", lambda: _varying_groups(groups, outcome))
    if varying is None:
        return SearchResult()
    plan = context.planned.plan
    share, held_out = _share_trained_on(groups, outcome, islice(plan.splits(), _SPLITS_COUNTED)), "validated"
    if not share and plan.has_test_part:
        parts = plan.labellings[0]
        is_test = parts.codes == len(parts.labels) - 1
        final = (np.flatnonzero((parts.codes >= 0) & ~is_test), np.flatnonzero(is_test))
        share, held_out = _share_trained_on(groups, outcome, [final]), "test"
    if not share:
        return SearchResult()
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
    return SearchResult(
        (Finding("outcome-known", "warning", message, remedies=tuple(remedies), columns=(outcome.name,)),)
    )


def _varying_groups(groups: Groups, outcome: Outcome) -> int | None:
    """Count the groups in which the outcome varies, or return None unless it is all but constant within groups."""
    codes = groups.codes[outcome.known]
    forms = [form.row_keys[outcome.known] for form in (outcome, outcome.totals) if form is not None]
    steady = (dense_ranks(values) for values in forms if agreement(codes, values) >= _STEADY)
    return min((int(has_several(codes, values, groups.count).sum()) for values in steady), default=None)


def _share_trained_on(groups: Groups, outcome: Outcome, splits: Iterable[tuple[Ints, Ints]]) -> float:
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
