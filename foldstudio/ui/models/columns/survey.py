"""Describes a table's columns one by one, from a sample of the rows, with or without folds."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from foldstudio.audit.leaks.columns.giveaways import giveaway_columns
from foldstudio.audit.leaks.columns.sample import draw_sample
from foldstudio.audit.leaks.follow_up_time import follow_up_columns
from foldstudio.base.errors import InputError
from foldstudio.base.progress import report_progress
from foldstudio.base.settings.column_kinds import Kind
from foldstudio.base.words import quoted, shortened
from foldstudio.settings.settings import Settings
from foldstudio.study.columns_in_use import columns_of, dataset_of
from foldstudio.study.fitting.left_out import GIVEAWAY, plain_reasons
from foldstudio.study.fitting.strength import Strengths
from foldstudio.study.study import Study
from foldstudio.table.columns.roles import Columns
from foldstudio.table.columns.view import ColumnView
from foldstudio.table.derive import derive_dataset
from foldstudio.table.table import Table

_VALUES_SHOWN, _LONGEST_VALUE = 4, 30


@dataclass(frozen=True)
class ColumnFacts:
    kind: Kind
    values: str
    blank_share: float
    # None where there is no outcome to measure it by, and for the outcome itself.
    strength: float | None
    # Why the reference models do not learn from it, or "" if they do.
    left_out: str


class Survey:
    """Building one draws the sample, so do that off the window's thread too."""

    def __init__(self, table: Table, settings: Settings, study: Study | None) -> None:
        columns = study.columns if study else _columns_without_folds(table, settings)
        self._settings, self._outcome = settings, columns.data.outcome
        self._sample = draw_sample(columns)
        is_searched = self._outcome and not settings.predictor and not (study and study.fits)
        self._giveaways = giveaway_columns(columns, self._sample) if is_searched else ()
        self._giveaways += tuple(follow_up_columns(self._sample.columns, settings.dismiss) if is_searched else ())
        self._strengths: Strengths | None = None
        # The fit has read every row, and so knows better.
        self._left_out = {one.name: one.reason for one in study.fits.left_out} if study and study.fits else None
        may_have_test_part = settings.test_share or settings.test_from or settings.method == "holdout"
        if self._outcome is None:
            note = "Choose an outcome to see how well each column predicts it."
        elif study is None and (may_have_test_part or settings.fold_column or settings.keeps_earlier_folds):
            note = "Strength is measured once there are folds, so that it leaves out any test part."
        else:
            self._strengths = Strengths(columns, study.plan if study else None)
            groups = columns.data.groups
            held_out = f"whole {groups.noun.many}" if groups.is_grouped else "single rows"
            note = (
                f"Strength is the share of the error in predicting {quoted(self._outcome.name)} that a column removes "
                f"by itself, with {held_out} held out."
            )
        self.note = f"{note} {self._sample.note or ''}".strip()

    def facts(self, names: Iterable[str]) -> dict[str, ColumnFacts]:
        return {name: self._facts(self._sample.columns[name]) for name in names}

    def _facts(self, column: ColumnView) -> ColumnFacts:
        report_progress("Looking at the columns")
        commonest = np.argsort(-column.sizes, kind="stable")[:_VALUES_SHOWN]
        texts = [shortened(" ".join(text.split()), _LONGEST_VALUE) for text in column.texts.take(commonest).to_pylist()]
        values = " · ".join([*texts, "…"] if column.count > _VALUES_SHOWN else texts)
        blank_share = float(np.average(~column.filled, weights=self._sample.weights))
        if self._outcome is not None and column.name == self._outcome.name:
            kind: Kind = "number" if self._outcome.kind == "number" else "category"
            return ColumnFacts(kind, values, blank_share, None, "")
        strength = self._strengths.of(column.name) if self._strengths else None
        return ColumnFacts(column.kind, values, blank_share, strength, self._why_left_out(column))

    def _why_left_out(self, column: ColumnView) -> str:
        if self._left_out is not None:
            return self._left_out.get(column.name, "")
        if reasons := plain_reasons(self._sample.columns, self._settings, [column.name]):
            return reasons[column.name]
        return GIVEAWAY if column.name in self._giveaways else ""


def _columns_without_folds(table: Table, settings: Settings) -> Columns:
    """Read as much as the settings allow, since the tab is where a wrong kind or role is put right."""
    for usable in (settings, Settings(kind=settings.kind)):
        with suppress(InputError):
            return columns_of(dataset_of(table, usable), usable, ())
    return Columns.of(derive_dataset(table.with_own_memory()))
