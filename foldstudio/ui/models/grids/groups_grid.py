"""One row for each group: its fold, its size and its outcome."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.audit.incidence import group_fold_pairs
from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.base.words import Noun, figure, percent, upper_first
from foldstudio.engine.plan import Membership
from foldstudio.report.presenter import Presenter
from foldstudio.study.study import Study
from foldstudio.table.dataset import Groups
from foldstudio.ui.models.grids.data_grid import fold_column, fold_names
from foldstudio.ui.models.grids.grid import GridColumn, GridData

SIZE_COLUMN = "Rows"
_MOST_CLASSES_SHOWN = 12


def groups_grid(study: Study, repeat: int) -> GridData:
    presenter, groups, membership = Presenter(study, True, repeat), study.data.groups, study.plan.membership(repeat)
    every = np.arange(groups.count)
    ids = pa.chunked_array([groups.names_of(every)])
    columns = (
        GridColumn(" + ".join(groups.id_names) or "Row", ids, order=lambda: _id_order(ids)),
        _fold_column(presenter.part, groups, membership),
        _figures(SIZE_COLUMN, groups.sizes, "{:,}".format),
        _figures("Share of rows", groups.sizes / groups.sizes.sum(), percent),
        *_outcome_columns(presenter),
    )

    def in_fold(fold: int) -> Ints:
        held = groups.codes[membership.rows[membership.folds == fold]]
        return np.compress(held >= 0, held)

    return GridData(
        columns, every + 1, groups.noun, every, study.plan.periods or fold_names(membership.labels), in_fold
    )


def _id_order(ids: pa.ChunkedArray) -> pa.ChunkedArray:
    """Make a sort key for IDs, padding digits to one length so that they sort as numbers."""
    return pc.utf8_lpad(ids, 24, "0") if pc.all(pc.ascii_is_decimal(ids)).as_py() else pc.utf8_lower(ids)


def _fold_column(part: Noun, groups: Groups, membership: Membership) -> GridColumn:
    """A group's fold; or, where some groups are in several, all of them."""
    held = groups.codes[membership.rows]
    owners, folds = group_fold_pairs(held[held >= 0], membership.folds[held >= 0], groups.count, len(membership.labels))
    counts = np.bincount(owners, minlength=groups.count)
    if counts.max() <= 1:
        codes = np.full(groups.count, -1)
        codes[owners] = folds
        return fold_column(upper_first(part.one), codes, membership.labels)
    lists = pa.ListArray.from_arrays(np.append(0, counts.cumsum()), pa.array(membership.labels).take(folds))
    cells = pa.chunked_array([pc.binary_join(lists, ", ")])
    return GridColumn(upper_first(part.many), cells, order=lambda: pa.array(counts))


def _outcome_columns(presenter: Presenter) -> Iterator[GridColumn]:
    data = presenter.study.data
    total = data.groups.totals

    def mean(values: Floats | Bools, weights: Floats | Bools) -> Floats:
        with np.errstate(invalid="ignore"):
            return total(values * weights) / total(weights)

    if data.exposure is not None:
        yield _figures(f"Total {data.exposure_name}", total(data.exposure), figure)
    outcome = data.outcome
    if outcome is None:
        return
    weights = outcome.known if outcome.exposure is None else outcome.known * outcome.exposure
    for heading, values in islice(outcome.averaged(presenter.name_of(outcome)), _MOST_CLASSES_SHOWN):
        yield _figures(heading, mean(values, weights), percent if outcome.has_probabilities else figure)
        if not outcome.has_probabilities and presenter.study.data.outcome_is != "rate":
            yield _figures(f"Total {outcome.name}", total(values * weights), figure)


def _figures(name: str, values: Ints | Floats, wording: Callable[[float], str]) -> GridColumn:
    return GridColumn(name, pa.chunked_array([pa.array(values, mask=np.isnan(values))]), True, wording=wording)
