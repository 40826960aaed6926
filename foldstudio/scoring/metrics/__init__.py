"""This is the registry of metrics. To add one, write a file that defines METRIC, as mae.py does, and list it here."""

from foldstudio.scoring.metric import Metric
from foldstudio.scoring.metrics import auc, brier, error_rate, log_loss, mae, mse, poisson_deviance, rmse

METRICS: dict[str, Metric] = {
    module.METRIC.name: module.METRIC for module in (rmse, mse, mae, poisson_deviance, log_loss, brier, error_rate, auc)
}
