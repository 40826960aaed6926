"""Lists with the searches the warnings that suspect a leak but arise elsewhere, in reading IDs or in scoring."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from foldstudio.audit.leaks.outcomes import SearchOutcome
from foldstudio.base.findings import Finding

# Each such finding, and the search under which it is listed.
_SEARCH_OF = {
    "bad-coordinates": "nearby-places",
    "placeholder-id": "same-entity",
    "damaged-ids": "same-entity",
    "moved-folds": "same-entity",
    "dependent-censoring": "follow-up-time",
    "near-perfect-prediction": "giveaway-column",
}


def with_adopted(outcomes: Iterable[SearchOutcome], others: Sequence[Finding]) -> Iterable[SearchOutcome]:
    """Add to each search's findings those of the others that are listed under it."""
    for outcome in outcomes:
        own = [one for one in others if _SEARCH_OF.get(one.code) == outcome.search.code]
        yield replace(outcome, result=replace(outcome.result, findings=(*outcome.result.findings, *own)))
