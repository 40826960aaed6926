"""Makes the columns of numbers that are written beside the labels: predictions, and the follow-up cut for a split."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Floats
from foldstudio.base.outcomes import CENSORED_COLUMNS
from foldstudio.existing_folds.new_column_names import free_mark
from foldstudio.files.writing.new_table import LabelColumn
from foldstudio.models.names import exported_name
from foldstudio.scoring.prediction import Prediction
from foldstudio.study.planning.follow_up import censored_by_split
from foldstudio.study.study import Study


def censored_columns(study: Study) -> dict[str, dict[str, Floats]]:
    """Return each split's time and status, under names such as censored_time_split_1 that the table does not have."""
    splits = {name: known for name, _, known in censored_by_split(study.data, study.plan)}
    mark = free_mark(study.table, lambda mark: (f"{stem}_{one}{mark}" for one in splits for stem in CENSORED_COLUMNS))
    return {
        split: {f"{stem}_{split}{mark}": one for stem, one in zip(CENSORED_COLUMNS, known.as_numbers.T, strict=True)}
        for split, known in splits.items()
    }


def exported_predictions(study: Study, decimal_mark: str) -> Iterator[LabelColumn]:
    """Yield columns such as predicted_trees, named so that they can be read back as predictions."""
    outcome = study.data.outcome
    classes = [f"_{label}" for label in (outcome.predicted_labels if outcome else ())] or [""]
    for model in study.fits.models if study.fits else ():
        predictions = [one for one in model.predictions.by_labelling if one is not None]
        columns = {
            ending + label: values
            for ending, own in _side_by_side(study, predictions).items()
            for label, values in zip(classes, own, strict=True)
        }
        names = _free_names(study, exported_name(model.kind), list(columns))
        yield from (number_column(*named, decimal_mark) for named in zip(names, columns.values(), strict=True))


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


def number_column(name: str, values: Floats, decimal_mark: str) -> LabelColumn:
    encoded = pa.array(values, from_pandas=True).dictionary_encode()
    texts = pc.replace_substring(encoded.dictionary.cast(pa.string()), ".", decimal_mark)
    return LabelColumn(name, encoded.indices.fill_null(-1).to_numpy(), tuple(texts.to_pylist()), holds_decimals=True)
