"""Reads a model's predictions from the table: numbers, probabilities, or class labels."""

import re
from collections.abc import Sequence
from typing import assert_never

import numpy as np
import pyarrow as pa

from foldstudio.base.arrays import Bools, Floats
from foldstudio.base.errors import InputError
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.variables import Classes, Numbers
from foldstudio.base.words import figure, listing, quoted
from foldstudio.engine.plan import Plan
from foldstudio.scoring.metric import Metric
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.prediction import OutOfFold, Prediction
from foldstudio.study.settings.settings import Settings
from foldstudio.table.cells.missing import missing_texts
from foldstudio.table.cells.spellings import spellings_of
from foldstudio.table.dataset import Dataset
from foldstudio.table.numbers.column import read_numbers
from foldstudio.table.outcome.classes import places_among
from foldstudio.table.profile import column_kind
from foldstudio.table.table import Table

# Each probability may have been rounded to two decimals.
_ROUNDING = 0.00501
# The end of a name such as p_r2 or p.Rep2, or of a prefix such as p_r2_.
_REPEAT = r"[_. ]r(?:ep(?:eat)?)?_?(\d{1,3})_?"


def default_metric(data: Dataset, names: tuple[str, ...]) -> str:
    match data.outcome:
        case Numbers() | None:
            return "rmse"
        case Classes():
            is_certain = any(_is_certain(_read(data, name)) for name in _spelled_out(data, names))
            return "error-rate" if is_certain else "log-loss"
        case _:
            assert_never(data.outcome)


def _is_certain(prediction: Prediction) -> bool:
    """Whether it holds labels, or only 0s and 1s, whose log loss would show nothing but where they are clipped."""
    values = (column[prediction.present] for column in prediction.columns)
    return prediction.is_labels or all(len(one) and ((one == 0) | (one == 1)).all() for one in values)


def read_predictions(data: Dataset, names: tuple[str, ...], metric_name: str) -> tuple[Prediction, ...]:
    """Raises InputError for an outcome or a prediction that is impossible under the metric."""
    metric = METRICS[metric_name]
    if data.outcome and not metric.suits(data.outcome):
        message = f"The {metric.title} needs numbers or two classes, which {quoted(data.outcome.name)} does not hold."
        raise InputError(message, Remedy("Use the default metric", "metric", None))
    if metric.non_negative and isinstance(data.outcome, Numbers):
        _refuse_negative(data.table, data.outcome.name, data.outcome.values, metric)
    predictions = {one.name: one for one in (_read(data, name) for name in _spelled_out(data, names))}
    for prediction in predictions.values():
        _refuse_unsuited(data.table, prediction, metric)
    return tuple(predictions.values())


def table_models(data: Dataset, plan: Plan, settings: Settings, metric_name: str) -> tuple[OutOfFold, ...]:
    """Read the predictions and the tariffs that the settings name, as rates if there is exposure."""
    tariffs = read_predictions(data, settings.tariff, metric_name)
    fixed = {one.name for one in tariffs}
    fitted = [one for one in read_predictions(data, settings.prediction, metric_name) if one.name not in fixed]
    tariff_is = settings.prediction_is or settings.in_force("outcome_is")
    return (
        *out_of_fold([_as_rate(data, one, settings.prediction_is) for one in fitted], plan, settings.fold_column),
        # A tariff learned nothing from any fold, so it holds in every repeat.
        *(
            OutOfFold(one.name, (_as_rate(data, one, tariff_is),) * len(plan.labellings), is_tariff=True)
            for one in tariffs
        ),
    )


def prediction_columns(data: Dataset, settings: Settings) -> list[str]:
    """Return the columns that hold the predictions and the tariffs, and no other that merely starts like them."""
    columns = []
    for name in _spelled_out(data, settings.scored_columns):
        if data.table.find(name) is not None:
            columns.append(data.table.column(name).name)
        elif isinstance(data.outcome, Classes):
            columns += _prefixed(data.table, name, data.outcome)
    return columns


