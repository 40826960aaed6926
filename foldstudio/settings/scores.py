"""The settings that say which predictions are scored, and how."""

from contextlib import suppress
from dataclasses import dataclass

from foldstudio.base.settings.declaration import Declared, Exclusion, Stage, setting, switch
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.metrics.deviances import USUAL_TWEEDIE_POWER
from foldstudio.scoring.weighting.units import UNITS
from foldstudio.settings.outcome import NO_OUTCOME
from foldstudio.settings.plan import share_of_one

_WITHOUT_EXPOSURE, _WITH_EXPOSURE = "record", "weight"
_NO_MODEL = Exclusion(lambda settings: not (settings.scored_columns or settings.fit), "no model is scored")


def _tweedie_power(value: object) -> float:
    with suppress(ValueError):
        if 1 <= (power := float(str(value).replace(",", "."))) <= 3:
            return power
    raise ValueError("a number from 1 to 3")


@dataclass(frozen=True, kw_only=True)
class ScoreSettings(Declared):
    prediction: tuple[str, ...] = setting(
        "Predictions",
        "One model's out-of-fold predictions: a column, or the prefix of one column per class or repeat.",
        metavar="COLUMN",
        repeatable=True,
        unless=[NO_OUTCOME],
    )
    tariff: tuple[str, ...] = setting(
        "Tariff",
        "A prediction that was not fitted to these rows, such as a premium or a published risk score.",
        metavar="COLUMN",
        repeatable=True,
        unless=[NO_OUTCOME],
        stage=Stage.SEARCH,
    )
    prediction_is: str | None = setting(
        "Prediction is",
        "Whether predictions are totals, rates per exposure, or scores that only rank (default: as the data shows).",
        choices=("total", "rate", "score"),
        unless=[NO_OUTCOME],
        stage=Stage.SCORES,
    )
    by: str | None = setting(
        "Segments",
        "A column for each of whose values the models are scored.",
        metavar="COLUMN",
        unless=[NO_OUTCOME],
        stage=Stage.SCORES,
    )
    threshold: tuple[float, ...] = setting(
        "Thresholds",
        "A risk, such as 0.1 or 10%, at or above which a row is flagged, for sensitivity, specificity and net benefit.",
        share_of_one,
        metavar="RISK",
        repeatable=True,
        unless=[NO_OUTCOME, _NO_MODEL],
        stage=Stage.REPORT,
    )
    score_test: bool = setting(
        "Score the test part",
        "Open the test part for the final score. The project and the report record that it was opened.",
        switch,
        unless=[NO_OUTCOME],
        stage=Stage.TEST,
    )
    test_opened: bool = setting(
        "Test part was opened",
        "Record that the test part was scored earlier, without scoring it again.",
        switch,
        stage=Stage.SCORES,
    )
    tweedie_power: float | None = setting(
        "Tweedie power",
        "The power of the Tweedie deviance: 1 is Poisson's and 2 the gamma's.",
        _tweedie_power,
        metavar="POWER",
        default=USUAL_TWEEDIE_POWER,
        unless=[NO_OUTCOME],
        stage=Stage.SCORES,
    )
    # A metric can also change the kind that the outcome is read as, which `revise_study` looks for.
    metric: str | None = setting(
        "Metric",
        "What a score measures (default: the one that suits the outcome).",
        choices=METRICS,
        stage=Stage.SCORES,
    )
    unit: str | None = setting(
        "Weighting unit",
        f"What counts equally in a score (default {_WITHOUT_EXPOSURE}, or {_WITH_EXPOSURE} with exposure).",
        choices=UNITS,
        default=lambda settings: _WITH_EXPOSURE if settings.weight else _WITHOUT_EXPOSURE,
        stage=Stage.SCORES,
    )

    @property
    def scored_columns(self) -> tuple[str, ...]:
        """Return the names of the predictions and the tariffs together."""
        return tuple(dict.fromkeys((*self.prediction, *self.tariff)))
