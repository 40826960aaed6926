"""Finds what the table names beside its groups: patients above admissions, sites, a speaker inside a file's name."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import scipy

from foldstudio.audit.incidence import group_fold_pairs
from foldstudio.audit.leaks.columns.clustering import Clusters, may_cluster
from foldstudio.audit.leaks.columns.sample import Sample, draw_sample
from foldstudio.audit.leaks.columns.targets import outcome_targets
from foldstudio.audit.leaks.columns.traits import combined
from foldstudio.base.arrays import Floats, Ints, count_codes, look_up
from foldstudio.base.cached import cached_property
from foldstudio.base.progress import report_progress
from foldstudio.table.cells.arrow import matches
from foldstudio.table.cells.missing import missing_texts
from foldstudio.table.cells.spellings import spellings_of
from foldstudio.table.columns.headings import Meaning
from foldstudio.table.columns.roles import Columns, Role
from foldstudio.table.columns.view import ColumnView
from foldstudio.table.dataset import Dataset
from foldstudio.table.ids.column import read_id_column
from foldstudio.table.ids.patterns import IdPart, part_codes, parts_of

# The chance that the tests take anything for an entity in a table that has none. Bonferroni's rule shares it out.
_FALSE_ALARMS = 0.01
# Fewer values are levels, such as a treatment's, unless the heading says otherwise.
MANY_VALUES, FEWEST_CODES = 20, 8
_FEW_VISITS = 3
# The intraclass correlation that shows an entity: a weak one of the outcome will do for a code.
WEAK, _STRONG = 0.05, 0.5
# A value with this many times the rows of the next commonest stands for "unknown", or for "none".
_PLACEHOLDER = 10
_COMMONPLACE = 3
# The least share of their range that the middle half of evenly spread numbers takes.
_EVEN_SPREAD = 0.4
# These bound the time.
_MOST_ENTITIES, _MOST_TEXTS, _MOST_TRAITS, _WIDE = 12, 5, 12, 50


@dataclass(frozen=True, eq=False)
class Entity:
    """Holds a column, or a part of its texts, whose values may each name a person, a thing or a site."""

    data: Dataset
    column: ColumnView
    part: IdPart | None
    # The value in each of the sample's rows.
    labels: Ints
    # Whether the user, the heading or the form of the values calls it an ID.
    is_declared: bool
    # The intraclass correlation of the outcome in it, or 0 if that may be chance.
    clustering: float = 0.0
    # Whether the outcome or another column shows that the rows of one value are alike.
    is_shown: bool = False

    @property
    def name(self) -> str:
        return self.column.name if self.part is None else f"{self.column.name} (part)"

    @cached_property
    def is_code(self) -> bool:
        """Whether its values have digits, and are no plain words."""
        if self.part is not None:
            return _has_digits(pa.array([self.part.example]))
        return self.column.is_ordered or _has_digits(self.column.texts[:100])

    @cached_property
    def codes(self) -> Ints:
        """Number the value in each of the table's rows, with -1 for a blank, a placeholder or an excluded row."""
        table, name = self.data.table, self.column.name
        if self.part is not None:
            codes = part_codes(table, name, self.part)
        elif len(spellings_of(table, table.column(name)).texts) == len(table):
            codes = np.arange(len(table))
        else:
            ids = read_id_column(table, name)
            codes = np.where(missing_texts(ids.spellings.texts, table.settings), -1, ids.ids)[ids.spellings.codes]
        return _without_placeholder(np.where(self.data.groups.included, codes, -1))

    @cached_property
    def count(self) -> int:
        return int(np.count_nonzero(count_codes(self.codes)))

    @cached_property
    def groups_each(self) -> float:
        """This is the mean number of groups that hold one value."""
        filled, groups = self.codes >= 0, self.data.groups
        pairs, _ = group_fold_pairs(groups.codes[filled], self.codes[filled], groups.count, self.codes.max() + 1)
        return len(pairs) / max(self.count, 1)


def other_entities(columns: Columns) -> list[Entity]:
    """List the entities and sites that several groups share, suspicious or not, the likeliest first."""
    sample = draw_sample(columns)
    return find_entities(sample, sample.groups)[0]


