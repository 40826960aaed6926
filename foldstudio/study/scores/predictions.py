"""Reads a model's predictions from the table: numbers, probabilities, or class labels."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from foldstudio.base.arrays import Bools, Floats
from foldstudio.base.errors import InputError
from foldstudio.base.outcomes import ClassOutcome, NumberOutcome
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.variables import Classes
from foldstudio.base.words import figure, listing, quoted
from foldstudio.engine.plan import Plan
from foldstudio.scoring.baselines.training_totals import SplitRows, TrainingTotals
from foldstudio.scoring.metric import Metric
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.prediction import OutOfFold, Prediction
from foldstudio.settings.settings import Settings
from foldstudio.study.scores.readings import as_rate, pointing_up
from foldstudio.table.cells.missing import missing_texts
from foldstudio.table.cells.spellings import spellings_of
from foldstudio.table.columns.contents import contents_of
from foldstudio.table.dataset import Dataset
from foldstudio.table.numbers.column import read_numbers
from foldstudio.table.numbers.parsing import NumberTexts
from foldstudio.table.outcome.classes import classes_named
from foldstudio.table.table import Table

# Each probability may have been rounded to two decimals.
_ROUNDING = 0.00501
# The end of a name such as p_r2 or p.Rep2, or of a prefix such as p_r2_.
_REPEAT = r"[_. ]r(?:ep(?:eat)?)?_?(\d{1,3})_?"


def default_metric(data: Dataset, settings: Settings, plan: Plan | None = None) -> str:
    """Return the outcome's own metric, unless it cannot score one of the predictions, or the plan's baseline."""
    if (outcome := data.outcome) is None:
        return NumberOutcome.plain_metric
    if settings.prediction_is == "score":
        return outcome.ranking_metric
    if outcome.follow_up:
        scored = (_read(data, name) for name in _spelled_out(data, settings.scored_columns))
        return outcome.ranking_metric if any(_only_ranks(data, one) for one in scored) else outcome.default_metric
    if not isinstance(outcome, NumberOutcome):
        predictions = (_read(data, name) for name in _spelled_out(data, settings.prediction))
        return "error-rate" if any(map(_is_certain, predictions)) else outcome.default_metric
    columns = (_read(data, name).columns[0] for name in _spelled_out(data, settings.scored_columns))
    # A row with no exposure is not scored, and its total is rightly 0.
    is_positive = not any((column < 0).any() or (column[outcome.known] == 0).any() for column in columns)
    if (metric := outcome.default_metric) != outcome.plain_metric and plan is not None:
        # A split that trains on zeros alone can only predict 0, whose deviance is infinite.
        not_zero = (SplitRows.of(one, outcome.known & (outcome.values > 0)) for one in plan.labellings)
        is_positive = is_positive and all(TrainingTotals(rows).totals(None).all() for rows in not_zero)
    return metric if is_positive else outcome.plain_metric


def _only_ranks(data: Dataset, prediction: Prediction) -> bool:
    """Whether it predicts a time to an event and cannot be a risk, as a linear predictor or a count of points."""
    return bool(data.outcome and data.outcome.follow_up and (np.abs(prediction.columns[0] - 0.5) > 0.5).any())


def _is_certain(prediction: Prediction) -> bool:
    """Whether it holds labels, or only 0s and 1s, whose log loss would show nothing but where they are clipped."""
    values = (column[prediction.present] for column in prediction.columns)
    return prediction.is_labels or all(len(one) and ((one == 0) | (one == 1)).all() for one in values)


def read_predictions(
    data: Dataset, names: tuple[str, ...], metric_name: str, are_scores: bool = False
) -> tuple[Prediction, ...]:
    """Raises InputError for an outcome or a prediction that is impossible under the metric."""
    metric = METRICS[metric_name]
    if data.outcome and not metric.suits(data.outcome):
        message = f"The {metric.title} needs numbers or two classes, which {quoted(data.outcome.name)} does not hold."
        if data.outcome.follow_up:
            message = f"The {metric.title} takes no account of censoring, so it cannot score a time to an event."
        raise InputError(message, Remedy("Use the default metric", "metric", None))
    if metric.non_negative and isinstance(data.outcome, NumberOutcome):
        _refuse_negative(data.table, data.outcome.name, data.outcome.values, metric)
    if are_scores and names:
        _refuse_scores(data, metric)
    predictions = {one.name: one for one in (_read(data, name, are_scores) for name in _spelled_out(data, names))}
    for prediction in predictions.values():
        _refuse_unsuited(data.table, prediction, metric)
        if _only_ranks(data, prediction) and metric.chance is None:
            raise InputError(
                f"{quoted(prediction.name)} is not always from 0 to 1, and the {metric.title} needs a risk.",
                Remedy("Score only its ranking", "metric", "c-index"),
            )
    return tuple(predictions.values())


def table_models(data: Dataset, plan: Plan, settings: Settings, metric_name: str) -> tuple[OutOfFold, ...]:
    """Read the predictions and the tariffs that the settings name, as rates if there is exposure."""
    are_scores, readings = settings.prediction_is == "score", {}
    ranking = set[Prediction]()

    def read(names: tuple[str, ...], is_tariff: bool) -> Iterator[Prediction]:
        for one in read_predictions(data, names, metric_name, are_scores):
            if one.name not in readings:
                meant, readings[one.name] = (
                    pointing_up(data, plan, one)
                    if are_scores or _only_ranks(data, one)
                    else as_rate(data, plan, one, settings.prediction_is, is_tariff=is_tariff)
                )
                ranking.update([meant] if are_scores or _only_ranks(data, one) else [])
                yield meant

    # A tariff learned nothing from any fold, so it holds in every repeat.
    tariffs = [
        OutOfFold(one.name, (one,) * len(plan.labellings), True, not are_scores and _is_of_amounts(data, one))
        for one in read(settings.tariff, True)
    ]
    fitted = out_of_fold(list(read(settings.prediction, False)), plan, settings.fold_column)

    def reading(model: OutOfFold) -> str:
        return " ".join(filter(None, dict.fromkeys(readings[one.name] for one in model.by_labelling if one)))

    return tuple(
        replace(model, is_score=not ranking.isdisjoint(model.by_labelling), reading=reading(model))
        for model in (*fitted, *tariffs)
    )


def _is_of_amounts(data: Dataset, tariff: Prediction) -> bool:
    return data.outcome is not None and data.outcome.is_amount and not (tariff.columns[0] < 0).any()


def prediction_columns(data: Dataset, settings: Settings) -> list[str]:
    """Return the columns that hold the predictions and the tariffs, and no other that merely starts like them."""
    columns = []
    for name in _spelled_out(data, settings.scored_columns):
        if data.table.find(name) is not None:
            columns.append(data.table.column(name).name)
        elif isinstance(data.outcome, ClassOutcome):
            columns += _prefixed(data.table, name, data.outcome.written)
    return columns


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
    labels = data.outcome.written.labels if isinstance(data.outcome, ClassOutcome) else ()
    if labels and re.fullmatch(_REPEAT, f"_{labels[0]}", re.IGNORECASE):
        # The classes themselves are called r1, r2 and so on.
        return list(names)
    ending = ".*" if labels else ""
    spelled: list[str] = []
    for name in names:
        pattern = f"({re.escape(re.sub('[_.]r?$', '', name))}{_REPEAT})((?<=_){ending})?"
        found = [re.fullmatch(pattern, column, re.IGNORECASE) for column in data.table.names]
        repeats = list(dict.fromkeys(one[1] for one in found if one))
        spelled += repeats if repeats and data.table.find(name) is None else [name]
    return spelled


def _read(data: Dataset, name: str, is_score: bool = False) -> Prediction:
    """`name` is a column, or for classes the prefix of one column per class."""
    if isinstance(data.outcome, ClassOutcome) and not is_score:
        return _read_classes(data.table, data.outcome, name)
    name = data.table.column(name).name
    return Prediction(name, (read_numbers(data.table, name).values,))


def _read_classes(table: Table, outcome: ClassOutcome, name: str) -> Prediction:
    if table.find(name) is None and (names := _prefixed(table, name, outcome.written)):
        columns = np.array(_per_class(table, names))
        # The probability of an event that is made of several classes is the sum of theirs.
        sums = (columns[outcome.code_of_written == code].sum(axis=0) for code in range(len(outcome.labels)))
        return Prediction(name, tuple(one.clip(max=1) for one in sums))
    name = table.column(name).name
    if outcome.positive is None or _holds_labels(table, name, outcome):
        return _labels(table, name, outcome)
    return Prediction(name, (_probabilities(table, name),))


def _refuse_scores(data: Dataset, metric: Metric) -> None:
    if data.outcome and data.outcome.predicted_labels:
        message = f"A score ranks one class against the rest, and {quoted(data.outcome.name)} has more than two."
        raise InputError(message, Remedy("Choose the positive class", "positive"))
    if metric.chance is None:
        message = f"A score only ranks the rows, and {metric.title} needs more than their order."
        raise InputError(message, Remedy("Use the default metric", "metric", None))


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
    by_place = dict(zip(classes_named(outcome, endings).to_pylist(), names, strict=True))
    lacking = [quoted(prefix + label) for place, label in enumerate(outcome.labels) if place not in by_place]
    if len(lacking) == len(outcome.labels):
        return []
    if lacking:
        raise InputError(
            f"The predictions {quoted(prefix)} need a column for each class of {quoted(outcome.name)}, "
            f"and there is no column {listing(lacking, last='or')}."
        )
    return [by_place[place] for place in range(len(outcome.labels))]


def _per_class(table: Table, names: list[str]) -> tuple[Floats, ...]:
    columns = tuple(_probabilities(table, name) for name in names)
    totals = sum(columns, np.zeros(len(table)))
    if len(rows := np.flatnonzero(abs(totals - 1) > _ROUNDING * len(columns))):
        raise InputError(
            f"The probabilities in {listing([quoted(name) for name in names])} should add up to 1, but do not in "
            f"{table.rows_named(rows)}: the first adds up to {figure(totals[rows[0]])}."
        )
    return columns


def _probabilities(table: Table, name: str) -> Floats:
    values = read_numbers(table, name).values
    if len(rows := np.flatnonzero((values < 0) | (values > 1))):
        raise InputError(
            f"{quoted(name)} should hold probabilities, from 0 to 1, but does not in {table.rows_named(rows)}: "
            f"the first is {values[rows[0]]:.10g}. Correct those cells or choose another column.",
            Remedy("It is a score that only ranks the rows", "prediction_is", "score"),
        )
    return values


def _holds_labels(table: Table, name: str, outcome: ClassOutcome) -> bool:
    """Of two classes. A column of 0s and 1s holds probabilities, unless those are the names of the only classes."""
    if (kind := contents_of(table, name)) != "number":
        return kind != "empty"
    values, labels = read_numbers(table, name).values, outcome.written.labels
    if not ((values < 0) | (values > 1)).any() and (outcome.undivided or not _are_other_bits(outcome)):
        return False
    return len(np.unique(values[:1000])) <= len(labels) + 1 and not _places(table, name, outcome)[1].any()


def _are_other_bits(outcome: ClassOutcome) -> bool:
    """Say whether the classes are numbers, of which 1 is not the positive one or 0 is not the other."""
    written = pa.array([outcome.stored.get(label, label) for label in outcome.labels])
    zero, one = classes_named(outcome, pa.array(["0", "1"])).to_pylist()
    in_order = one == outcome.positive and zero >= 0
    return bool(NumberTexts.of(written).is_number.all()) and not in_order


def _places(table: Table, name: str, outcome: ClassOutcome) -> tuple[Floats, Bools]:
    """Each row's class or NaN, and which of the column's spellings name no class."""
    spellings = spellings_of(table, table.column(name))
    places = classes_named(outcome.written, spellings.texts).to_numpy()
    strange = (places < 0) & ~missing_texts(spellings.texts, table.settings)
    return np.where(places < 0, np.nan, outcome.code_of_written[places])[spellings.codes], strange


def _labels(table: Table, name: str, outcome: ClassOutcome) -> Prediction:
    codes, strange = _places(table, name, outcome)
    if strange.any():
        spellings = spellings_of(table, table.column(name))
        shown = listing([quoted(text) for text in spellings.commonest(strange, 3)], int(strange.sum()))
        raise InputError(
            f"{quoted(name)} should hold classes of {quoted(outcome.name)}, but has {shown} in "
            f"{table.rows_named(spellings.rows_of(strange))}. For probabilities, give one column per class and "
            f"name their prefix, such as p_ for {quoted('p_' + outcome.written.labels[0])}."
        )
    return Prediction(name, (codes,), is_labels=True)
