"""Reads a column of fold labels, in the words that people use for parts, folds and repeats."""

import re
from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa

from foldstudio.base.arrays import Ints
from foldstudio.engine.plan import TEST, TRAIN, VALIDATE
from foldstudio.table.cells.missing import MISSING_WORDS
from foldstudio.table.cells.spellings import Spellings
from foldstudio.table.columns.headings import Meaning, name_words, words_for
from foldstudio.table.table import Table

_NO_LABEL = {*MISSING_WORDS, "none"}
_WHOLE_NUMBER = re.compile(r"'?([+-]?\d{1,15})([.,]0+)?")

_DEV = "dev"
# Each part with its synonyms, in the order in which a model meets them.
_PARTS = {
    TRAIN: "train training trn modelling modeling model build fit fitting learn learning analysis estimation "
    "derivation development insample entwicklung apprentissage entrenamiento treino treinamento",
    _DEV: "dev",
    "tune": "tune tuning",
    VALIDATE: "validate validation valid val assessment assess validierung validacion validación validação",
    "eval": "eval evaluation",
    TEST: "test testing tst prueba teste",
    "holdout": "holdout heldout outofsample oos",
    "oot": "oot outoftime",
}
_PART_OF = {word: part for part, words in _PARTS.items() for word in words.split()}
_FINAL = (TEST, "holdout", "oot")
_FILLERS = frozenset({"set", "sample", "data", "cohort", "part", "is", "in", "flag"})

REPEAT_LABEL = re.compile(rf"(?:{'|'.join(sorted(words_for(Meaning.REPEAT)))}|r)[\W_]*(\d{{1,9}})", re.IGNORECASE)
FOLD_LABEL = re.compile(r"(?:fold|split|cv|f)[\W_]*\d+", re.IGNORECASE)
_FOLD_IN_REPEAT = (
    re.compile(rf"(?P<fold>{FOLD_LABEL.pattern})[\W_]*(?P<repeat>{REPEAT_LABEL.pattern})", re.IGNORECASE),
    re.compile(rf"(?P<repeat>{REPEAT_LABEL.pattern})[\W_]*(?P<fold>{FOLD_LABEL.pattern})", re.IGNORECASE),
)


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


def part_meant_by(text: str) -> str | None:
    """The part that a text such as "Hold-out", "Training set", "1_Training" or "is_test" names."""
    if re.search(r"\d", re.sub(r"^\d[\W_]+", "", text)):
        return None
    words = name_words(text)
    return _PART_OF.get("".join(words)) or _PART_OF.get("".join(word for word in words if word not in _FILLERS))


def roles_of(labels: Iterable[str]) -> dict[str, str]:
    """Train, validate or test, for each of one column's labels that names a part.

    The company decides: "dev" trains where nothing else does, and of "test" and "holdout" the first validates.
    """
    parts = {label: part_meant_by(label) for label in labels}
    if sum(part is None for part in parts.values()) > 1:
        # Among the names of folds, such as sites, a word like "Build" is one more name.
        parts = {one: part for one, part in parts.items() if part in _FINAL or one.casefold().startswith(TRAIN)}
        return {label: TRAIN if part == TRAIN else TEST for label, part in parts.items() if part}
    present = [part for part in _PARTS if part in parts.values()]
    roles = {part: TRAIN if part == TRAIN else TEST if part in _FINAL else VALIDATE for part in present}
    if len(present) > 1 and present[0] in (TRAIN, _DEV) and all(parts.values()):
        roles[present[0]] = TRAIN
        if len(present) > 2:
            roles |= {present[1]: VALIDATE, **dict.fromkeys(present[2:], TEST)}
    return {label: roles[part] for label, part in parts.items() if part}


def fold_and_repeat(label: str) -> tuple[str, str] | None:
    """The two halves of a label such as caret's "Fold1.Rep2"."""
    found = next(filter(None, (pattern.fullmatch(label) for pattern in _FOLD_IN_REPEAT)), None)
    return (found["fold"], found["repeat"]) if found else None
