"""A table, its settings, the plan and the audit: the one value that every front shows and exports."""

from copy import copy
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Literal, TypeAlias

from foldstudio.audit.balance.imbalance import measure_balance, measure_splits
from foldstudio.audit.findings import plan_findings
from foldstudio.audit.findings.context import PlanContext
from foldstudio.audit.leaks.adopted import with_adopted
from foldstudio.audit.leaks.outcomes import Leaks, SearchOutcome, with_dismissals
from foldstudio.audit.results import Balance, Check, SplitSizes
from foldstudio.base.cached import cached_property
from foldstudio.base.findings import Finding, worst_first
from foldstudio.base.settings.declaration import Stage
from foldstudio.engine.methods import METHODS
from foldstudio.engine.plan import Plan
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.results import Scores
from foldstudio.settings.applicability import with_open_remedies
from foldstudio.settings.cover import CoverSettings
from foldstudio.settings.settings import Settings
from foldstudio.study.choices import Choices
from foldstudio.study.columns_in_use import columns_of
from foldstudio.study.fingerprint import fingerprint
from foldstudio.study.fitting.results import Fits
from foldstudio.study.leaks import SearchMemory, search_for_leaks, with_usable_remedies
from foldstudio.study.planning.follow_up import follow_up_findings
from foldstudio.study.planning.plan import random_reference
from foldstudio.study.scores.findings import opened_test_findings
from foldstudio.study.scores.group_events import group_event_findings
from foldstudio.study.scores.readings import rate_findings
from foldstudio.study.scores.score import score_study
from foldstudio.study.scores.segments import segment_findings
from foldstudio.table.columns.roles import Columns
from foldstudio.table.dataset import Dataset
from foldstudio.table.table import Table

Verdict: TypeAlias = Literal["passed", "suspect", "failed"]
# The cached values that depend on more than the folds.
_LAST_STAGE_READ = {
    "scores": Stage.SCORES,
    "findings_before_search": Stage.SCORES,
    "leaks": Stage.VERDICT,
    "findings": Stage.VERDICT,
}