def _as_rate(data: Dataset, prediction: Prediction, given_as: str | None) -> Prediction:
    if given_as != "total" or data.exposure is None or not isinstance(data.outcome, Numbers):
        return prediction
    return Prediction(prediction.name, (prediction.columns[0] / np.where(data.exposure > 0, data.exposure, np.nan),))


def out_of_fold(predictions: Sequence[Prediction], plan: Plan, fold_columns: Sequence[str]) -> tuple[OutOfFold, ...]:
    """Matches predictions to the plan's repeats. Those named p_r1, p_r2 and so on become one model, p."""
    numbers = _repeat_numbers(plan, fold_columns)
    taken = {one.name for one in predictions}
    numbered: dict[str, dict[int, Prediction]] = {}
    models: dict[str, OutOfFold] = {}
    for one in predictions:
        named = re.fullmatch(f"(.+){_REPEAT}", one.name, re.IGNORECASE)
        number = int(named[2]) if named and plan.repeats > 1 and named[1] not in taken else None
        if named and number in numbers and number not in numbered.setdefault(named[1], {}):
            own = numbered[named[1]]
            own[number] = one
            models[named[1]] = OutOfFold(named[1], tuple(own.get(repeat) for repeat in numbers))
        else:
            models[one.name] = OutOfFold(one.name, _shared_by_labellings(one, plan))
    return tuple(models.values())


def _repeat_numbers(plan: Plan, fold_columns: Sequence[str]) -> list[int]:
    """The numbers that end the fold columns' names, as in fold_r2, or else 1, 2, 3 and so on."""
    numbers = [int(found[1]) for name in fold_columns if (found := re.search(f"{_REPEAT}$", name, re.IGNORECASE))]
    return numbers if len(numbers) == len(set(numbers)) == plan.repeats else list(range(1, plan.repeats + 1))


def _shared_by_labellings(prediction: Prediction, plan: Plan) -> tuple[Prediction | None, ...]:
    """One column can be out-of-fold for the first repeat only, unless each repeat has rows of its own."""
    if plan.repeats == 1 or plan.repeat_of_row is not None:
        return (prediction,) * len(plan.labellings)
    return (prediction, *[None] * (plan.repeats - 1))


def _spelled_out(data: Dataset, names: tuple[str, ...]) -> list[str]:
    """The names, with p_r1, p_r2 and so on in place of a name p that is no column itself."""
    match data.outcome:
        case Classes():
            if re.fullmatch(_REPEAT, f"_{data.outcome.labels[0]}", re.IGNORECASE):
                # The classes themselves are called r1, r2 and so on.
                return list(names)
            ending = ".*"
        case Numbers() | None:
            ending = ""
        case _:
            assert_never(data.outcome)
    spelled: list[str] = []
    for name in names:
        pattern = f"({re.escape(re.sub('[_.]r?$', '', name))}{_REPEAT})((?<=_){ending})?"
        found = [re.fullmatch(pattern, column, re.IGNORECASE) for column in data.table.names]
        repeats = list(dict.fromkeys(one[1] for one in found if one))
        spelled += repeats if repeats and data.table.find(name) is None else [name]
    return spelled


def _read(data: Dataset, name: str) -> Prediction:
    """`name` is a column, or for classes the prefix of one column per class."""
    match data.outcome:
        case Classes():
            return _read_classes(data, data.outcome, name)
        case Numbers() | None:
            name = data.table.column(name).name
            return Prediction(name, (read_numbers(data.table, name).values,))
        case _:
            assert_never(data.outcome)


def _read_classes(data: Dataset, outcome: Classes, name: str) -> Prediction:
    table = data.table
    if table.find(name) is None and (names := _prefixed(table, name, outcome)):
        return _per_class(table, name, names)
    name = table.column(name).name
    if data.positive is None or _holds_labels(table, name, outcome, data.positive):
        return _labels(table, name, outcome)
    return Prediction(name, (_probabilities(table, name),))


def _refuse_unsuited(table: Table, prediction: Prediction, metric: Metric) -> None:
    if prediction.is_labels and not metric.takes_labels:
        raise InputError(
            f"{quoted(prediction.name)} holds class labels, and {metric.title} needs probabilities.",
            Remedy("Score by error rate", "metric", "error-rate"),
        )
    if metric.non_negative:
        _refuse_negative(table, prediction.name, prediction.columns[0], metric)


