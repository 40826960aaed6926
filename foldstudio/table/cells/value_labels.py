"""Shows the labels that SPSS and Stata give to stored values. The cells themselves always hold those values."""

from collections import Counter
from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.table.cells.spellings import Spellings
from foldstudio.table.table import Column


def class_names(column: Column, values: Sequence[str]) -> tuple[str, ...]:
    """Return each value's label, or the value without one. A label that several share is followed by the value."""
    names = [column.value_labels.get(value, value).strip() or value for value in values]
    counts = Counter(name.casefold() for name in names)
    # A label that is another class's value would make a class that is named by a number ambiguous.
    return tuple(
        f"{name} ({value})" if name != value and (counts[name.casefold()] > 1 or name in values) else name
        for name, value in zip(names, values, strict=True)
    )


def value_labels_of(column: Column, texts: pa.Array) -> pa.Array:
    """Return the label of each of these values, or null where it has none."""
    values, labels = (pa.array(list(one), texts.type) for one in (column.value_labels, column.value_labels.values()))
    return labels.take(pc.index_in(texts, values))


def cells_with_labels(column: Column) -> pa.ChunkedArray:
    """Return the cells to show, in which a labelled value reads as "Female (2)"."""
    if not column.value_labels:
        return column.cells
    spellings = Spellings.of(column.cells)
    texts = spellings.texts.cast(pa.string())
    shown = pc.coalesce(pc.binary_join_element_wise(value_labels_of(column, texts), " (", texts, ")", ""), texts)
    return pa.chunked_array([shown.take(spellings.codes)])