def find_entities(sample: Sample, units: Ints) -> tuple[list[Entity], int]:
    """Return the entities, and the number of columns that may hold one but were too many to examine.

    `units` numbers the sample's rows so that those of one number are no separate evidence.
    """
    views = list(sample.columns.views(Role.GROUP, Role.PREDICTOR))
    texts = [one for one in views if one.kind in ("id", "text") and one.count >= MANY_VALUES]
    texts = sorted((one for one in texts if one.is_group or _is_nearly_unique(one)), key=lambda one: not one.is_group)
    targets = _targets(sample)
    worth = [one for one in views if len(views) <= _WIDE or _passes_screen(one, targets)]
    candidates = [*_whole_columns(sample, worth), *_parts(sample, texts[:_MOST_TEXTS])]
    level = _FALSE_ALARMS / 2 / max(len(candidates) + len(views) - len(worth), 1)
    tested = (_tested(units, one, targets, views, level) for one in candidates)
    found = [one for one in tested if one.is_declared or one.is_shown]
    found.sort(key=lambda one: (not one.is_declared, one.column.is_ordered, -round(one.clustering, 1)))
    entities: list[Entity] = []
    for one in found[:_MOST_ENTITIES]:
        is_trait = not one.is_declared and any(_follows_from(one, other) for other in entities)
        if not is_trait and one.count > 1 and one.groups_each > 1:
            entities.append(one)
    return entities, len(found[_MOST_ENTITIES:]) + len(texts[_MOST_TEXTS:])


def _passes_screen(column: ColumnView, targets: list[Floats]) -> bool:
    """Of a wide table's plain numbers, only those are tested whose values explain some of the outcome."""
    if not column.is_ordered or column.heading.names_entity:
        return True
    is_many = not column.has_fractions and column.count >= MANY_VALUES
    return is_many and any(may_cluster(values, column.codes) for values in targets)


def _whole_columns(sample: Sample, views: list[ColumnView]) -> Iterator[Entity]:
    for column in views:
        chosen = column.table.kinds.get(column.name)
        if column.is_group or chosen in ("number", "text") or column.kind == "date" or column.has_fractions:
            continue
        if chosen != "id" and column.heading.is_name_beside_id(column.table.names):
            continue
        # "MPG.city" measures something in a city.
        is_measure = column.is_ordered and column.heading.is_category and len(column.heading.stem) > 1
        # A "Claim" of two values says whether there was one.
        is_flag = column.count <= 2 and not column.heading.is_site
        is_id = (column.heading.names_entity and not (is_measure or is_flag)) or (
            chosen is None and _are_issued(column)
        )
        is_declared = chosen == "id" or (is_id and not _are_namesakes(column))
        labels = column.codes
        if is_declared:
            yield Entity(sample.data, column, None, _without_placeholder(labels), is_declared)
        elif len(repeated := column.sizes[column.sizes > 1]) >= MANY_VALUES:
            # A commonplace value, such as a count of zero, would cluster all by itself.
            is_usual = column.sizes <= _COMMONPLACE * np.median(repeated)
            if np.count_nonzero(is_usual & (column.sizes > 1)) >= MANY_VALUES:
                labels = np.where(look_up(is_usual, labels, missing=False), labels, -1)
                yield Entity(sample.data, column, None, labels, is_declared)


def _parts(sample: Sample, texts: list[ColumnView]) -> Iterator[Entity]:
    for column in texts:
        report_progress("Looking for other entities")
        for part, values in parts_of(column.texts, FEWEST_CODES):
            is_stem = column.is_group and _is_stem(sample, column, part, values)
            yield Entity(sample.data, column, part, look_up(values, column.codes, missing=-1), is_stem)


def _is_stem(sample: Sample, ids: ColumnView, part: IdPart, values: Ints) -> bool:
    """Say whether what follows the part merely counts: a few visits or endorsements, or else one thing's rows."""
    endings = pc.dictionary_encode(pc.replace_substring_regex(ids.texts, part.pattern, "", max_replacements=1))
    count = len(endings.dictionary)
    make_the_id = len(np.unique(combined(values, endings.indices.to_numpy()))) == ids.count
    if not part.pattern.startswith("^") or not _has_digits(pa.array([part.example])) or not make_the_id:
        return False
    if count < MANY_VALUES and ids.count <= _FEW_VISITS * part.groups:
        return True
    # An outcome would show whether those rows are alike.
    return sample.data.outcome is None and _is_nearly_unique(ids) and count <= part.groups


