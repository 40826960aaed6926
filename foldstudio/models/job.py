"""Defines the job that fits the reference models on every split. It holds only arrays, so it can be pickled."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.base.cached import cached_property
from foldstudio.base.progress import report_progress
from foldstudio.engine.plan import Labelling
from foldstudio.models.cycles import Cycles
from foldstudio.models.family import Family, number_family
from foldstudio.models.importance import permuted_losses, rows_to_permute
from foldstudio.models.names import LINEAR, TREES
from foldstudio.models.response import Response
from foldstudio.models.training import Predict, Training

# A sample of fewer groups than this would say too little, however many rows they have.
FEWEST_SAMPLED_GROUPS = 30
# A batch of this size stays in the processor's cache.
_CELLS_PREDICTED_AT_ONCE = 150_000
# What one model takes on a laptop: for a split, and for each cell that it trains on or predicts.
_SECONDS_PER_FIT, _SECONDS_PER_TRAINING_CELL, _SECONDS_PER_PREDICTED_CELL = 0.05, 1e-6, 1e-7


@dataclass(frozen=True, eq=False)
class Splits:
    """Holds one labelling whose splits are to be fitted, and says what tuning must hold out to imitate them."""

    labelling: Labelling
    whole_groups: bool
    in_time_order: bool = False
    measures_importance: bool = False


@dataclass(frozen=True, eq=False)
class FitOutput:
    """Holds what a job found, for each model by name."""

    # For each of the job's `splits`, a row for each row of the table: a number, or each class's probability.
    # NaN where the row is not validated, or its split has nothing to train on.
    predictions: Mapping[str, tuple[Floats, ...]]
    # For each predictor, the rise in deviance when it is shuffled, as a share of the deviance.
    importance: Mapping[str, Floats]
    # Each split chooses by its own training rows, so there can be several. The commonest comes first.
    families: tuple[Family, ...]
    # The smallest share of its training rows that any split used.
    sampled_share: float


@dataclass(frozen=True, eq=False)
class FitJob:
    """Call this to fit the models. A split's predictions depend on the outcomes of its training rows alone."""

    models: tuple[str, ...]
    # A column for each predictor: numbers, or the codes of categories. NaN where missing.
    predictors: Floats
    is_category: Bools
    # The numbers that are days since 1970.
    is_date: Bools
    # Numbers (rates, with exposure) or class codes. NaN where missing.
    outcome: Floats
    response: Response
    exposure: Floats | None
    groups: Ints
    times: Ints | None
    splits: tuple[Splits, ...]
    seed: int
    # A split with more training rows than this uses a sample of whole groups. None for no limit.
    most_rows: int | None

    @property
    def fit_count(self) -> int:
        """Count the splits that each model is fitted on."""
        return sum(len(one.labelling.validated) for one in self.splits)

    @property
    def seconds(self) -> float:
        """Estimate roughly how long the job takes."""
        rows, width = self.predictors.shape
        sample = max(self.most_rows or rows, rows * FEWEST_SAMPLED_GROUPS // (int(self.groups.max()) + 1))
        fit = _SECONDS_PER_FIT + _SECONDS_PER_TRAINING_CELL * min(rows, sample) * (width + 5)
        total = self.fit_count * fit + _SECONDS_PER_PREDICTED_CELL * len(self.splits) * rows * width
        return float(total * len(self.models) * self.response.effort)

    def __call__(self) -> FitOutput:
        report_progress("Loading the models")
        # It loads SciPy's solvers, which the window need not wait for.
        from foldstudio.models.skew import with_fitting_family

        shape = len(self.outcome), self.response.width
        predictions = {name: tuple(np.full(shape, np.nan) for _ in self.splits) for name in self.models}
        losses = {name: np.zeros(len(self.is_category) + 1) for name in self.models}
        families, sampled_share, done = Counter[Family](), 1.0, count()
        with _fitters() as fitters:
            for place, splits in enumerate(self.splits):
                for train, validate in splits.labelling.splits():
                    report_progress("Fitting the models", next(done) / self.fit_count)
                    train = train[self._usable[train]]
                    if not (len(train) and len(validate)):
                        continue
                    sample = self._sampled(train)
                    training = self._rows(sample, splits)
                    cycles = Cycles(training.predictors, self.is_date)
                    training = with_fitting_family(cycles.added_to(training))
                    families[training.family] += 1
                    sampled_share = min(sampled_share, len(sample) / len(train))
                    for name in self.models:
                        predict = cycles.before(self.response.fitted(fitters[name], training, sample, validate))
                        for rows in np.array_split(validate, self._batch_count(len(validate))):
                            predictions[name][place][rows] = predict(self.predictors[rows])
                        if splits.measures_importance:
                            losses[name] += self._permuted_losses(predict, validate, splits, training)
        importance = {name: (one[:-1] - one[-1]) / (one[-1] or 1) for name, one in losses.items()}
        return FitOutput(predictions, importance, tuple(one for one, _ in families.most_common()), sampled_share)

    def _batch_count(self, rows: int) -> int:
        return min(rows, 1 + rows * len(self.is_category) // _CELLS_PREDICTED_AT_ONCE)

    @cached_property
    def _usable(self) -> Bools:
        return ~np.isnan(self.outcome) & (self._weights > 0)

    @cached_property
    def _weights(self) -> Floats:
        return np.ones(len(self.outcome)) if self.exposure is None else self.exposure

    @cached_property
    def _shuffled_groups(self) -> Ints:
        return np.random.default_rng(self.seed).permutation(int(self.groups.max()) + 1)[self.groups]

    @cached_property
    def _shuffled_rows(self) -> Ints:
        return np.random.default_rng(self.seed).permutation(len(self.groups))

    def _sampled(self, train: Ints) -> Ints:
        """Take whole groups in random order until there are enough rows."""
        if self.most_rows is None or len(train) <= self.most_rows:
            return train
        groups = self._shuffled_groups[train]
        sizes = np.bincount(groups)
        is_taken = (np.cumsum(sizes) <= self.most_rows) | (np.cumsum(sizes > 0) <= FEWEST_SAMPLED_GROUPS)
        return train[is_taken[groups]]

    def _rows(self, rows: Ints, splits: Splits, family: Family | None = None) -> Training:
        outcome, weights = self.outcome[rows], self._weights[rows]
        if family is None:
            family = self.response.family or number_family(outcome, weights)
            outcome = family.fittable(outcome, weights)
        groups = self._shuffled_groups if splits.whole_groups else self._shuffled_rows
        return self.response.training(
            self.predictors[rows],
            self.is_category,
            outcome,
            self.response.width,
            weights,
            family,
            groups[rows],
            self.times[rows] if splits.in_time_order and self.times is not None else None,
            splits.whole_groups,
        )

    @cached_property
    def _donors(self) -> Ints:
        """Pair a sample of the validation rows with other validation rows at random. The rest have -1."""
        validated = np.zeros(len(self.outcome), bool)
        for one in self.splits:
            if one.measures_importance:
                validated |= np.isin(one.labelling.codes, one.labelling.validated)
        random = np.random.default_rng(self.seed)
        rows = random.permutation(np.flatnonzero(validated & self._usable))[: rows_to_permute(len(self.is_category))]
        donors = np.full(len(validated), -1)
        donors[rows] = np.roll(rows, 1)
        return donors

    def _permuted_losses(self, predict: Predict, validate: Ints, splits: Splits, training: Training) -> Floats | float:
        rows = validate[self._donors[validate] >= 0]
        if not len(rows):
            return 0
        validation, donors = self._rows(rows, splits, training.family), self.predictors[self._donors[rows]]
        # Splits can differ in family, and so in the units of their loss.
        unit = training.loss(training.predict_mean(training.predictors)) / training.weights.sum()
        return permuted_losses(predict, validation, donors) / (unit if training.varies else 1)


@contextmanager
def _fitters() -> Iterator[Mapping[str, Callable[[Training], Predict]]]:
    """Load scikit-learn, and run it on one thread, which is faster on small trees and gives repeatable results."""
    from sklearn import config_context
    from threadpoolctl import threadpool_limits

    from foldstudio.models.linear import fit_linear
    from foldstudio.models.trees import fit_trees

    with threadpool_limits(1), config_context(skip_parameter_validation=True), warnings.catch_warnings():
        # A solver that stops short still gives predictions, and their score shows how good they are.
        warnings.filterwarnings("ignore", module="sklearn")
        yield {LINEAR: fit_linear, TREES: fit_trees}
