"""Finds the columns by which rows of different groups may share a shock, such as the period or the agent."""

from collections.abc import Iterator, Sequence

from foldstudio.audit.leaks.columns.clustering import Clusters
from foldstudio.audit.leaks.columns.entities import MANY_VALUES, find_entities
from foldstudio.audit.leaks.columns.sample import Sample, draw_sample
from foldstudio.base.arrays import Floats, Ints, has_several
from foldstudio.scoring.uncertainty.margins import Crossing
from foldstudio.table.columns.headings import Meaning
from foldstudio.table.columns.roles import Columns, Role
from foldstudio.table.columns.view import ColumnView

# Fewer values than this are all that there are, like the sexes, and no sample of periods or agents.
_FEWEST_VALUES = 5
# A few visits, rounds or grades are a design, whereas a year of months is a sample.
_FEWEST_OCCASIONS = 12
# Clustering by a column that does not matter costs little, so weak evidence will do.
_SIGNIFICANCE = 0.05


def find_crossings(columns: Columns, errors: Sequence[Floats] = ()) -> Iterator[Crossing]:
    """Yield the plan's time, or else any period that divides groups, and any entity that groups share.

    `errors` holds each model's error in each row of the table, or NaN.
    """
    times, groups, sample = columns.data.times, columns.data.groups.codes, draw_sample(columns)
    if times:
        yield Crossing(times.name, times.ranks, is_time=True)
    entities = {one.name: one for one in find_entities(sample, sample.groups)[0] if not one.column.heading.is_category}
    yield from (Crossing(name, one.codes) for name, one in entities.items() if one.count >= _FEWEST_VALUES)
    for column in columns.views(Role.PREDICTOR):
        if column.name in entities or column.heading.is_category:
            continue
        drawn = sample.columns[column.name]
        if drawn.kind == "date" or column.heading.suggests(Meaning.TIME, Meaning.OCCASION):
            # A date of birth is no period.
            if not times and _is_period(drawn) and _varies(column.codes, groups):
                yield Crossing(column.name, column.codes, column.is_ordered)
        elif drawn.kind == "category" and drawn.count >= MANY_VALUES:
            if _varies(groups, column.codes):
                yield Crossing(column.name, column.codes)
        elif _errors_cluster(sample, drawn, errors):
            yield Crossing(column.name, column.codes)


def _errors_cluster(sample: Sample, column: ColumnView, errors: Sequence[Floats]) -> bool:
    """Say whether a model errs alike in groups that share a value, and not just smoothly along a scale."""
    if column.has_fractions or column.count < _FEWEST_OCCASIONS:
        return False
    clusters = Clusters(column.codes, sample.groups, may_be_scale=column.is_ordered)
    return any(clusters.correlation(one[sample.rows], _SIGNIFICANCE / len(errors)) for one in errors)


def _is_period(column: ColumnView) -> bool:
    is_dated = column.kind == "date" or column.heading.suggests(Meaning.TIME)
    return not column.has_fractions and column.count >= (_FEWEST_VALUES if is_dated else _FEWEST_OCCASIONS)


def _varies(codes: Ints, within: Ints) -> bool:
    """Say whether any rows that share a value of `within` differ in their codes."""
    known = (codes >= 0) & (within >= 0)
    return bool(has_several(within[known], codes[known], within.max() + 1).any())
