"""This module reads the column that scores are broken down by."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Ints, look_up
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import ROW, Noun, figure, quoted
from foldstudio.models.names import MODEL_TITLES
from foldstudio.scoring.measures.segments import Members, Segmentation
from foldstudio.study.existing_folds.labels import natural_order
from foldstudio.study.settings.settings import Settings
from foldstudio.table.cells.missing import missing_texts
from foldstudio.table.cells.spellings import spellings_of
from foldstudio.table.dataset import Dataset
from foldstudio.table.ids.nouns import ID_WORDS, entity_noun, name_words
from foldstudio.table.numbers.column import read_numbers
from foldstudio.table.profile import column_kind

_MOST_NUMBERS, _BANDS, _MOST_SEGMENTS = 30, 5, 200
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


def read_segments(data: Dataset, name: str) -> Segmentation:
    """Make a segment of each value of a column, or of each fifth of a column that holds many different numbers."""
    table, groups = data.table, data.groups
    name = table.column(name).name
    id_columns = {*groups.columns, *groups.id_names, *(one for link in groups.links for one in link.file_columns)}
    last_word, spellings = "".join(name_words(name)[-1:]), spellings_of(table, table.column(name))
    # A few region codes are categories, but hundreds of customer numbers are IDs.
    is_id = name in id_columns or last_word == "id" or (last_word in ID_WORDS and len(spellings.texts) > _MOST_NUMBERS)
    if groups.id_names == (name,) and not groups.links:
        codes, labels = _largest(groups.codes, groups.names_of(np.arange(groups.count)))
    elif not is_id and len(spellings.texts) > _MOST_NUMBERS and column_kind(table, name) == "number":
        codes, labels = _bands(data, name)
    else:
        is_missing = missing_texts(spellings.texts, table.settings)[spellings.codes]
        codes, labels = _largest(np.where(is_missing, -1, spellings.codes), spellings.texts)
    codes, labels = np.where(codes < 0, len(labels), codes), [*labels, _MISSING]
    # A value that only one group has, such as a name, identifies that group as well as its ID does.
    one_group = np.full(len(labels), -1)
    one_group[codes] = groups.codes
    is_shared = np.bincount(codes, groups.codes != one_group[codes], len(labels)) > 0
    hidden = (is_id | ~is_shared) & ~np.isin(labels, [_MISSING, _OTHERS])
    has_lone_group = (~is_shared & (one_group >= 0)).any()
    return Segmentation(name, codes, tuple(labels), hidden, _members(data) if has_lone_group else None)


def _members(data: Dataset) -> Members:
    """Find the coarsest ID that divides the groups finely, such as patients within centres, or else take the rows."""
    table, groups = data.table.with_own_memory(), data.groups
    found = [(len(table), Members(np.arange(len(table)), ROW))]
    for name in table.names:
        noun = entity_noun(name)
        if noun or "".join(name_words(name)[-1:]) in ID_WORDS:
            spellings = spellings_of(table, table.column(name))
            count = len(pc.unique(groups.codes * np.int64(len(spellings.texts)) + spellings.codes))
            if count >= _FEWEST_MEMBERS * groups.count:
                noun = noun or Noun(f"value of {quoted(name)}", f"values of {quoted(name)}")
                found.append((count, Members(spellings.codes, noun)))
    return min(found, key=lambda pair: pair[0])[1]


def _largest(codes: Ints, texts: pa.Array) -> tuple[Ints, list[str]]:
    """Keep the commonest values, in natural order, and pool any others in one last segment."""
    counts = np.bincount(codes + 1, minlength=len(texts) + 1)[1:]
    kept = np.argsort(-counts, kind="stable")[:_MOST_SEGMENTS]
    spelled = [text.strip() for text in texts.take(kept).to_pylist()]
    labels = sorted(set(spelled), key=lambda label: (natural_order(label.casefold()), label))
    places = np.full(len(texts), len(labels))
    places[kept] = [labels.index(text) for text in spelled]
    return look_up(places, codes, missing=-1), [*labels, _OTHERS]


def _bands(data: Dataset, name: str) -> tuple[Ints, list[str]]:
    values = read_numbers(data.table, name).values
    known = ~np.isnan(values)
    tops = np.unique(np.quantile(values[known], np.arange(1, _BANDS + 1) / _BANDS, method="inverted_cdf"))
    codes = np.where(known, np.searchsorted(tops, values), -1)
    ranges = ((figure(values[codes == band].min()), figure(top)) for band, top in enumerate(tops))
    return codes, [" to ".join(dict.fromkeys(ends)) for ends in ranges]
