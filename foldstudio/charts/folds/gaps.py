"""This module measures how far a typical fold is from even, for the chart that compares it with random folds."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import assert_never

import numpy as np

from foldstudio.audit.balance.fold_outcomes import Amounts
from foldstudio.audit.results import Balance, Spread
from foldstudio.base.arrays import Floats
from foldstudio.base.variables import Classes, Numbers
from foldstudio.base.words import figure, percent
from foldstudio.report.presenter import Presenter


def _share(gap: float) -> str:
    return percent(gap) if gap < 0.99 else percent(gap, 0)


def _distance(gap: float) -> str:
    return figure(round(gap, 6), 2)


@dataclass(frozen=True)
class Gap:
    name: str
    # The label of a bar, with {} for the figure.
    wording: str
    meaning: str
    ours: float
    random: float
    written: Callable[[float], str] = _share
    # A gap below this matters to nobody, so it is drawn short and never called worse.
    slight: float = 0.02


def compared_gaps(presenter: Presenter, random: Balance) -> Iterator[Gap]:
    part, balance = presenter.part.one, presenter.balance
    meaning = f"How far a {part}'s size is from its fair share, on average"
    yield Gap("Size", "{} off a fair share", meaning, _size_gap(balance), _size_gap(random))
    for ours, theirs in zip(balance.spreads, random.spreads, strict=False):
        variable = ours.variable
        yield _distribution_gap(part, ours, theirs)
        if variable is presenter.study.data.outcome and isinstance(variable, Numbers):
            yield from _large_value_gaps(part, balance, random)
            yield _mean_gap(part, variable, ours, theirs)


def _size_gap(balance: Balance) -> float:
    due = balance.fair_sizes > 0
    return _average(np.abs(balance.sizes[due] / balance.fair_sizes[due] - 1))


def _distribution_gap(part: str, ours: Spread, theirs: Spread) -> Gap:
    match ours.variable:
        case Numbers():
            meaning = f"How far a {part}'s distribution is from that of the whole: an Anderson–Darling distance"
        case Classes():
            meaning = f"How far a {part}'s rows of each class are from their share, with rare classes counting as much"
        case _:
            assert_never(ours.variable)
    name = f"Distribution of {ours.variable.name}"
    # With exposure, the rates and the totals each have a distribution.
    here, at_random = (math.hypot(one.mix_gap, one.totals_gap) for one in (ours, theirs))
    return Gap(name, "distance {}", meaning, here, at_random, _distance, slight=0.005)


def _large_value_gaps(part: str, balance: Balance, random: Balance) -> Iterator[Gap]:
    if (ours := balance.outcomes.amounts) and (theirs := random.outcomes.amounts):
        meaning = f"How far a {part}'s share of values of {ours.large_range} is from the average {part}'s"
        yield Gap("Large values", "{} too many or too few", meaning, _large_gap(ours), _large_gap(theirs))


def _large_gap(amounts: Amounts) -> float:
    filled = amounts.known_rows > 0
    shares = amounts.large_rows[filled] / amounts.known_rows[filled]
    return _average(np.abs(shares / shares.mean() - 1)) if shares.any() else 0.0


def _mean_gap(part: str, numbers: Numbers, ours: Spread, theirs: Spread) -> Gap:
    name, meaning = f"Mean {numbers.name}", f"How far a {part}'s mean is from the overall mean"
    # A mean of gains and losses can lie near zero, and a share of it would then say nothing.
    if not (ours.overall_mean and theirs.overall_mean) or ((numbers.values < 0).any() and (numbers.values > 0).any()):
        meaning += ", in standard deviations (SD)"
        return Gap(name, "{} of an SD off", meaning, ours.mean_gap, theirs.mean_gap)
    here, at_random = (_average(np.abs(np.asarray(one.means) / one.overall_mean - 1)) for one in (ours, theirs))
    return Gap(name, "{} off the overall mean", f"{meaning}, on average", here, at_random)


def _average(gaps: Floats) -> float:
    known = gaps[~np.isnan(gaps)]
    return float(known.mean()) if len(known) else 0.0
