"""Finds the columns, other than the ID, that name an entity which several groups share."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from foldstudio.audit.incidence import has_several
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
from foldstudio.table.ids.patterns import IdPart, id_parts, part_codes

MOST_CANDIDATES = 12
_ID_WORDS = ("id", "identifier", "uuid", "guid", "key", "mrn", "ssn", "email")
# Headings that the English nouns miss: a person's name, and IDs such as Kundennummer, id_cliente and num_police.
_OTHER_HEADINGS = re.compile(
    r"(full ?)?(name|naam|navn|nom|nombre|nome)|id \w+|((n|nr|no|num|numero|número|cod|codigo|código|codice) (de )?)?"
    r"(kunde?n?|klant|cliente|patienten|patiënt|paciente|paziente|pacjenta|vertrags?|polis|poliza|póliza|polizza"
    r"|contrat|contrato|mitglieds?|versicherten|versicherungs(schein)?|personen|proband(en)?) ?(nummer|nr|id)?"
    r"|(patient|person|police|policen) ?(nummer|nr)|(num|numero|numéro) (de )?(client|patient|police)"
)
_COUNT_WORDS = ("n", "num", "count", "total", "of", "per", "at", "in", "with", "has", "is", "years")
_FEWEST_ENTITIES = 20
# A value with this many times the rows of the next commonest stands for "unknown".
_PLACEHOLDER = 20
# Numbers without a telling name are IDs only if the outcome clusters in them this much.
_STRONG_CLUSTERING = 0.2
_FEWEST_UNNAMED, _NEIGHBOURS = 50, 8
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
    candidates.sort(key=lambda name: (not _is_named(name), columns[name].kind != "text", -columns[name].count))
    found = [entity for name in candidates[:MOST_CANDIDATES] if (entity := _examine(sample, name, columns))]
    named = [columns[one.name] for one in found if one.is_finer and _is_named(one.name)]
    found = [one for one in found if _is_named(one.name) or not _is_trait_of_any(columns[one.name], named)]
    return found, sum(map(_is_named, candidates[MOST_CANDIDATES:]))


def entity_within_id(data: Dataset) -> tuple[IdPart, Ints] | None:
    """Return the part of an ID that is unique to each row which may name an entity, and its value in each row."""
    groups = data.groups
    if len(groups.columns) != 1 or groups.id_names != groups.columns or groups.sizes.max() > 1:
        return None
    for part in id_parts(data.table, groups.columns[0]):
        if part.groups >= _FEWEST_ENTITIES:
            codes = np.where(groups.included, part_codes(data.table, groups.columns[0], part), -1)
            if data.outcome is None or outcome_clustering(data, codes):
                return part, codes
    return None


def _is_trait_of_any(column: OrderedColumn, entities: list[OrderedColumn]) -> bool:
    """Say whether a column has one value for each of some entity, as a postcode has for each patient."""
    pairs = (successive_pairs(one.codes, one.codes, np.flatnonzero(one.filled)) for one in entities)
    return any(agreement(column, *pair) >= STEADY for pair in pairs)


def _is_named(name: str) -> bool:
    """Say whether a column's name is that of an ID or of one entity, and not a count such as "children"."""
    words, noun = name_words(name), entity_noun(name)
    if not words or words[-1] in _ID_WORDS:
        return bool(words)
    if _OTHER_HEADINGS.fullmatch(" ".join(words)):
        return True
    if noun is None or any(word in _COUNT_WORDS for word in words[:-1]):
        return False
    return noun.many not in words or noun.one == noun.many


def _may_be_entity(sample: Sample, name: str, column: OrderedColumn) -> bool:
    # Two values are more often a yes and a no.
    if column.count < (2 if names_a_place(name) else 3) or column.kind == "date" or column.has_fractions:
        return False
    if not _is_named(name) and not _looks_like_ids(sample, column):
        return False
    # A sample seldom holds both rows of an ID that repeats only now and then, so all rows must decide.
    is_left_open = sample.note is not None and (_is_named(name) or _is_serial(column))
    return is_left_open or _is_shared(column.codes, sample.groups)


def _is_shared(codes: Ints, groups: Ints) -> bool:
    """Say whether some value, other than -1, is held by two groups."""
    codes, groups = codes[codes >= 0], groups[codes >= 0]
    return bool(has_several(codes, groups, codes.max(initial=0) + 1).any())


def _is_serial(column: OrderedColumn) -> bool:
    """Say whether nearly all values are the same few letters and a number of three digits or more, as P0012 is."""
    if column.kind != "text" or column.count < _FEWEST_ENTITIES:
        return False
    texts = column.texts[:: column.count // 200 + 1]
    serials = texts.filter(matches(texts, r"\pL{1,8}[-_ #]?\d{3,}"))
    prefixes = pc.value_counts(pc.utf8_rtrim(serials, "0123456789")).field("counts").to_numpy()
    return bool(prefixes.max(initial=0) > 0.9 * len(texts))


def _clusters_as_labels(sample: Sample, column: OrderedColumn) -> bool:
    """Say whether rows of one number are alike in outcome, and those of the next numbers not, as for IDs alone."""
    if column.kind != "number" or column.count < _FEWEST_UNNAMED or np.median(column.sizes) < 3:
        return False
    codes = np.full(len(sample.data.table), -1)
    # A commonplace value, such as zero, would cluster all by itself.
    is_rare = look_up(column.sizes <= 5 * np.median(column.sizes), column.codes, missing=False)
    codes[sample.rows] = np.where(is_rare, column.codes, -1)
    own = outcome_clustering(sample.data, codes) or 0
    return own >= _STRONG_CLUSTERING and (outcome_clustering(sample.data, codes // _NEIGHBOURS) or 0) < own / 3


def _looks_like_ids(sample: Sample, column: OrderedColumn) -> bool:
    """Say whether a column has many values that are no amounts, or values that each cover one run of the IDs."""
    fewest = _FEWEST_ENTITIES if _is_by_row(sample.data) else max(_FEWEST_ENTITIES, sample.group_count)
    if column.count >= fewest and column.chance_alike < 0.05:
        return True
    return _holds_runs_of_groups(sample, column)


def _is_by_row(data: Dataset) -> bool:
    return bool(data.groups.sizes.max() == 1)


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
    # Where nothing is grouped, any category would do for a finer one, and columns that follow from it prove little.
    has_traits = traits >= (1 if is_code else 2) and (is_code or not _is_by_row(data))
    is_entity = _is_named(name) or has_traits or _is_serial(column) or _clusters_as_labels(sample, column)
    if not (is_entity or _holds_runs_of_groups(sample, column)):
        return None
    codes = _entity_codes(data, name)
    if not _is_shared(codes, data.groups.codes):
        return None
    count = np.count_nonzero(np.bincount(codes + 1)[1:])
    # Where every row is a group, nothing can be finer, and any repeated person or thing is what to group by.
    # One row for each patient is no lack, unless traits show that the rows of one value are the same thing.
    is_by_row = _is_by_row(data) and (data.groups.noun in (GROUP, ROW) or traits >= 2)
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
