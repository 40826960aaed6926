"""These findings are about an outcome that cannot be shared evenly between the folds."""

from collections.abc import Iterator

import numpy as np

from foldstudio.audit.balance.fold_outcomes import row_amounts
from foldstudio.audit.findings.context import PlanContext
from foldstudio.audit.findings.group_sizes import dominant_share
from foldstudio.audit.findings.naming import GroupNamer, finding_about, largest_first
from foldstudio.audit.incidence import group_fold_pairs
from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.variables import Classes, Numbers, Variable
from foldstudio.base.words import ROW, agree, listing, percent, quoted, upper_first
from foldstudio.table.dataset import Groups
from foldstudio.table.outcome.classes import usual_positive
from foldstudio.table.table import Table

_CLASSES_NAMED = 3
_FEWEST_EVENTS = 5


def dominant_outcome(context: PlanContext) -> Iterator[Finding]:
    outcome = context.data.outcome
    # A total of follow-up times says nothing about a fold's score.
    if context.whole_groups and context.plan.is_partition and outcome and not outcome.follow_up:
        for variable in outcome.balanced:
            yield from _dominant_in(context, variable)


def _dominant_in(context: PlanContext, outcome: Variable) -> Iterator[Finding]:
    data = context.data
    limit = dominant_share(context)
    if isinstance(outcome, Numbers):
        shares = _shares_of_total(outcome, data.groups)
        of_what = f"the total {quoted(outcome.name)}"
    elif context.is_grouped:
        shares, worst_class = _largest_class_shares(outcome, data.groups, limit)
        of_what = f"the rows where {quoted(outcome.name)} is {quoted(worst_class)}"
    else:
        return
    groups = largest_first(np.flatnonzero(shares > limit), shares)
    if not len(groups):
        return
    worst, others = int(groups[0]), groups[1:]
    part, its_part = context.plan.part_noun, context.part_holding(worst)

    def word(namer: GroupNamer) -> str:
        text = (
            f"{upper_first(namer.one(worst))} holds {percent(shares[worst])} of {of_what}, "
            f"so {its_part} will score differently from the other {part.many}."
        )
        if len(others):
            text += f" The same goes for {namer.others(others)}."
        return text

    yield finding_about(data, "dominant-outcome", "warning", groups, word)


def _shares_of_total(outcome: Numbers, groups: Groups) -> Floats:
    """Return each group's share of the outcome's total, or zeros if some amount is negative or all are 0."""
    amounts = np.nan_to_num(row_amounts(outcome))
    if amounts.min() < 0 or not amounts.any():
        return np.zeros(groups.count)
    shares: Floats = groups.totals(amounts) / amounts.sum()
    return shares


def _largest_class_shares(outcome: Classes, groups: Groups, limit: float) -> tuple[Floats, str]:
    """Return each group's largest share of any class that one group could dominate, and the most dominated class."""
    shares, worst = np.zeros(groups.count), ""
    totals = outcome.counts
    for code in np.setdiff1d(np.flatnonzero(totals * limit < groups.sizes.max()), outcome.strays):
        of_class = np.bincount(groups.codes[outcome.codes == code], minlength=groups.count) / totals[code]
        if of_class.max() > shares.max():
            worst = outcome.labels[code]
        shares = np.maximum(shares, of_class)
    return shares, worst


def rare_classes(context: PlanContext) -> Iterator[Finding]:
    for place, variable in enumerate(context.data.variables):
        if isinstance(variable, Classes):
            yield from _rare_in(context, variable, place)


