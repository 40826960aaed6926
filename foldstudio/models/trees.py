"""Fits gradient-boosted trees, whose number is chosen by early stopping on held-out groups or later rows."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn._loss import HalfGammaLoss, HalfPoissonLoss, HalfTweedieLoss
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from foldstudio.base.arrays import Bools, Floats
from foldstudio.base.cached import cached_property
from foldstudio.models.family import TWEEDIE
from foldstudio.models.target_encoding import TargetEncoding
from foldstudio.models.training import Predict, Training

_MOST_TREES = 100
_MOST_LEAVES = 31
_PATIENCE = 4
_LEARNING_RATE = 0.3
_LEAF_PENALTY = 10
_BOOSTERS = 3
# A signal is strong if it takes this many trees, and they leave under this share of the mean's loss.
_STRONG_TREES, _STRONG_LOSS = 10, 0.7
# From this many rows, one booster is steady enough, and more would gain too little for their time.
_ROWS_FOR_ONE_BOOSTER = 10_000
# The share of an average that is believed. The rest of a prediction is the mean.
_CREDIBILITIES = (0.0, 0.2, 0.4, 0.6, 1.0)
_MANY_PREDICTORS = 20
_BINS = 255


def fit_trees(training: Training) -> Predict:
    """Stop a booster early on held-out rows. Then grow one on all the rows, or average more if the signal is weak."""
    may_average = len(training) < _ROWS_FOR_ONE_BOOSTER and training.times is None
    masks = training.tuning_masks(_BOOSTERS if may_average else 1)
    if not masks:
        return training.predict_mean
    first = _Trial.of(training, *masks[0])
    trials = [first] if first.has_strong_signal else [first, *(_Trial.of(training, *one) for one in masks[1:])]
    count = int(np.argmin([sum(losses) for losses in zip(*(one.losses for one in trials), strict=False)]))
    if not count:
        return training.predict_mean
    if may_average and not first.has_strong_signal:
        return _average(training, trials)
    # The trees past the best number do little harm only where they are few beside the rest.
    if not may_average and training.times is None and count >= 10 * _PATIENCE:
        return training.rebalanced(first.trees.predict)
    trees = _Trees(training)
    trees.grow(count, finer=first.has_strong_signal)
    # In time order the first booster is out of date. Otherwise it counts as half of one, and steadies the other.
    if training.times is not None:
        return training.rebalanced(trees.predict)
    return training.rebalanced(lambda rows: (2 * trees.predict(rows) + first.trees.predict(rows)) / 3)


@dataclass(frozen=True, eq=False)
class _Trial:
    """Holds a booster that was stopped early, and how it did on the rows that were held out."""

    trees: "_Trees"
    held: Training
    # The loss for each number of trees from 0 up.
    losses: Floats

    @classmethod
    def of(cls, training: Training, fits: Bools, held: Bools) -> Self:
        trees, rows = _Trees(training.only(fits)), training.only(held)
        return cls(trees, rows, trees.grow_until_no_gain(rows))

    @cached_property
    def predicted(self) -> Floats:
        return self.trees.predict(self.held.predictors)

    @cached_property
    def mean(self) -> Floats:
        return self.trees.training.predict_mean(self.held.predictors)

    @cached_property
    def has_strong_signal(self) -> bool:
        is_long = int(np.argmin(self.losses)) >= _STRONG_TREES
        return is_long and self.held.loss(self.predicted) < _STRONG_LOSS * self.held.loss(self.mean)


def _average(training: Training, trials: list[_Trial]) -> Predict:
    """Average the boosters, at the level and with the credibility that they earn on the groups they have not seen."""
    boosters, parts = [one.trees for one in trials], [(one.held, one.predicted, one.mean) for one in trials]
    level = 1.0
    if training.family.power:
        # Under a log link, trees that fit the large outcomes of their own rows predict too little for others.
        # One dominant group can distort the actual total or the mean's, so both must call for the correction.
        totals = [rows.weights @ np.column_stack([rows.outcome, mean, trees]) for rows, trees, mean in parts]
        actual, by_mean, by_trees = np.sum(totals, axis=0)
        level = np.median([actual, by_mean, by_trees]) / by_trees
    losses = [
        sum(rows.loss(mean + share * (level * trees - mean)) for rows, trees, mean in parts) for share in _CREDIBILITIES
    ]
    credibility = _CREDIBILITIES[np.argmin(losses)]
    weights = [one.training.weights.sum() for one in boosters]

    def predict(predictors: Floats) -> Floats:
        trees = np.average([one.predict(predictors) for one in boosters], axis=0, weights=weights)
        return np.asarray(credibility * level * trees + (1 - credibility) * training.predict_mean(predictors))

    return predict


class _Trees:
    """Holds a booster of some training rows, with the encoding and the scale that it learned from them."""

    def __init__(self, training: Training) -> None:
        self.training, self._encoding, self._booster = training, TargetEncoding(training), _booster(training)
        self._shift, self._scale = training.standardisation
        self._encoded = self._encoding.of_training_rows()
        self._edges = {at: edges for at, one in enumerate(self._encoded.T) if (edges := _bin_edges(one)) is not None}

    def grow(self, count: int, finer: bool) -> None:
        """Grow this many trees. Finer ones have more and smaller leaves, which only a strong signal can bear."""
        booster = self._booster.set_params(max_iter=count, early_stopping=False)
        if finer:
            booster.max_leaf_nodes = min(booster.max_leaf_nodes * 3 // 2, _MOST_LEAVES)
            booster.min_samples_leaf = max(booster.min_samples_leaf // 2, 2)
        self._fit()

    def grow_until_no_gain(self, held: Training) -> Floats:
        """Stop early by the loss on `held`, and return that loss for each number of trees from 0 up."""
        held = self.training.scorable(held)
        if not len(held):
            return np.zeros(1)
        self._booster.set_params(max_iter=_MOST_TREES, early_stopping=True, n_iter_no_change=_PATIENCE, tol=1e-4)
        predictors = self._binned(self._encoding.of_new_rows(held.predictors))
        self._fit(X_val=predictors, y_val=self._scaled(held), sample_weight_val=_weights(held))
        return np.asarray(-self._booster.validation_score_ * held.weights.sum())

    def predict(self, predictors: Floats) -> Floats:
        return self.training.predict_with(self._booster, self._encoding.of_new_rows(predictors))

    def _fit(self, **held_out: object) -> None:
        rows = self.training
        self._booster.fit(self._binned(self._encoded), self._scaled(rows), _weights(rows), **held_out)
        # The splits are put back on the values' own scale, since binning a row takes longer than predicting it.
        for nodes in (tree.nodes for trees in self._booster._predictors for tree in trees) if self._edges else ():
            columns, limits = nodes["feature_idx"], nodes["num_threshold"]
            for at in np.flatnonzero(~nodes["is_leaf"].astype(bool) & np.isfinite(limits)):
                if (edges := self._edges.get(columns[at])) is not None:
                    limits[at] = edges[int(limits[at])]

    def _binned(self, encoded: Floats) -> Floats:
        """Replace values by their bins in place. The booster's own weighted binning takes longer than its trees."""
        for at, edges in self._edges.items():
            encoded[:, at] = np.where(np.isnan(encoded[:, at]), np.nan, np.searchsorted(edges, encoded[:, at]))
        return encoded

    def _scaled(self, rows: Training) -> Floats:
        return (rows.outcome - self._shift) / self._scale


