"""What the API returns: a splitter that also holds its audit and can export itself."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from foldstudio.api.keywords import settings_from
from foldstudio.api.splitter import Splitter
from foldstudio.audit.checks import divided_groups
from foldstudio.base.arrays import Ints
from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.export.export import export_study
from foldstudio.export.request import ExportRequest
from foldstudio.scoring.results import Scores
from foldstudio.study.study import Study
from foldstudio.study.summary import study_summary


class Folds(Splitter):
    def __init__(self, study: Study) -> None:
        super().__init__(study.plan)
        self._study = study

    @property
    def columns(self) -> tuple[str, ...]:
        """The names of the label columns, in the order of `labels`."""
        return self._study.column_names

    @property
    def passed(self) -> bool:
        return self._study.passed

    @property
    def findings(self) -> tuple[Finding, ...]:
        """Worst first."""
        return self._study.findings

    @property
    def fingerprint(self) -> str:
        return self._study.fingerprint

    @property
    def imbalance(self) -> float:
        return self._study.imbalance

    @property
    def scores(self) -> Scores | None:
        """Baselines, the leakage check, and any predictions' scores. None without an outcome."""
        return self._study.scores

    def summary(self) -> dict[str, Any]:
        """What the command line prints as JSON."""
        return study_summary(self._study)

    def split(self, X: Any = None, y: Any = None, groups: Any = None) -> Iterator[tuple[Ints, Ints]]:
        for check in self._study.checks:
            if check.finding:
                warnings.warn(f"These folds failed their checks. {check.finding.message}", stacklevel=2)
        splits = super().split(X, y, groups)
        if groups is not None and self.passed:
            self._refuse_divided(groups)
        return splits

    def _refuse_divided(self, groups: Any) -> None:
        """The caller's own groups show whether the rows have been put in another order since."""
        import pandas as pd

        study = self._study
        # Under these rules equal cells, being blank, need not be one group.
        has_loose_blanks = study.settings.blank_ids in ("own", "fill-down")
        if len(study.settings.group) != 1 or not study.choices.target.whole_groups or has_loose_blanks:
            return
        codes, distinct = pd.factorize(np.asarray(groups).ravel())
        if len(codes) == len(study.table) and len(divided_groups(study.plan.labellings[0], codes, len(distinct))[0]):
            raise InputError(
                "These folds divide the groups that were passed, so the rows are in another order than when the "
                "folds were made, or these are other groups. Make the folds from the rows as they are now."
            )

    def export(self, out: str | Path | None = None, **request: Any) -> tuple[Path, ...]:
        """Write `out`, `lookup`, `report` and `project`, all or none, and return their paths."""
        result = export_study(self._study, settings_from(ExportRequest, {"out": out, **request}))
        for note in result.notes:
            warnings.warn(note, stacklevel=2)
        return result.written

    def __repr__(self) -> str:
        study = self._study
        return (
            f"Folds(method={study.choices.method!r}, splits={self.get_n_splits()}, rows={len(study.table)}, "
            f"groups={study.data.groups.count}, passed={self.passed})"
        )
