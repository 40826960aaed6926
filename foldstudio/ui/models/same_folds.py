"""Decides which changes of settings leave the folds as they are."""

from dataclasses import replace
from typing import TYPE_CHECKING

from foldstudio.study.settings.cover import COVER, CoverSettings
from foldstudio.study.settings.settings import Settings

if TYPE_CHECKING:
    from foldstudio.study.study import Study
    from foldstudio.ui.models.work import Result

_AFTER_FOLDS = (
    *(*COVER, "dismiss"),
    *("fit", "predictor", "exclude", "fit_all", "long_fit"),
    *("metric", "unit", "tweedie_power", "by", "tariff", "prediction_is", "score_test", "test_opened"),
)


def reworded(result: "Result", settings: Settings) -> "Result | None":
    """Return the result under settings that differ only in the report's heading or in dismissals, or else None."""
    study, theirs = result.study, result.study.settings
    if theirs == settings:
        return None
    if theirs.without(COVER) == settings.without(COVER):
        return replace(result, study=study.with_cover(CoverSettings.taken_from(settings)))
    if replace(theirs, dismiss=settings.dismiss) == settings:
        return replace(result, study=study.with_dismissals(settings.dismiss))
    return None


def keeps_saved_folds(stored: "Study", settings: Settings) -> bool:
    """Say whether settings differ from a project's only in what is done with its folds."""
    from foldstudio.scoring.metrics import METRICS  # Loaded by the job that read the project.

    # A metric of another kind has the outcome read anew, and the folds follow the outcome.
    outcome = stored.data.outcome
    same_outcome = settings.metric == stored.settings.metric or (
        settings.metric is not None and outcome is not None and METRICS[settings.metric].kind == outcome.kind
    )
    return same_outcome and stored.settings.without(_AFTER_FOLDS) == settings.without(_AFTER_FOLDS)
