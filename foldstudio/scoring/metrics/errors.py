"""These metrics of numbers average the size of the errors, or their squares."""

from foldstudio.scoring.metric import MeanLoss, Metric

RMSE = Metric(
    "rmse",
    "root mean squared error",
    "number",
    "The typical size of an error, in the outcome's own units, with large errors counting most. Lower is better.",
    lambda forecast: MeanLoss(forecast.errors**2, power=0.5),
    loss_name="squared error",
    root_of="mse",
)
MSE = Metric(
    "mse",
    "mean squared error",
    "number",
    "The average of the squared errors, so large errors count most. Lower is better.",
    lambda forecast: MeanLoss(forecast.errors**2),
    loss_name="squared error",
)
MAE = Metric(
    "mae",
    "mean absolute error",
    "number",
    "The average size of an error, in the outcome's own units. Lower is better.",
    lambda forecast: MeanLoss(abs(forecast.errors)),
    loss_name="absolute error",
    has_bounded_gaps=True,
    rewards_median=True,
)
