"""Reads a column of fold labels as people write them."""

import re

import numpy as np
import pyarrow as pa

from foldstudio.base.arrays import Ints
from foldstudio.engine.plan import TEST, TRAIN, VALIDATE
from foldstudio.table.missing import MISSING_WORDS
from foldstudio.table.spellings import Spellings

_NO_LABEL = {*MISSING_WORDS, "none"}
_ROLES = {
    **dict.fromkeys((TRAIN, "training"), TRAIN),
    **dict.fromkeys((VALIDATE, "validation", "valid", "val", "dev", "eval", "evaluation"), VALIDATE),
    **dict.fromkeys((TEST, "testing", "holdout", "hold-out"), TEST),
}
_WHOLE_NUMBER = re.compile(r"'?([+-]?\d{1,15})([.,]0+)?")


def read_labels(cells: pa.ChunkedArray) -> tuple[Ints, tuple[str, ...]]:
    """Each row's place among the labels, or -1, and the labels in natural order with any test part last."""
    spellings = Spellings.of(cells)
    spelled = [_tidied(text) for text in spellings.texts.to_pylist()]
    by_key = {label.casefold(): label for label in sorted(spelled, reverse=True) if label}
    keys = sorted(by_key, key=_natural_order)
    place = {key: position for position, key in enumerate(keys)}
    places = np.array([place.get(label.casefold(), -1) for label in spelled], dtype=np.int32)
    return places[spellings.codes], tuple(by_key[key] for key in keys)


def _tidied(text: str) -> str:
    text = " ".join(text.split())
    if number := _WHOLE_NUMBER.fullmatch(text):
        return str(int(number[1]))
    return "" if text.casefold() in _NO_LABEL else _ROLES.get(text.casefold(), text)


def _natural_order(label: str) -> tuple[bool, str]:
    return label == TEST, re.sub(r"\d+", lambda digits: digits[0].zfill(20), label)


def relabelled(codes: Ints, labels: tuple[str, ...], wanted: tuple[str, ...]) -> Ints:
    """The codes as places in `wanted`, which holds every one of `labels`."""
    place = {label: position for position, label in enumerate(wanted)}
    return np.array([*(place[label] for label in labels), -1], dtype=np.int32)[codes]
