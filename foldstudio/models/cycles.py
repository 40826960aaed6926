"""Takes the weekday and the day of the year from dates, as further predictors."""

from dataclasses import replace

import numpy as np

from foldstudio.base.arrays import Bools, Floats
from foldstudio.models.training import Predict, Training

_WEEK, _YEAR = 7, 365.2425
# Until a good part of the year has been seen twice, a season cannot be told from a trend.
_YEARS_FOR_SEASONS = 1.5


class Cycles:
    """Adds the cycles that the training dates can show. Dates a month apart, for one, say nothing of weekdays."""

    def __init__(self, predictors: Floats, is_date: Bools) -> None:
        self._weekly: list[int] = []
        self._yearly: list[int] = []
        for at in np.flatnonzero(is_date).tolist():
            steps = np.diff(np.unique(np.floor(predictors[~np.isnan(predictors[:, at]), at])))
            if (steps < _WEEK).any() and steps.sum() >= 2 * _WEEK:
                self._weekly.append(at)
            if (steps < _YEAR - 1).any() and steps.sum() >= _YEARS_FOR_SEASONS * _YEAR:
                self._yearly.append(at)

    def added_to(self, training: Training) -> Training:
        """Return the rows with weekdays as categories, and days of the year as numbers."""
        are_categories = np.repeat([True, False], [len(self._weekly), len(self._yearly)])
        is_category = np.append(training.is_category, are_categories)
        return replace(training, predictors=self._extended(training.predictors), is_category=is_category)

    def before(self, predict: Predict) -> Predict:
        """Make a model of the extended rows take the table's own columns."""
        return lambda predictors: predict(self._extended(predictors))

    def _extended(self, predictors: Floats) -> Floats:
        dates = np.floor(predictors[:, self._yearly]).astype("M8[D]")
        days_of_year = (dates - dates.astype("M8[Y]")) / np.timedelta64(1, "D")
        return np.hstack([predictors, np.floor(predictors[:, self._weekly]) % _WEEK, days_of_year])
