"""Runs the searches, and holds what they found together with what the user has dismissed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import pyarrow as pa

from foldstudio.audit.leaks.search import LeakContext, Search, SearchResult
from foldstudio.base.findings import Finding
from foldstudio.base.progress import report_progress
from foldstudio.base.settings.dismissals import dismissal_of, dismisses, reason_for
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import quoted

Status: TypeAlias = Literal["suspected", "dismissed", "noted", "nothing-found", "not-checked", "fault"]
_NO_PAIRS = pa.table({name: pa.array([], pa.string()) for name in ("first", "second", "traits")})


@dataclass(frozen=True, eq=False)
class SearchOutcome:
    """Holds one search and its result. Those of its findings that the user has dismissed have become notes."""

    search: Search
    result: SearchResult
    # Whether the search broke off with an error, so that it says nothing about the data.
    is_fault: bool = False

    @property
    def suspicions(self) -> tuple[Finding, ...]:
        """These are the suspicions that are still open."""
        return () if self.is_fault else tuple(one for one in self.result.findings if one.severity != "info")

    @property
    def status(self) -> Status:
        if self.is_fault:
            return "fault"
        if self.suspicions:
            return "suspected"
        if any(finding.dismissed for finding in self.result.findings):
            return "dismissed"
        if self.result.findings:
            return "noted"
        return "not-checked" if self.result.unchecked else "nothing-found"


@dataclass(frozen=True, eq=False)
class Leaks:
    """Holds the outcome of every search, in the order of the registry."""

    outcomes: tuple[SearchOutcome, ...]
    # The dismissals that match no suspicion.
    unused_dismissals: tuple[str, ...] = ()

    @property
    def applicable(self) -> tuple[SearchOutcome, ...]:
        """These are the searches worth a mention: those that apply, and any with a finding."""
        return tuple(one for one in self.outcomes if one.result.applies or one.result.findings)

    @property
    def unmade(self) -> tuple[SearchOutcome, ...]:
        """These searches apply, but the data lacks what they need."""
        return tuple(one for one in self.applicable if one.status == "not-checked")

    @property
    def findings(self) -> tuple[Finding, ...]:
        found = (finding for outcome in self.outcomes for finding in outcome.result.findings)
        return (*found, *map(_unused, self.unused_dismissals))

    def beside(self, others: Sequence[Finding]) -> list[Finding]:
        """Return the searches' findings and the others, less those that a search has adopted and so lists itself."""
        listed = {finding.code for finding in self.findings}
        return [*self.findings, *(finding for finding in others if finding.code not in listed)]

    @property
    def is_clear(self) -> bool:
        """This is true if no suspicion is open and no search broke off."""
        return not any(outcome.suspicions or outcome.is_fault for outcome in self.outcomes)

    @property
    def pairs(self) -> pa.Table:
        """These are the suspected pairs of IDs from all searches, in the columns "first", "second" and "traits"."""
        found = [outcome.result.pairs for outcome in self.outcomes if outcome.result.pairs is not None]
        listed = pa.concat_tables(
            [_NO_PAIRS, *(one.select(_NO_PAIRS.column_names).cast(_NO_PAIRS.schema) for one in found)]
        )
        # Two searches may find one pair.
        return listed.group_by(listed.column_names, use_threads=False).aggregate([])


def run_searches(searches: Sequence[Search], context: LeakContext) -> tuple[SearchOutcome, ...]:
    """Run every search. A fault in one stops no other, and is never taken for a clean result."""
    outcomes = []
    for place, search in enumerate(searches):
        report_progress("Searching for leaks", place / len(searches))
        try:
            outcomes.append(SearchOutcome(search, _result_of(search, context)))
        except Exception as error:
            outcomes.append(SearchOutcome(search, _fault(search, error), is_fault=True))
    return tuple(outcomes)


def with_dismissals(outcomes: Iterable[SearchOutcome], dismissals: Sequence[str]) -> Leaks:
    """Turn each dismissed suspicion into a note with its reason, and offer to dismiss each of the others."""
    answered, used = [], set[str]()
    for outcome in outcomes:
        suspicions = outcome.suspicions
        used.update(text for text in dismissals if any(dismisses(text, one) for one in suspicions))
        findings = tuple(_answered(one, dismissals) if one in suspicions else one for one in outcome.result.findings)
        answered.append(replace(outcome, result=replace(outcome.result, findings=findings)))
    return Leaks(tuple(answered), tuple(text for text in dismissals if text not in used))


def _result_of(search: Search, context: LeakContext) -> SearchResult:
    if search.uses_plan:
        return search.run(context)
    return context.keep(search, lambda: search.run(replace(context, plan_context=None)))


def _fault(search: Search, error: Exception) -> SearchResult:
    why = "there was not enough memory" if isinstance(error, MemoryError) else "it ran into a fault in Fold Studio"
    said = f"The search {quoted(search.title, 80)} broke off, because {why}. Such a leak is not ruled out."
    # The error's own words may quote a cell.
    finding = Finding("search-failed", "warning", f"{said} ({type(error).__name__}: {error})", said)
    return SearchResult((finding,), unchecked=why)


def _answered(finding: Finding, dismissals: Sequence[str]) -> Finding:
    reason = reason_for(finding, dismissals)
    if reason is None and any(remedy.setting == "dismiss" for remedy in finding.remedies):
        return finding
    if reason is None:
        is_about_timing = finding.code in ("giveaway-column", "follow-up-time")
        label = "Dismiss it, if it is known in advance" if is_about_timing else "Dismiss it"
        remedy = Remedy(label, "dismiss", (dismissal_of(finding, "your reason"),))
        return replace(finding, remedies=(*finding.remedies, remedy))
    ending = f" Dismissed, with the reason: “{reason}”"
    anonymous = finding.anonymous and finding.anonymous + ending
    return replace(
        finding, severity="info", message=finding.message + ending, anonymous=anonymous, remedies=(), dismissed=reason
    )


def _unused(text: str) -> Finding:
    subject = quoted(text.partition("=")[0], 120)
    return Finding("unused-dismissal", "info", f"No suspicion is {subject}, so that dismissal has no effect.")
