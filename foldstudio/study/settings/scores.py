"""The settings that say which predictions are scored, and how."""

from dataclasses import dataclass

from foldstudio.base.setting import Declared, setting
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.weighting.units import UNITS
from foldstudio.study.settings.outcome import NO_OUTCOME

_WITHOUT_EXPOSURE, _WITH_EXPOSURE = "record", "weight"


@dataclass(frozen=True, kw_only=True)
class ScoreSettings(Declared):
    prediction: tuple[str, ...] = setting(
        "Predictions",
        "One model's out-of-fold predictions: a column, or the prefix of one column per class or repeat.",
        metavar="COLUMN",
        repeatable=True,
        unless=[NO_OUTCOME],
    )
    metric: str | None = setting("Metric", "What a score measures (default rmse or log-loss).", choices=METRICS)
    unit: str | None = setting(
        "Weighting unit",
        f"What counts equally in a score (default {_WITHOUT_EXPOSURE}, or {_WITH_EXPOSURE} with exposure).",
        choices=UNITS,
        default=lambda settings: _WITH_EXPOSURE if settings.weight else _WITHOUT_EXPOSURE,
    )