class _DampedGammaLoss(HalfGammaLoss):  # type: ignore[misc]
    """Averages the observed curvature with the expected, 1. By either alone, a leaf's step has no bound."""

    def gradient_hessian(self, *arguments: Any, **options: Any) -> tuple[Floats, Floats]:
        gradient, hessian = super().gradient_hessian(*arguments, **options)
        hessian += gradient / 2
        return gradient, hessian


def _bin_edges(column: Floats) -> Floats | None:
    """Return the quantiles between bins, or None if there are few enough values to give each a bin."""
    values = np.sort(column[~np.isnan(column)])
    if np.count_nonzero(np.diff(values)) < _BINS:
        return None
    return np.unique(values[np.arange(1, _BINS) * len(values) // _BINS])


def _weights(training: Training) -> Floats | None:
    """Return weights that average 1, or None if they are equal, which is faster."""
    return training.weights / training.weights.mean() if np.ptp(training.weights) else None


def _leaf_penalty(training: Training) -> float:
    """Return how many rows' worth of evidence draw a leaf towards no change."""
    if training.family.power != 1:
        return _LEAF_PENALTY
    # A Poisson step grows with actual over expected, so a few large counts would throw the first tree far off.
    dispersion = np.average(np.square(training.outcome / training.mean[0] - 1), weights=training.weights)
    return _LEAF_PENALTY * max(float(dispersion) / 2, 1)


def _booster(training: Training) -> Any:
    """Make a booster whose trees have more leaves, the more rows there are to learn from."""
    # Amounts of 0 say little, so only the others count, and a few large ones decide the loss.
    rows = np.count_nonzero(training.outcome) / 4 if training.family == TWEEDIE else len(training)
    options = {
        "learning_rate": _LEARNING_RATE,
        "max_leaf_nodes": int(np.clip(np.sqrt(rows) / 4, 4, _MOST_LEAVES)),
        "min_samples_leaf": int(np.clip(len(training) // 10, 2, 10)),
        "l2_regularization": _leaf_penalty(training),
        "max_features": 0.4 if len(training.is_category) > _MANY_PREDICTORS else 1.0,
        "random_state": 0,
    }
    power = training.family.power
    if power is None:
        return HistGradientBoostingClassifier(**options)
    # The booster has no name for the Tweedie loss, and its "poisson" refuses held-out rows that are all 0.
    # These classes are not public, so pyproject.toml bounds the version.
    losses = {0.0: "squared_error", 1.0: HalfPoissonLoss(), 2.0: _DampedGammaLoss()}
    return HistGradientBoostingRegressor(loss=losses.get(power) or HalfTweedieLoss(power=power), **options)
