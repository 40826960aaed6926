"""Fits a ridge-penalised generalised linear model, whose penalty is chosen on held-out groups or later rows."""

from collections.abc import Iterator

from sklearn.linear_model import LogisticRegression, TweedieRegressor

from foldstudio.base.arrays import Floats
from foldstudio.models.design import Design, Matrix
from foldstudio.models.training import INNER_FOLDS, Predict, Training

# In rows' worth of evidence that a coefficient is 0, strongest first.
_PENALTIES = (3000.0, 300.0, 30.0, 3.0, 0.3)
# With fewer groups than this, one held-out part is too noisy to choose a penalty by.
_ENOUGH_GROUPS = 1000
# Newton's method needs few steps, but each costs the cube of the number of coefficients.
_MOST_FOR_NEWTON = 400


def fit_linear(training: Training) -> Predict:
    """Fit the model with the penalty that did best in tuning, or predict the mean if that did better."""
    penalty = _best_penalty(training)
    if penalty is None:
        return training.predict_mean
    model = _Model(training)
    model.fit(penalty)
    return lambda predictors: model.predict(model.design.matrix(predictors))


def _best_penalty(training: Training) -> float | None:
    """Weaken the penalty until the held-out loss has risen, and return the best one."""
    splits = list(training.tuning_splits(INNER_FOLDS // 2 if training.group_places.max() < _ENOUGH_GROUPS else 1))
    if not splits:
        return None
    paths = zip(*(_path(fitted, held) for fitted, held in splits), strict=True)
    losses: list[float] = []
    for penalty, parts in zip(_PENALTIES, paths, strict=True):
        losses.append(sum(parts))
        if len(losses) > 1 and losses[-1] > losses[-2]:
            return penalty * 10
    return _PENALTIES[-1]


def _path(fitted: Training, held: Training) -> Iterator[float]:
    model = _Model(fitted)
    matrix = model.design.matrix(held.predictors)
    for penalty in _PENALTIES:
        model.fit(penalty)
        yield held.loss(model.predict(matrix))


class _Model:
    """Holds a model of some training rows. Each fit starts from the coefficients of the one before."""

    def __init__(self, training: Training) -> None:
        self._training = training
        self.design = Design(training)
        self._matrix = self.design.matrix(training.predictors)
        self._weights = training.weights / training.weights.mean()
        power = training.family.power
        size = self._matrix.shape[1] * (training.class_count if training.class_count > 2 else 1)
        solver = "newton-cholesky" if size <= _MOST_FOR_NEWTON else "lbfgs"
        options = {"solver": solver, "warm_start": True, "tol": 1e-3, "max_iter": 200}
        self._estimator = LogisticRegression(**options) if power is None else TweedieRegressor(power=power, **options)
        self._shift, self._scale = training.standardisation

    def fit(self, penalty: float) -> None:
        if self._training.class_count:
            # A row says at most a quarter as much about log odds as it does about a standardised number.
            self._estimator.C = 4 / penalty
        else:
            self._estimator.alpha = penalty / len(self._training)
        self._estimator.fit(self._matrix, (self._training.outcome - self._shift) / self._scale, self._weights)

    def predict(self, matrix: Matrix) -> Floats:
        if self._training.class_count:
            return self._training.completed(self._estimator.predict_proba(matrix))
        return self._training.completed(self._estimator.predict(matrix) * self._scale + self._shift)
