"""Searches for a column that gives the outcome away, and for an order of the IDs or of the rows that does."""

from collections.abc import Collection, Iterator

import numpy as np
import pyarrow as pa

from foldstudio.audit.leaks.columns.giveaways import Giveaway, GiveawayTest
from foldstudio.audit.leaks.columns.ordered import OrderedColumn, counting_ranks
from foldstudio.audit.leaks.columns.sample import Sample, draw_sample, named_roles, sample_of
from foldstudio.audit.leaks.search import LeakContext, Result, Search
from foldstudio.base.arrays import look_up
from foldstudio.base.findings import Finding, Severity
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import quoted
from foldstudio.table.dataset import Dataset


def giveaway_columns(data: Dataset, ignored: Collection[str] = ()) -> tuple[str, ...]:
    """Name the columns that predict the outcome almost perfectly on their own, in the order of the file.

    The outcome, the exposure, the time, the ID and the `ignored` columns are never named.
    """
    if data.outcome is None:
        return ()
    sample = draw_sample(data)
    test = GiveawayTest(sample, data.outcome)
    return tuple(_among_columns(sample, test, ignored)) if test.targets else ()


def _among_columns(sample: Sample, test: GiveawayTest, ignored: Collection[str]) -> dict[str, Giveaway]:
    columns = sample.columns((*ignored, *named_roles(sample.data)))
    return {name: found for name, column in columns if (found := test.of(column))}


def _search(context: LeakContext) -> Result:
    if context.data.outcome is None:
        return Result(unchecked="no outcome is chosen")
    sample = sample_of(context)
    test = GiveawayTest(sample, context.data.outcome)
    if not test.targets:
        return Result(unchecked="the outcome varies in too few rows or groups")
    found = _among_columns(sample, test, context.ignored_columns)
    findings = [_about_column(name, giveaway, context.excluded_columns) for name, giveaway in found.items()]
    return Result((*findings, *_about_orders(sample, test)), note=sample.note)


def _about_column(name: str, found: Giveaway, excluded: tuple[str, ...]) -> Finding:
    if name in excluded:
        return _worded("info", quoted(name), found, "You have left it out, and any other model should too.", (name,))
    advice = "Is it known before the outcome is? If not, a model that uses it scores far better than it will in use."
    remedy = Remedy("Confirm that no model will use it", "exclude", (*excluded, name))
    return _worded("warning", quoted(name), found, advice, (name,), remedy)


def _about_orders(sample: Sample, test: GiveawayTest) -> Iterator[Finding]:
    data = sample.data
    for part in data.groups.ids:
        ids = OrderedColumn.of(pa.chunked_array([part.spelled(sample.rows)]), data.table.settings)
        as_counted = look_up(counting_ranks(ids.texts), ids.codes, missing=-1)
        if found := test.of_order(ids.codes) or test.of_order(as_counted):
            advice = (
                "Were the IDs given out once the outcome was known? Keep them out of every model, and check that the "
                "outcomes were not collected in different ways."
            )
            yield _worded("warning", f"The order of the IDs in {quoted(part.name)}", found, advice, part.file_columns)
            return
    if found := test.of_order(np.arange(len(sample.rows))):
        advice = "That does no harm unless a model is given the row number, or something that follows it."
        yield _worded("info", "The order of the rows", found, advice, ())


def _worded(
    severity: Severity, subject: str, found: Giveaway, advice: str, columns: tuple[str, ...], *remedies: Remedy
) -> Finding:
    weighting = ", with the rare class weighted up to half" if found.is_balanced else ""
    how = f", {found.how}" if found.how else ""
    subject += ", wherever it is filled in," if found.is_one_sided else " alone"
    rows = " over all rows" if found.is_one_sided else ""
    message, anonymous = (
        f"{subject} predicts {words} almost perfectly{how} (out-of-fold R² {found.r_squared:.2f}{rows}{weighting}). "
        + advice
        for words in (found.words, found.anonymous)
    )
    return Finding("giveaway-column", severity, message, anonymous, remedies, columns=columns)


SEARCH = Search("giveaway-column", "A column that gives the outcome away", _search)
