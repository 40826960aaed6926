"""Reads a column as classes, and chooses the positive one."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Ints, look_up
from foldstudio.base.errors import InputError
from foldstudio.base.progress import report_progress
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.variables import Classes
from foldstudio.base.words import listing, quoted
from foldstudio.table.cells.arrow import casefolded, replaced, trimmed
from foldstudio.table.cells.missing import missing_texts
from foldstudio.table.cells.spellings import spellings_of
from foldstudio.table.cells.value_labels import class_names
from foldstudio.table.numbers.decimal_mark import decimal_mark
from foldstudio.table.numbers.parsing import NumberTexts
from foldstudio.table.table import Column, Table

MOST_CLASSES = 100
_POSITIVE_KEYS = ("1", "true", "yes", "y")


def class_keys(texts: pa.Array) -> pa.Array:
    """Normalise class labels, so that Yes and " yes", or 1 and 1.0, are equal. The codes 1.1 and 1.10 differ."""
    return pc.replace_substring_regex(casefolded(texts), r"^(-?\d+)[.,]00?$", r"\1")


def places_among(classes: Classes, texts: pa.Array) -> pa.Array:
    """Find each text's class, by its label or else its stored value, with -1 for a text that names none."""
    keys, stored = class_keys(texts), [classes.stored.get(label, label) for label in classes.labels]
    places = (pc.index_in(keys, class_keys(pa.array(names, texts.type))) for names in (classes.labels, stored))
    return pc.coalesce(*places).fill_null(-1)


def read_classes(table: Table, name: str, *ways_out: Remedy) -> Classes:
    """Read a column as classes. If there are too many, the error offers the remedies in `ways_out`."""
    column = table.column(name)
    return table.remember(("classes", column.name), lambda: _read(table, column, ways_out))


def positive_class(outcome: Classes, wanted: str | None) -> int | None:
    """Choose the positive one of two classes: the one named, else 1, true or yes, else the rarer."""
    labels = listing([quoted(label) for label in outcome.labels])
    if len(outcome.labels) != 2:
        if wanted is None:
            return None
        raise InputError(
            f"A positive class needs an outcome with two classes, and {quoted(outcome.name)} has {labels}.",
            Remedy("Name no positive class", "positive", None),
        )
    # With value labels such as 1 for No and 2 for Yes, the word counts before the number.
    usual = _POSITIVE_KEYS[::-1] if outcome.stored else _POSITIVE_KEYS
    places = places_among(outcome, pa.array(usual if wanted is None else [wanted])).to_numpy()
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
    places = pc.index_in(keys, distinct).fill_null(-1).to_numpy()
    # A class goes by its commonest spelling; the alphabet settles a tie, since row order must not.
    spelled = sorted(zip(places, -spellings.counts, trimmed(spellings.texts).to_pylist(), strict=True))
    labels = {place: text for place, _, text in reversed(spelled)}
    order = _in_order(table, distinct)
    codes = look_up(np.argsort(order).astype(np.int32), places, missing=-1)
    values = tuple(labels[place] for place in order)
    if not column.value_labels:
        return Classes(column.name, codes[spellings.codes], values)
    names = class_names(column, values)
    return Classes(column.name, codes[spellings.codes], names, dict(zip(names, values, strict=True)))


def _in_order(table: Table, keys: pa.Array) -> Ints:
    """Sort classes by value if all are numbers, however they are spelled, and otherwise by the alphabet."""
    order: Ints = pc.sort_indices(keys).to_numpy().astype(np.intp)
    numbers = NumberTexts.of(keys)
    if not numbers.is_number.all():
        return order
    mark = max(numbers.marks_shown, default=None) or (numbers.two_ways.any() and decimal_mark(table)) or "."
    return order[np.argsort(numbers.values(mark)[order], kind="stable")]
