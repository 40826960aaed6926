"""Reads a column as classes, and chooses the positive ones."""

from dataclasses import replace
from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Ints, look_up
from foldstudio.base.errors import InputError
from foldstudio.base.outcomes import ClassOutcome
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
NO, YES = ("0", "false", "no", "n"), ("1", "true", "yes", "y")
# Beyond this many, the classes that make up the event, or the rest, are not spelled out in its label.
_MOST_IN_LABEL = 3
_MOST_LISTED = 8


def class_keys(texts: pa.Array) -> pa.Array:
    """Normalise a column's labels, so that Yes and " yes", or 1 and 1.0, are equal. The codes 1.1 and 1.10 differ.

    Y, Yes, true and 1 are equal too, if the column holds nothing but such words and their opposites.
    """
    keys = _folded(texts)
    answers = _answers(keys)
    is_mixed = answers.null_count == keys.null_count and pc.count_distinct(keys).as_py() > 2
    return answers if is_mixed and pc.count_distinct(answers).as_py() == 2 else keys


def _folded(texts: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(casefolded(texts), r"^(-?\d+)[.,]00?$", r"\1")


def _answers(keys: pa.Array) -> pa.Array:
    """Return "0" for a word for no, "1" for a word for yes, and null for any other."""
    meanings = pa.array(["0"] * len(NO) + ["1"] * len(YES), keys.type)
    return meanings.take(pc.index_in(keys, pa.array(NO + YES, keys.type)))


def classes_named(classes: Classes, texts: pa.Array) -> pa.Array:
    """Find each text's class, by its label, its stored value or its meaning, with -1 for a text that names none."""
    keys, stored = _folded(texts), [classes.stored.get(label, label) for label in classes.labels]
    labels, values = (_folded(pa.array(names, texts.type)) for names in (classes.labels, stored))
    places = [pc.index_in(keys, labels), pc.index_in(keys, values)]
    if not classes.stored and set(_answers(labels).to_pylist()) == {"0", "1"}:
        places.append(pc.index_in(_answers(keys), _answers(labels)))
    return pc.coalesce(*places).fill_null(-1)


def read_classes(table: Table, name: str, *ways_out: Remedy) -> Classes:
    """Read a column as classes. If there are too many, the error offers the remedies in `ways_out`."""
    column = table.column(name)
    return table.remember(("classes", column.name), lambda: _read(table, column, ways_out))


def with_positive(classes: Classes, wanted: tuple[str, ...]) -> ClassOutcome:
    """Make an outcome of classes. Those in `wanted` are the event, and all others are not."""
    outcome = ClassOutcome(classes.name, classes.codes, classes.labels, classes.stored)
    if not wanted:
        return replace(outcome, positive=usual_positive(classes)) if len(classes.labels) == 2 else outcome
    places = classes_named(classes, pa.array(wanted)).to_numpy()
    name, labels = quoted(classes.name), listing([quoted(label) for label in classes.labels], most=_MOST_LISTED)
    choices = (Remedy(f"Use {quoted(label)}", "positive", label) for label in classes.labels[:_MOST_LISTED])
    if places.min() < 0:
        raise InputError(f"{name} has no class {quoted(wanted[places.argmin()])}. Its classes are {labels}.", *choices)
    is_event = np.isin(np.arange(len(classes.labels)), places)
    if is_event.all():
        raise InputError(
            f"Every class of {name} is named as positive: {labels}. At least one has to be left as the other side.",
            Remedy("Name no positive class", "positive", None),
        )
    if len(classes.labels) == 2:
        return replace(outcome, positive=int(places[0]))
    event, rest = (tuple(compress(classes.labels, side)) for side in (is_event, ~is_event))
    event_label = listing(event, most=_MOST_IN_LABEL, last="or")
    rest_label = listing(rest, last="or") if len(rest) <= _MOST_IN_LABEL else f"not {event_label}"
    codes = look_up(is_event.astype(np.int32), classes.codes, missing=-1)
    return ClassOutcome(classes.name, codes, (rest_label, event_label), {}, 1, classes, event)


def usual_positive(classes: Classes) -> int:
    """Choose the positive one of two classes: 1, true or yes, or else the rarer."""
    # With value labels such as 1 for No and 2 for Yes, the word counts before the number.
    places = classes_named(classes, pa.array(YES[::-1] if classes.stored else YES)).to_numpy()
    return int(places[places >= 0][0]) if (places >= 0).any() else int(classes.counts[1] <= classes.counts[0])


def _read(table: Table, column: Column, ways_out: tuple[Remedy, ...]) -> Classes:
    report_progress(f"Reading the classes in {column.name}")
    spellings = spellings_of(table, column)
    present = replaced(spellings.texts, pa.array(missing_texts(spellings.texts, table.settings)), None)
    keys = class_keys(present)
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
