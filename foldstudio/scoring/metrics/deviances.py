"""The Poisson, gamma and Tweedie deviances are one family, in which the variance is a power of the mean."""

from functools import partial

from foldstudio.base.deviance import tweedie_deviances
from foldstudio.scoring.forecast import NumberForecast
from foldstudio.scoring.metric import MeanLoss, Metric

USUAL_TWEEDIE_POWER = 1.5


def _measure(forecast: NumberForecast, power: float) -> MeanLoss:
    return MeanLoss(tweedie_deviances(forecast.actual, forecast.predicted, power))


def _deviance(family: str, power: float, suits: str) -> Metric:
    return Metric(
        f"{family.lower()}-deviance",
        f"mean {family} deviance",
        "number",
        f"{suits} Lower is better.",
        partial(_measure, power=power),
        loss_name="deviance",
        non_negative=True,
        refuses_zero=power >= 2,
        undefined_when=(
            "a value is 0 or below" if power >= 2 else "a value is below 0, or 0 is predicted for an outcome above 0"
        ),
    )


def tweedie(power: float) -> Metric:
    """Return the Tweedie deviance of a power, which is Poisson's at 1 and the gamma's at 2."""
    return _deviance("Tweedie", power, "The usual error for amounts that are often 0, such as claim costs.")


POISSON = _deviance("Poisson", 1, "The usual error for counts and rates: a miss counts more where little was expected.")
GAMMA = _deviance("gamma", 2, "The usual error for amounts above 0, such as claim sizes: a miss counts by its ratio.")
