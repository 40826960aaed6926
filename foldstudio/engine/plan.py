"""A plan: label columns, and the splits that they stand for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self, TypeAlias

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.base.cached import cached_property

TRAIN, VALIDATE, TEST = "train", "validate", "test"

# folds: each labelling is a k-fold partition, one per repeat. holdout: the same with named parts and one split.
# splits: each labelling is one split, and a row may have a role in several.
Shape: TypeAlias = Literal["folds", "holdout", "splits"]


def fold_shares(folds: int, test_share: float | None = None) -> Floats:
    """The share of the data that is meant for each fold, and last for the test part if there is one."""
    shares = np.full(folds, (1 - (test_share or 0)) / folds)
    return shares if test_share is None else np.append(shares, test_share)


def holdout_labels(parts: int) -> tuple[str, ...]:
    return (TRAIN, TEST) if parts == 2 else (TRAIN, VALIDATE, TEST)


def numbered_labels(count: int) -> tuple[str, ...]:
    return tuple(str(number) for number in range(1, count + 1))


@dataclass(frozen=True, eq=False)
class Labelling:
    """One column of labels. Each of `validated` makes a split against the other labels that train."""

    # Each row's place in `labels`; -1 for no label.
    codes: Ints
    labels: tuple[str, ...]
    # Places in `labels`, in the order of the splits.
    validated: Ints
    # For each label, whether its rows are trained on where they are not validated.
    trains: Bools
    # For each label, the share of the data that it was meant to hold; None where none was meant.
    shares: Floats | None = None

    @classmethod
    def of_folds(cls, codes: Ints, folds: int, test_share: float | None = None) -> Self:
        """Folds 1 to k; with `test_share`, code k is the test part."""
        labels = numbered_labels(folds)
        if test_share is not None:
            labels = (*labels, TEST)
        return cls(codes, labels, np.arange(folds), np.arange(len(labels)) < folds, fold_shares(folds, test_share))

    @classmethod
    def of_parts(cls, codes: Ints, labels: tuple[str, ...], shares: Floats | None = None) -> Self:
        """One split: the first label trains and the second is validated. A third is in neither."""
        return cls(codes, labels, np.array([1]), np.arange(len(labels)) == 0, shares)

    @classmethod
    def of_split(cls, train: Ints | Bools, validate: Ints | Bools, row_count: int) -> Self:
        """One split, from the positions or the masks of its two sides."""
        codes = np.full(row_count, -1, np.int8)
        codes[train], codes[validate] = 0, 1
        return cls.of_parts(codes, (TRAIN, VALIDATE))

    def splits(self) -> Iterator[tuple[Ints, Ints]]:
        trains = np.append(self.trains, False)[self.codes]
        for code in self.validated:
            held_out = self.codes == code
            yield np.flatnonzero(trains & ~held_out), np.flatnonzero(held_out)


@dataclass(frozen=True, eq=False)
class Membership:
    """Which rows each fold holds, as pairs, since hand-made splits may validate a row more than once."""

    rows: Ints
    folds: Ints
    labels: tuple[str, ...]
    shares: Floats | None


@dataclass(frozen=True, eq=False)
class Plan:
    shape: Shape
    # A back-test makes each one as it is asked for, so go through them rather than keep them all.
    labellings: Sequence[Labelling]
    # Whether a bound that is met, or an exhaustive search, shows that no plan is more even.
    proved_best: bool = False
    # For folds made elsewhere, the table's columns that they were read from, which need not be one per labelling.
    read_from: tuple[str, ...] = ()
    # In the long form, which holds every record once per repeat, each row's labelling. It has no label in the others.
    repeat_of_row: Ints | None = None
    # The rows that one-hot columns put in several folds, which labels cannot express.
    twice_labelled: Ints | None = None

    @property
    def split_count(self) -> int:
        if self.shape == "splits":
            return len(self.labellings)
        return sum(len(labelling.validated) for labelling in self.labellings)

    @property
    def repeats(self) -> int:
        return 1 if self.shape == "splits" else len(self.labellings)

    def splits(self) -> Iterator[tuple[Ints, Ints]]:
        """Training and validation positions, made one split at a time."""
        for labelling in self.labellings:
            yield from labelling.splits()

    def numbered(self) -> Self:
        """The same splits with the labels 1, 2, 3 and so on."""
        labellings = (replace(one, labels=numbered_labels(len(one.labels))) for one in self.labellings)
        return replace(self, labellings=tuple(labellings))

    def membership(self, repeat: int = 0) -> Membership:
        """The folds to show: one repeat's parts, or each split's validation rows."""
        if self.shape == "splits":
            return self._validation_windows
        labelling = self.labellings[repeat]
        rows = np.flatnonzero(labelling.codes >= 0)
        return Membership(rows, labelling.codes[rows], labelling.labels, labelling.shares)

    @cached_property
    def _validation_windows(self) -> Membership:
        windows = [np.flatnonzero(one.codes == one.validated[0]) for one in self.labellings]
        folds = np.repeat(np.arange(len(windows)), [len(window) for window in windows])
        labels = numbered_labels(len(windows))
        return Membership(np.concatenate(windows), folds, labels, None)
