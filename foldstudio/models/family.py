"""Chooses the distribution that a model assumes for the outcome, and measures errors by its deviance."""

from dataclasses import dataclass

import numpy as np

from foldstudio.base.arrays import Floats

# Whole numbers are counts only if they are small. Prices in whole dollars are not.
_LARGEST_TYPICAL_COUNT = 20
_HEAVY_ZEROS = 0.2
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
    # The Tweedie power: 0 is normal, 1 is Poisson. None for classes.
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
        # The family is chosen on training rows, so a validation row can be negative.
        actual, mean = np.maximum(actual, 0), np.maximum(predicted[:, 0], 1e-100)
        if self.power == 1:
            return np.asarray(2 * (actual * np.log(np.maximum(actual, 1e-100) / mean) - actual + mean))
        one, two = 1 - self.power, 2 - self.power
        return np.asarray(2 * (actual**two / (one * two) - actual * mean**one / one + mean**two / two))


BINOMIAL = Family("binomial", "two classes", "binomial")
MULTINOMIAL = Family("multinomial", "several classes", "multinomial")
POISSON = Family("poisson", "a count", "Poisson", 1)
TWEEDIE = Family("tweedie", "an amount that is often zero", "Tweedie (power 1.5)", 1.5)
NORMAL = Family("normal", "a number", "normal", 0)


def family_of(values: Floats, exposure: Floats, class_count: int) -> Family:
    """Choose the family for these training outcomes, which are rates per exposure if they are numbers."""
    if class_count:
        return BINOMIAL if class_count <= 2 else MULTINOMIAL
    amounts = values * exposure
    positive, recovered = amounts[values > 0], -amounts[values < 0].sum()
    if not len(positive) or recovered > _MOST_RECOVERED * positive.sum():
        return NORMAL
    whole = np.rint(positive)
    is_whole = (np.abs(positive - whole) <= _NEARLY_WHOLE * whole).all()
    if is_whole and not recovered and np.median(whole) <= _LARGEST_TYPICAL_COUNT:
        return POISSON
    return TWEEDIE if np.mean(values == 0) >= _HEAVY_ZEROS else NORMAL
