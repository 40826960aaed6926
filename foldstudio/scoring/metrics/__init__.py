"""This is the registry of metrics. To add one, write a file that defines METRIC, as mae.py does, and list it here."""

from foldstudio.scoring.metric import Metric
from foldstudio.scoring.metrics import auc, brier, deviances, error_rate, gini, log_loss, mae, mse, rmse


def metrics_with(tweedie_power: float) -> dict[str, Metric]:
    """Return every metric by its name, with the Tweedie deviance at the given power."""
    metrics = (
        *(module.METRIC for module in (rmse, mse, mae)),
        *(deviances.POISSON, deviances.GAMMA, deviances.tweedie(tweedie_power)),
        *(module.METRIC for module in (log_loss, brier, error_rate, auc, gini)),
    )
    return {metric.name: metric for metric in metrics}


METRICS = metrics_with(deviances.USUAL_TWEEDIE_POWER)
