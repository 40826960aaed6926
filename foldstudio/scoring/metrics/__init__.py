"""This is the registry of metrics. To add one, define a Metric, as errors.py does, and list it here."""

from foldstudio.scoring.metric import Metric
from foldstudio.scoring.metrics import concordance, deviances, errors, probabilities, rankings


def metrics_with(tweedie_power: float) -> dict[str, Metric]:
    """Return every metric by its name, with the Tweedie deviance at the given power."""
    metrics = (
        *(errors.RMSE, errors.MSE, errors.MAE),
        *(deviances.POISSON, deviances.GAMMA, deviances.tweedie(tweedie_power)),
        *(probabilities.LOG_LOSS, probabilities.BRIER, probabilities.ERROR_RATE, rankings.AUC, rankings.GINI),
        *(concordance.HARRELL, concordance.UNO),
    )
    return {metric.name: metric for metric in metrics}


METRICS = metrics_with(deviances.USUAL_TWEEDIE_POWER)
