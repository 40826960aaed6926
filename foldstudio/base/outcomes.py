"""Defines what every kind of outcome supplies to the rest of the program, and the kinds that there are.

A new kind is a class here and a member of `Outcome`. What needs a higher layer is in that layer's one table by kind.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, Self, TypeAlias

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.base.cached import cached_property
from foldstudio.base.settings.durations import DAYS_IN
from foldstudio.base.survival import CENSORED, COMPETING, EVENT, FollowUp
from foldstudio.base.variables import Classes, Numbers, Variable
from foldstudio.base.words import agree, figure, listing, quoted

# A part with this share stands for the whole: two values among the rows, or the positive amounts in a total.
_NEARLY_ALL = 0.9
# From this share of zeros, squared error is mostly the noise of a few large outcomes, and tells models apart poorly.
_OFTEN_ZERO = 0.2
# Whole numbers are counts only if they are typically this small. Costs in whole dollars are not.
_LARGEST_TYPICAL_COUNT = 20
# What the exported follow-up and status of a split are called.
CENSORED_COLUMNS = ("censored_time", "censored_status")


@dataclass(frozen=True, eq=False)
class LeakTarget:
    """Holds one side of the outcome, which a single column is asked to predict in the search for leaks."""

    # What a sentence calls it, such as: whether "Loss" is zero.
    words: str
    values: Floats
    is_indicator: bool
    # The same words without a class's label, which is a cell's text.
    anonymous: str | None = None
    # Whether it is one class among more than two.
    is_one_of_several: bool = False
    # Whether it grows with the exposure, which then explains some of it fairly.
    is_total: bool = False


class BaseOutcome(ABC):
    """Lists what a kind of outcome supplies, beside its `name`, `kind`, `exposure` and the mask `known`."""

    # The metric that needs no more of a prediction than its order.
    ranking_metric: ClassVar[str]
    # The metric that can score any prediction of it.
    plain_metric: ClassVar[str]
    # The metric that is its squared error, by which leakage is measured whatever the user scores by.
    squared_error: ClassVar[str]
    # What a baseline predicts, as in "the overall mean".
    average: ClassVar[str]
    # Whether a model predicts probabilities for it, and not amounts.
    has_probabilities: ClassVar[bool]
    # Whether evening it out over few groups would hide their real differences, and so flatter scores.
    needs_many_groups: ClassVar[bool]
    # The further columns that it is read from.
    follow_up: tuple[str, ...]

    @property
    @abstractmethod
    def balanced(self) -> tuple[Variable, ...]:
        """Return the columns that the folds are to be alike in."""

    @property
    @abstractmethod
    def sampling_strata(self) -> Ints:
        """Return the kinds of row that a sample must not miss, as a code for each row, or -1."""

    @property
    def events(self) -> tuple[str, Bools] | None:
        """Return the name and the rows of the event that each fold needs enough of, if there is one."""
        return None

    @property
    def predicted_labels(self) -> tuple[str, ...]:
        """Name the columns of a prediction that has more than one."""
        return ()

    @abstractmethod
    def leak_targets(self, rows: Ints) -> list[LeakTarget]:
        """Return its sides in some rows where it is known."""

    @abstractmethod
    def averaged(self, rate_name: str) -> Iterator[tuple[str, Floats | Bools]]:
        """Yield the values whose means sum up a group's outcome, each with a heading."""

    @abstractmethod
    def described(self, rate_name: str) -> str:
        """Say how it was read. `rate_name` is its name once any exposure is allowed for."""

    @property
    def default_metric(self) -> str:
        return self.plain_metric

    @property
    def is_amount(self) -> bool:
        """Whether it is an amount or a count, of which a tariff may be any multiple, as a premium is."""
        return False

    def readings(self) -> tuple[Self, ...]:
        """Return it, followed by any other reading under which a give-away could show."""
        return (self,)

    @property
    def written_labels(self) -> tuple[str, ...]:
        """Give the values that its column holds, if those are labels."""
        return ()

    def known_before(self, train: Ints, validate: Ints) -> Self:
        """Return it without what a split's training rows came to know only after the validation period began."""
        return self

    @property
    def why_unscorable(self) -> str | None:
        """Say why its rows can be put into folds but not scored, if that is so."""
        return None

    @property
    def statement(self) -> str:
        """Give what a statement of method must say of it beyond its name."""
        return ""

    @property
    def when_judged(self) -> tuple[str, ...]:
        """Give any sentence that a table of scores needs about the time at which they hold."""
        return ()

    @property
    def facts(self) -> dict[str, object]:
        """Give the same for JSON."""
        return {}


