"""Defines what the API returns: a splitter that also holds its audit and can export itself."""

import warnings
from pathlib import Path
from typing import Any

import pandas as pd

from foldstudio.api.row_match import RowSignature
from foldstudio.api.splitter import Splitter
from foldstudio.base.findings import Finding
from foldstudio.export.export import export_study
from foldstudio.export.number_columns import censored_columns
from foldstudio.export.request import ExportRequest
from foldstudio.report.summary.summary import leaks_summary, study_summary
from foldstudio.scoring.results import Scores
from foldstudio.settings.cover import COVER, CoverSettings
from foldstudio.study.study import Study, Verdict


class Folds(Splitter):
    """These are checked folds, which scikit-learn takes as `cv` and which carry their findings and scores."""

    def __init__(self, study: Study, index: "pd.Index[Any] | None" = None) -> None:
        """Wrap a study. `index` is the index of the frame that it was made from."""
        settings, data = study.settings, study.data
        # Under these rules equal cells, being blank, need not be one group.
        has_loose_blanks = settings.blank_ids in ("own", "fill-down")
        keeps_groups = len(settings.group) == 1 and study.choices.target.whole_groups and not has_loose_blanks
        in_use = (*data.groups.columns, *data.variable_columns)
        super().__init__(
            study.plan,
            lambda: RowSignature.of(study.table, in_use, index),
            tuple(check.finding.text(show_ids=False) for check in study.checks if check.finding),
            keeps_groups and study.passed,
        )
        self._study, self._index = study, index

    @property
    def columns(self) -> tuple[str, ...]:
        """These are the names of the label columns, in the order of `labels`."""
        return self._study.column_names

    @property
    def passed(self) -> bool:
        """This is false only for a proven leak or an incomplete plan. It does not start the search for leaks."""
        return self._study.passed

    @property
    def verdict(self) -> Verdict:
        """This is "failed", "suspect" while a suspected leak is open, or "passed". It runs the search for leaks."""
        return self._study.verdict

    @property
    def leaks(self) -> list[dict[str, Any]]:
        """These are the searches for hidden leaks, each with its result, as in the JSON."""
        return leaks_summary(self._study)

    @property
    def matches(self) -> pd.DataFrame:
        """These are the pairs of IDs that seem to be one entity: `first`, `second` and the `traits` that agree."""
        pairs: pd.DataFrame = self._study.leaks.pairs.to_pandas()
        return pairs

    @property
    def findings(self) -> tuple[Finding, ...]:
        """These are the errors, warnings and notes about the data and the folds, worst first."""
        return self._study.findings

    @property
    def blocks(self) -> "pd.Series[int] | None":
        """Give each row's block of places, from 1, or 0 if it is left out. It is None without blocks."""
        groups = self._study.data.groups
        return pd.Series(groups.codes + 1, self._index, name="block") if groups.unblocked else None

    @property
    def fingerprint(self) -> str:
        return self._study.fingerprint

    @property
    def imbalance(self) -> float:
        return self._study.imbalance

    @property
    def scores(self) -> Scores | None:
        """These are the scores of the baselines, the leakage check and any predictions, or None without an outcome."""
        return self._study.scores

    @property
    def censored(self) -> pd.DataFrame:
        """Give each split in time order its follow-up and status, with training cut where validation begins."""
        return pd.DataFrame({name: one for own in censored_columns(self._study).values() for name, one in own.items()})

    def summary(self) -> dict[str, Any]:
        """Return what the command line prints as JSON."""
        return study_summary(self._study)

    def export(self, out: str | Path | None = None, **request: Any) -> tuple[Path, ...]:
        """Write `out`, `lookup`, `report` and `project`, all or none, and return their paths.

        `title`, `author` and `note` replace those that the folds were made with, in these files only.
        """
        cover = {name: request.pop(name, getattr(self._study.settings, name)) for name in COVER}
        study = self._study.with_cover(CoverSettings(**cover))
        result = export_study(study, ExportRequest.from_keywords({"out": out, **request}))
        for note in result.notes:
            warnings.warn(note, stacklevel=2)
        return result.written

    def __repr__(self) -> str:
        study = self._study
        return (
            f"Folds(method={study.choices.method!r}, splits={self.get_n_splits()}, rows={len(study.table)}, "
            f"groups={study.data.groups.count}, passed={self.passed})"
        )
