"""Lists the columns that could be predictors for a person to confirm, and turns their ticks into settings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from foldstudio.study.fitting.left_out import why_left_out
from foldstudio.study.fitting.strength import Strengths
from foldstudio.study.study import Study
from foldstudio.table.columns.roles import Role


@dataclass(frozen=True)
class Candidates:
    outcome: str
    # Strongest first.
    strengths: Mapping[str, float]
    # Why a column would be left out if the user had no say.
    reasons: Mapping[str, str]
    ticked: frozenset[str]
    excluded: tuple[str, ...]

    def confirming(self, ticked: Sequence[str]) -> dict[str, object]:
        """Exclude the unticked columns where that says it all, since it makes the shorter command."""
        chosen = set(ticked)
        unticked = [name for name in self.strengths if name not in self.reasons]
        return {
            "predictor": ticked if chosen & self.reasons.keys() else None,
            "exclude": [name for name in (*self.excluded, *unticked) if name not in chosen],
            "predictors_confirmed": True,
        }


def candidates_of(study: Study) -> Candidates:
    columns, settings = study.columns, study.settings
    named = [study.table.column(name).name for name in settings.predictor]
    excluded = [study.table.column(name).name for name in settings.exclude]
    offered = dict.fromkeys((*columns.named(Role.PREDICTOR, Role.TIME, Role.EARLIER_FOLDS), *named))
    names = [name for name in offered if columns.roles[name] is not Role.OUTCOME]
    reasons = why_left_out(columns, settings.without(["predictor", "exclude"]))
    ticked = frozenset(named or set(names) - reasons.keys()) - set(excluded)
    strengths = Strengths(columns, study.plan).ranked(names)
    return Candidates(settings.outcome or "", strengths, reasons, ticked, tuple(excluded))
