"""How far the average fold is from even, in shares that can be checked against the table of folds."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from foldstudio.audit.results import Balance, Spread
from foldstudio.base.arrays import Floats
from foldstudio.base.variables import Numbers
from foldstudio.report.terms import Terms


@dataclass(frozen=True)
class Gap:
    name: str
    # What the gap is a share of.
    unit: str
    meaning: str
    ours: float
    random: float


def compared_gaps(terms: Terms, random: Balance) -> Iterator[Gap]:
    part = terms.part.one
    meaning = f"How far a {part}'s size is from its fair share, on average"
    yield Gap("Size", "a fair share", meaning, _size_gap(terms.balance), _size_gap(random))
    for ours, theirs in zip(terms.balance.spreads, random.spreads, strict=False):
        variable = ours.variable
        if isinstance(variable, Numbers):
            yield _mean_gap(part, variable, ours, theirs)
        kind = "range" if isinstance(variable, Numbers) else "class"
        meaning = f"The share of a {part}'s rows that would have to change {kind} to match the whole, on average"
        yield Gap(f"Mix of {variable.name}", "rows", meaning, _mix_gap(ours), _mix_gap(theirs))


def _size_gap(balance: Balance) -> float:
    due = balance.fair_sizes > 0
    return _average(np.abs(balance.sizes[due] / balance.fair_sizes[due] - 1))


def _mean_gap(part: str, numbers: Numbers, ours: Spread, theirs: Spread) -> Gap:
    name, meaning = f"Mean {numbers.name}", f"How far a {part}'s mean is from the overall mean"
    # A mean of gains and losses can lie near zero, and a share of it would then say nothing.
    if not (ours.overall_mean and theirs.overall_mean) or ((numbers.values < 0).any() and (numbers.values > 0).any()):
        return Gap(name, "an SD", f"{meaning}, in standard deviations (SD)", ours.mean_gap, theirs.mean_gap)
    here, at_random = (_average(np.abs(np.asarray(one.means) / one.overall_mean - 1)) for one in (ours, theirs))
    return Gap(name, "the mean", f"{meaning}, on average", here, at_random)


def _mix_gap(spread: Spread) -> float:
    counts = spread.counts[spread.counts.any(axis=1)]
    shares = counts / counts.sum(axis=1, keepdims=True)
    return _average(np.abs(shares - counts.sum(axis=0) / max(counts.sum(), 1)).sum(axis=1) / 2)


def _average(gaps: Floats) -> float:
    known = gaps[~np.isnan(gaps)]
    return float(known.mean()) if len(known) else 0.0
