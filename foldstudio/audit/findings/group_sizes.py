"""Findings about groups that are too large, or too few, for the folds."""

from collections.abc import Iterator

import numpy as np

from foldstudio.audit.findings.naming import GroupNamer, finding_about, largest_first, part_named, part_noun
from foldstudio.audit.findings.situation import Situation
from foldstudio.base.arrays import Ints
from foldstudio.base.findings import Finding
from foldstudio.base.remedy import Remedy
from foldstudio.base.variables import Numbers
from foldstudio.base.words import agree, percent, quoted, upper_first

# In fair shares of one fold.
DOMINANT = 1.1
_LARGE = 0.5
_STEADY_GROUPS = 5
ENOUGH_TO_STRATIFY = 50


def oversized_groups(situation: Situation) -> Iterator[Finding]:
    if not situation.is_grouped or situation.plan.shape == "splits":
        return
    sizes = situation.group_sizes
    fair = sizes.sum() * situation.fair_share
    dominant = sizes > DOMINANT * fair * (1 + 1e-12)
    large = ~dominant & (sizes > _LARGE * fair) & (sizes >= 2 * sizes.mean())
    if dominant.any():
        yield _dominant_group(situation, largest_first(np.flatnonzero(dominant), sizes))
    if large.any():
        yield _large_group(situation, largest_first(np.flatnonzero(large), sizes))


def _holding(situation: Situation, group: int, namer: GroupNamer) -> str:
    sizes = situation.group_sizes
    whole = quoted(situation.data.exposure_name or "") if situation.sized_by_weight else "the rows"
    return f"{upper_first(namer.one(group))} holds {percent(sizes[group] / sizes.sum())} of {whole}"


def _dominant_group(situation: Situation, groups: Ints) -> Finding:
    noun, part = situation.data.groups.noun, part_noun(situation.plan.shape)
    largest, others = int(groups[0]), groups[1:]
    fair_shares = situation.group_sizes[largest] / situation.group_sizes.sum() / situation.fair_share
    exact_fit = int(situation.fold_count / fair_shares + 1e-9)
    remedies = situation.fewer_folds(exact_fit) or situation.fewer_folds(
        int(DOMINANT * situation.fold_count / fair_shares)
    )
    label = situation.label_of(largest)

    def word(namer: GroupNamer) -> str:
        text = _holding(situation, largest, namer)
        if not situation.one_group_per_fold:
            text += f", {fair_shares:.1f} times a {part.one}'s fair share"
        its_part = part_named(label, situation.plan.shape) if label else f"the {part.one} that holds it"
        text += (
            f". It cannot be split without a leak, so {its_part} is large and its result mostly reflects this one "
            f"{noun.one}."
        )
        if len(others):
            text += f" The same goes for {namer.others(others)}."
        if remedies:
            return f"{text} With {remedies[0].value} folds it would fit."
        return f"{text} Compare the scores per record and per {noun.one}."

    return finding_about(situation.data, "dominant-group", "warning", groups, word, *remedies)


def _large_group(situation: Situation, groups: Ints) -> Finding:
    noun, part = situation.data.groups.noun, part_noun(situation.plan.shape)
    others = groups[1:]

    def word(namer: GroupNamer) -> str:
        text = f"{_holding(situation, int(groups[0]), namer)}, over half a {part.one}'s fair share"
        if len(others):
            text += f", as {agree(len(others), 'does', 'do')} {namer.others(others)}"
        return (
            f"{text}. Such a {noun.one} fits, but weighs heavily in its {part.one}'s score. "
            f"Compare the scores per record and per {noun.one}."
        )

    return finding_about(situation.data, "large-group", "info", groups, word)


def few_groups(situation: Situation) -> Iterator[Finding]:
    data, part = situation.data, part_noun(situation.plan.shape)
    noun = data.groups.noun
    per_repeat = [
        np.where(situation.scored_parts(repeat), balance.groups, _STEADY_GROUPS)
        for repeat, balance in enumerate(situation.balances)
    ]
    worst = int(np.argmin([counts.min() for counts in per_repeat]))
    balance, counts = situation.balances[worst], per_repeat[worst]
    thin = int(np.count_nonzero(counts < _STEADY_GROUPS))
    if not thin:
        return
    if situation.one_group_per_fold:
        message = f"Each fold holds one {noun.one}, so a single fold's score is unsteady. Judge no model by one fold."
        yield Finding("few-groups", "info", message)
        return
    thinnest = part_named(balance.labels[counts.argmin()], situation.plan.shape)
    message = f"{upper_first(thinnest)} holds only {noun.counted(int(counts.min()))}, so its score is unsteady."
    if thin > 1:
        message += f" {agree(thin - 1, 'One other holds', f'Another {thin - 1:,} hold')} fewer than {_STEADY_GROUPS}."
    if situation.plan.shape != "holdout":
        message += f" Judge no model by one {part.one}."
    remedies = situation.fewer_folds(data.groups.count // _STEADY_GROUPS)
    yield Finding("few-groups", "warning", message, remedies=remedies)


def stratified_few_groups(situation: Situation) -> Iterator[Finding]:
    data = situation.data
    count = data.groups.count
    if not (situation.stratified and situation.is_grouped and data.outcome and count < ENOUGH_TO_STRATIFY):
        return
    message = (
        f"Only {data.groups.noun.counted(count)} were evened out on {quoted(data.outcome.name)}. That hides some "
        f"real differences between {data.groups.noun.many}, and can make scores look up to about "
        f"{percent(2 / count)} better than they are."
    )
    if isinstance(data.outcome, Numbers) and situation.plan.shape == "folds":
        remedy = Remedy("Even out sizes only", "method", "greedy")
        advice = " Evening out only the fold sizes avoids this."
        yield Finding("stratified-few-groups", "warning", message + advice, remedies=(remedy,))
    else:
        yield Finding("stratified-few-groups", "info", message + " Allow for that when you read them.")
