"""Compares IDs that have value labels between files, whose codes need not agree: Stata's `encode` numbers afresh."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools
from foldstudio.table.cells.arrow import flags, matches
from foldstudio.table.cells.spellings import Spellings
from foldstudio.table.cells.value_labels import value_labels_of
from foldstudio.table.ids.normalise import join_look_alikes, keys_of, ranks_of
from foldstudio.table.table import Column, Table


def labels_are_ids(column: Column) -> bool:
    """Tell whether most of the column's values have a label, and each label names one code."""
    if not column.value_labels:
        return False
    texts = Spellings.of(column.cells).texts
    texts = texts.filter(pc.not_equal(texts, ""))
    unlabelled = texts.filter(value_labels_of(column, texts).is_null())
    names = pa.concat_arrays([pa.array(list(column.value_labels.values()), texts.type), unlabelled])
    return 2 * len(unlabelled) < len(texts) and len(names.unique()) == len(names)


def as_labels(column: Column) -> Column:
    """Return the column with each value's label in its place. A value without one stays."""
    spellings = Spellings.of(column.cells)
    return with_texts(column, spellings, pc.coalesce(value_labels_of(column, spellings.texts), spellings.texts))


def with_texts(column: Column, spellings: Spellings, texts: pa.Array) -> Column:
    """Return the column with another text for each of its spellings."""
    cells = pc.if_else(pc.equal(texts, ""), None, texts).cast(pa.string()).take(spellings.codes)
    return replace(column, cells=pa.chunked_array([cells]), typed=None, value_labels={})


def places_among(texts: pa.Array, others: pa.Array) -> pa.Array:
    """Give each ID's place among the others, however it is spelled, or null."""
    keys = keys_of(pa.concat_arrays([texts, others.cast(texts.type)]), exact=False)
    ids = join_look_alikes(keys, ranks_of(keys))
    ids = pa.array(ids, mask=ids < 0)
    return pc.index_in(ids[: len(texts)], ids[len(texts) :], skip_nulls=True)


def are_among(texts: pa.Array, others: pa.Array) -> Bools:
    return flags(places_among(texts, others).is_valid())


def codes_and_labels(column: Column) -> tuple[pa.Array, pa.Array]:
    labels = column.value_labels
    return pa.array(list(labels), pa.large_string()), pa.array(list(labels.values()), pa.large_string())


def labels_pass_for_codes(labelled: Column) -> bool:
    """Tell whether the labels are whole numbers, so that a number in another file could be either."""
    return bool(np.mean(matches(codes_and_labels(labelled)[1], r"\s*\d+\s*")) > 0.5)


def codes_as_labels(column: Column, labelled: Column) -> Column:
    """Put labels in place of the codes in a column that has no labels of its own, as after an export to CSV."""
    spellings, (codes, labels) = Spellings.of(column.cells), codes_and_labels(labelled)
    texts = spellings.texts
    meant = labels.take(places_among(texts, codes))
    # A number is an ID in its own right if it is a label, or if its label is there beside it.
    is_own = are_among(texts, labels) | are_among(meant.fill_null(""), texts) | flags(meant.is_null())
    return column if is_own.all() else with_texts(column, spellings, pc.if_else(is_own, texts, meant))


def comparable_ids(table: Table, column: Column) -> Column:
    """Return a column of IDs that was stacked from several files as their labels, where its codes would mislead."""
    pieces = [piece for _, piece in table.pieces(column)]
    labelled = [piece for piece in pieces if piece.value_labels]
    if not labelled or all(piece.value_labels == labelled[0].value_labels for piece in pieces):
        return column

    def as_named(piece: Column) -> Column:
        for other in () if piece.value_labels else labelled:
            piece = piece if labels_pass_for_codes(other) else codes_as_labels(piece, other)
        return as_labels(piece)

    def by_labels() -> Column:
        if len(pieces) < len(table.parts) or not all(map(labels_are_ids, labelled)):
            return column
        chunks = [chunk for piece in pieces for chunk in as_named(piece).cells.chunks]
        return replace(column, cells=pa.chunked_array(chunks), value_labels={})

    return table.remember(("IDs by label", column.name), by_labels)
