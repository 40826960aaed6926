"""Warns where the test part's outcomes stand at another level, against a model's predictions, than the folds' did."""

import math
from collections.abc import Iterator, Sequence

from foldstudio.base.findings import Finding
from foldstudio.base.words import quoted
from foldstudio.scoring.measures.calibration import actual_over_expected
from foldstudio.scoring.prediction import OutOfFold
from foldstudio.scoring.scorer import Scorer
from foldstudio.scoring.uncertainty.margins import Claims
from foldstudio.scoring.uncertainty.ratios import ratio_margin

# With enough rows any change is beyond chance, so it must also be this large.
_LEAST_CHANGE = 0.05


def drift_findings(folds: Scorer, test: Scorer, models: Sequence[OutOfFold]) -> Iterator[Finding]:
    claims = Claims(len(models))
    for model in models:
        if model.is_labels or model.is_score:
            continue
        earlier, later = _level(folds, model, claims), _level(test, model, claims)
        if earlier is None or later is None:
            continue
        (before, margin, rows), (after, own_margin, test_rows) = earlier, later
        # A small part that happens to lack large outcomes understates its own spread, so it gets at least the folds'.
        chance = math.hypot(margin, max(own_margin, margin * math.sqrt(rows / test_rows)))
        has_come_right = not model.is_tariff and abs(after - 1) < _LEAST_CHANGE
        if abs(after - before) > max(chance, _LEAST_CHANGE * abs(before)) and not has_come_right:
            yield Finding(
                "test-drift",
                "warning",
                f"The {'loss ratio' if model.is_rebased else 'actual over expected'} of {quoted(model.name)} is "
                f"{after:,.2f} on the test part and {before:,.2f} on the folds, which is more than chance explains. "
                "The outcome's level has moved, and that alone can make the final score look better or worse.",
            )


def _level(scorer: Scorer, model: OutOfFold, claims: Claims) -> tuple[float, float, int] | None:
    """Return actual over expected, with its margin and its count of rows in the first repeat."""
    repeats = scorer.evaluations(model)
    ratio = actual_over_expected(repeats, scorer.unit, scorer.data.groups.noun).value if repeats else None
    if ratio is None:
        return None
    shares, numbers = repeats[0].row_shares(scorer.unit), repeats[0].numbers
    return ratio, ratio_margin(repeats[0], shares * numbers.actual, shares * numbers.as_given, claims), len(shares)
