"""A plan is one or more columns of labels, together with the training and validation splits that they stand for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self, TypeAlias

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints, look_up
from foldstudio.base.cached import cached_property
from foldstudio.base.words import FOLD, Noun

TRAIN, VALIDATE, TEST = "train", "validate", "test"

# How the columns of labels are to be read. Projects store this word; other code asks the plan a question instead.
Shape: TypeAlias = Literal["folds", "holdout", "splits"]

_PART_NOUNS: dict[Shape, Noun] = {
    "folds": FOLD,
    "holdout": Noun("part", "parts"),
    "splits": Noun("validation set", "validation sets"),
}


def fold_shares(folds: int, test_share: float | None = None) -> Floats:
    """Returns the share of the data meant for each fold, followed by the test part's share if there is one."""
    shares = np.full(folds, (1 - (test_share or 0)) / folds)
    return shares if test_share is None else np.append(shares, test_share)


def holdout_labels(parts: int) -> tuple[str, ...]:
    """Returns the names of a holdout's two or three parts."""
    return (TRAIN, TEST) if parts == 2 else (TRAIN, VALIDATE, TEST)


def numbered_labels(count: int) -> tuple[str, ...]:
    """Returns the labels "1", "2" and so on, up to `count`."""
    return tuple(str(number) for number in range(1, count + 1))


def part_named(label: str, noun: Noun = FOLD) -> str:
    """Returns what a sentence calls the rows with this label, such as "fold 3" or "the test part"."""
    return f"the {label} part" if label in (TRAIN, VALIDATE, TEST) else f"{noun.one} {label}"


@dataclass(frozen=True, eq=False)
class Labelling:
    """A labelling is one column of labels, and the role that each label plays.

    Each label in `validated` makes one split: its rows are validated, and those of the other training labels train.
    """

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
        """Labels the rows as folds 1 to k. If `test_share` is given, code k marks the test part."""
        labels = numbered_labels(folds)
        if test_share is not None:
            labels = (*labels, TEST)
        return cls(codes, labels, np.arange(folds), np.arange(len(labels)) < folds, fold_shares(folds, test_share))

    @classmethod
    def of_parts(cls, codes: Ints, labels: tuple[str, ...], shares: Floats | None = None) -> Self:
        """Makes one split, in which the first label trains and the second is validated. A third is set aside."""
        return cls(codes, labels, np.array([1]), np.arange(len(labels)) == 0, shares)

    @classmethod
    def of_split(cls, train: Ints | Bools, validate: Ints | Bools, row_count: int) -> Self:
        """Makes one split from the positions, or the masks, of its training and validation rows."""
        codes = np.full(row_count, -1, np.int8)
        codes[train], codes[validate] = 0, 1
        return cls.of_parts(codes, (TRAIN, VALIDATE))

    @property
    def has_test_part(self) -> bool:
        """Tells whether the last label is a test part that is set aside, and so is in no split."""
        return not self.trains[-1] and len(self.labels) - 1 not in self.validated

    @property
    def test_rows(self) -> Bools:
        """Marks the rows that are labelled as the test part, even where a holdout of two parts validates on them."""
        return look_up(np.array([label == TEST for label in self.labels]), self.codes, missing=False)

    @property
    def in_splits(self) -> Bools:
        """Marks the rows that some split trains on or validates."""
        return (self.codes >= 0) & ~self.set_aside

    @property
    def set_aside(self) -> Bools:
        """Marks the rows that have a label, and yet are in no split."""
        is_aside = ~self.trains
        is_aside[self.validated] = False
        return look_up(is_aside, self.codes, missing=False)

    def splits(self) -> Iterator[tuple[Ints, Ints]]:
        """Yields the positions of the training rows and of the validation rows for each validated label."""
        trains = look_up(self.trains, self.codes, missing=False)
        for code in self.validated:
            held_out = self.codes == code
            yield np.flatnonzero(trains & ~held_out), np.flatnonzero(held_out)


@dataclass(frozen=True, eq=False)
class Membership:
    """A membership lists (row, fold) pairs, since splits made by hand may validate a row more than once."""

    rows: Ints
    folds: Ints
    labels: tuple[str, ...]
    shares: Floats | None


