"""Reads a column of fold labels as people write them."""

import re
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa

from foldstudio.base.arrays import Ints
from foldstudio.engine.plan import TEST
from foldstudio.study.existing_folds.part_words import roles_of
from foldstudio.table.cells.missing import MISSING_WORDS
from foldstudio.table.cells.spellings import Spellings
from foldstudio.table.table import Table

_NO_LABEL = {*MISSING_WORDS, "none"}
_WHOLE_NUMBER = re.compile(r"'?([+-]?\d{1,15})([.,]0+)?")


class FoldColumn(NamedTuple):
    """A column of labels, with each row's place among them or -1."""

    name: str
    codes: Ints
    labels: tuple[str, ...]
    # For one-hot columns, the rows that are marked in several. They have the first of those labels.
    twice_labelled: Ints | None = None

    @classmethod
    def read(cls, table: Table, name: str) -> Self:
        return cls(name, *read_labels(table.column(name).cells))


def read_labels(cells: pa.ChunkedArray) -> tuple[Ints, tuple[str, ...]]:
    """Each row's place among the labels, or -1, and the labels in natural order with any test part last."""
    spellings = Spellings.of(cells)
    return labels_of([_tidied(text) for text in spellings.texts.to_pylist()], spellings.codes)


def labels_of(texts: list[str], codes: Ints) -> tuple[Ints, tuple[str, ...]]:
    """As `read_labels`, for rows that are given as places among `texts`, where -1 and "" are no label."""
    roles = roles_of(filter(None, texts))
    spelled = [roles.get(text, text) for text in texts]
    by_key = {label.casefold(): label for label in sorted(spelled, reverse=True) if label}
    keys = sorted(by_key, key=natural_order)
    place = {key: position for position, key in enumerate(keys)}
    places = np.array([place.get(label.casefold(), -1) for label in [*spelled, ""]], dtype=np.int32)
    return places[codes], tuple(by_key[key] for key in keys)


def _tidied(text: str) -> str:
    text = " ".join(text.split())
    if number := _WHOLE_NUMBER.fullmatch(text):
        return str(int(number[1]))
    return "" if text.casefold() in _NO_LABEL else text


def natural_order(label: str) -> tuple[bool, str]:
    return label == TEST, re.sub(r"\d+", lambda digits: digits[0].zfill(20), label)


def relabelled(codes: Ints, labels: tuple[str, ...], wanted: tuple[str, ...]) -> Ints:
    """The codes as places in `wanted`, which holds every one of `labels`."""
    place = {label: position for position, label in enumerate(wanted)}
    return np.array([*(place[label] for label in labels), -1], dtype=np.int32)[codes]
