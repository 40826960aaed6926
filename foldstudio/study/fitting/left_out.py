"""Says why a column is no predictor, and so no factor either."""

from collections.abc import Iterable

import numpy as np

from foldstudio.audit.leaks.columns.giveaways import giveaway_columns
from foldstudio.audit.leaks.columns.sample import draw_sample
from foldstudio.audit.leaks.follow_up_time import follow_up_columns
from foldstudio.base.arrays import has_several
from foldstudio.base.errors import InputError
from foldstudio.base.progress import report_progress
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import quoted
from foldstudio.settings.applicability import target_of
from foldstudio.settings.settings import Settings
from foldstudio.table.columns.headings import Meaning
from foldstudio.table.columns.kinds import FEW_VALUES
from foldstudio.table.columns.roles import Columns, Role
from foldstudio.table.columns.view import ColumnView
from foldstudio.table.dataset import Dataset

EXCLUDED, NOT_CHOSEN, GIVEAWAY = "excluded", "not chosen", "gives the outcome away"
_SAME_REASON = {Role.TARIFF: Role.PREDICTION, Role.EARLIER_FOLDS: Role.FOLDS}
_UNSUITED_KINDS = {"id": "an ID", "text": "free text"}


def why_left_out(columns: Columns, settings: Settings) -> dict[str, str]:
    """Give the reason for each column that is no predictor."""
    chosen = _spelled(columns, settings.predictor)
    if outcome := chosen.intersection(columns.named(Role.OUTCOME, Role.FOLLOW_UP)):
        message = f"{quoted(outcome.pop())} is the outcome, so it cannot be a predictor as well."
        raise InputError(message, Remedy("Choose other predictors", "predictor"))
    reasons = plain_reasons(columns, settings, columns.roles)
    if not chosen:
        sample = draw_sample(columns)
        known_late = (*giveaway_columns(columns, sample), *follow_up_columns(sample.columns, settings.dismiss))
        reasons = dict.fromkeys(known_late, GIVEAWAY) | reasons
    return reasons


def plain_reasons(columns: Columns, settings: Settings, names: Iterable[str]) -> dict[str, str]:
    """Say why any of these columns is no predictor, short of searching for those that give the outcome away."""
    chosen, excluded = _spelled(columns, settings.predictor), _spelled(columns, settings.exclude)
    reasons = {}
    for name in names:
        report_progress("Reading the predictors")
        role = columns.roles[name]
        reason: str | None
        if name in excluded:
            reason = EXCLUDED
        elif name in chosen:
            reason = _why_useless(columns[name])
        elif role not in (Role.PREDICTOR, Role.TIME):
            reason = _SAME_REASON.get(role, role).value
        else:
            reason = NOT_CHOSEN if chosen else _why_unsuited(columns.data, settings, columns[name])
        if reason:
            reasons[name] = reason
    return reasons


def _spelled(columns: Columns, names: Iterable[str]) -> set[str]:
    return {columns.data.table.column(name).name for name in names}


def _why_unsuited(data: Dataset, settings: Settings, column: ColumnView) -> str | None:
    """Recognise predictions, and free text and IDs, whose values say nothing about other rows."""
    if _holds_predictions(data, column):
        return Role.PREDICTION.value
    if column.kind in _UNSUITED_KINDS:
        return _UNSUITED_KINDS[column.kind]
    if column.doubt:
        return "unclear dates"
    if not column.is_ordered and column.count > FEW_VALUES and target_of(settings).whole_groups:
        groups = data.groups
        owners = groups.codes if column.rows is None else groups.codes[column.rows]
        rows = column.filled & (owners >= 0)
        if not has_several(column.codes[rows], owners[rows], column.count).any():
            return f"no two {groups.noun.many} share a value"
    return _why_useless(column)


def _why_useless(column: ColumnView) -> str | None:
    values = column.values
    if not column.filled.any():
        return "empty"
    return "one value only" if (values == values[0]).all() else None


def _holds_predictions(data: Dataset, column: ColumnView) -> bool:
    """Recognise another model's output, which may have learned from the outcomes of the validation rows."""
    heading = column.heading
    if heading.suggests(Meaning.PREDICTION):
        return True
    if heading.words[:1] == ("p",) and data.outcome and data.outcome.has_probabilities and column.has_fractions:
        return bool(np.nanmin(column.values) >= 0 and np.nanmax(column.values) <= 1)
    return heading.suggests(Meaning.MODEL) and column.has_fractions
