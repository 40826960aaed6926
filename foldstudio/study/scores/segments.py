"""This module reads what scores are broken down by: a chosen column, the sites, and the factors."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.audit.leaks.columns.sample import draw_sample
from foldstudio.base.arrays import Bools, Ints, count_codes, has_several, look_up
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import ROW, Noun, figure, listing, quoted
from foldstudio.existing_folds.labels import natural_order
from foldstudio.models.names import MODEL_TITLES
from foldstudio.scoring.measures.segment_values import Sites
from foldstudio.scoring.measures.segments import Members, Segmentation
from foldstudio.scoring.wording import limits_text
from foldstudio.settings.settings import Settings
from foldstudio.study.fitting.left_out import why_left_out
from foldstudio.table.cells.missing import missing_texts
from foldstudio.table.cells.spellings import spellings_of
from foldstudio.table.columns.headings import Meaning, heading_of
from foldstudio.table.columns.kinds import column_kind, may_name_people
from foldstudio.table.columns.roles import Columns
from foldstudio.table.columns.view import ColumnView
from foldstudio.table.dataset import Dataset

_MOST_NUMBERS, _BANDS, _FACTOR_BANDS, _MOST_SEGMENTS = 30, 5, 10, 200
# An ID with fewer values than this in the average group, such as a ward's, is too coarse to give intervals.
_FEWEST_MEMBERS = 10
_MISSING, _OTHERS = "(missing)", "(all others)"


def segment_findings(settings: Settings) -> Iterator[Finding]:
    """Say so if segments are asked for and there is no model to score in them."""
    if settings.by and not (settings.scored_columns or settings.fit):
        yield Finding(
            "segments-need-model",
            "warning",
            f"Nothing is scored by {quoted(settings.by)}, because there is no model yet.",
            remedies=(
                Remedy("Fit the reference models", "fit", tuple(MODEL_TITLES)),
                Remedy("Choose your predictions", "prediction"),
            ),
        )


def site_findings(sites: Mapping[str, Sites], noun: Noun) -> Iterator[Finding]:
    """Warn, once for all the models, if calibration differs between sites by more than chance and enough to matter."""
    differing = [name for name, own in sites.items() if any(one.differs for one in own.pooled.values())]
    if not differing:
        return
    name = differing[0]
    key = next(key for key, one in sites[name].pooled.items() if one.differs)
    values = [value for one in sites[name].each if (value := one.figures[key].value) is not None]
    message = f"The calibration of {listing([quoted(one) for one in differing], most=3)} differs between {noun.many}. "
    message += f"For {quoted(name)}, " if len(differing) > 1 else "Its "
    message += f"{sites[name].title(key)} runs from {min(values):z,.2f} to {max(values):z,.2f}"
    if limits := sites[name].pooled[key].new_site:
        message += f", and in a new {noun.one} may be anywhere from {limits_text(*limits)}"
    advice = f"The ideal is 1. This is no leak, but recalibrate in each new {noun.one} once it has outcomes."
    yield Finding("sites-differ", "warning", f"{message}. {advice}")


def read_sites(data: Dataset) -> Segmentation:
    groups = data.groups
    names = groups.names_of(np.arange(groups.count)).to_pylist()
    order = sorted(range(groups.count), key=lambda group: natural_order(names[group].casefold()))
    labels = (*(names[group] for group in order), _MISSING)
    codes = look_up(np.argsort(order), groups.codes, missing=groups.count)
    return Segmentation(groups.noun.one, codes, labels, np.ones(len(labels), bool), _members(data))


def read_factors(columns: Columns, settings: Settings) -> Iterator[Segmentation]:
    """Segment each column that could be a predictor. One that the models were not given may show the most."""
    sample = draw_sample(columns).columns
    left_out = why_left_out(sample, settings.without(["predictor"]))
    for name in columns.roles:
        if name not in left_out:
            if sample[name].is_ordered:
                # This view is dropped after use, so that only one column's numbers are in memory.
                yield _banded(columns.data, replace(sample[name], rows=None), _FACTOR_BANDS)
            else:
                yield _by_value(columns.data, name)


def read_segments(data: Dataset, name: str) -> Segmentation:
    """Make a segment of each value of a column, or of each fifth of a column that holds many different numbers."""
    by = _by_value(data, data.table.column(name).name)
    has_lone_group = (np.bincount(by.codes) > 0) & ~_is_shared(data, by.codes, int(by.codes.max()) + 1)
    return replace(by, members=_members(data)) if has_lone_group.any() else by


def _by_value(data: Dataset, name: str) -> Segmentation:
    table, groups = data.table, data.groups
    id_columns = {*groups.columns, *groups.id_names, *(one for link in groups.links for one in link.file_columns)}
    heading, spellings, kind = heading_of(name), spellings_of(table, table.column(name)), column_kind(table, name)
    is_many = len(spellings.texts) > _MOST_NUMBERS
    # A few region codes are categories, but hundreds of customer numbers are IDs.
    seems_id = heading.names_person or (heading.may_be_id and is_many)
    is_id = name in id_columns or (table.kinds[name] == "id" if name in table.kinds else seems_id)
    if not is_id and is_many and kind == "number":
        return _banded(data, ColumnView(table, name), _BANDS)
    if groups.id_names == (name,) and not groups.links:
        codes, labels = _largest(groups.codes, groups.names_of(np.arange(groups.count)))
    else:
        is_missing = missing_texts(spellings.texts, table.settings)[spellings.codes]
        codes, labels = _largest(np.where(is_missing, -1, spellings.codes), spellings.texts)
    codes, labels = np.where(codes < 0, len(labels), codes), [*labels, _MISSING]
    # Without groups, or with finer ones, only their number tells people's names from those of categories.
    are_many_names = is_many and not (heading.is_site or heading.suggests(Meaning.TIME, Meaning.OCCASION))
    hidden = (is_id or are_many_names or may_name_people(table, name)) | ~_is_shared(data, codes, len(labels))
    return Segmentation(name, codes, tuple(labels), hidden & ~np.isin(labels, [_MISSING, _OTHERS]))


def _is_shared(data: Dataset, codes: Ints, count: int) -> Bools:
    """Mark the segments that span groups. A value that only one group has identifies it as well as its ID does."""
    return has_several(codes, data.groups.codes, count)


def _members(data: Dataset) -> Members:
    """Find the coarsest ID that divides the groups finely, such as patients within centres, or else take the rows."""
    table, groups = data.table.with_own_memory(), data.groups
    found = [(len(table), Members(np.arange(len(table)), ROW))]
    for name in table.names:
        noun = heading_of(name).noun
        if noun or heading_of(name).may_be_id:
            spellings = spellings_of(table, table.column(name))
            count = len(pc.unique(groups.codes * np.int64(len(spellings.texts)) + spellings.codes))
            if count >= _FEWEST_MEMBERS * groups.count:
                noun = noun or Noun(f"value of {quoted(name)}", f"values of {quoted(name)}")
                found.append((count, Members(spellings.codes, noun)))
    return min(found, key=lambda pair: pair[0])[1]


def _largest(codes: Ints, texts: pa.Array) -> tuple[Ints, list[str]]:
    """Keep the commonest values, in natural order, and pool any others in one last segment."""
    counts = count_codes(codes, len(texts))
    kept = np.argsort(-counts, kind="stable")[:_MOST_SEGMENTS]
    spelled = [text.strip() for text in texts.take(kept).to_pylist()]
    labels = sorted(set(spelled), key=lambda label: (natural_order(label.casefold()), label))
    places = np.full(len(texts), len(labels))
    places[kept] = [labels.index(text) for text in spelled]
    return look_up(places, codes, missing=-1), [*labels, _OTHERS]


def _banded(data: Dataset, column: ColumnView, bands: int) -> Segmentation:
    """Cut numbers or dates into bands of about as many rows. If there are few values, each is a band."""
    ordered = np.sort(column.values)[: np.count_nonzero(column.filled)]
    tops = ordered[np.append(np.diff(ordered) > 0, True)] if len(ordered) else ordered
    if is_cut := len(tops) > _MOST_NUMBERS:
        tops = np.unique(ordered[-(-len(ordered) * np.arange(1, bands + 1) // bands) - 1])
    bottoms = ordered[np.searchsorted(ordered, np.append(-np.inf, tops)[:-1], "right")]
    digits = next((count for count in range(4, 17) if len({figure(top, count) for top in tops}) == len(tops)), 17)

    def written(value: float) -> str:
        if column.kind == "number":
            # A year takes no thousands mark, nor does one of a few codes, such as 201902.
            is_plain = value == round(value) and abs(value) < (1e4 if is_cut else 1e15)
            return f"{value:z.0f}" if is_plain else figure(value, digits)
        if column.has_days:
            return str(np.datetime64(math.floor(value), "D"))
        return str(column.texts[int(column.codes[np.argmax(column.values == value)])].as_py())

    labels = [" to ".join(dict.fromkeys(map(written, ends))) for ends in zip(bottoms, tops, strict=True)]
    # Comparing with each top in turn is several times quicker than a binary search.
    small = sum((column.values > top for top in tops[:-1]), np.zeros(len(column.values), np.uint8))
    codes = np.where(column.filled, small, len(labels)).astype(np.intp)
    hidden = may_name_people(data.table, column.name) | ~_is_shared(data, codes, len(labels) + 1)
    return Segmentation(column.name, codes, (*labels, _MISSING), np.append(hidden[:-1], False), is_ordered=True)
