"""The finding that folds differ in their outcome by more than dealing the groups at random would explain."""

import math
from collections.abc import Iterator
from statistics import NormalDist

import numpy as np

from foldstudio.audit.balance.fold_outcomes import SLACK, row_amounts
from foldstudio.audit.findings.context import PlanContext
from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.base.findings import Finding
from foldstudio.base.variables import Classes, Variable
from foldstudio.base.words import ROW, quoted, upper_first

# A fold stands out if its share of some kind of row is this many times above or below the overall share.
_RATIO = 1.5
_FALSE_ALARMS = 0.01
# With fewer rows of a kind due to a fold, the chi-squared distribution does not hold.
_FEWEST_DUE = 5
_COMMONEST_CLASSES = 10


def distorted_folds(context: PlanContext) -> Iterator[Finding]:
    """Looks at the first repeat. Time plans are passed over, since their windows cannot be evened out."""
    outcome, plan = context.data.outcome, context.plan
    if outcome is None or context.in_time_order or not plan.is_partition or len(context.balances[0].labels) < 2:
        return
    membership = plan.membership(0)
    known = outcome.known.take(membership.rows)
    rows, folds = membership.rows[known], membership.folds[known].astype(np.intp)
    sizes = np.bincount(folds, minlength=len(membership.labels))
    if np.count_nonzero(sizes) < 2:
        return
    kinds = {kind: of_kind for one in outcome.balanced for kind, of_kind in _kinds_of_row(context, one).items()}
    for kind, is_of_kind in kinds.items():
        hits = is_of_kind.take(rows)
        counts, overall = np.bincount(folds[hits], minlength=len(sizes)), float(hits.mean())
        due = sizes * overall
        if overall == 1 or due[sizes > 0].min() < _FEWEST_DUE:
            continue
        gaps = np.abs(np.log((counts + 0.5) / (due + 0.5)))
        if gaps.max() < math.log(_RATIO):
            continue
        # The rows of a group are alike and move together, so the groups are the sample.
        residuals = hits - overall
        by_unit = np.bincount(context.data.groups.codes.take(rows), residuals) if context.is_grouped else residuals
        if not _beyond_chance(counts - due, sizes, float(by_unit @ by_unit), _FALSE_ALARMS / len(kinds)):
            continue
        worst, parts = int(gaps.argmax()), plan.part_noun.many
        yield Finding(
            "distorted-folds",
            "warning",
            f"{upper_first(plan.part_named(membership.labels[worst]))} has {ROW.counted(int(counts[worst]))} "
            f"{kind}, where about {due[worst]:,.0f} would be its share. That is more than chance, and will make the "
            f"{parts}' scores differ. Unless this is meant, make stratified {parts}.",
        )
        return


def _kinds_of_row(context: PlanContext, outcome: Variable) -> dict[str, Bools]:
    """The kinds of row that every fold should have its share of, by the words that follow "rows"."""
    name = quoted(outcome.name)
    if isinstance(outcome, Classes):
        codes = np.argsort(outcome.counts, kind="stable")[-_COMMONEST_CLASSES:]
        return {f"where {name} is {quoted(outcome.labels[code])}": outcome.codes == code for code in codes}
    if amounts := context.balances[0].outcomes.amounts:
        sizes = np.abs(row_amounts(outcome))
        return {
            f"with an amount of {amounts.large_range}": sizes >= amounts.large_from * SLACK,
            f"where {name} is not 0": sizes > 0,
        }
    low, high = np.quantile(outcome.values[outcome.known], (0.2, 0.8))
    return {
        f"among the highest values of {name}": outcome.values >= high,
        f"among the lowest values of {name}": outcome.values <= low,
    }


def _beyond_chance(excess: Floats, sizes: Ints, variance: float, level: float) -> bool:
    """A chi-squared test of the folds' excess rows, by Wilson and Hilferty's approximation."""
    filled = sizes > 0
    freedom = np.count_nonzero(filled) - 1
    statistic = (excess[filled] ** 2 * sizes.sum() / sizes[filled]).sum()
    spread = 2 / (9 * freedom)
    critical = freedom * (1 - spread + NormalDist().inv_cdf(1 - level) * math.sqrt(spread)) ** 3
    return bool(variance and statistic > critical * variance)