@dataclass(frozen=True, eq=False)
class Study:
    """The checks have run. The rest is worked out when first asked for, so ask off the GUI thread."""

    settings: Settings
    choices: Choices
    data: Dataset
    plan: Plan
    # One per labelling: the columns to write, or the audited ones, whose sources are `plan.read_from`.
    column_names: tuple[str, ...]
    checks: tuple[Check, ...]
    origin: Literal["made", "audited", "stored"]
    planning_findings: tuple[Finding, ...] = ()
    # A reopened project's, which its signed report shows.
    saved_fingerprint: str | None = None
    # The earlier lookup's `absent_hash` when the folds were made, to notice a file that was replaced since.
    lookup_hash: str | None = None
    # None until the reference models are attached, so nothing that reads a study ever waits for a fit.
    fits: Fits | None = None
    _search: SearchMemory = field(default_factory=SearchMemory, init=False, repr=False)

    @property
    def table(self) -> Table:
        return self.data.table

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)

    @property
    def verdict(self) -> Verdict:
        """Only a failed check fails the folds. An open suspicion, or a search that broke off, makes them suspect."""
        return "failed" if not self.passed else "passed" if self.leaks.is_clear else "suspect"

    @cached_property
    def leaks(self) -> Leaks:
        """This is the result of every search for a leak that the ID hides, with the user's dismissals applied."""
        outcomes = tuple(with_usable_remedies(outcome, self.settings) for outcome in self.searched)
        return with_dismissals(with_adopted(outcomes, self.findings_before_search), self.settings.dismiss)

    @property
    def searched(self) -> tuple[SearchOutcome, ...]:
        """This is the slow part of `leaks`, which needs no other finding and so can be worked out beside them."""
        if self._search.outcomes is None:
            self._search.outcomes = search_for_leaks(self.plan_context, self.columns, self.settings, self._search)
        return self._search.outcomes

    @property
    def has_scored_test_part(self) -> bool:
        """Whether a score on the test part has been worked out, and so may have been seen."""
        return self._scoring.score_test and "scores" in vars(self)

    @property
    def awaits_ladder(self) -> bool:
        return self.fits is not None and self.fits.ladder is None

    @property
    def _scoring(self) -> Settings:
        """The test part stays closed while the only models to score on it are not fitted."""
        waits = self.settings.fit and self.fits is None and not self.settings.scored_columns
        return replace(self.settings, score_test=False) if waits else self.settings

    def with_settings(self, settings: Settings, **fields: object) -> "Study":
        """Return the same folds under other settings of later stages, keeping all that the change does not outdate."""
        stage = settings.first_change(self.settings)
        assert stage > Stage.PLAN
        if stage == Stage.SEARCH:
            fields["_search"] = SearchMemory()
        if stage < Stage.SCORES:
            fields["fits"] = None
        return self._with(stage, settings=settings, **fields)

    def with_cover(self, cover: CoverSettings) -> "Study":
        """Return this study with another title, author and note for its report."""
        return self.with_settings(replace(self.settings, **vars(cover)))

    def with_fits(self, fits: Fits) -> "Study":
        """Return this study with its reference models, keeping all that has been worked out and does not show them."""
        return self._with(Stage.SCORES, fits=fits)

    def with_searches_of(self, other: "Study") -> "Study":
        """Return this study with the work of the searches that do not look at the folds, from one of the same data."""
        return self._with(Stage.SEARCH, _search=SearchMemory(other._search.kept))

    def _with(self, outdated: Stage, **fields: object) -> "Study":
        """Copy the study with other fields. Unlike `replace`, this keeps the cached values of earlier stages."""
        study = copy(self)
        vars(study).update(fields)
        for name, stage in _LAST_STAGE_READ.items():
            if stage >= outdated:
                vars(study).pop(name, None)
        return study

    @cached_property
    def fingerprint(self) -> str:
        return self.saved_fingerprint or fingerprint(self.plan, self.data, self.settings, self.column_names).code

    @cached_property
    def balances(self) -> tuple[Balance, ...]:
        """One per repeat."""
        return tuple(
            measure_balance(self.plan, repeat, self.data, self.choices.size_by) for repeat in range(self.plan.repeats)
        )

    @property
    def imbalance(self) -> float:
        return fmean(balance.imbalance for balance in self.balances)

    @cached_property
    def random_balance(self) -> Balance | None:
        """What dealing at random typically gives; None where that is no alternative to this plan."""
        return random_reference(self.plan, self.data, self.choices)

    @cached_property
    def split_sizes(self) -> SplitSizes:
        return measure_splits(self.plan, self.data.times)

    @cached_property
    def scores(self) -> Scores | None:
        """None without an outcome."""
        models = self.fits.models if self.fits else ()
        fitted, rungs = [one.predictions for one in models], self.fits.ladder if self.fits else None
        refitted = {one.name: one.leakage for one in models if one.leakage}
        return score_study(self.data, self.plan, self._scoring, self.choices, fitted, self.columns, rungs, refitted)

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        return worst_first(self.leaks.beside(self.findings_before_search))

    @cached_property
    def findings_before_search(self) -> tuple[Finding, ...]:
        """These are all the findings but those of the search for leaks, which the window does not wait for."""
        # Scoring takes time, so it is not done for the sake of findings that cannot arise.
        metric = METRICS[self.choices.metric]
        has_scores = self.settings.scored_columns or self.fits
        may_find_in_scores = has_scores or metric.chance is not None or metric.rewards_median
        found = worst_first(
            [
                *(check.finding for check in self.checks if check.finding),
                *self.planning_findings,
                *plan_findings(self.plan_context),
                *self.data.findings,
                *rate_findings(self.data, self.settings),
                *follow_up_findings(self.data, self.plan),
                *opened_test_findings(self._scoring),
                *segment_findings(self.settings),
                *group_event_findings(self.data, self.choices.unit),
                *(self.fits.findings if self.fits else ()),
                *(self.scores.findings if may_find_in_scores and self.scores else ()),
            ]
        )
        return tuple(with_open_remedies(finding, self.settings) for finding in found)

    @property
    def columns(self) -> Columns:
        """These are all the table's columns with their roles. What they read is kept only as long as they are."""
        columns = columns_of(self.data, self.settings, self._fold_columns)
        return replace(columns, kept=self._search.kept.setdefault(Columns, {}))

    @property
    def _fold_columns(self) -> tuple[str, ...]:
        own = (*(self.plan.read_from or self.column_names), *self.plan.inner_names)
        return tuple(name for name in own if name in self.table.names)

    @cached_property
    def plan_context(self) -> PlanContext:
        method = METHODS.get(self.choices.method)
        keeps = self.settings.keeps_earlier_folds
        return PlanContext(
            self.plan,
            self.data,
            self.balances,
            whole_groups=self.choices.target.whole_groups,
            in_time_order=self.choices.target.in_time_order,
            stratified=self.choices.stratifies,
            sized_by_weight=self.choices.size_by == "weight",
            folds_adjustable=method is not None and "folds" in method.accepted_settings and not keeps,
            fold_columns=self._fold_columns,
            test_part_is_dated=self.choices.test_from is not None,
            sizes_only=self.choices.method == "greedy",
        )
