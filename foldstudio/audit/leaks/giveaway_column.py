"""Searches for columns that give the outcome away, and for an order of the IDs or of the rows that does."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from foldstudio.audit.leaks.columns.giveaways import giveaways_of
from foldstudio.audit.leaks.columns.sample import Sample, sample_of
from foldstudio.audit.leaks.columns.single_column import Giveaway, SingleColumnTest
from foldstudio.audit.leaks.columns.traits import counting_ranks
from foldstudio.audit.leaks.search import LeakContext, Search, SearchResult
from foldstudio.base.findings import Finding, Severity
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import listing, quoted
from foldstudio.table.cells.spellings import Spellings


def _search(context: LeakContext) -> SearchResult:
    if context.data.outcome is None:
        return SearchResult(unchecked="no outcome is chosen", applies=False)
    sample = sample_of(context)
    giveaways = giveaways_of(context.columns, sample)
    if not giveaways.tests:
        return SearchResult(unchecked="the outcome varies in too few rows or groups")
    findings = [_about_columns(found, context.excluded_columns) for found in giveaways.found]
    note = " ".join(filter(None, (sample.note, *giveaways.limits)))
    return SearchResult((*findings, *_about_orders(sample, giveaways.tests[-1])), note=note or None)


def _about_columns(found: Giveaway, excluded: tuple[str, ...]) -> Finding:
    subject, them = (_listed(names) for names in (found.columns, found.to_leave_out))
    them, question = ("it", "Is it known") if len(found.columns) == 1 else (them, "Are they all known")
    if not found.to_leave_out:
        return _worded("info", subject, found, "A close measurement can do that. Check that it is known in advance.")
    if set(found.to_leave_out) <= set(excluded):
        return _worded("info", subject, found, f"You have left {them} out, and any other model should too.")
    advice = (
        f"{question} before the outcome is? If not, a model that uses {them} scores far better than it will in use."
    )
    names = tuple(dict.fromkeys((*excluded, *found.to_leave_out)))
    return _worded(
        "warning", subject, found, advice, Remedy(f"Confirm that no model will use {them}", "exclude", names)
    )


def _listed(names: tuple[str, ...]) -> str:
    return listing([quoted(name) for name in names], most=len(names)) if names else ""


def _about_orders(sample: Sample, test: SingleColumnTest) -> Iterator[Finding]:
    data = sample.data
    for part in (part for part in data.groups.ids if part.file_columns):
        ids = Spellings.of(pa.chunked_array([part.spelled(sample.rows)]))
        found = test.of_order(part.file_columns, counting_ranks(ids.texts)[ids.codes])
        if found and found.to_leave_out:
            advice = (
                "Were the IDs given out once the outcome was known? Keep them out of every model, and check that the "
                "outcomes were not collected in different ways."
            )
            yield _worded("warning", f"The order of the IDs in {quoted(part.name)}", found, advice)
            return
    if found := test.of_order((), np.arange(len(sample.rows))):
        advice = "That does no harm unless a model is given the row number, or something that follows it."
        yield _worded("info", "The order of the rows", found, advice)


def _worded(severity: Severity, subject: str, found: Giveaway, advice: str, *remedies: Remedy) -> Finding:
    words = found.target.words, found.target.anonymous or found.target.words
    message, anonymous = (f"{subject} {found.claim.format(one)}. {advice}" for one in words)
    return Finding("giveaway-column", severity, message, anonymous, remedies, columns=found.columns)


SEARCH = Search("giveaway-column", "A column that gives the outcome away", _search)
