"""These findings are about splits that pass the checks but are duplicated, incomplete or of the wrong size."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from foldstudio.audit.findings.context import PlanContext
from foldstudio.base.arrays import Bools, first_rows_of, look_up
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import ROW, agree, percent
from foldstudio.engine.plan import TEST, Labelling, Plan
from foldstudio.table.dataset import Groups

# How far a part may be from its share, as a share of that.
_SHARE_TOLERANCE = 0.25


def identical_repeats(context: PlanContext) -> Iterator[Finding]:
    plan = context.plan
    if plan.repeats == 1:
        return
    distinct = len({_partition_digest(labelling) for labelling in _aligned(plan, context.data.groups)})
    if distinct < plan.repeats:
        plans = "only one plan" if distinct == 1 else f"only {distinct} different plans"
        remedy = Remedy("Use no repeats" if distinct == 1 else f"Use {distinct} repeats", "repeats", distinct)
        cause = "" if plan.read_from else ": this data allows few even ones"
        yield Finding(
            "identical-repeats",
            "warning",
            f"The {plan.repeats} repeats hold {plans}, fold numbers aside{cause}. "
            "A repeat of the same plan adds nothing to a score.",
            remedies=(remedy,) if not plan.read_from else (),
        )


def _aligned(plan: Plan, groups: Groups) -> Iterable[Labelling]:
    """Return the labellings so that they can be compared: in long form, each on its own rows, sorted by group."""
    if plan.repeat_of_row is None:
        return plan.labellings
    order = np.argsort(groups.codes, kind="stable")
    repeats = plan.repeat_of_row[order]
    return (replace(one, codes=one.codes[order[repeats == at]]) for at, one in enumerate(plan.labellings))


def identical_splits(context: PlanContext) -> Iterator[Finding]:
    plan = context.plan
    if not plan.has_column_per_split or context.in_time_order:
        return
    distinct = len({_partition_digest(labelling) for labelling in plan.labellings})
    if distinct < plan.split_count:
        message = f"Of the {plan.split_count:,} splits, only {distinct:,} {agree(distinct, 'is', 'are')} different."
        yield Finding("identical-repeats", "warning", f"{message} A copy of a split adds nothing to a score.")


def unused_rows(context: PlanContext) -> Iterator[Finding]:
    """Report rows that no split uses or validates.

    Plans by time are exempt because they leave rows out by design, and k folds because they then fail a check.
    """
    plan, data = context.plan, context.data
    if plan.is_k_fold or ((context.in_time_order or context.test_part_is_dated) and not context.fold_columns):
        return
    rows = np.flatnonzero(data.groups.included & ~labelled_rows(plan))
    if len(rows):
        yield Finding(
            "unused-rows",
            "warning",
            f"The plan gives no role to {ROW.counted(len(rows))}, {percent(len(rows) / data.groups.sizes.sum())} of "
            f"the data ({data.table.rows_named(rows)}). Such rows are neither trained on nor scored.",
        )
    if plan.has_column_per_split and not context.in_time_order:
        scored = len(np.unique(plan.membership().rows)) / data.groups.sizes.sum()
        if scored < 1:
            message = f"These splits validate {percent(scored)} of the rows, so a score says nothing about the others."
            yield Finding("unvalidated-rows", "info", message)


def labelled_rows(plan: Plan) -> Bools:
    labelled = np.zeros(len(plan.labellings[0].codes), dtype=bool)
    for labelling in plan.labellings:
        labelled |= labelling.codes >= 0
    return labelled


def reused_test_rows(context: PlanContext) -> Iterator[Finding]:
    if context.plan.repeats == 1:
        return
    set_aside, in_a_split = np.zeros((2, len(context.data.table)), dtype=bool)
    for labelling in context.plan.labellings:
        set_aside |= labelling.set_aside
        in_a_split |= labelling.in_splits
    if len(rows := np.flatnonzero(set_aside & in_a_split)):
        yield Finding(
            "test-part-reused",
            "warning",
            f"The test part of one column is trained on or validated in another, in {ROW.counted(len(rows))} "
            f"({context.data.table.rows_named(rows)}). A model that is chosen on all the columns has then seen its "
            "test rows, which flatters the final score. Use one test part throughout.",
        )


def missed_test_share(context: PlanContext) -> Iterator[Finding]:
    balance = context.balances[0]
    if balance.labels[-1] != TEST or not balance.sizes.any():
        return
    held, meant = (sizes[-1] / sizes.sum() for sizes in (balance.sizes, balance.fair_sizes))
    if abs(held - meant) > _SHARE_TOLERANCE * meant:
        yield Finding(
            "share-missed",
            "warning",
            f"The test part holds {percent(held)} of the data, not the {percent(meant)} that was meant. Whole "
            f"{context.data.groups.noun.many}, and any folds that are kept, limit how near it can come.",
        )


def _partition_digest(labelling: Labelling) -> bytes:
    """Hash a labelling so that those which differ only in how their folds are numbered get the same digest."""
    first_rows = first_rows_of(labelling.codes, len(labelling.labels))
    return hashlib.sha256(look_up(2 * first_rows + labelling.trains, labelling.codes, missing=-1).data).digest()
