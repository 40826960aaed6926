"""The settings that ask for reference models, and say what they may learn from."""

from dataclasses import dataclass

from foldstudio.base.settings.declaration import Declared, Exclusion, Stage, setting, switch
from foldstudio.models.names import MODEL_TITLES
from foldstudio.settings.outcome import NO_OUTCOME

_NO_FIT = Exclusion(lambda settings: not settings.fit, "no reference model is fitted")


@dataclass(frozen=True, kw_only=True)
class ModelSettings(Declared):
    fit: tuple[str, ...] = setting(
        "Reference models",
        "Fit a regularised GLM (linear) or gradient boosting (trees) on these folds, for the score to beat.",
        choices=MODEL_TITLES,
        repeatable=True,
        unless=[NO_OUTCOME],
        stage=Stage.FIT,
    )
    predictor: tuple[str, ...] = setting(
        "Predictors",
        "A column for the reference models to learn from (default all that are suitable).",
        metavar="COLUMN",
        repeatable=True,
        unless=[_NO_FIT],
        stage=Stage.FIT,
    )
    exclude: tuple[str, ...] = setting(
        "Not predictors",
        "A column that the reference models must not learn from.",
        metavar="COLUMN",
        repeatable=True,
        unless=[NO_OUTCOME],
        stage=Stage.SEARCH,
    )
    predictors_confirmed: bool = setting(
        "Predictors confirmed",
        "Record that you have checked that every predictor is known when the prediction is made.",
        switch,
        unless=[_NO_FIT],
        stage=Stage.REPORT,
    )
    fit_all: bool = setting(
        "Fit on all rows",
        "Train on all the rows of large data, not on a sample of groups.",
        switch,
        unless=[_NO_FIT],
        stage=Stage.FIT,
    )
    long_fit: bool = setting(
        "Allow a long fit",
        "Go ahead with a fit that would take a long time.",
        switch,
        unless=[_NO_FIT],
        stage=Stage.FIT,
    )

    @property
    def confirms_predictors(self) -> bool:
        """Whether a person has vouched for the predictors, or named them."""
        return self.predictors_confirmed or bool(self.predictor)
