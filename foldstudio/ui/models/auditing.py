"""The audits that the window offers for folds that the file already holds."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from foldstudio.existing_folds.fold_sets import MOST_SETS, auditable
from foldstudio.settings.applicability import target_of
from foldstudio.settings.settings import Settings
from foldstudio.ui.models.offers import Apply

if TYPE_CHECKING:
    from foldstudio.suggestions.columns import Suggestions


def audit_offers(suggestions: "Suggestions", settings: Settings) -> Iterator[Apply]:
    """Offer to audit the folds that the file holds, unless the settings already use earlier folds."""
    sets = auditable(suggestions.fold_sets, settings)
    for folds in sets[:MOST_SETS]:
        label = "Audit " + ("those folds" if len(sets) == 1 else folds.name)
        changes = {"fold_column": folds.columns}
        if folds.per_split and not target_of(settings).in_time_order:
            time = next(iter(suggestions.time), None)
            yield Apply(f"{label} in time order", {**changes, "target": "later", "time": time})
            label += " without time"
        yield Apply(label, changes)


def with_their_folds(changes: Mapping[str, Any], suggestions: "Suggestions", settings: Settings) -> Mapping[str, Any]:
    """Predictions are scored on the folds that made them. Of several sets, only the user knows which that was."""
    if not changes.get("prediction") or len(auditable(suggestions.fold_sets, settings)) != 1 or settings.keep_from:
        return changes
    audit = next(audit_offers(suggestions, settings), None)
    return changes if audit is None or "fold_column" in changes else {**audit.changes, **changes}
