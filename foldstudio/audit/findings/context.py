"""A PlanContext is the one argument of every finder: the plan, its data, its balance and what the user asked for."""

from dataclasses import dataclass

import numpy as np

from foldstudio.audit.results import Balance
from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.base.cached import cached_property
from foldstudio.base.settings.remedy import Remedy
from foldstudio.engine.plan import Plan
from foldstudio.table.dataset import Dataset

# Leave-one-out has no fair fold to speak of, so its groups are held against that of an ordinary plan.
_ORDINARY_FOLDS = 5


@dataclass(frozen=True, eq=False)
class PlanContext:
    plan: Plan
    data: Dataset
    balances: tuple[Balance, ...]
    # Whether the plan is meant to keep groups whole.
    whole_groups: bool
    in_time_order: bool
    stratified: bool
    sized_by_weight: bool
    # Whether asking for another number of folds is open to the user.
    folds_adjustable: bool
    # The columns that hold folds, which are no part of the data itself.
    fold_columns: tuple[str, ...]
    # Whether the test part is the rows from a given time on.
    test_part_is_dated: bool = False
    # Whether the folds were evened out in size and in nothing else.
    sizes_only: bool = False

    @property
    def fold_count(self) -> int:
        return len(self.plan.labellings[0].validated) if self.plan.is_k_fold else self.plan.split_count

    @property
    def is_grouped(self) -> bool:
        return self.whole_groups and self.data.groups.is_grouped

    @cached_property
    def one_group_per_fold(self) -> bool:
        return self.plan.is_k_fold and int(self.balances[0].groups.max()) == 1 and self.whole_groups

    @cached_property
    def fair_share(self) -> float:
        """Return the share of the data that one fold, or a holdout's largest part, should have."""
        if self.one_group_per_fold:
            return 1 / min(self.fold_count, _ORDINARY_FOLDS)
        fair = self.balances[0].fair_sizes
        return float(fair.max() if self.plan.is_holdout else fair[self.plan.labellings[0].validated[0]]) / max(
            float(fair.sum()), 1e-300
        )

    @cached_property
    def group_sizes(self) -> Floats | Ints:
        data = self.data
        if self.sized_by_weight and data.exposure is not None:
            return data.groups.totals(data.exposure)
        return data.groups.sizes

    def scored_parts(self, repeat: int) -> Bools:
        """Return a mask of a repeat's parts that are ever scored, which leaves out a part that only trains."""
        if not self.plan.is_k_fold:
            return np.ones(len(self.balances[repeat].labels), dtype=bool)
        labelling = self.plan.labellings[repeat]
        scored = ~labelling.trains
        scored[labelling.validated] = True
        return scored

    def part_holding(self, group: int) -> str:
        """Name the one fold that holds all of a group, or speak of any that does if there is no such fold."""
        plan, labelling = self.plan, self.plan.labellings[0]
        codes = labelling.codes[self.data.groups.codes == group]
        if plan.is_partition and plan.repeats == 1 and codes.min() == codes.max() >= 0:
            return plan.part_named(labelling.labels[codes[0]])
        return f"any {plan.part_noun.one} that holds it whole"

    def fewer_folds(self, most: int) -> tuple[Remedy, ...]:
        """Offer to use `most` folds, if the user can change their number and that would be fewer."""
        fits = self.folds_adjustable and 2 <= most < self.fold_count
        return (Remedy(f"Use {most:,} folds", "folds", most),) if fits else ()