@dataclass(frozen=True, eq=False)
class NumberOutcome(Numbers, BaseOutcome):
    """Holds an outcome that is a number, or a rate per exposure."""

    ranking_metric = "gini"
    plain_metric = "rmse"
    squared_error = "mse"
    average = "mean"
    has_probabilities = False
    needs_many_groups = True
    follow_up = ()
    strays: ClassVar[tuple[int, ...]] = ()
    positive: ClassVar[None] = None
    positive_label: ClassVar[None] = None
    positive_labels: ClassVar[tuple[str, ...]] = ()

    @property
    def is_amount(self) -> bool:
        """Small negative amounts are recoveries. Values that lie from 0 to 1 with no exposure are probabilities."""
        values = self.values[self.known]
        is_share = self.exposure is None and ((values >= 0) & (values <= 1)).all()
        return bool(not is_share and values.sum() > _NEARLY_ALL * np.abs(values).sum())

    @property
    def default_metric(self) -> str:
        amounts = (self.totals or self).values[self.known]
        if (amounts < 0).any() or not _OFTEN_ZERO <= np.mean(amounts == 0) < 1:
            return self.plain_metric
        return "poisson-deviance" if self.is_count else "tweedie-deviance"

    @property
    def is_count(self) -> bool:
        """Whether its totals are small whole numbers. A count that was stored as a rounded rate is not quite whole."""
        amounts = (self.totals or self).values[self.known & (self.values != 0)]
        is_whole = np.allclose(amounts, np.rint(amounts), rtol=1e-3)
        return bool(len(amounts) and is_whole and np.median(amounts) <= _LARGEST_TYPICAL_COUNT)

    @property
    def balanced(self) -> tuple[Variable, ...]:
        return (self,)

    @property
    def sampling_strata(self) -> Ints:
        return np.where(self.known, self.values != 0, np.int8(-1))

    def leak_targets(self, rows: Ints) -> list[LeakTarget]:
        name, values, totals = quoted(self.name), self.values[rows], self.totals
        targets = [LeakTarget(name, values, False)]
        if totals is not None:
            targets.append(LeakTarget(name, totals.values[rows], False, is_total=True))
        targets.append(LeakTarget(f"whether {name} is zero", 1.0 * (values == 0), True, is_total=totals is not None))
        distinct, counts = np.unique(values, return_counts=True)
        # Classes coded 1 and 2 are read as a number as soon as one cell holds a 3.
        if 0 not in distinct and np.sort(counts)[-2:].sum() >= _NEARLY_ALL * len(rows) > 0:
            targets.append(LeakTarget(name, 1.0 * (values == distinct[counts.argmax()]), True))
        return targets

    def averaged(self, rate_name: str) -> Iterator[tuple[str, Floats | Bools]]:
        yield f"Mean {rate_name}", np.nan_to_num(self.values)

    def described(self, rate_name: str) -> str:
        return "a number" if rate_name == self.name else f"a number, taken as {rate_name}"


