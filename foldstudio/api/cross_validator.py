"""A scikit-learn cross-validator that makes balanced, grouped folds of whatever data it is given."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import BaseCrossValidator
from sklearn.utils import check_consistent_length

from foldstudio.api.other_frames import refuse_lazy, with_common_types
from foldstudio.base.arrays import Ints
from foldstudio.base.errors import InputError
from foldstudio.settings.settings import Settings
from foldstudio.study.make import make_study
from foldstudio.table.frames import table_from_frame
from foldstudio.table.outcome.classes import MOST_CLASSES

# Integers with more distinct values than this are amounts.
_MOST_INTEGER_CLASSES = 20
_MOST_STATUSES = 5


class BalancedGroupKFold(BaseCrossValidator):  # type: ignore[misc]
    """Keeps each group in one fold, and makes the folds alike in size and in `y`, be that classes, numbers or survival.

    It takes the arguments of `StratifiedGroupKFold`. Only `random_state` decides the folds, so `shuffle` does nothing.
    """

    # Asks for `groups` by default where metadata is routed, as scikit-learn's own group splitters do.
    __metadata_request__split = {"groups": True}  # noqa: RUF012

    def __init__(self, n_splits: int = 5, shuffle: bool = False, random_state: Any = None) -> None:
        Settings(folds=n_splits)
        self.n_splits = n_splits
        self.shuffle = shuffle
        self.random_state = random_state

    def split(self, X: Any = None, y: Any = None, groups: Any = None) -> Iterator[tuple[Ints, Ints]]:
        """Yield each fold's training and validation positions. Without `y`, only the sizes are evened out."""
        if groups is None:
            raise InputError(
                "BalancedGroupKFold needs groups. To pass them to an inner loop or to a model such as LassoCV, call "
                "sklearn.set_config(enable_metadata_routing=True). Then give fit(X, y, groups=groups), or "
                'cross_val_score(..., params={"groups": groups}). If the model takes no groups, give it '
                "cv=list(splitter.split(X, y, groups))."
            )
        refuse_lazy(X)
        check_consistent_length(X, y, groups)
        ids = _columns(groups, "groups")
        if ids.isna().any(axis=None):
            raise InputError("Some groups are missing. Give each row its group, or leave those rows out.")
        outcomes = pd.DataFrame() if y is None else _columns(y, "y").apply(_with_rare_classes_merged)
        settings = Settings(
            group=tuple(ids.columns),
            blank_ids="together",
            outcome=next(iter(outcomes.columns), None),
            outcome_kind=None if y is None else _kind(outcomes.iloc[:, 0]),
            balance=tuple(outcomes.columns)[1:],
            folds=self.n_splits,
            seed=self._seed(),
        )
        if _is_survival(y):
            # One column for the times of each status, as a time to an event is balanced.
            status, times = sorted(
                (outcomes[name] for name in outcomes), key=lambda one: (one.dtype != bool, one.nunique())
            )
            outcomes = pd.DataFrame(
                {
                    f"y is {value}": times.where(status == value)
                    for value in sorted(status.dropna().unique(), reverse=True)
                }
            )
            kinds = tuple(f"{name}=number" for name in outcomes)
            settings = replace(settings, outcome=None, outcome_kind=None, balance=tuple(outcomes.columns), kind=kinds)
        return make_study(table_from_frame(pd.concat([ids, outcomes], axis=1)), settings).plan.splits()

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.n_splits

    def _seed(self) -> Any:
        if isinstance(self.random_state, np.random.RandomState | np.random.Generator):
            return int.from_bytes(self.random_state.bytes(4))
        return self.random_state


def _is_survival(y: Any) -> bool:
    """Recognise a structured array of a status and a time, in either order, as scikit-survival takes it."""
    fields = (isinstance(y, np.ndarray) and y.dtype.names) or ()
    return len(fields) == 2 and any(len(np.unique(y[name])) <= _MOST_STATUSES for name in fields)


def _columns(values: Any, name: str) -> pd.DataFrame:
    """Make a frame by position, with one column or several, of an array, a list, a series or a frame."""
    if hasattr(type(values), "to_pandas"):
        values = with_common_types(values).to_pandas()
    frame = pd.DataFrame(values if isinstance(values, pd.Series | pd.DataFrame | list) else np.asarray(values))
    names = [name] if frame.shape[1] == 1 else [f"{name}[{place}]" for place in range(frame.shape[1])]
    return frame.set_axis(names, axis=1).reset_index(drop=True).infer_objects()


def _kind(values: "pd.Series[Any]") -> str:
    if not pd.api.types.is_numeric_dtype(values):
        return "class"
    distinct = values.dropna().unique()
    are_codes = len(distinct) <= _MOST_INTEGER_CLASSES and (distinct % 1 == 0).all()
    return "class" if are_codes or len(distinct) == 2 else "number"


def _with_rare_classes_merged(values: "pd.Series[Any]") -> "pd.Series[Any]":
    """Number the classes of a column that has too many, with one number for all the rarest."""
    if pd.api.types.is_numeric_dtype(values) or values.nunique() <= MOST_CLASSES:
        return values
    commonest = values.astype(str).value_counts().sort_index().nlargest(MOST_CLASSES - 1).index
    return pd.Series(commonest.get_indexer(pd.Index(values.astype(str)))).map("class {}".format)
