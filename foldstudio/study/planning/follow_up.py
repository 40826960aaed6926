"""Says how a time to an event was read, and cuts each split's training follow-up where its validation begins."""

from collections.abc import Iterator

import numpy as np

from foldstudio.base.arrays import Ints
from foldstudio.base.findings import Finding
from foldstudio.base.outcomes import CENSORED_COLUMNS, SurvivalOutcome
from foldstudio.base.words import ROW, SPLIT, listing, quoted
from foldstudio.engine.plan import Plan
from foldstudio.scoring.final_score import plan_of_test_part
from foldstudio.table.dataset import Dataset


def censored_by_split(data: Dataset, plan: Plan) -> Iterator[tuple[str, Ints, SurvivalOutcome]]:
    """Yield each split that trains on the past: its name, its training rows, and the outcome that it may know."""
    outcome = data.outcome
    if not isinstance(outcome, SurvivalOutcome) or data.times is None:
        return
    splits = {f"split_{number}": split for number, split in enumerate(plan.splits(), 1)}
    if test := plan_of_test_part(plan):
        splits["test"] = next(test.splits())
    for name, (train, validate) in splits.items():
        if (known := outcome.known_before(train, validate)) is not outcome:
            yield name, train, known.only(np.isin(np.arange(len(data.table)), np.append(train, validate)))


def follow_up_findings(data: Dataset, plan: Plan) -> Iterator[Finding]:
    if (outcome := data.outcome) is None or not outcome.follow_up:
        return
    message = f"{quoted(outcome.name)} is read as {outcome.described(outcome.name)}."
    yield Finding("time-to-event", "info", f"{message} {outcome.why_unscorable or ''}".rstrip())
    is_cut, short = np.zeros(len(data.table), bool), 0
    for _, train, one in censored_by_split(data, plan):
        is_cut |= one.known & (one.row_keys != outcome.row_keys)
        short += not (one.times[train] >= one.horizon).any()
    if count := int(np.count_nonzero(is_cut)):
        beyond = f" In {SPLIT.counted(short)} no training row reaches the horizon, so the risk is extrapolated."
        yield Finding(
            "follow-up-censored",
            "warning",
            f"The follow-up of {ROW.counted(count)} runs from training into a period that is scored. So that your own "
            f"model does not learn from the future, train it on each split's exported {listing(CENSORED_COLUMNS)}: "
            "0 is censored, 1 the event and 2 a competing event." + (beyond if short else ""),
        )