def _refuse_negative(table: Table, name: str, values: Floats, metric: Metric) -> None:
    if len(rows := np.flatnonzero(values <= 0 if metric.refuses_zero else values < 0)):
        raise InputError(
            f"{quoted(name)} is {'0 or below' if metric.refuses_zero else 'below 0'} in {table.rows_named(rows)}, "
            "which is impossible "
            f"under {metric.title}. Correct those cells or choose another metric.",
            Remedy("Use the default metric", "metric", None),
        )


def _prefixed(table: Table, prefix: str, outcome: Classes) -> list[str]:
    """One column per class, in the classes' order; none if no column has the prefix and a class."""
    names = [name for name in table.names if name.casefold().startswith(prefix.casefold())]
    endings = pa.array([name[len(prefix) :].lstrip("_ ") for name in names], pa.string())
    by_place = dict(zip(places_among(outcome, endings).to_pylist(), names, strict=True))
    lacking = [quoted(prefix + label) for place, label in enumerate(outcome.labels) if place not in by_place]
    if len(lacking) == len(outcome.labels):
        return []
    if lacking:
        raise InputError(
            f"The predictions {quoted(prefix)} need a column for each class of {quoted(outcome.name)}, "
            f"and there is no column {listing(lacking, last='or')}."
        )
    return [by_place[place] for place in range(len(outcome.labels))]


def _per_class(table: Table, prefix: str, names: list[str]) -> Prediction:
    columns = tuple(_probabilities(table, name) for name in names)
    totals = sum(columns, np.zeros(len(table)))
    if len(rows := np.flatnonzero(abs(totals - 1) > _ROUNDING * len(columns))):
        raise InputError(
            f"The probabilities in {listing([quoted(name) for name in names])} should add up to 1, but do not in "
            f"{table.rows_named(rows)}: the first adds up to {figure(totals[rows[0]])}."
        )
    return Prediction(prefix, columns)


def _probabilities(table: Table, name: str) -> Floats:
    values = read_numbers(table, name).values
    if len(rows := np.flatnonzero((values < 0) | (values > 1))):
        raise InputError(
            f"{quoted(name)} should hold probabilities, from 0 to 1, but does not in {table.rows_named(rows)}: "
            f"the first is {values[rows[0]]:.10g}. Correct those cells or choose another column."
        )
    return values


def _holds_labels(table: Table, name: str, outcome: Classes, positive: int) -> bool:
    """Of two classes. Where 1 is the positive class and 0 the other, labels are probabilities as well."""
    if (kind := column_kind(table, name)) != "number":
        return kind != "empty"
    if places_among(outcome, pa.array(["0", "1"])).to_pylist() == [1 - positive, positive]:
        return False
    values = read_numbers(table, name).values
    return len(np.unique(values[:1000])) <= 3 and not _places(table, name, outcome)[1].any()


def _places(table: Table, name: str, outcome: Classes) -> tuple[Floats, Bools]:
    """Each row's class or NaN, and which of the column's spellings name no class."""
    spellings = spellings_of(table, table.column(name))
    places = places_among(outcome, spellings.texts).to_numpy()
    strange = (places < 0) & ~missing_texts(spellings.texts, table.settings)
    return np.where(places < 0, np.nan, places)[spellings.codes], strange


def _labels(table: Table, name: str, outcome: Classes) -> Prediction:
    codes, strange = _places(table, name, outcome)
    if strange.any():
        spellings = spellings_of(table, table.column(name))
        shown = listing([quoted(text) for text in spellings.commonest(strange, 3)], int(strange.sum()))
        raise InputError(
            f"{quoted(name)} should hold classes of {quoted(outcome.name)}, but has {shown} in "
            f"{table.rows_named(spellings.rows_of(strange))}. For probabilities, give one column per class and "
            f"name their prefix, such as p_ for {quoted('p_' + outcome.labels[0])}."
        )
    return Prediction(name, (codes,), is_labels=True)
