"""One model's out-of-fold predictions, one per row of the table."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.base.variables import Numbers, Variable
from foldstudio.scoring.forecast import ClassForecast, Forecast, NumberForecast


@dataclass(frozen=True, eq=False)
class Prediction:
    name: str
    # One column of numbers, of the positive class's probability or of class codes; or one column of
    # probabilities per class. NaN where missing.
    columns: tuple[Floats, ...]
    is_labels: bool = False

    @cached_property
    def present(self) -> Bools:
        return np.asarray(~np.logical_or.reduce([np.isnan(column) for column in self.columns]))

    def forecast(self, outcome: Variable, positive: int | None, rows: Ints) -> Forecast:
        if isinstance(outcome, Numbers):
            return NumberForecast(outcome.values[rows], self.columns[0][rows])
        actual = outcome.codes[rows]

        def probability_of(code: int) -> Floats:
            return self._probability(code, positive, rows)

        def probability_of_actual() -> Floats:
            probabilities = np.empty(len(rows))
            for code in range(len(outcome.labels)):
                probabilities[actual == code] = self._probability(code, positive, rows[actual == code])
            return probabilities

        return ClassForecast(actual, len(outcome.labels), positive, probability_of, probability_of_actual)

    def _probability(self, code: int, positive: int | None, rows: Ints) -> Floats:
        if len(self.columns) > 1:
            return self.columns[code][rows]
        values = self.columns[0][rows]
        if self.is_labels:
            return np.asarray(values == code, dtype=float)
        return values if code == positive else 1 - values