def _tested(units: Ints, one: Entity, targets: list[Floats], views: list[ColumnView], level: float) -> Entity:
    """Measure how alike the groups that share a value are: in the outcome, and for a code in the other columns too."""
    report_progress("Looking for other entities")
    alike = Clusters(one.labels, units, may_be_scale=not one.is_declared).correlation
    in_outcome = max((alike(values, level / len(targets)) for values in targets), default=0.0)
    is_amount = one.is_code and _may_be_amount(one)
    is_shown = in_outcome >= _STRONG or (in_outcome >= WEAK and one.is_code and not is_amount)
    # A word brings others with it, as a given name does a sex, without naming anything. So does an amount that was
    # worked out from them, unless the outcome follows it too.
    if one.is_code and not is_shown and not (is_amount and targets and not in_outcome):
        others = (other for other in views if other is not one.column and other.kind in ("number", "date", "category"))
        found = [alike(_ranks(other), level / _MOST_TRAITS) for other in islice(others, _MOST_TRAITS)]
        # One other column may be the same amount in other units.
        is_shown = sum(each >= _STRONG for each in found) > (one.column.is_ordered and not one.is_declared)
    return replace(one, clustering=in_outcome, is_shown=is_shown)


def _may_be_amount(one: Entity) -> bool:
    """Say whether numbers are times, or bunch within their range as amounts do. Issued numbers spread evenly."""
    if one.is_declared or one.part is not None or not one.column.is_ordered:
        return False
    if one.column.heading.suggests(Meaning.AGE, Meaning.TIME, Meaning.OCCASION):
        return True
    lowest, lower, upper, highest = np.nanpercentile(one.column.values, [0, 25, 75, 100])
    return bool(upper - lower < _EVEN_SPREAD * (highest - lowest))


def _targets(sample: Sample) -> list[Floats]:
    """Give each side of the outcome in the sample's rows, with NaN where it is not known."""
    if (outcome := sample.data.outcome) is None:
        return []
    known = outcome.known[sample.rows]
    places = np.where(known, np.cumsum(known) - 1, -1)
    targets = outcome_targets(outcome, sample.rows[known], np.ones(known.sum()))
    return [look_up(one.values.astype(float), places, np.nan) for one in targets if not one.is_total]


def _ranks(column: ColumnView) -> Floats:
    return look_up(np.cumsum(column.sizes) - column.sizes / 2, column.codes, np.nan)


def _follows_from(one: Entity, other: Entity) -> bool:
    """Say whether it has one value for each of another entity, as a postcode has for each patient."""
    filled = (one.labels >= 0) & (other.labels >= 0)
    owners, _ = group_fold_pairs(other.labels[filled], one.labels[filled], other.labels.max() + 1, one.labels.max() + 1)
    return bool(len(owners) == len(np.unique(owners)) < np.count_nonzero(filled) / 1.1)


def _is_nearly_unique(column: ColumnView) -> bool:
    return bool(2 * column.count > column.filled.sum())


def _has_digits(texts: pa.Array) -> bool:
    return bool(len(texts) and matches(texts, r"\S*\d\S*").mean() > 0.9)


def _are_issued(column: ColumnView) -> bool:
    """Say whether the values are codes that were given out, such as P0012 or a file's path, and so never coincide."""
    if column.is_ordered or column.count < MANY_VALUES:
        return False
    texts = column.texts[:: column.count // 200 + 1]
    form = r"\S*\pL\S*\d\S*" if _is_nearly_unique(column) else r"\pL{1,8}[-_ #]?\d{3,}"
    return bool(matches(texts, form).mean() > 0.9)


def _are_namesakes(column: ColumnView) -> bool:
    """Say whether names repeat hardly more often than their first and last words would meet by chance."""
    if column.is_ordered or not column.heading.suggests(Meaning.NAME) or _has_digits(column.texts[:100]):
        return False
    expected = column.filled.sum() ** 2 / 2
    for others in (r"\s.*", r".*\s"):
        words = pc.value_counts(pc.replace_substring_regex(column.texts, others, "")).field("counts").to_numpy()
        expected *= (words @ (words - 1) + 1) / max(column.count * (column.count - 1), 1)
    # Given names and surnames go together, which makes namesakes a few times as common.
    return bool(scipy.special.pdtrc(column.sizes @ (column.sizes - 1) // 2 - 1, 4 * expected) > _FALSE_ALARMS)


def _without_placeholder(codes: Ints) -> Ints:
    sizes = count_codes(codes)
    if np.count_nonzero(sizes) >= MANY_VALUES and sizes.max() >= _PLACEHOLDER * np.partition(sizes, -2)[-2]:
        return np.where(codes == sizes.argmax(), -1, codes)
    return codes
