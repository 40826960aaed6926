"""A column read as classes."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.errors import InputError
from foldstudio.base.progress import report_progress
from foldstudio.base.remedy import Remedy
from foldstudio.base.variables import Classes
from foldstudio.base.words import listing, quoted
from foldstudio.table.missing import missing_texts
from foldstudio.table.spellings import matches, spellings_of
from foldstudio.table.table import Column, Table
from foldstudio.table.tidy_text import folded, replaced, trimmed

MOST_CLASSES = 100
_PLAIN_NUMBER = r"[-+]?\d{1,15}(?:[.,]\d+)?"
_POSITIVE_KEYS = ("1", "true", "yes", "y")


def class_keys(texts: pa.Array) -> pa.Array:
    """Equal for texts that name one class: Yes and " yes", or 1 and 1.0."""
    keys = folded(texts)
    is_number = pa.array(matches(keys, _PLAIN_NUMBER))
    numbers = pc.replace_substring(keys.filter(is_number), ",", ".").cast(pa.float64())
    return pc.replace_with_mask(keys, is_number, pc.add(numbers, 0.0).cast(keys.type))


def places_among(labels: Sequence[str], texts: pa.Array) -> pa.Array:
    """The place of each text's class among the labels; -1 for a text that names none."""
    return pc.index_in(class_keys(texts), class_keys(pa.array(labels, texts.type))).fill_null(-1)


def read_classes(table: Table, name: str, *ways_out: Remedy) -> Classes:
    """`ways_out` are offered if there are too many classes."""
    column = table.column(name)
    return table.remember(("classes", column.name), lambda: _read(table, column, ways_out))


def positive_class(outcome: Classes, wanted: str | None) -> int | None:
    """Of two classes: the one named, else 1, true or yes, else the rarer."""
    labels = listing([quoted(label) for label in outcome.labels])
    if len(outcome.labels) != 2:
        if wanted is None:
            return None
        raise InputError(
            f"A positive class needs an outcome with two classes, and {quoted(outcome.name)} has {labels}.",
            Remedy("Name no positive class", "positive", None),
        )
    places = places_among(outcome.labels, pa.array(_POSITIVE_KEYS if wanted is None else [wanted])).to_numpy()
    if (places >= 0).any():
        return int(places[places >= 0][0])
    if wanted is not None:
        raise InputError(
            f"{quoted(outcome.name)} has no class {quoted(wanted)}. Its classes are {labels}.",
            *(Remedy(f"Use {quoted(label)}", "positive", label) for label in outcome.labels),
        )
    return int(np.count_nonzero(outcome.codes == 1) <= np.count_nonzero(outcome.codes == 0))


def _read(table: Table, column: Column, ways_out: tuple[Remedy, ...]) -> Classes:
    report_progress(f"Reading the classes in {column.name}")
    spellings = spellings_of(table, column)
    keys = replaced(class_keys(spellings.texts), pa.array(missing_texts(spellings.texts, table.settings)), None)
    distinct = pc.unique(keys).drop_null()
    if len(distinct) > MOST_CLASSES:
        raise InputError(
            f"{quoted(column.name)} has {len(distinct):,} different values, and the limit is {MOST_CLASSES} "
            "classes. Choose another column, or merge its rare values.",
            *ways_out,
        )
    is_numeric = matches(distinct, _PLAIN_NUMBER).all()
    ordered = distinct.take(pc.sort_indices(distinct.cast(pa.float64()) if is_numeric else distinct))
    places = pc.index_in(keys, ordered).fill_null(-1).to_numpy().astype(np.int8)
    # A class goes by its commonest spelling; the alphabet settles a tie, since row order must not.
    spelled = sorted(zip(places, -spellings.counts, trimmed(spellings.texts).to_pylist(), strict=True))
    labels = {place: text for place, _, text in reversed(spelled)}
    codes = places.astype(np.int32)[spellings.codes]
    return Classes(column.name, codes, tuple(labels[place] for place in range(len(ordered))))
