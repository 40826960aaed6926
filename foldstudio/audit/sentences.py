"""These functions word the verdict and the balance, so that the terminal, the window and the report say the same."""

from collections.abc import Callable, Sequence
from typing import assert_never

import numpy as np

from foldstudio.audit.leaks.outcomes import Leaks, SearchOutcome
from foldstudio.audit.results import Balance, Check, Spread
from foldstudio.base.arrays import Floats
from foldstudio.base.findings import Finding
from foldstudio.base.variables import Classes, Numbers
from foldstudio.base.words import ROW, Noun, agree, figure, listing, percent, quoted, upper_first
from foldstudio.engine.plan import Plan
from foldstudio.engine.problem import SizeBy
from foldstudio.table.dataset import Dataset

_MOST_OUTLIERS = 3
_SEARCH = Noun("search", "searches")
_FAILURES = {
    "invalid-plan": "the splits are incomplete",
    "group-leak": "some {groups} are on both sides of a split",
    "time-leak": "some rows are not in time order",
    "test-part-leak": "the test part does not start at the given time",
    "gap-too-short": "the gap is too short",
    "window-too-long": "training reaches back beyond the window",
    "inner-leak": "the inner folds are not sound",
}


def assurance(checks: Sequence[Check], data: Dataset, plan: Plan, leaks: Leaks) -> str:
    """Say what the checks and the search for leaks have shown of folds that passed."""
    return " ".join([*(f"{claim}." for claim in claims_held(checks, data, plan)), leak_sentence(leaks, data)]).strip()


def failures(checks: Sequence[Check], data: Dataset) -> str:
    """Word what is wrong with the folds, to end a sentence. It is empty if they passed."""
    failed = [data.groups.noun.put_into(_FAILURES[check.code]) for check in checks if not check.passed]
    return f"{listing(failed)}." if failed else ""


def claims_held(checks: Sequence[Check], data: Dataset, plan: Plan) -> list[str]:
    """Return what folds that passed their checks are shown to do, the main claim first."""
    claims = {check.code: check.claim for check in checks}
    if "group-leak" in claims and plan.is_partition:
        claims["group-leak"] = f"No {data.groups.noun.one} is in two {plan.part_noun.many}"
    return [claim for code, claim in claims.items() if code != "invalid-plan"] or ["No row is on both sides of a split"]


def leak_sentence(leaks: Leaks, data: Dataset) -> str:
    """Word what the search for leaks adds to the verdict: what to look at, or else what could not be looked for."""
    if leaks.is_clear:
        return " ".join(filter(None, [_nothing_open(leaks), *(_not_looked_for(one, data) for one in leaks.unmade)]))
    suspected = [
        _lower_first(one.search.title) + _columns_of(one.suspicions) for one in leaks.outcomes if one.suspicions
    ]
    sentences = [f"Before you trust a score, look at: {'; '.join(suspected)}."] if suspected else []
    if faults := sum(outcome.is_fault for outcome in leaks.outcomes):
        sentences.append(f"{_SEARCH.counted(faults)} for hidden leaks broke off.")
    return " ".join(sentences)


def _nothing_open(leaks: Leaks) -> str:
    if dismissed := sum(finding.dismissed is not None for finding in leaks.findings):
        return f"{dismissed} {agree(dismissed, 'suspected leak was', 'suspected leaks were')} dismissed."
    return "No hidden leak found." if len(leaks.unmade) < len(leaks.applicable) else ""


def _not_looked_for(outcome: SearchOutcome, data: Dataset) -> str:
    if outcome.search.code == "same-entity":
        return f"The columns cannot show whether one {(data.groups.unblocked or data.groups).noun.one} has two IDs."
    return f"Could not look for {_lower_first(outcome.search.title)}: {outcome.result.unchecked}."


def search_result(outcome: SearchOutcome) -> str:
    """Word one search's result in a line, which names columns but no ID and no cell's value."""
    result = outcome.result
    parts = [f"Suspected{_columns_of(outcome.suspicions)}."] if outcome.suspicions else []
    parts += [f"Dismissed{_columns_of([one])}: “{one.dismissed}”" for one in result.findings if one.dismissed]
    if notes := [one for one in result.findings if one.severity == "info" and not one.dismissed]:
        parts.append(f"Noted{_columns_of(notes)}.")
    if result.unchecked and (result.applies or not parts):
        lead = "Could not be checked" if result.applies else "Does not apply"
        parts.append(f"{lead}: {result.unchecked.removesuffix('.')}.")
    return " ".join([*(parts or ["Nothing found."]), *filter(None, [result.note])])


def _columns_of(findings: Sequence[Finding]) -> str:
    names = dict.fromkeys(name for finding in findings for name in finding.columns)
    return f" ({listing([quoted(name) for name in names], most=4)})" if names else ""


