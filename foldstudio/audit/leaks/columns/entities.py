"""Finds the columns, other than the ID, that name an entity which several groups share."""

from dataclasses import dataclass

import numpy as np

from foldstudio.audit.leaks.columns.clustering import outcome_clustering
from foldstudio.audit.leaks.columns.ordered import OrderedColumn
from foldstudio.audit.leaks.columns.sample import Sample, named_roles
from foldstudio.audit.leaks.columns.traits import STEADY, agreement, combined, successive_pairs
from foldstudio.base.arrays import Ints, look_up
from foldstudio.base.progress import report_progress
from foldstudio.base.words import GROUP, ROW, Noun
from foldstudio.table.cells.arrow import matches
from foldstudio.table.cells.missing import missing_texts
from foldstudio.table.cells.spellings import spellings_of
from foldstudio.table.dataset import Dataset
from foldstudio.table.ids.nouns import entity_noun, name_words, names_a_place

MOST_CANDIDATES = 12
_ID_WORDS = ("id", "identifier", "uuid", "guid", "key", "mrn", "ssn", "email")
_COUNT_WORDS = ("n", "num", "count", "total", "of", "per", "at", "in", "with", "has", "is", "years")
_FEWEST_ENTITIES = 20
# A value with this many times the rows of the next commonest stands for "unknown".
_PLACEHOLDER = 20
_VALUE = Noun("value", "values")


@dataclass(frozen=True, eq=False)
class Entity:
    """Holds a column that names an entity, for all of the table's rows."""

    name: str
    noun: Noun
    # -1 for a blank, a placeholder or an excluded row.
    codes: Ints
    # Whether it has more values than there are groups. If not, `clustering` says why it matters.
    is_finer: bool
    clustering: float | None


def shared_entities(sample: Sample, ignored: tuple[str, ...]) -> tuple[list[Entity], int]:
    """Return the entities that matter, and how many more candidates there were than could be examined."""
    data = sample.data
    links = [name for link in data.groups.links for name in link.file_columns]
    columns = dict(sample.columns((*ignored, *links, *named_roles(data))))
    candidates = [name for name, column in columns.items() if _may_be_entity(sample, name, column)]
    candidates.sort(key=lambda name: (not _is_named(name), -columns[name].count))
    found = [_examine(sample, name, columns) for name in candidates[:MOST_CANDIDATES]]
    return [entity for entity in found if entity], sum(map(_is_named, candidates[MOST_CANDIDATES:]))


def _is_named(name: str) -> bool:
    """Say whether a column's name is that of an ID or of one entity, and not a count such as "children"."""
    words, noun = name_words(name), entity_noun(name)
    if not words or words[-1] in _ID_WORDS:
        return bool(words)
    if noun is None or any(word in _COUNT_WORDS for word in words[:-1]):
        return False
    return noun.many not in words or noun.one == noun.many


def _may_be_entity(sample: Sample, name: str, column: OrderedColumn) -> bool:
    # Two values are more often a yes and a no.
    if column.count < (2 if names_a_place(name) else 3) or column.kind == "date" or column.has_fractions:
        return False
    if not _is_named(name) and not _looks_like_ids(sample, column):
        return False
    codes, groups = column.codes[column.filled], sample.groups[column.filled]
    one_group = np.zeros(column.count, groups.dtype)
    one_group[codes] = groups
    return bool((one_group[codes] != groups).any())


def _looks_like_ids(sample: Sample, column: OrderedColumn) -> bool:
    """Say whether a column has many values that are no amounts, or values that each cover one run of the IDs."""
    if column.count >= max(_FEWEST_ENTITIES, sample.group_count) and column.chance_alike < 0.05:
        return True
    return _holds_runs_of_groups(sample, column)


def _holds_runs_of_groups(sample: Sample, column: OrderedColumn) -> bool:
    """Say whether the file lists the groups value by value, as it does schools within districts."""
    changes = np.flatnonzero(np.diff(column.codes))
    in_blocks = len(changes) < column.count and (sample.groups[changes] != sample.groups[changes + 1]).all()
    return bool(in_blocks and sample.data.groups.is_grouped and 10 <= column.count <= sample.group_count / 2)


def _examine(sample: Sample, name: str, columns: dict[str, OrderedColumn]) -> Entity | None:
    report_progress("Looking for other entities")
    data, column = sample.data, columns[name]
    traits = _trait_count(sample, name, columns)
    is_code = column.kind == "text" and matches(column.texts, r"\S*\d\S*").mean() > 0.9
    is_entity = _is_named(name) or traits >= (1 if is_code else 2)
    if not (is_entity or _holds_runs_of_groups(sample, column)):
        return None
    codes = _entity_codes(data, name)
    count = np.count_nonzero(np.bincount(codes + 1)[1:])
    # Where every row is a group, nothing can be finer, and any repeated person or thing is what to group by.
    # One row for each patient is no lack, unless traits show that the rows of one value are the same thing.
    is_by_row = data.groups.sizes.max() == 1 and (data.groups.noun in (GROUP, ROW) or traits >= 2)
    lacks_groups = is_by_row and not names_a_place(name) and count >= _FEWEST_ENTITIES
    is_finer = is_entity and (count > data.groups.count or lacks_groups)
    clustering = None if is_finer and traits else outcome_clustering(data, codes)
    if is_finer and not traits and clustering is None and _is_counted_within_groups(sample, column):
        return None
    if not is_finer and clustering is None:
        return None
    return Entity(name, entity_noun(name) or _VALUE, codes, bool(is_finer), clustering)


def _trait_count(sample: Sample, name: str, columns: dict[str, OrderedColumn]) -> int:
    """Count the columns that agree wherever this one does across groups, apart from mere other names for it."""
    column = columns[name]
    first, second = successive_pairs(column.codes, sample.groups, np.flatnonzero(column.filled))
    across = sample.groups[first] != sample.groups[second]
    first, second = first[across], second[across]
    return sum(
        agreement(other, first, second) >= STEADY
        and len(np.unique(combined(column.codes, other.codes))) > other.count + 1
        for other in columns.values()
        if other is not column
    )


def _is_counted_within_groups(sample: Sample, column: OrderedColumn) -> bool:
    """Say whether most groups hold the lowest value, as with visit numbers, or pupils numbered within each school."""
    holding_first = np.unique(sample.groups[column.codes == 0])
    return len(holding_first) > len(np.unique(sample.groups[column.filled])) * 0.7


def _entity_codes(data: Dataset, name: str) -> Ints:
    spellings = spellings_of(data.table, data.table.column(name))
    sizes = np.where(missing_texts(spellings.texts, data.table.settings), 0, spellings.counts)
    if len(sizes) >= _FEWEST_ENTITIES and sizes.max() >= _PLACEHOLDER * np.partition(sizes, -2)[-2]:
        sizes[sizes.argmax()] = 0
    numbers = np.where(sizes > 0, np.arange(len(sizes), dtype=np.int32), -1)
    return look_up(numbers, np.where(data.groups.included, spellings.codes, -1), missing=-1)