@dataclass(frozen=True, eq=False)
class ClassOutcome(Classes, BaseOutcome):
    """Holds an outcome of classes. Of two, one is the positive class."""

    ranking_metric = "auc"
    plain_metric = "log-loss"
    squared_error = "brier"
    average = "class shares"
    has_probabilities = True
    needs_many_groups = False
    follow_up = ()

    # The class that a probability is of, as a place in `labels`; only for two classes.
    positive: int | None = None
    # Where more than two classes were divided into the event and the rest: those classes, and the event's labels.
    undivided: Classes | None = None
    event_labels: tuple[str, ...] = ()

    @property
    def positive_label(self) -> str | None:
        return None if self.positive is None else self.labels[self.positive]

    @property
    def positive_labels(self) -> tuple[str, ...]:
        return self.members(self.positive)

    @property
    def written(self) -> Classes:
        """Return the classes as the column holds them."""
        return self.undivided or self

    @property
    def written_labels(self) -> tuple[str, ...]:
        return self.written.labels

    @cached_property
    def code_of_written(self) -> Ints:
        """Return the place in `labels` of each class that the column holds."""
        if self.undivided is None:
            return np.arange(len(self.labels))
        return np.array([label in self.event_labels for label in self.undivided.labels], np.intp)

    def members(self, code: int | None) -> tuple[str, ...]:
        """Return the labels of the written classes that make up one class."""
        return tuple(self.written.labels[place] for place in np.flatnonzero(self.code_of_written == code))

    @property
    def balanced(self) -> tuple[Variable, ...]:
        return (self,)

    @property
    def sampling_strata(self) -> Ints:
        return self.codes

    @property
    def events(self) -> tuple[str, Bools]:
        code = int(self.counts.argmin()) if self.positive is None else self.positive
        return self.labels[code], self.codes == code

    @property
    def predicted_labels(self) -> tuple[str, ...]:
        return self.labels if self.positive is None else ()

    def leak_targets(self, rows: Ints) -> list[LeakTarget]:
        name, codes = quoted(self.name), self.codes[rows]
        if len(self.labels) <= 2:
            return [LeakTarget(name, codes.astype(np.float64), True)]
        return [
            LeakTarget(f"whether {name} is {quoted(label)}", 1.0 * (codes == code), True, f"one class of {name}", True)
            for code, label in enumerate(self.labels)
        ]

    def readings(self) -> tuple[Self, ...]:
        """Add the two main classes alone, since rows of a third, such as "unknown", blur what tells them apart."""
        main = np.argsort(self.counts, kind="stable")[-2:]
        if len(self.labels) <= 2 or self.counts[main].sum() < _NEARLY_ALL * self.counts.sum():
            return (self,)
        return self, replace(self.only(np.isin(self.codes, main)), positive=1)

    def averaged(self, rate_name: str) -> Iterator[tuple[str, Floats | Bools]]:
        for code in range(len(self.labels)) if self.positive is None else [self.positive]:
            yield f"{self.name} = {self.labels[code]}", self.codes == code

    def described(self, rate_name: str) -> str:
        count = len(self.written.labels)
        classes = f"{count} {agree(count, 'class', 'classes')}"
        if self.positive is None:
            return classes
        event, rest = ([quoted(one) for one in self.members(code)] for code in (self.positive, 1 - self.positive))
        against = f", against {listing(rest)}" if self.undivided else ""
        return f"{classes}; probabilities are of {listing(event, most=len(event), last='or')}{against}"