@dataclass(frozen=True, eq=False)
class Plan:
    """A plan holds the columns of labels that are added to a table, and says how they are to be read.

    Exactly one of `is_k_fold`, `is_holdout` and `has_column_per_split` is true.
    """

    shape: Shape
    # A back-test makes each one as it is asked for, so go through them rather than keep them all.
    labellings: Sequence[Labelling]
    # Whether a bound that is met, or an exhaustive search, shows that no plan is more even.
    proved_best: bool = False
    # For folds made elsewhere, the table's columns that they were read from, which need not be one per labelling.
    read_from: tuple[str, ...] = ()
    # In the long form, which holds every row once per repeat, each row's labelling. It has no label in the others.
    repeat_of_row: Ints | None = None
    # The rows that one-hot columns put in several folds, which labels cannot express.
    twice_labelled: Ints | None = None
    # In a nested plan, the folds of each split's training rows, in the order of `splits()`, and their columns' names.
    inner: tuple[Labelling, ...] = ()
    inner_names: tuple[str, ...] = ()
    # In a back-test, the dates that each split validates, which serve as its name.
    periods: tuple[str, ...] = ()

    @classmethod
    def of_stacked_repeats(
        cls, shape: Shape, labellings: Sequence[Labelling], read_from: tuple[str, ...], repeat_of_row: Ints
    ) -> Self:
        """Makes the plan of a table that holds every row once per repeat, where a lone split counts as a holdout."""
        shape = "holdout" if shape == "splits" else shape
        return cls(shape, labellings, read_from=read_from, repeat_of_row=repeat_of_row)

    @property
    def is_k_fold(self) -> bool:
        """Tells whether each column is one repeat that divides the rows into folds, which are validated in turn."""
        return self.shape == "folds"

    @property
    def is_holdout(self) -> bool:
        """Tells whether each column is one repeat that divides the rows into named parts, which make one split."""
        return self.shape == "holdout"

    @property
    def has_column_per_split(self) -> bool:
        """Tells whether each split has a column of its own, as in a back-test. Together they are a single repeat."""
        return self.shape == "splits"

    @property
    def is_partition(self) -> bool:
        """Tells whether a repeat puts each row in one part at most, so that parts have fair shares and a total."""
        return not self.has_column_per_split

    @property
    def has_test_part(self) -> bool:
        """Tells whether a test part is set aside, beside the rows that the splits train on and validate."""
        return self.labellings[0].has_test_part

    @property
    def repeats(self) -> int:
        return 1 if self.has_column_per_split else len(self.labellings)

    @property
    def split_count(self) -> int:
        """Counts the splits of all repeats together."""
        if self.has_column_per_split:
            return len(self.labellings)
        return sum(len(labelling.validated) for labelling in self.labellings)

    @property
    def splits_per_repeat(self) -> int:
        return self.split_count // self.repeats

    @property
    def split_labels(self) -> tuple[str, ...]:
        """Returns the name of each split, in the order of `splits()`."""
        if self.has_column_per_split:
            return self.periods or numbered_labels(self.split_count)
        return tuple(
            labelling.labels[code] + (f" (repeat {repeat})" if self.repeats > 1 else "")
            for repeat, labelling in enumerate(self.labellings, start=1)
            for code in labelling.validated
        )

    @property
    def part_noun(self) -> Noun:
        """Returns the word for this plan's parts: fold, part or validation set."""
        return _PART_NOUNS[self.shape]

    def part_named(self, label: str) -> str:
        """Returns what a sentence calls one of this plan's parts, such as "validation set 2"."""
        return part_named(label, self.part_noun)

    def columns_of(self, repeat: int) -> range:
        """Returns the places in `labellings` of the columns that make up one repeat."""
        return range(len(self.labellings)) if self.has_column_per_split else range(repeat, repeat + 1)

    def splits_of(self, repeat: int) -> slice:
        """Returns the places of one repeat's splits among all the plan's splits."""
        if self.has_column_per_split:
            return slice(0, self.split_count)
        counts = [len(labelling.validated) for labelling in self.labellings]
        return slice(sum(counts[:repeat]), sum(counts[: repeat + 1]))

    def splits(self) -> Iterator[tuple[Ints, Ints]]:
        """Yields the positions of the training rows and of the validation rows, one split at a time."""
        for labelling in self.labellings:
            yield from labelling.splits()

    def columns(self, names: Sequence[str]) -> Iterator[tuple[str, Labelling]]:
        """Yields every column of labels with its name: the plan's own, called `names`, then the inner folds."""
        yield from zip(names, self.labellings, strict=True)
        yield from zip(self.inner_names, self.inner, strict=True)

    def numbered(self) -> Self:
        """Returns the same splits with the labels 1, 2, 3 and so on."""
        labellings = (replace(one, labels=numbered_labels(len(one.labels))) for one in self.labellings)
        return replace(self, labellings=tuple(labellings))

    def membership(self, repeat: int = 0) -> Membership:
        """Returns the rows of each part of one repeat. With a column per split, the parts are the validation sets."""
        if self.has_column_per_split:
            return self._validation_windows
        labelling = self.labellings[repeat]
        rows = np.flatnonzero(labelling.codes >= 0)
        return Membership(rows, labelling.codes[rows], labelling.labels, labelling.shares)

    @cached_property
    def _validation_windows(self) -> Membership:
        windows = [np.flatnonzero(one.codes == one.validated[0]) for one in self.labellings]
        folds = np.repeat(np.arange(len(windows)), [len(window) for window in windows])
        return Membership(np.concatenate(windows), folds, self.split_labels, None)
