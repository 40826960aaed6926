"""These findings are about groups that are too large, or too few, for the folds."""

from collections.abc import Iterator

import numpy as np

from foldstudio.audit.findings.context import PlanContext
from foldstudio.audit.findings.naming import GroupNamer, finding_about, largest_first
from foldstudio.base.arrays import Ints
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import agree, percent, quoted, upper_first
from foldstudio.table.ids.sites import suits_leave_one_out

# In fair shares of one fold.
_DOMINANT = 1.1
_LARGE = 0.5
_STEADY_GROUPS = 5
ENOUGH_TO_STRATIFY = 50


def dominant_share(context: PlanContext) -> float:
    """Return the share of a total above which one group dominates its fold. A group exactly at the limit does not."""
    # Sums of weights carry rounding errors, which must not tip a group over the limit.
    return _DOMINANT * context.fair_share * (1 + 1e-12)


def oversized_groups(context: PlanContext) -> Iterator[Finding]:
    if not context.is_grouped or not context.plan.is_partition:
        return
    sizes = context.group_sizes
    fair = sizes.sum() * context.fair_share
    dominant = sizes > dominant_share(context) * sizes.sum()
    large = ~dominant & (sizes > _LARGE * fair) & (sizes >= 2 * sizes.mean())
    if dominant.any():
        yield _dominant_group(context, largest_first(np.flatnonzero(dominant), sizes))
    if large.any():
        yield _large_group(context, largest_first(np.flatnonzero(large), sizes))


def _holding(context: PlanContext, group: int, namer: GroupNamer) -> str:
    sizes = context.group_sizes
    whole = quoted(context.data.exposure_name or "") if context.sized_by_weight else "the rows"
    return f"{upper_first(namer.one(group))} holds {percent(sizes[group] / sizes.sum())} of {whole}"


def _dominant_group(context: PlanContext, groups: Ints) -> Finding:
    noun = context.data.groups.noun
    largest, others = int(groups[0]), groups[1:]
    fair_shares = context.group_sizes[largest] / context.group_sizes.sum() / context.fair_share
    exact_fit = int(context.fold_count / fair_shares + 1e-9)
    remedies = context.fewer_folds(exact_fit) or context.fewer_folds(int(_DOMINANT * context.fold_count / fair_shares))
    its_part = context.part_holding(largest)

    def word(namer: GroupNamer) -> str:
        text = f"{_holding(context, largest, namer)}, so the score of {its_part} is mostly this one {noun.one}'s."
        if len(others):
            text += f" The same goes for {namer.others(others)}."
        if remedies:
            return f"{text} With {remedies[0].value} folds, each would be large enough to hold it."
        return f"{text} Compare the scores per row and per {noun.one}."

    return finding_about(context.data, "dominant-group", "warning", groups, word, *remedies)


def _large_group(context: PlanContext, groups: Ints) -> Finding:
    noun, part = context.data.groups.noun, context.plan.part_noun
    others = groups[1:]

    def word(namer: GroupNamer) -> str:
        text = f"{_holding(context, int(groups[0]), namer)}, over half a {part.one}'s fair share"
        if len(others):
            text += f", as {agree(len(others), 'does', 'do')} {namer.others(others)}"
        return (
            f"{text}. Such a {noun.one} fits, but weighs heavily in its {part.one}'s score. "
            f"Compare the scores per row and per {noun.one}."
        )

    return finding_about(context.data, "large-group", "info", groups, word)


def few_groups(context: PlanContext) -> Iterator[Finding]:
    data, part = context.data, context.plan.part_noun
    noun = data.groups.noun
    per_repeat = [
        np.where(context.scored_parts(repeat), balance.groups, _STEADY_GROUPS)
        for repeat, balance in enumerate(context.balances)
    ]
    worst = int(np.argmin([counts.min() for counts in per_repeat]))
    balance, counts = context.balances[worst], per_repeat[worst]
    thin = int(np.count_nonzero(counts < _STEADY_GROUPS))
    if not thin:
        return
    if context.one_group_per_fold:
        message = f"Each fold holds one {noun.one}, so go by the score over all folds, which is steadier."
        yield Finding("few-groups", "info", message)
        return
    thinnest = context.plan.part_named(balance.labels[counts.argmin()])
    message = f"{upper_first(thinnest)} holds only {noun.counted(int(counts.min()))}, so its score is unsteady."
    if thin > 1:
        message += f" {agree(thin - 1, 'One other holds', f'Another {thin - 1:,} hold')} fewer than {_STEADY_GROUPS}."
    if not context.plan.is_holdout:
        message += f" Go by the score over all {part.many}."
    remedies = context.fewer_folds(data.groups.count // _STEADY_GROUPS)
    if context.folds_adjustable and suits_leave_one_out(data.groups.count) and not context.in_time_order:
        also = (("folds", None), ("repeats", None))
        remedies = (Remedy(f"Hold out each {noun.one} in turn", "method", "leave-one-out", also),)
    yield Finding("few-groups", "warning", message, remedies=remedies)


def _too_few_to_stratify(context: PlanContext) -> bool:
    return context.is_grouped and context.data.groups.count < ENOUGH_TO_STRATIFY


def stratified_few_groups(context: PlanContext) -> Iterator[Finding]:
    data = context.data
    count = data.groups.count
    if not (context.stratified and data.outcome and _too_few_to_stratify(context)):
        return
    message = (
        f"The folds were made alike in {quoted(data.outcome.name)}. With only {data.groups.noun.counted(count)}, that "
        f"can make scores look up to about {percent(2 / count)} better than they are."
    )
    if data.outcome.needs_many_groups and context.plan.is_k_fold:
        remedy = Remedy("Even out sizes only", "method", "greedy")
        advice = " Evening out only the fold sizes avoids this."
        yield Finding("stratified-few-groups", "warning", message + advice, remedies=(remedy,))
    else:
        yield Finding("stratified-few-groups", "info", message + " Do not rely on a gain that is smaller than that.")


def sizes_only(context: PlanContext) -> Iterator[Finding]:
    """Say why folds of few groups may differ in a numeric outcome as much as random ones do."""
    data = context.data
    count = data.groups.count
    if context.sizes_only and data.outcome and data.outcome.needs_many_groups and _too_few_to_stratify(context):
        name, noun = quoted(data.outcome.name), data.groups.noun
        message = (
            f"The folds are evened out in size, not in {name}. With only {noun.counted(count)}, evening that out too "
            f"would hide real differences between {noun.many}, and flatter scores."
        )
        yield Finding("sizes-only", "info", message, remedies=(Remedy(f"Even out {name} too", "method", "stratified"),))
