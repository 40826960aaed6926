"""Makes the splits of a back-test on demand, so that memory does not grow with their number."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import overload

import numpy as np

from foldstudio.base.arrays import Bools, Ints, look_up
from foldstudio.engine.plan import Labelling, holdout_labels


@dataclass(frozen=True, eq=False)
class Windows(Sequence[Labelling]):
    """Acts as the sequence of a back-test's splits. Each validates one window of time and trains on earlier rows."""

    # Each row's place among the times; -1 for a row that is in no split.
    times: Ints
    # The first time of each validation window.
    starts: Ints
    # Each split's first training time, and the time just after its last.
    firsts: Ints
    ends: Ints
    # Each row's group-fold, where split j validates only fold j and trains only on the others.
    folds: Ints | None = None
    # The rows of a test part that comes after all the windows.
    test: Bools | None = None

    def __len__(self) -> int:
        return len(self.starts)

    @overload
    def __getitem__(self, index: int) -> Labelling: ...

    @overload
    def __getitem__(self, index: slice) -> list[Labelling]: ...

    def __getitem__(self, index: int | slice) -> Labelling | list[Labelling]:
        splits = range(len(self))[index]
        return self._split(splits) if isinstance(splits, int) else [self._split(split) for split in splits]

    def _split(self, split: int) -> Labelling:
        train = (self.times >= self.firsts[split]) & (self.times < self.ends[split])
        validate = self.times >= self.starts[split]
        if split + 1 < len(self):
            validate &= self.times < self.starts[split + 1]
        if self.folds is not None:
            train &= self.folds != split
            validate &= self.folds == split
        labelling = Labelling.of_split(train, validate, len(self.times))
        if self.test is None:
            return labelling
        return Labelling.of_parts(np.where(self.test, np.int8(2), labelling.codes), holdout_labels(3))

    def of_rows(self) -> Ints:
        """Return the validation window that each row falls in, or -1 if the row is earlier than all or has no time."""
        by_time = np.searchsorted(self.starts, np.arange(self.times.max() + 1), side="right") - 1
        return look_up(by_time, self.times, missing=-1)
