"""Guesses at which columns hold the group, the outcome, the time, folds and predictions."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from foldstudio.base.errors import InputError
from foldstudio.base.outcomes import ClassOutcome
from foldstudio.base.progress import report_progress
from foldstudio.base.variables import Classes
from foldstudio.base.words import Noun, quoted
from foldstudio.existing_folds.detection import find_fold_sets
from foldstudio.existing_folds.fold_sets import FoldSet
from foldstudio.settings.settings import Settings
from foldstudio.study.scores.predictions import default_metric, read_predictions
from foldstudio.suggestions.candidates import Candidate
from foldstudio.suggestions.groups import guess_group
from foldstudio.suggestions.roles import as_exposure, as_outcome
from foldstudio.table.columns.headings import Meaning, heading_of
from foldstudio.table.columns.roles import SURE
from foldstudio.table.columns.time_columns import as_time
from foldstudio.table.dataset import Dataset
from foldstudio.table.table import Table

_MOST_SUGGESTED = 5
_LONGEST_NAME = 24
# In a wider table, only this many columns at each end are looked at, and those with a telling name.
_COLUMNS_AT_EACH_END = 50
_TELLING = (Meaning.OUTCOME, Meaning.EVENT, Meaning.EXPOSURE, Meaning.TIME, Meaning.PREDICTION)


@dataclass(frozen=True)
class FirstSuggestion:
    """The settings to start with, each None where there is no good reason for one."""

    # Empty where each row stands alone.
    group: tuple[str, ...] | None = None
    outcome: str | None = None
    weight: str | None = None
    time: str | None = None
    # With one row each, what each row is of.
    each: Noun | None = None

    @property
    def label(self) -> str:
        """Word it for a button."""
        if self.group:
            label = "Group by " + " and ".join(quoted(name, _LONGEST_NAME) for name in self.group)
        else:
            label = f"One row per {self.each.one}" if self.each else "Split by row"
        label += f", predict {quoted(self.outcome, _LONGEST_NAME)}" if self.outcome else ""
        return label + (f", with exposure {quoted(self.weight, _LONGEST_NAME)}" if self.weight else "")

    def settings(self) -> dict[str, object]:
        """The changes that take it up. The time is left out, since it applies only to a plan that looks ahead."""
        chosen = {"group": self.group, "no_group": self.group == (), "outcome": self.outcome, "weight": self.weight}
        return {name: value for name, value in chosen.items() if value}

    def summary(self) -> dict[str, object]:
        group = None if self.group is None else list(self.group)
        return {"group": group, "outcome": self.outcome, "weight": self.weight, "time": self.time}


@dataclass(frozen=True)
class Suggestions:
    """Column names to try, the likeliest first; none where nothing is likely."""

    group: tuple[str, ...] = ()
    outcome: tuple[str, ...] = ()
    time: tuple[str, ...] = ()
    fold_sets: tuple[FoldSet, ...] = ()
    predictions: tuple[str, ...] = ()
    exposure: tuple[str, ...] = ()
    # Columns that only their values mark as probabilities.
    probabilities: tuple[str, ...] = ()
    # No suggestion yet: columns of many numbers, which may turn out to be an exposure once there is an outcome.
    amounts: tuple[str, ...] = field(default=(), compare=False)
    first: FirstSuggestion = field(default=FirstSuggestion(), compare=False)


def suggest_columns(table: Table) -> Suggestions:
    """Guess each role from the columns' headings and cells."""
    columns = [Candidate(table, name) for name in _worth_a_look(table.names)]
    fold_sets = find_fold_sets(table)
    folds = {name for one in fold_sets for name in one.columns}
    named = [one for one in columns if one.heading.suggests(Meaning.PREDICTION)]
    predictions = [one for one in named if one.kind != "date" and one.distinct > 0]
    rest = [one for one in columns if one.name not in folds and one not in predictions and _varies(one)]
    times, time = _ranked(rest, lambda column: as_time(column.sample))
    group = guess_group(rest, times[:2])
    time = time or group.occasion
    # Where nothing else tells them apart, the outcome and its predictions tend to come last.
    others = [one for one in reversed(rest) if one.name not in (group.sure or ())]
    outcomes, outcome = _ranked(others, lambda one: as_outcome(one, columns))
    exposures, exposure = _ranked(others[::-1], lambda one: as_exposure(one, outcome))
    others = [one for one in others if one not in exposures]
    return Suggestions(
        group.ranked[:_MOST_SUGGESTED],
        _names(outcomes),
        _names(times),
        fold_sets,
        _names(predictions),
        _names(exposures),
        _names([one for one in others if one.is_share]),
        _names([one for one in others if one.is_amount and not (one.is_share or one.heading.may_be_id)]),
        FirstSuggestion(group.sure, _name(outcome), _name(exposure), _name(time), group.each),
    )


def suggest_predictions(
    data: Dataset, columns: tuple[str, ...], probabilities: tuple[str, ...] = ()
) -> tuple[str, ...]:
    """Name what can be predictions of this outcome: a prefix of one column per class, or one of the given columns.

    Probabilities come before class labels. Those without a telling name count only for two classes.
    """
    if data.outcome is None:
        return ()
    prefixes = _usable(
        data, _prefixes(data.table, data.outcome.written) if isinstance(data.outcome, ClassOutcome) else []
    )
    if data.positive is not None:
        labels = [name for name in columns if not Candidate(data.table, name).is_share]
        columns = (*(name for name in columns if name not in labels), *probabilities, *labels)
    return prefixes + _usable(data, [name for name in columns if not name.startswith(prefixes)])


def _prefixes(table: Table, outcome: Classes) -> list[str]:
    ending = outcome.labels[0]
    starts = (name[: -len(ending)] for name in table.names if name.lower().endswith(ending.lower()))
    return [start for start in starts if start and table.find(start) is None]


def _usable(data: Dataset, names: list[str]) -> tuple[str, ...]:
    usable = []
    for name in names[: 2 * _MOST_SUGGESTED]:
        report_progress("Looking for predictions")
        with suppress(InputError):
            read_predictions(data, (name,), default_metric(data, Settings(prediction=(name,))))
            usable.append(name)
    return tuple(usable)


def _worth_a_look(names: tuple[str, ...]) -> list[str]:
    middle = names[_COLUMNS_AT_EACH_END:-_COLUMNS_AT_EACH_END]
    telling = [name for name in middle if heading_of(name).names_entity or heading_of(name).suggests(*_TELLING)]
    passed_over = set(middle) - set(telling[:_COLUMNS_AT_EACH_END])
    return [name for name in names if name not in passed_over]


def _ranked(columns: list[Candidate], merit: Callable[[Candidate], float]) -> tuple[list[Candidate], Candidate | None]:
    """Return the likely columns, the likeliest first, and that one again if it is sure."""
    likely = sorted((one for one in columns if merit(one) > 0), key=merit, reverse=True)[:_MOST_SUGGESTED]
    return likely, likely[0] if likely and merit(likely[0]) >= SURE else None


def _name(column: Candidate | None) -> str | None:
    return column.name if column else None


def _names(columns: list[Candidate]) -> tuple[str, ...]:
    return tuple(one.name for one in columns)


def _varies(column: Candidate) -> bool:
    """A sample may miss a rare event, such as a fraud. An exposure may be a full year throughout."""
    if column.distinct > 1 or column.heading.suggests(Meaning.EXPOSURE):
        return True
    return column.heading.suggests(*_TELLING) and column.count > 1
