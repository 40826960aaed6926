"""The Presenter gives the report, the charts and the window the same names for a study's folds, groups and columns."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from foldstudio.audit.findings.naming import GroupNamer
from foldstudio.audit.results import Balance, Spread
from foldstudio.base.arrays import Ints
from foldstudio.base.cached import cached_property
from foldstudio.base.findings import Finding
from foldstudio.base.outcomes import Outcome
from foldstudio.base.variables import Variable
from foldstudio.base.words import Noun, percent
from foldstudio.engine.plan import TEST, numbered_labels
from foldstudio.study.checking import splits_keep_groups
from foldstudio.study.scores.segments import read_segments
from foldstudio.study.study import Study
from foldstudio.table.columns.headings import heading_of
from foldstudio.table.columns.kinds import may_name_people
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
    def _hides_times(self) -> bool:
        """Whether the rows are put in order by a column of IDs, such as record numbers."""
        times = self.study.data.times
        if self.show_ids or times is None or not may_name_people(self.study.table, times.name):
            return False
        return times.calendar is None or heading_of(times.name).names_person

    @cached_property
    def _stand_ins(self) -> dict[str, str]:
        """Number the labels of folds or periods that would give IDs away."""
        study, plan, settings = self.study, self.study.plan, self.study.settings
        labels: Iterable[str] = plan.periods if self._hides_times else ()
        if not self.show_ids and plan.is_k_fold and (settings.fold_column or settings.keeps_earlier_folds):
            # Folds made elsewhere may be named after the one group that each holds.
            is_one_each = self.grouped and self.balance.groups.max() <= 1
            sources = filter(None, (*study.column_names, settings.keep_folds))
            if is_one_each or any(map(self._holds_ids, sources)):
                labels = dict.fromkeys(label for one in plan.labellings for label in one.labels if label != TEST)
        return {label: str(number) for number, label in enumerate(labels, start=1)}

    def without_ids(self, text: str) -> str:
        """Put stand-ins for the folds and the time that a sentence from the audit names, if they are IDs."""
        if self._hides_times and (start := self.study.choices.test_from):
            text = text.replace(f"from {start}", "from WITHHELD")
        named = sorted((label for label in self._stand_ins if label in text), key=len, reverse=True)
        pattern = rf"(?i:(?<={self.part.one} ))(?:{'|'.join(map(re.escape, named))})(?!\w)"
        return re.sub(pattern, lambda found: self._stand_ins[found[0]], text) if named else text

    def text_of(self, finding: Finding) -> str:
        return self.without_ids(finding.text(self.show_ids))

    def _holds_ids(self, column: str) -> bool:
        table = self.study.table
        return column in self._group_columns or (column in table.names and may_name_people(table, column))

    @property
    def _group_columns(self) -> set[str]:
        return {*self.study.data.groups.columns, *self.link_columns}

    @cached_property
    def _withheld(self) -> set[str]:
        """Name the ID columns, and the balanced ones whose classes would be withheld as segments too."""
        data = self.study.data
        names = {one.name for one in data.balanced}.intersection(data.table.names)
        classes = names & {spread.variable.name for spread in self.balance.spreads if spread.means is None}
        withheld = {name for name in classes if read_segments(data, name).is_id.mean() >= 0.5}
        return withheld.union(self._group_columns, filter(self._holds_ids, names))

    @property
    def labels(self) -> tuple[str, ...]:
        labels = self.balance.labels
        return tuple(self._stand_ins.get(label, label) for label in labels) if self._stand_ins else labels

    @property
    def split_labels(self) -> tuple[str, ...]:
        """Return the label of every split, over all repeats."""
        plan = self.study.plan
        return numbered_labels(plan.split_count) if self._stand_ins else plan.split_labels

    @property
    def times(self) -> Times | None:
        """Return the time column. If it holds IDs, each goes by its rank."""
        times = self.study.data.times
        return replace(times, label=lambda rank: f"no. {rank + 1:,}") if times and self._hides_times else times

    @property
    def spreads(self) -> tuple[Spread, ...]:
        """Leave out the spreads that are empty, and those of ID columns unless IDs may be shown."""
        shown = (one for one in self.balance.spreads if self.show_ids or one.variable.name not in self._withheld)
        return tuple(spread for spread in shown if spread.counts.any())

    @property
    def shown_balance(self) -> Balance:
        return replace(self.balance, labels=self.labels, spreads=self.spreads)

    def name_of(self, variable: Variable | Outcome) -> str:
        """Name a column, or its rate if it is divided by exposure."""
        divided = variable.exposure is not None
        if divided and variable is self.study.data.outcome and self.study.data.outcome_is != "rate":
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
