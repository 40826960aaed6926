"""Chooses the columns that the reference models learn from, and says why each of the others is left out."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from foldstudio.audit.leaks.giveaway_column import giveaway_columns
from foldstudio.base.arrays import Floats
from foldstudio.base.errors import InputError
from foldstudio.base.progress import report_progress
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.variables import Classes
from foldstudio.base.words import listing, quoted
from foldstudio.study.existing_folds.detection import earlier_fold_columns
from foldstudio.study.existing_folds.long_form import PREDICTION_WORDS
from foldstudio.study.fitting.columns import Predictor, read_categories, read_predictor
from foldstudio.study.fitting.results import LeftOut
from foldstudio.study.scores.predictions import prediction_columns
from foldstudio.study.study import Study
from foldstudio.table.cells.as_text import cell_text
from foldstudio.table.cells.selection import sample_cells
from foldstudio.table.ids.nouns import ID_WORDS, name_words

_OUTCOME = "the outcome"
# With no more values than this, a column is neither an ID nor free text.
_FEW_VALUES = 20
_WORDS_OF_FREE_TEXT = 4
_ROWS_OF_RARE_VALUE = 20
_KINDS_OF_MODEL = frozenset({"glm", "gbm", "lasso", "xgb", "xgboost", "lgbm", "lightgbm", "catboost"})


def choose_predictors(study: Study) -> tuple[list[Predictor], list[LeftOut]]:
    """Return the predictors, read and in the table's order, and the columns that were left out."""
    # Reading every column would otherwise push the columns in use out of the table's memory.
    table, settings = study.table.with_own_memory(), study.settings
    chosen = {table.column(name).name for name in settings.predictor}
    roles = dict(_roles(study))
    if outcome := [name for name in chosen if roles.get(name) == _OUTCOME]:
        message = f"{quoted(outcome[0])} is the outcome, so it cannot be a predictor as well."
        raise InputError(message, Remedy("Choose other predictors", "predictor"))
    reasons = {name: roles.get(name, "not chosen") for name in table.names if name not in chosen} if chosen else roles
    reasons |= {table.column(name).name: "excluded" for name in settings.exclude}
    if not chosen:
        giveaways = giveaway_columns(replace(study.data, table=table), list(reasons))
        reasons |= dict.fromkeys(giveaways, "gives the outcome away")
    predictors = []
    for name in (name for name in table.names if name not in reasons):
        report_progress("Reading the predictors")
        try:
            is_id = name in study.data.groups.columns or name_words(name)[-1:] == ["id"]
            predictor = read_categories(table, name) if is_id else read_predictor(table, name)
        except InputError:
            if chosen:
                raise
            reasons[name] = "unclear dates"
            continue
        if reason := _why_useless(predictor) or (not chosen and _why_unsuited(study, predictor)):
            reasons[name] = reason
        else:
            predictors.append(predictor)
    left_out = [LeftOut(name, reasons[name]) for name in table.names if name in reasons]
    if not predictors:
        why = listing([f"{quoted(one.name)} ({one.reason})" for one in left_out], most=8)
        message = f"The reference models have no column to learn from. These were left out: {why}."
        raise InputError(message, Remedy("Choose the predictors", "predictor"), Remedy("Fit no models", "fit", None))
    return predictors, left_out


def _roles(study: Study) -> Iterator[tuple[str, str]]:
    """Yield the columns that have another use, each with that use. A later one overrules an earlier one."""
    table, data = study.table, study.data
    folds = [*study.plan.read_from, *study.column_names, *study.plan.inner_names]
    # An earlier export's folds, inner ones too, were balanced by the outcome.
    folds += earlier_fold_columns(table)
    predictions = prediction_columns(data, study.settings)
    predictions += [name for name in table.names if PREDICTION_WORDS.intersection(name_words(name))]
    uses = {
        "predictions": predictions,
        "folds": folds,
        "the exposure": [data.exposure_name] if data.exposure_name else [],
        "a link": [name for link in data.groups.links for name in link.file_columns],
        "the ID": data.groups.columns,
        _OUTCOME: [data.outcome.name] if data.outcome else [],
    }
    return ((name, use) for use, names in uses.items() for name in names)


def _why_useless(predictor: Predictor) -> str | None:
    values = predictor.values
    if np.isnan(values).all():
        return "empty"
    return "one value only" if (values == values[0]).all() else None


def _why_unsuited(study: Study, predictor: Predictor) -> str | None:
    """Recognise predictions, and row numbers, free text and IDs, whose values say nothing about other rows."""
    present = ~np.isnan(predictor.values) & study.data.groups.included
    values = predictor.values[present]
    words = name_words(predictor.name)
    is_named_as_id = bool(words) and (words[0] == "id" or words[-1] in ID_WORDS)
    if not predictor.is_category:
        if _are_predictions(study, words, values):
            return "predictions"
        if len(values) > _FEW_VALUES and _numbers_rows(predictor.values):
            return "row numbers"
        if not is_named_as_id or (values % 1).any():
            return None
    distinct = len(pc.unique(values))
    if distinct <= _FEW_VALUES:
        return None
    are_rare = distinct * _ROWS_OF_RARE_VALUE > len(values)
    texts = cell_text(sample_cells(study.table.column(predictor.name).cells))
    if are_rare and (pc.mean(pc.count_substring_regex(texts, r"\S+")).as_py() or 0) >= _WORDS_OF_FREE_TEXT:
        return "free text"
    if distinct * 2 > len(values) or (are_rare and is_named_as_id and predictor.is_category):
        return "an ID"
    if predictor.is_category and study.choices.target.whole_groups:
        codes, groups = values.astype(np.intp), study.data.groups.codes[present]
        group_of_value = np.empty(codes.max() + 1, groups.dtype)
        group_of_value[codes] = groups
        if (group_of_value[codes] == groups).all():
            return f"no two {study.data.groups.noun.many} share a value"
    return None


def _are_predictions(study: Study, words: list[str], values: Floats) -> bool:
    """Recognise another model's output, which may have learned from the outcomes of the validation rows."""
    if not (values % 1).any():
        return False
    is_probability = isinstance(study.data.outcome, Classes) and values.min() >= 0 and values.max() <= 1
    return bool(_KINDS_OF_MODEL.intersection(words) or (is_probability and words[:1] == ["p"]))


def _numbers_rows(values: Floats) -> bool:
    """Say whether these are the whole numbers from 0 or 1 up, once each and in any order."""
    return values.min() in (0, 1) and np.array_equal(np.sort(values), values.min() + np.arange(len(values)))