def _lower_first(text: str) -> str:
    return text if text[1:2].isupper() else text[:1].lower() + text[1:]


def balance_sentence(balance: Balance, data: Dataset, size_by: SizeBy) -> str:
    """Word the balance, as in 'Folds hold 1,247 to 1,256 rows; the mean of "Claim" runs from 5.9 to 6.0.'"""
    clauses = [_size_clause(balance, data, size_by)]
    if len(balance.labels) > 1:
        clauses += filter(None, (_spread_clause(spread, data) for spread in balance.spreads))
    return "; ".join(clauses) + "."


def balance_summary(balance: Balance, data: Dataset, size_by: SizeBy) -> str:
    """Word the balance, and add a sentence if one outlying value or group sets a fold's mean apart."""
    return " ".join([balance_sentence(balance, data, size_by), *outlier_sentences(balance, data)[:1]])


def outlier_sentences(balance: Balance, data: Dataset) -> list[str]:
    """Word the outliers, as in 'One value of 12,922 makes the mean of fold 3 high: without it, that mean is 95.'"""
    amounts = balance.outcomes.amounts if shows_outcome(balance, data) else None
    sentences = []
    for outlier in amounts.outliers[:_MOST_OUTLIERS] if amounts else ():
        subject = f"{data.groups.noun.one} with a total" if outlier.is_group else "value"
        sentences.append(
            f"One {subject} of {figure(outlier.amount)} makes the mean of "
            f"{balance.plan.part_named(balance.labels[outlier.fold])} {'high' if outlier.amount > 0 else 'low'}: "
            f"without it, that mean is {figure(outlier.mean_without)}."
        )
    return sentences


def shows_outcome(balance: Balance, data: Dataset) -> bool:
    """Return whether there is an outcome whose figures have not been withheld from this balance."""
    return data.outcome is not None and any(spread.variable in data.outcome.balanced for spread in balance.spreads)


def _size_clause(balance: Balance, data: Dataset, size_by: SizeBy) -> str:
    sizes = balance.sizes
    exposure = quoted(data.exposure_name or "")
    unit = {"rows": ROW, "groups": data.groups.noun}.get(size_by, Noun(f"unit of {exposure}", f"units of {exposure}"))
    if balance.plan.is_holdout:
        parts = zip(balance.labels, sizes, strict=True)
        shares = [f"{label} {figure(size)} ({percent(size / sizes.sum())})" for label, size in parts]
        return f"The parts, in {unit.many}, are {listing(shares)}"
    test_part = ""
    if balance.plan.is_k_fold and balance.plan.has_test_part:
        sizes, test_part = sizes[:-1], f", and the test part {figure(sizes[-1])}"
    low, high = figure(sizes.min()), figure(sizes.max())
    part = balance.plan.part_noun
    held = f"Each {part.one} holds {low}" if low == high else f"{upper_first(part.many)} hold {low} to {high}"
    return f"{held} {unit.one if high == '1' else unit.many}{test_part}"


def _spread_clause(spread: Spread, data: Dataset) -> str | None:
    variable, known = spread.variable, spread.counts.sum(axis=1)
    if not known.any():
        return None
    match variable:
        case Classes():
            shares = spread.counts[known > 0] / known[known > 0, None]
            is_positive = variable is data.outcome and data.positive is not None
            shown = data.positive if is_positive else int(np.ptp(shares, axis=0).argmax())
            subject = f"the share of {quoted(variable.labels[shown or 0])} in {quoted(variable.name)}"
            decimals = 1 if shares[:, shown].max() >= 0.01 else 3
            return _running(subject, shares[:, shown], lambda share: percent(share, decimals))
        case Numbers():
            is_divided = variable.exposure is not None and data.outcome_is == "total"
            per = f" per unit of {quoted(data.exposure_name or '')}" if is_divided else ""
            means = rounded_means(spread, spread.means)[known > 0]
            return _running(f"the mean of {quoted(variable.name)}{per}", means, figure)
        case _:
            assert_never(variable)


def rounded_means(spread: Spread, means: Floats | float | None) -> Floats:
    """Round means for display. Where values of both signs cancel, digits far below their spread are only noise."""
    variable, values = spread.variable, np.asarray(means, dtype=float)
    if not isinstance(variable, Numbers) or not variable.known.any():
        return values
    known = variable.values[variable.known]
    if not known.min() < 0 < known.max():
        return values
    decimals = 3 - int(np.floor(np.log10(np.abs(known).mean())))
    return np.asarray(np.where(np.abs(values) < 10.0 ** (3 - decimals), values.round(decimals) + 0.0, values))


def _running(subject: str, values: Floats, show: Callable[[float], str]) -> str:
    low, high = show(values.min()), show(values.max())
    return f"{subject} is {low} in each" if low == high else f"{subject} runs from {low} to {high}"