@dataclass(frozen=True, eq=False)
class SurvivalOutcome(BaseOutcome):
    """Holds a time to an event. A prediction of it is the risk of the event by the horizon."""

    kind: ClassVar[Literal["survival"]] = "survival"
    ranking_metric = "c-index"
    plain_metric = "brier"
    squared_error = "brier"
    average = "risk"
    has_probabilities = True
    needs_many_groups = False
    exposure: ClassVar[None] = None
    totals: ClassVar[None] = None
    strays: ClassVar[tuple[int, ...]] = ()
    positive: ClassVar[None] = None
    positive_label: ClassVar[None] = None

    # The column of the status.
    name: str
    follow_up: tuple[str, ...]
    # NaN and -1 where either is missing.
    times: Floats
    status: Ints
    # Each value of the status column, with the status that it stands for.
    meanings: tuple[tuple[str, int], ...]
    horizon: float
    unit: str | None = None
    # Whether the rows are spells of one subject that follow each other.
    are_spells: bool = False
    # In a plan in time order, in days: when each row's period begins, and when its follow-up does at the latest.
    clock: Floats | None = None
    entries: Floats | None = None

    @cached_property
    def known(self) -> Bools:
        return self.status >= 0

    @cached_property
    def rows(self) -> FollowUp:
        """This is the follow-up of every row. Take only those that are known."""
        return FollowUp(self.times, self.status)

    @cached_property
    def values(self) -> Floats:
        """Give each row one number, whose mean over like rows is their risk by the horizon."""
        values = np.full(len(self.times), np.nan)
        rows = self.rows.only(self.known)
        values[self.known] = rows.censoring_weights(self.horizon) * rows.has_event_by(self.horizon)
        return values

    @property
    def as_numbers(self) -> Floats:
        """Give each row its time and its status, with NaN where they are missing."""
        return np.column_stack([self.times, np.where(self.known, self.status, np.nan)])

    @property
    def row_keys(self) -> Floats:
        return np.where(self.status == EVENT, -1 - self.times, self.times)

    def values_at(self, rows: Ints) -> Floats:
        return self.as_numbers[rows]

    def only(self, rows: Bools) -> Self:
        return replace(self, times=np.where(rows, self.times, np.nan), status=np.where(rows, self.status, -1))

    @property
    def written_labels(self) -> tuple[str, ...]:
        return tuple(label for label, _ in self.meanings)

    def labels_of(self, status: int) -> tuple[str, ...]:
        return tuple(label for label, own in self.meanings if own == status)

    @property
    def positive_labels(self) -> tuple[str, ...]:
        return self.labels_of(EVENT)

    @property
    def event_label(self) -> str:
        return listing(self.positive_labels, last="or")

    @cached_property
    def balanced(self) -> tuple[Variable, ...]:
        names = {EVENT: "event time", CENSORED: "censoring time", COMPETING: "competing event time"}
        times = (Numbers(name, np.where(self.status == own, self.times, np.nan)) for own, name in names.items())
        return tuple(one for one in times if one.known.any())

    @property
    def sampling_strata(self) -> Ints:
        return self.status

    @property
    def events(self) -> tuple[str, Bools]:
        return self.event_label, self.status == EVENT

    def leak_targets(self, rows: Ints) -> list[LeakTarget]:
        status = LeakTarget(quoted(self.name), 1.0 * (self.status[rows] == EVENT), True)
        return [status, LeakTarget("the length of the follow-up", self.times[rows], False)]

    def averaged(self, rate_name: str) -> Iterator[tuple[str, Floats | Bools]]:
        yield f"{self.name} = {self.event_label}", self.status == EVENT

    def known_before(self, train: Ints, validate: Ints) -> Self:
        if self.clock is None or self.entries is None:
            return self
        cut = np.fmin.reduce(self.clock[validate], initial=np.inf)
        if cut == np.inf or (self.clock[train] > cut).any():
            return self
        room = ((cut - self.entries[train]) / DAYS_IN[str(self.unit)]).clip(0)
        times, status, is_cut = self.times.copy(), self.status.copy(), self.times[train] >= room
        times[train[is_cut]], status[train[is_cut]] = room[is_cut], CENSORED
        return replace(self, times=times, status=status)

    @property
    def why_unscorable(self) -> str | None:
        if not self.are_spells:
            return None
        return (
            "The rows are spells that follow each other, so they can be put into folds but not scored: each spell "
            "would count as a person who starts afresh. To score, give one row for each, with the whole follow-up."
        )

    def lasting(self, time: float) -> str:
        """Word a length of follow-up."""
        if self.unit is None:
            return f"{figure(time)} {'unit' if time == 1 else 'units'} of {quoted(self.follow_up[-1])}"
        return f"{figure(time)} {self.unit.removesuffix('s' if time == 1 else '')}"

    @property
    def when_judged(self) -> tuple[str, ...]:
        return (f"The risk is that of {quoted(self.event_label)} by the horizon, {self.lasting(self.horizon)}.",)

    def described(self, rate_name: str) -> str:
        words = {EVENT: "is the event", CENSORED: "is censored", COMPETING: "is a competing event"}
        values = {status: [quoted(label) for label in self.labels_of(status)] for status in words}
        reading = listing([f"{listing(own, last='or')} {words[status]}" for status, own in values.items() if own])
        followed = ("in " if len(self.follow_up) == 1 else "from ") + " to ".join(map(quoted, self.follow_up))
        return (
            f"a time to an event, with the follow-up {followed}: {reading}; the horizon is {self.lasting(self.horizon)}"
        )

    @property
    def statement(self) -> str:
        rows = self.rows.only(self.known)
        median = "not reached" if rows.median is None else self.lasting(rows.median)
        return (
            f"The outcome, {self.name}, is {self.described(self.name)}. Of {len(rows.times):,} rows, "
            f"{np.count_nonzero(rows.status == CENSORED):,} are censored, and the median follow-up (reverse "
            f"Kaplan-Meier) is {median}. Censoring is taken to be independent of the risk."
        )

    @property
    def facts(self) -> dict[str, object]:
        rows = self.rows.only(self.known)
        return {
            "follow_up": list(self.follow_up),
            "follow_up_unit": self.unit,
            "horizon": self.horizon,
            "censored": list(self.labels_of(CENSORED)),
            "competing": list(self.labels_of(COMPETING)),
            "censored_rows": int(np.count_nonzero(rows.status == CENSORED)),
            "median_follow_up": rows.median,
            "observed_risk": None if self.are_spells else float(rows.incidence(self.horizon)),
        }


Outcome: TypeAlias = NumberOutcome | ClassOutcome | SurvivalOutcome
