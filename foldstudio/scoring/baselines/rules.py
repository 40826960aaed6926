"""Lists the rules that predict with no model. The one that scores best on a plan is the baseline."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.outcomes import Outcome
from foldstudio.scoring.baselines.training_means import Means, Medians
from foldstudio.scoring.baselines.training_totals import SplitRows, TrainingTotals

# Of many classes, this many decide how far a group's own shares are trusted.
_MOST_CLASSES = 10


@dataclass(frozen=True, eq=False)
class Known:
    """This is all that a rule may use for one labelling. Its arrays are aligned with the labelling's rows."""

    split_rows: SplitRows
    outcome: Outcome
    groups: Ints
    # What each row counts in an average; None where they count equally.
    weights: Floats | None
    times: Ints | None = None


@dataclass(frozen=True)
class Rule:
    name: str
    # Follows "simply predicting". It takes the word for a {group}, and the outcome's {average}.
    title: str
    fit: Callable[[Known], Means]
    # Whether it uses the history of the row's own group.
    by_group: bool = False


def _overall(known: Known, average: type[Means] = Means) -> Means:
    return average(known.split_rows, None, known.weights)


def _own(known: Known, average: type[Means] = Means) -> Means:
    return average(known.split_rows, known.groups, known.weights, _overall(known, average))


def _zero(known: Known) -> Means:
    return Means(known.split_rows, None, known.weights, credibility=0.0)


def _training_times(known: Known) -> Ints:
    """Return the times of a back-test's training rows, and -1 for the other rows."""
    assert known.times is not None
    rows = known.split_rows
    return np.where((rows.splits == rows.split_count) & (rows.trains is None or rows.trains), known.times, -1)


def _recent(share: float, average: type[Means], known: Known) -> Means:
    """Average the latest share of the training rows, with all others of their times, so as to follow a drift."""
    times = _training_times(known)
    start = np.quantile(times[times >= 0], 1 - share, method="higher") if (times >= 0).any() else 0
    return average(known.split_rows, None, np.where(times >= start, 1.0 if known.weights is None else known.weights, 0))


def _latest(known: Known) -> Means:
    """Average each group's rows of the latest time that it has in training, as the naive forecast does."""
    times = _training_times(known)
    latest = np.zeros(known.groups.max(initial=0) + 1, times.dtype)
    np.maximum.at(latest, known.groups, times)
    weights = (times == latest[known.groups]) * (1.0 if known.weights is None else known.weights)
    return Means(known.split_rows, known.groups, weights, _overall(known))


def _credible(known: Known) -> Means:
    """Shrink each group's mean towards the overall one by Bühlmann-Straub credibility, from each split's training rows.

    A group of weight w gets the credibility w / (w + k), where k is the variance within groups over that between them.
    """
    rows, exposure = known.split_rows, known.outcome.exposure
    weights = np.ones(len(rows.rows)) if exposure is None else rows.at_rows(exposure)
    by_group, overall = TrainingTotals(rows, known.groups), TrainingTotals(rows)
    total, groups = overall.totals(weights), by_group.summed_over_keys(np.sign, weights)
    within, between = np.zeros((2, len(total)))
    with np.errstate(all="ignore"):
        for _, column in islice(known.outcome.averaged(""), _MOST_CLASSES):
            # Centred, so that the sums of squares do not cancel.
            values = column[rows.rows] - column[rows.rows[:1]].astype(float)
            of_means = by_group.summed_over_keys(lambda sums, mass: sums**2 / mass, weights * values, weights)
            within += overall.totals(weights * values**2) - of_means
            between += of_means - overall.totals(weights * values) ** 2 / total
        spare_rows = overall.totals(None) - groups
        within = np.where(spare_rows > 0, within.clip(0) / spare_rows, np.inf)
        between = (between - (groups - 1) * within) / (total - by_group.summed_over_keys(np.square, weights) / total)
        own = by_group.totals(weights)
        credibility = np.where((between > 0) & (groups > 1) & (own > 0), own / (own + within / between), 0)
    return Means(rows, known.groups, weights, _overall(known), credibility)


OVERALL_MEAN = Rule("overall-mean", "the overall {average}", _overall)
GROUP_MEAN = Rule("group-mean", "each {group}'s own {average}", _own, by_group=True)
CREDIBILITY_MEAN = Rule("credibility-mean", "each {group}'s credibility-weighted {average}", _credible, by_group=True)
GROUP_LATEST = Rule("group-latest", "each {group}'s latest outcome", _latest, by_group=True)
OVERALL_MEDIAN = Rule("overall-median", "the overall median", lambda known: _overall(known, Medians))
GROUP_MEDIAN = Rule("group-median", "each {group}'s own median", lambda known: _own(known, Medians), by_group=True)
ZERO = Rule("zero", "zero", _zero)


def recent_rules(by_median: bool) -> list[Rule]:
    """List the averages of ever longer spans before each split of a back-test. The shortest lags least."""
    name, word, average = ("recent-median", "median", Medians) if by_median else ("recent-mean", "{average}", Means)
    spans = {0: "period", 0.05: "5% of rows", 0.25: "25% of rows"}
    return [Rule(name, f"the {word} of the latest {spans[share]}", partial(_recent, share, average)) for share in spans]
