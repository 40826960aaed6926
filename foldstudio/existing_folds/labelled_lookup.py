"""Brings a lookup and the data to the same terms, where either has value labels on its IDs."""

from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.table.cells.as_text import shortest_times
from foldstudio.table.cells.spellings import Spellings
from foldstudio.table.cells.value_labels import value_labels_of
from foldstudio.table.ids.column import IdColumn
from foldstudio.table.ids.labelled import (
    are_among,
    as_labels,
    codes_and_labels,
    codes_as_labels,
    labels_are_ids,
    labels_pass_for_codes,
    places_among,
    with_texts,
)
from foldstudio.table.table import Column, Table


def codes_column_name(name: str) -> str:
    """Name the column in which a lookup gives the codes of a column that it lists by label."""
    return f"{name}_value_code"


def as_listed(ids: IdColumn) -> IdColumn:
    """Return the IDs as a lookup lists them: by their labels, if each names one code."""
    if not labels_are_ids(ids.column):
        return ids
    texts = ids.spellings.texts
    labels = pc.coalesce(pc.if_else(ids.ids >= 0, value_labels_of(ids.column, texts), None), texts)
    spellings = Spellings(labels, ids.spellings.codes)
    return replace(ids, column=as_labels(ids.column), spellings=spellings, is_by_label=True)


def comparable_lookup(lookup: Table, table: Table, keys: tuple[IdColumn, ...]) -> tuple[Table, dict[str, str]]:
    """Reword the lookup's columns of these IDs and link values, so that they can be matched with `as_listed` ones.

    Also name the columns that have labels on one side only, each with the side that holds codes: "lookup" or "data".
    """
    columns = {one.name: one for one in lookup.columns}
    coded = [name for name in lookup.names if codes_column_name(name) in columns.keys() - set(table.names)]
    codes = {name: columns.pop(codes_column_name(name)) for name in coded}
    only_codes: dict[str, str] = {}
    for key in {one.name: one for one in keys if lookup.find(one.name) is not None}.values():
        earlier = lookup.column(key.name)
        if labels_are_ids(key.column):
            columns[earlier.name], is_unsure = _for_labelled_data(earlier, key.column, earlier.name in codes)
            only_codes |= {key.name: "lookup"} if is_unsure else {}
        elif earlier.name in codes or labels_are_ids(earlier):
            columns[earlier.name], is_unsure = _for_plain_data(earlier, codes.get(earlier.name), key)
            only_codes |= {key.name: "data"} if is_unsure else {}
        elif pa.types.is_timestamp(key.column.cells.type):
            spellings = Spellings.of(earlier.cells)
            columns[earlier.name] = with_texts(earlier, spellings, shortest_times(spellings.texts))
    return replace(lookup, names=tuple(columns), columns=list(columns.values())), only_codes


def _for_labelled_data(earlier: Column, now: Column, lists_labels: bool) -> tuple[Column, bool]:
    """Return the lookup's column as labels, and whether that rests on the codes having stayed the same."""
    if labels_are_ids(earlier):
        return as_labels(earlier), False
    if not labels_pass_for_codes(now):
        relabelled = codes_as_labels(earlier, now)
        return relabelled, relabelled is not earlier
    if lists_labels:
        return earlier, False
    spellings, (codes, labels) = Spellings.of(earlier.cells), codes_and_labels(now)
    meant = pc.coalesce(labels.take(places_among(spellings.texts, codes)), spellings.texts)
    fit_codes, fit_labels = (are_among(spellings.texts, one).sum() for one in (codes, labels))
    is_unsure = fit_codes >= fit_labels and not meant.equals(spellings.texts)
    return with_texts(earlier, spellings, meant) if _are_codes(fit_codes, fit_labels) else earlier, bool(is_unsure)


def _for_plain_data(earlier: Column, codes: Column | None, now: IdColumn) -> tuple[Column, bool]:
    """Return the lookup's labels if the data holds those, or else its codes, and whether the data has only codes."""
    if codes is not None:
        by_label = earlier
        by_code = Column(earlier.name, pc.coalesce(*(as_labels(one).cells for one in (codes, earlier))))
    else:
        by_label, by_code = as_labels(earlier), earlier
    fit_labels, fit_codes = (
        are_among(now.spellings.texts, Spellings.of(one.cells).texts).sum() for one in (by_label, codes or earlier)
    )
    return (by_code, not now.column.value_labels) if _are_codes(fit_codes, fit_labels) else (by_label, False)


def _are_codes(fit_codes: int, fit_labels: int) -> bool:
    """Any small number fits a code, so values count as codes only if far more of them fit codes than labels."""
    return bool(fit_codes > 2 * fit_labels)
