"""Says how the models treat each kind of outcome."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import assert_never

import numpy as np

from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.outcomes import ClassOutcome, NumberOutcome, Outcome, SurvivalOutcome
from foldstudio.models.family import BINOMIAL, MULTINOMIAL, PIECEWISE, Family
from foldstudio.models.hazards import PIECES, fit_risk
from foldstudio.models.training import ClassTraining, NumberTraining, Predict, Training


@dataclass(frozen=True)
class Response:
    """Holds what a job needs to know of its outcome, apart from the values."""

    training: type[Training]
    # The columns of a prediction: one for a number, or one for each class.
    width: int
    # None where each split chooses one by its training outcomes.
    family: Family | None

    @property
    def effort(self) -> int:
        """Say roughly how many models of a number one fit is worth."""
        return self.width if self.width > 2 else 1

    def fitted(self, fit: Callable[[Training], Predict], training: Training, train: Ints, validate: Ints) -> Predict:
        """Fit a model to a split's training rows, which are the table's rows `train`."""
        return fit(training) if training.varies else training.predict_mean


@dataclass(frozen=True)
class _SurvivalResponse(Response):
    outcome: SurvivalOutcome

    @property
    def effort(self) -> int:
        return PIECES

    def fitted(self, fit: Callable[[Training], Predict], training: Training, train: Ints, validate: Ints) -> Predict:
        rows = self.outcome.known_before(train, validate).rows.only(train)
        return fit_risk(fit, training, rows, self.outcome.horizon)


def modelled(outcome: Outcome) -> tuple[Floats, Response]:
    """Return the outcome as numbers, with NaN for missing, and how to model them."""
    match outcome:
        case NumberOutcome():
            return outcome.values, Response(NumberTraining, 1, None)
        case ClassOutcome():
            codes = np.where(outcome.known, outcome.codes, np.nan)
            width = len(outcome.labels)
            return codes, Response(ClassTraining, width, BINOMIAL if width <= 2 else MULTINOMIAL)
        case SurvivalOutcome():
            return outcome.values, _SurvivalResponse(NumberTraining, 1, PIECEWISE, outcome)
        case _:
            assert_never(outcome)