def _rare_in(context: PlanContext, outcome: Classes, place: int) -> Iterator[Finding]:
    """Warn if some fold lacks a class of `outcome`, which is the column at `place` among the data's variables."""
    counts = [one.spreads[place].counts[context.scored_parts(at)] for at, one in enumerate(context.balances)]
    lacking = np.max([(of_repeat == 0).sum(axis=0) for of_repeat in counts], axis=0)
    if outcome is context.data.outcome and len(outcome.strays):
        yield _stray_classes(outcome, context.data.table)
        lacking[outcome.strays] = 0
    if not lacking.any():
        return
    holders = _holders(context, outcome)
    rare = np.flatnonzero(lacking)
    rare = rare[np.argsort(holders[rare], kind="stable")]
    part, parts = context.plan.part_noun, len(counts[0])
    noun = context.data.groups.noun if context.is_grouped else ROW
    held_by, without = int(holders[rare[0]]), int(lacking[rare[0]])
    have_none = f"{without:,} of {part.counted(parts)} {agree(without, 'has', 'have')} none"
    is_outcome = outcome is context.data.outcome
    subject = "that class is predicted" if is_outcome else "a model does for that class"
    advice = f" A {part.one} without a class says nothing about how well {subject}."
    remedies = context.fewer_folds(held_by)
    if held_by < parts and not context.one_group_per_fold:
        advice += " Use fewer folds, or merge rare classes." if remedies else " Consider merging rare classes."

    def word(rarest: str, others: str) -> str:
        has = f"{noun.counted(held_by)} {agree(held_by, 'has', 'have')} {rarest} in {quoted(outcome.name)}"
        seen = f"Only {has}, so {have_none}." if held_by < parts else f"{has}, yet {have_none}."
        return seen + (f" Some {part.many} also lack {others}." if len(rare) > 1 else "") + advice

    names = [quoted(outcome.labels[code]) for code in rare]
    message = word(names[0], listing(names[1:], most=_CLASSES_NAMED) if len(rare) > 1 else "")
    # The classes of a balanced column may be IDs, such as those of households.
    anonymous = None if is_outcome else word("the rarest class", "other classes")
    yield Finding("rare-class", "warning", message, anonymous, remedies)


def _stray_classes(outcome: Classes, table: Table) -> Finding:
    """Warn of classes that look like slips. Fewer folds would not help: they need merging, or leaving out."""
    strays = [outcome.labels[code] for code in outcome.strays]
    is_stray, shown = np.isin(outcome.codes, outcome.strays), listing([quoted(one, 30) for one in strays])
    main = outcome.only(~is_stray)
    remedies = []
    if len(main.labels) == 2:
        event = main.labels[usual_positive(main)]
        for label in main.labels:
            positive = (event, *strays) if label == event else (event,)
            remedies.append(Remedy(f"Count {shown} as {quoted(label, 30)}", "positive", positive))
    words = (*table.settings.missing, *(outcome.stored.get(one, one) for one in strays))
    remedies.append(Remedy(f"Treat {shown} as missing", "missing", words))
    it = agree(len(strays), "it", "them")
    message = (
        f"{quoted(outcome.name)} is {listing([quoted(one, 30) for one in strays], last='or')} in only "
        f"{ROW.counted(int(is_stray.sum()))} ({table.rows_named(np.flatnonzero(is_stray))}), so it is scored as "
        f"{len(outcome.labels)} classes and not {len(main.labels)}. "
        f"Merge {it} with another class, or treat {it} as missing."
    )
    return Finding("rare-class", "warning", message, remedies=tuple(remedies))


def few_events(context: PlanContext) -> Iterator[Finding]:
    """Warn if a scored part has so few rows of the positive or rarest class, or above zero, that its score is luck."""
    outcome, balance = context.data.outcome, context.balances[0]
    # A fold of one group is never judged alone.
    if outcome is None or context.one_group_per_fold:
        return
    scored = context.scored_parts(0)
    if events := balance.outcomes.events:
        counts, value = events.rows[scored], quoted(events.label)
        if (not counts.all() and not outcome.follow_up) or len(outcome.strays):
            return  # That is a rare class.
    elif (amounts := balance.outcomes.amounts) and 2 * amounts.nonzero_rows.sum() < amounts.known_rows.sum():
        counts, value = amounts.nonzero_rows[scored], "not zero"
    else:
        return
    if few := int(np.count_nonzero(counts < _FEWEST_EVENTS)):
        part = context.plan.part_noun
        message = (
            f"{few:,} of {part.counted(len(counts))} {agree(few, 'has', 'have')} under {_FEWEST_EVENTS} rows where "
            f"{quoted(outcome.name)} is {value} (the fewest is {counts.min()}). Such a {part.one}'s score is "
            "mostly luck."
        )
        remedies = context.fewer_folds(int(counts.sum()) // _FEWEST_EVENTS)
        yield Finding("few-events", "warning", message, None, remedies)


def _holders(context: PlanContext, outcome: Classes) -> Ints:
    """Count the groups that have each class, or the rows if the plan splits by row."""
    classes, groups = outcome.codes[outcome.known], context.data.groups
    if context.is_grouped:
        _, classes = group_fold_pairs(groups.codes[outcome.known], classes, groups.count, len(outcome.labels))
    return np.bincount(classes, minlength=len(outcome.labels))
