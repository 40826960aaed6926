"""These values hold a model's out-of-fold predictions, which may differ from one repeat or split to the next."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self, assert_never

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints, end_to_end
from foldstudio.base.cached import cached_property
from foldstudio.base.outcomes import ClassOutcome, NumberOutcome, Outcome, SurvivalOutcome
from foldstudio.scoring.forecast import ClassForecast, Forecast, NumberForecast, SurvivalForecast


@dataclass(frozen=True, eq=False)
class Prediction:
    """A prediction holds a value or class probabilities for each row, read from the table or made by a model."""

    name: str
    # One column of numbers, of the positive class's probability or of class codes; or one column of
    # probabilities per class. NaN where missing. A rebased tariff has a second column, with its values as given.
    columns: tuple[Floats, ...]
    is_labels: bool = False

    @classmethod
    def gathered(cls, parts: Sequence[tuple[Self, Ints]]) -> Self:
        """Take the given rows from each prediction, and concatenate them into one prediction."""
        first = parts[0][0]
        columns = (end_to_end([one.columns[place][rows] for one, rows in parts]) for place in range(len(first.columns)))
        return cls(first.name, tuple(columns), first.is_labels)

    @cached_property
    def present(self) -> Bools:
        return np.asarray(~np.logical_or.reduce([np.isnan(column) for column in self.columns]))

    def forecast(self, outcome: Outcome, positions: Ints) -> Forecast:
        """Pair each predicted value with its outcome. `positions` gives the row of the table that each is for."""
        match outcome:
            case NumberOutcome():
                return NumberForecast(outcome.values[positions], *self.columns)
            case ClassOutcome():
                return self._class_forecast(outcome, positions)
            case SurvivalOutcome():
                return SurvivalForecast(outcome.rows.only(positions), self.columns[0], outcome.horizon)
            case _:
                assert_never(outcome)

    def _class_forecast(self, outcome: ClassOutcome, positions: Ints) -> Forecast:
        actual = outcome.codes[positions]

        def probability_of(code: int) -> Floats:
            if len(self.columns) > 1:
                return self.columns[code]
            if self.is_labels:
                return np.asarray(self.columns[0] == code, dtype=float)
            return self.columns[0] if code == outcome.positive else 1 - self.columns[0]

        def probability_of_actual() -> Floats:
            probabilities = np.empty(len(actual))
            for code in range(len(outcome.labels)):
                np.copyto(probabilities, probability_of(code), where=actual == code)
            return probabilities

        return ClassForecast(actual, len(outcome.labels), outcome.positive, probability_of, probability_of_actual)


@dataclass(frozen=True, eq=False)
class OutOfFold:
    """This holds one model's predictions for every repeat or split of a plan."""

    name: str
    # One for each of the plan's labellings: each repeat, or each split where each has a column of its own. Each is as
    # long as the table, and is read only at the rows that its labelling validates. None for a repeat that has none.
    by_labelling: tuple[Prediction | None, ...]
    # Whether it was fixed without these rows' outcomes, as a tariff or a published risk score is.
    is_tariff: bool = False
    # Whether each split scales it to the total of its training rows.
    is_rebased: bool = False
    # Whether it only ranks the rows, on a scale of its own.
    is_score: bool = False
    # How its column was read, in a sentence, where the data decided that.
    reading: str = ""

    @property
    def is_labels(self) -> bool:
        return any(one is not None and one.is_labels for one in self.by_labelling)
