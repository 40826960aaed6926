"""The Presenter gives the report, the charts and the window the same names for a study's folds, groups and columns."""

import math
from dataclasses import dataclass, replace

from foldstudio.audit.findings.naming import GroupNamer
from foldstudio.audit.leaks.outcomes import Leaks
from foldstudio.audit.results import Balance, Spread
from foldstudio.base.arrays import Ints
from foldstudio.base.cached import cached_property
from foldstudio.base.findings import Finding
from foldstudio.base.variables import Variable
from foldstudio.base.words import ROW, Noun, percent
from foldstudio.study.checking import splits_keep_groups
from foldstudio.study.study import Study
from foldstudio.table.dataset import Times


@dataclass(frozen=True)
class Presenter:
    """A presenter shows one repeat of a study, and withholds whatever would reveal an ID unless `show_ids` is set."""

    study: Study
    show_ids: bool
    repeat: int = 0

    @property
    def balance(self) -> Balance:
        return self.study.balances[self.repeat]

    @property
    def part(self) -> Noun:
        return self.study.plan.part_noun

    @property
    def group(self) -> Noun:
        return self.study.data.groups.noun

    @property
    def grouped(self) -> bool:
        return self.study.data.groups.is_grouped

    @property
    def keeps_groups(self) -> bool:
        return self.grouped and splits_keep_groups(self.study.plan, self.study.choices)

    @property
    def link_columns(self) -> list[str]:
        return [self.study.table.column(name).name for name in self.study.settings.link]

    @property
    def excluded_rows(self) -> int:
        return self.study.data.groups.excluded_rows

    @property
    def predicts(self) -> str:
        """Word what the model will predict, such as 'new rows' or 'later dates'."""
        target = self.study.choices.target
        if self.grouped:
            return self.group.put_into(target.predicts)
        return "later dates" if target.in_time_order else "new rows"

    @cached_property
    def _labelled(self) -> Study:
        """Return the study, with its folds numbered if their labels would give IDs away."""
        study = self.study
        if self.show_ids or not (self.grouped and study.settings.fold_column and study.plan.is_k_fold):
            return study
        # Folds made elsewhere may be named after the one group that each holds.
        if self.balance.groups.max() > 1 and not any(map(self._holds_ids, study.column_names)):
            return study
        return replace(study, plan=study.plan.numbered())

    def _holds_ids(self, column: str) -> bool:
        return column in (*self.study.data.groups.columns, *self.link_columns)

    @property
    def labels(self) -> tuple[str, ...]:
        return self._labelled.balances[self.repeat].labels

    @property
    def split_labels(self) -> tuple[str, ...]:
        """Return the label of every split, over all repeats."""
        return self._labelled.split_sizes.labels

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self._labelled.findings

    @property
    def leaks(self) -> Leaks:
        return self._labelled.leaks

    @property
    def assigned_items(self) -> str:
        """Name what the method assigns to folds, in the plural: the groups, or else rows."""
        return self.group.many if self.keeps_groups else ROW.many

    @property
    def spreads(self) -> tuple[Spread, ...]:
        return self.without_ids(self.balance.spreads)

    def without_ids(self, spreads: tuple[Spread, ...]) -> tuple[Spread, ...]:
        """Drop the spreads that are empty, and those of ID columns unless IDs may be shown."""
        shown = (one for one in spreads if self.show_ids or not self._holds_ids(one.variable.name))
        return tuple(spread for spread in shown if spread.counts.any())

    @property
    def shown_balance(self) -> Balance:
        return replace(self.balance, labels=self.labels, spreads=self.spreads)

    @property
    def positive_class(self) -> str | None:
        return self.study.data.positive_label

    def name_of(self, variable: Variable) -> str:
        """Name a column, or its rate if it is divided by exposure."""
        divided = variable.exposure is not None
        if divided and variable is self.study.data.outcome and self.study.settings.in_force("outcome_is") != "rate":
            return f"{variable.name} per {self.study.data.exposure_name}"
        return variable.name

    def headline_class(self, spread: Spread) -> int:
        """Return which of two classes has its share quoted: the positive one, or else the rarer."""
        data = self.study.data
        if spread.variable is data.outcome and data.positive is not None:
            return data.positive
        return int(spread.counts.sum(axis=0).argmin())

    def group_name(self, group: int) -> str:
        return GroupNamer(self.study.data, self.show_ids).one(group)


def period(times: Times, first: int, last: int) -> str:
    """Word the period between two ranks of the time column."""
    return times.label(first) if first == last else f"{times.label(first)} to {times.label(last)}"


def span(counts: Ints) -> str:
    """Word the range of some counts, as '3 to 1,200', or '3' if all are the same."""
    return f"{counts.min():,}" if counts.min() == counts.max() else f"{counts.min():,} to {counts.max():,}"


def share_text(share: float) -> str:
    """Write a share as a percentage, with enough decimals that a rare class is not rounded to 0."""
    return percent(share, 1 if share == 0 or share >= 0.01 else 1 - math.floor(math.log10(100 * share)))
