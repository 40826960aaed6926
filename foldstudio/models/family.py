"""Chooses the distribution that a model assumes for the outcome, and measures errors by its deviance."""

from dataclasses import dataclass

import numpy as np

from foldstudio.base.arrays import Floats
from foldstudio.base.deviance import tweedie_deviances

# Whole numbers are counts only if they are small. Prices in whole dollars are not.
_LARGEST_TYPICAL_COUNT = 20
# Below the share at which a deviance becomes the default metric, which needs every split to predict above 0.
_HEAVY_ZEROS = 0.15
# Negative amounts up to this share of the positive ones are recoveries, which do not change the kind of outcome.
_MOST_RECOVERED = 0.05
# A count that was stored as a rounded rate is not quite whole.
_NEARLY_WHOLE = 1e-3


@dataclass(frozen=True)
class Family:
    """A family is the assumed distribution of the outcome, which decides the loss that a model minimises."""

    name: str
    # What kind of outcome it is for, and the distribution's usual name.
    outcome: str
    title: str
    # The Tweedie power: 0 is normal, 1 is Poisson, 2 is gamma. None for classes.
    power: float | None = None

    def fittable(self, values: Floats, exposure: Floats) -> Floats:
        """Return training outcomes that the family allows. Recoveries are spread over the positive amounts."""
        if not self.power or values.min() >= 0:
            return values
        gross = np.maximum(values, 0)
        return np.asarray(gross * (values @ exposure) / (gross @ exposure))

    def deviances(self, actual: Floats, predicted: Floats) -> Floats:
        """Return each row's deviance. `predicted` has one column for a number, or one for each class."""
        if self.power is None:
            return -2 * np.log(np.maximum(predicted[np.arange(len(actual)), actual.astype(np.intp)], 1e-15))
        if self.power == 0:
            return np.square(actual - predicted[:, 0])
        # The family is chosen on training rows, so a validation row can be below the least that it allows.
        means = np.maximum(predicted[:, 0], 1e-100)
        least = means / 1000 if self == GAMMA else 0
        return tweedie_deviances(np.where(actual > 0, actual, least), means, self.power)


BINOMIAL = Family("binomial", "two classes", "binomial")
MULTINOMIAL = Family("multinomial", "several classes", "multinomial")
POISSON = Family("poisson", "a small whole number", "Poisson", 1)
TWEEDIE = Family("tweedie", "an amount that can be zero", "Tweedie (power 1.5)", 1.5)
GAMMA = Family("gamma", "a positive, skewed amount", "gamma", 2)
# Its deviance, by which predictors' importance is measured, is the squared error of the risk.
PIECEWISE = Family("piecewise-exponential", "a time to an event", "piecewise-exponential", 0)
NORMAL = Family("normal", "a number", "normal", 0)


def number_family(values: Floats, exposure: Floats) -> Family:
    """Choose the family for these training outcomes, which are rates per exposure. `skew.py` may overrule normal."""
    amounts = values * exposure
    positive, recovered = amounts[values > 0], -amounts[values < 0].sum()
    if not len(positive) or recovered > _MOST_RECOVERED * positive.sum():
        return NORMAL
    whole = np.rint(positive)
    is_whole = (np.abs(positive - whole) <= _NEARLY_WHOLE * whole).all()
    if is_whole and not recovered and np.median(whole) <= _LARGEST_TYPICAL_COUNT:
        return POISSON
    return TWEEDIE if np.mean(values == 0) >= _HEAVY_ZEROS else NORMAL
