"""Turns the reference models' out-of-fold predictions into columns of the labelled table."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Floats
from foldstudio.base.variables import Classes
from foldstudio.files.writing.labels import LabelColumn
from foldstudio.models.names import exported_name
from foldstudio.scoring.prediction import Prediction
from foldstudio.study.planning.new_column_names import free_mark
from foldstudio.study.study import Study


def prediction_columns(study: Study, decimal_mark: str) -> Iterator[LabelColumn]:
    """Yield columns such as predicted_trees, named so that they can be read back as predictions."""
    outcome = study.data.outcome
    has_several = isinstance(outcome, Classes) and study.data.positive is None
    classes = [f"_{label}" for label in outcome.labels] if isinstance(outcome, Classes) and has_several else [""]
    for model in study.fits.models if study.fits else ():
        predictions = [one for one in model.predictions.by_labelling if one is not None]
        columns = {
            ending + label: values
            for ending, own in _side_by_side(study, predictions).items()
            for label, values in zip(classes, own, strict=True)
        }
        names = _free_names(study, exported_name(model.kind), list(columns))
        yield from (_number_column(*named, decimal_mark) for named in zip(names, columns.values(), strict=True))


def _free_names(study: Study, stem: str, endings: list[str]) -> list[str]:
    mark = free_mark(study.table, lambda mark: (stem + mark + ending for ending in endings))
    return [stem + mark + ending for ending in endings]


def _side_by_side(study: Study, predictions: Sequence[Prediction]) -> dict[str, Sequence[Floats]]:
    """Merge the labellings' predictions if no row has two, or else give each the ending of its repeat or split."""
    has_own_rows = study.plan.repeats == 1 or study.plan.repeat_of_row is not None
    if has_own_rows and np.sum([one.present for one in predictions], axis=0).max() <= 1:
        return {"": [np.fmax.reduce(parts) for parts in zip(*(one.columns for one in predictions), strict=True)]}
    mark = "_split_" if study.plan.has_column_per_split else "_r"
    return {f"{mark}{number}": one.columns for number, one in enumerate(predictions, 1)}


def _number_column(name: str, values: Floats, decimal_mark: str) -> LabelColumn:
    encoded = pa.array(values, from_pandas=True).dictionary_encode()
    texts = pc.replace_substring(encoded.dictionary.cast(pa.string()), ".", decimal_mark)
    return LabelColumn(name, encoded.indices.fill_null(-1).to_numpy(), tuple(texts.to_pylist()), holds_decimals=True)
