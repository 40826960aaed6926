"""Presents a plan in the form that scikit-learn takes as `cv`.

Pickles name this module and its `unpickle`, `_restored` (2.0.0) and `Splitter` (1.0.0), so those must stay.
"""

import sys
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from foldstudio.api.other_frames import refuse_lazy
from foldstudio.api.pickles import Plain, from_plain, to_plain
from foldstudio.api.row_match import RowSignature
from foldstudio.audit.checks.checker import divided_groups
from foldstudio.base.arrays import Ints
from foldstudio.base.cached import cached_property
from foldstudio.base.errors import InputError
from foldstudio.engine.plan import Labelling, Plan


class Splitter:
    """A splitter holds no cells, so a search that is saved or sent to a worker does not carry the data along."""

    def __init__(
        self,
        plan: Plan,
        signature: Callable[[], RowSignature | None] = lambda: None,
        failures: tuple[str, ...] = (),
        keeps_groups: bool = False,
    ) -> None:
        """`failures` are the messages of failed checks. With `keeps_groups`, a caller's groups must stay whole.

        A pickle of release 1.0.0 holds only the plan, so its rows go by position.
        """
        self._plan = plan
        # Reading every column takes time, so it waits until the rows are looked for.
        self._signature = cache(signature)
        self._failures = failures
        self._keeps_groups = keeps_groups
        # Where the rows were at the start of the last permutation test.
        self._unpermuted: Ints | None = None

    @cached_property
    def labels(self) -> NDArray[Any]:
        """Give one label per row, in the original order, with a column per repeat or split if there are several.

        Numbered folds are integers. Beside "test", or None for a row without a label, they are in an object array.
        """
        columns = [_row_labels(labelling) for labelling in self._plan.labellings]
        return columns[0] if len(columns) == 1 else np.column_stack(columns)

    def labels_for(self, data: Any) -> NDArray[Any]:
        """Return the labels in the order of a frame that may have been sorted since the folds were made."""
        return self.labels[np.argsort(self._positions(data))]

    def split(self, X: Any = None, y: Any = None, groups: Any = None) -> Iterator[tuple[Ints, Ints]]:
        """Yield training and validation positions in the data, following its index if its rows have been sorted."""
        # A permutation test splits the true data first, and then the same X with y shuffled. By the data alone, that
        # looks just like rows that were sorted by mistake, so only the caller tells them apart.
        caller = sys._getframe(1)
        if caller.f_code.co_name != "_permutation_test_score":
            return self._splits_at(self._checked_positions(X, y, groups))
        is_first = caller.f_back is not None and caller.f_back.f_code.co_name == "permutation_test_score"
        if is_first or self._unpermuted is None:
            self._unpermuted = self._checked_positions(X, y, groups)
        return self._splits_at(self._unpermuted)

    def _checked_positions(self, X: Any, y: Any, groups: Any) -> Ints:
        for failure in self._failures:
            warnings.warn(f"These folds failed their checks. {failure}", stacklevel=3)
        positions = self._positions(X, y, groups)
        if groups is not None and self._keeps_groups:
            self._refuse_divided(np.asarray(groups).ravel(), positions)
        return positions

    def _splits_at(self, positions: Ints) -> Iterator[tuple[Ints, Ints]]:
        if (np.diff(positions) > 0).all():
            return self._plan.splits()
        return ((np.sort(positions[train]), np.sort(positions[held])) for train, held in self._plan.splits())

    def nested_split(
        self, X: Any = None, y: Any = None, groups: Any = None
    ) -> Iterator[tuple[Ints, Ints, list[tuple[Ints, Ints]]]]:
        """Yield each split as `split` does, followed by its inner splits, which a search takes as `cv`.

        The inner splits are positions among that split's training rows, so the search is fitted on those rows alone.
        """
        if not self._plan.inner:
            raise InputError("These folds have no inner folds. Make them with inner_folds=3, for example.")
        positions = self._checked_positions(X, y, groups)
        plan_rows = np.argsort(positions)
        return (
            (train, held, list(replace(inner, codes=inner.codes[plan_rows[train]]).splits()))
            for (train, held), inner in zip(self._splits_at(positions), self._plan.inner, strict=True)
        )

    @cached_property
    def inner_labels(self) -> dict[str, NDArray[Any]]:
        """Give each column of inner folds by its name, with None for the rows that its split does not train on."""
        return dict(zip(self._plan.inner_names, map(_row_labels, self._plan.inner), strict=True))

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self._plan.split_count

    def get_metadata_routing(self) -> Any:
        """Tell scikit-learn that `split` takes any `groups` that are being routed."""
        from sklearn.utils.metadata_routing import MetadataRequest

        request = MetadataRequest(owner=type(self).__name__)
        request.split.add_request(param="groups", alias=True)
        return request

    def _positions(self, *data: Any) -> Ints:
        rows = len(self._plan.labellings[0].codes)
        for given in data:
            refuse_lazy(given)
            length = rows if given is None else given.shape[0] if hasattr(given, "shape") else len(given)
            if length != rows:
                raise InputError(
                    f"These folds were made for {rows:,} rows, but the data has {length:,}. Make the folds from "
                    "the same rows, after any filtering."
                )
        signature = self._signature()
        return np.arange(rows) if signature is None else signature.positions(rows, *data)

    def _refuse_divided(self, groups: NDArray[Any], positions: Ints) -> None:
        codes, distinct = pd.factorize(groups)
        # LightGBM passes one group for all rows when it has none.
        if len(distinct) < 2 or len(codes) != len(positions):
            return
        if len(divided_groups(self._plan.labellings[0], codes[positions], len(distinct))[0]):
            raise InputError(
                "These folds divide the groups that were passed, so the rows are in another order than when the "
                "folds were made, or these are other groups. Make the folds from the rows as they are now."
            )

    def __reduce__(self) -> tuple[Callable[..., "Splitter"], tuple[Any, ...]]:
        own = {"failures": self._failures, "keeps_groups": self._keeps_groups, "unpermuted": self._unpermuted}
        return unpickle, (to_plain(self._plan, self._signature()) | own,)


def unpickle(stored: Plain) -> Splitter:
    splitter = _restored(*from_plain(stored), stored["failures"], stored["keeps_groups"])
    splitter._unpermuted = stored["unpermuted"]
    return splitter


def _restored(plan: Plan, signature: RowSignature | None, failures: tuple[str, ...], keeps_groups: bool) -> Splitter:
    return Splitter(plan, lambda: signature, failures, keeps_groups)


def _row_labels(labelling: Labelling) -> NDArray[Any]:
    labels = [int(label) if label.removeprefix("-").isdecimal() else label for label in labelling.labels]
    if labelling.codes.min() >= 0 and all(isinstance(label, int) for label in labels):
        return np.array(labels).take(labelling.codes)
    return np.array([*labels, None], dtype=object)[labelling.codes]
