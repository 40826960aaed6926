"""Runs the tests for columns that give the outcome away, once for the search, the reference models and the window."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from foldstudio.audit.leaks.columns.exact_fit import MOST_TRIED, closest
from foldstudio.audit.leaks.columns.formulas import by_arithmetic, by_flags, by_threshold
from foldstudio.audit.leaks.columns.from_outcomes import made_from_outcomes
from foldstudio.audit.leaks.columns.sample import Sample, draw_sample
from foldstudio.audit.leaks.columns.single_column import Giveaway, SingleColumnTest
from foldstudio.base.arrays import Floats, Ints
from foldstudio.table.columns.roles import Columns, Role

_MOST_ROWS, _RARE_ROWS = 3_000, 300
_MOST_COLUMNS, _MOST_FORMULAS, _MOST_TARGETS = 150, 8, 6
# One column of a formula may stay, such as a start beside an end, if its own R² is below this.
_HARMLESS = 0.05
_CLAIMS = {
    by_arithmetic: "together make {}, by arithmetic that is all but exact",
    by_flags: "together settle {}, as any one of them can by itself",
    by_threshold: "together settle {}, by a threshold on their sum, difference or ratio",
}


@dataclass(frozen=True, eq=False)
class Giveaways:
    # One for each reading of the outcome that varies enough.
    tests: list[SingleColumnTest]
    found: list[Giveaway]
    # What the tests had to leave untried, as sentences.
    limits: list[str]


def giveaway_columns(columns: Columns, sample: Sample | None = None) -> tuple[str, ...]:
    """Name the columns that a model must do without, in the order of the file."""
    names = {name for one in giveaways_of(columns, sample).found for name in one.to_leave_out}
    return tuple(name for name in columns.roles if name in names)


def giveaways_of(columns: Columns, sample: Sample | None = None) -> Giveaways:
    key = (Giveaways, *columns.roles.values())
    if key not in columns.kept:
        # Arithmetic on blanks, zeros and giants gives NaN or infinity, and the tests pass over those rows.
        with np.errstate(all="ignore"):
            columns.kept[key] = _search(columns, sample or draw_sample(columns))
    known: Giveaways = columns.kept[key]
    return known


def _search(columns: Columns, sample: Sample) -> Giveaways:
    outcome = columns.data.outcome
    readings = outcome.readings() if outcome else ()
    tests = [test for reading in readings if (test := SingleColumnTest(sample, reading)).targets]
    views = list(sample.columns.views(Role.PREDICTOR, Role.LINK, Role.EARLIER_FOLDS)) if tests else []
    if not views:
        return Giveaways(tests, [], [])
    alone = {view.name: found for view in views for test in tests if (found := test.of(view))}
    test, names = tests[-1], [*(view.name for view in views), *columns.named(Role.TIME)]
    strata = test.outcome.sampling_strata[sample.rows[test.places]]
    of_each = [test.places[strata == one][:_RARE_ROWS] for one in np.unique(strata)[:_MOST_TARGETS]]
    places = test.places[np.isin(test.places, np.concatenate([test.places[:_MOST_ROWS], *of_each]))]
    values = np.fromiter((sample.columns[name].values[places] for name in names), (float, len(places)), len(names)).T
    made = made_from_outcomes(columns, test, names, values, places, _MOST_TARGETS)
    alone = {name: found for name, found in (alone | made).items() if found}
    together = {one.columns: one for one in _together(test, names, values, places, alone)}
    limits = []
    if len(names) > MOST_TRIED:
        limits.append(f"Only the {MOST_TRIED} columns that correlate best were tried as made from outcomes.")
    if len(names) > _MOST_COLUMNS:
        limits.append(f"Formulas were tried among the {_MOST_COLUMNS} columns that correlate best with the outcome.")
    if len(test.targets) > _MOST_TARGETS or len(together) >= _MOST_FORMULAS:
        limits.append(f"The search stops at {_MOST_TARGETS} classes, and at {_MOST_FORMULAS} formulas of a kind.")
    return Giveaways(tests, [*together.values(), *alone.values()], limits)


def _together(
    test: SingleColumnTest, names: list[str], values: Floats, places: Ints, alone: dict[str, Giveaway]
) -> Iterator[Giveaway]:
    """Yield formula after formula, each among the columns that the earlier ones leave."""
    sides = test.outcome.leak_targets(test.sample.rows[places])
    if not (targets := [one for one in sides if np.ptp(one.values) > 0][:_MOST_TARGETS]):
        return
    tried = closest(values, np.column_stack([one.values for one in targets]), _MOST_COLUMNS).tolist()
    sure = {name for name, one in alone.items() if one.to_leave_out}
    # A column that merely rises with the outcome, as its logarithm does, would drag innocent ones into a formula.
    order = np.argsort(targets[0].values)
    steps = np.diff(values[:, tried][order], axis=0)[np.diff(targets[0].values[order]) > 0]
    gone = sure - {names[one] for one in np.compress((steps > 0).any(axis=0) & (steps < 0).any(axis=0), tried)}
    columns, groups = test.sample.columns, test.sample.groups[places]
    amounts = [one for one in tried if columns[names[one]].is_ordered or columns[names[one]].count == 2]
    for target in targets:
        # Rows count as separate evidence only if the outcome varies within groups.
        varies = len(np.unique(groups + 1j * target.values)) > 1.2 * len(np.unique(groups))
        units = np.arange(len(groups)) if varies else groups
        of_classes = (by_flags, target.values), (by_flags, 1 - target.values), (by_threshold, target.values)
        for search, wanted in of_classes if target.is_indicator else [(by_arithmetic, target.values)]:
            for _ in range(_MOST_FORMULAS):
                left = [one for one in (tried if search is by_flags else amounts) if names[one] not in gone]
                found = search(wanted, values[:, left], units) if len(left) > 1 else []
                if not (parts := tuple(names[left[one]] for one in found)):
                    break
                to_leave_out = _breaking(test, parts, may_spare=search is not by_flags)
                if len(parts) > 1:
                    yield Giveaway(parts, to_leave_out, _CLAIMS[search], target)
                # Columns that are named alone often come in families, whose every formula would say nothing new.
                gone.update(to_leave_out or parts, sure if sure.intersection(parts) else ())


def _breaking(test: SingleColumnTest, parts: tuple[str, ...], may_spare: bool) -> tuple[str, ...]:
    """Name all of a formula's columns but the time, or but one that says nothing alone, since two still might."""
    columns = test.sample.columns
    others = tuple(name for name in parts if columns.roles[name] is not Role.TIME)
    if len(others) < len(parts) or len(parts) < 2 or not may_spare:
        return others
    harmless = [name for name in parts if test.r_squared(columns[name]) < _HARMLESS]
    spared = min(harmless, key=lambda name: np.nanmean(columns[name].values), default=None)
    return tuple(name for name in parts if name != spared)
