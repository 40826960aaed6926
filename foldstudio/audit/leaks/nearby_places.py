"""Looks for held-out rows that lie much nearer to training than new places would, and share their outcomes."""

from dataclasses import replace

import numpy as np

from foldstudio.audit.distances import Distances, distances_in, distances_of, places_of
from foldstudio.audit.leaks.columns.targets import outcome_targets
from foldstudio.audit.leaks.search import LeakContext, Search, SearchResult
from foldstudio.base.arrays import Ints
from foldstudio.base.findings import Finding
from foldstudio.base.settings.dismissals import dismissal_of
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import listing, quoted
from foldstudio.table.dataset import Dataset

# Neighbours have like outcomes if their ranks correlate by this much, and by this many standard errors.
_LEAST_CORRELATION, _STANDARD_ERRORS = 0.15, 4
# Synthetic rows show as too many held-out rows that are as close to training as this share of the area is.
_CLOSE = 0.1
_SAME_PLACES = "The model will predict at the same places"


def _search(context: LeakContext) -> SearchResult:
    data = context.data
    if not context.folds_keep_groups:
        return SearchResult(unchecked="the plan is not meant to keep groups whole", applies=False)
    if (places := places_of(data)) is None:
        return SearchResult(unchecked="no coordinates", applies=False)
    if data.outcome is None and not places.are_new:
        return SearchResult(unchecked="no outcome is chosen", applies=False)
    if (near := _too_near(context)) is None:
        return SearchResult()
    finding = Finding("nearby-places", "warning", near.sentence, columns=tuple(places.columns.values()))
    if places.are_new:
        cause = (
            "Make new folds for new places."
            if context.planned.plan.read_from
            else "The area may reach far beyond the sample, IDs may tie distant rows, or the folds may be too many."
        )
        message = f"{near.sentence} Scores are then likely to flatter a model at new places. {cause}"
        # Without the columns, an earlier answer of "the same places" does not dismiss it.
        return SearchResult((replace(finding, message=message, columns=()),))
    assert data.outcome is not None
    unit = ", taken as metres," if "easting" in places.columns else ""
    message = (
        f"By {listing([quoted(name) for name in finding.columns])}{unit} the rows lie in clusters, and neighbours in "
        f"other folds are alike in {quoted(data.outcome.name)}. {near.sentence} The scores hold for the same places, "
        "but flatter a model at new ones. Where will it predict?"
    )
    remedies = (
        Remedy("The same places", "dismiss", (dismissal_of(finding, _SAME_PLACES),)),
        Remedy("New places", "target", "new-places", tuple(places.columns.items())),
    )
    return SearchResult((replace(finding, message=message, remedies=remedies),))


def _too_near(context: LeakContext) -> Distances | None:
    data, plan = context.data, context.planned.plan
    # Folds made elsewhere may have been made in another way for each repeat, and for the test part.
    measured = [distances_of(data, plan, repeat) for repeat in range(plan.repeats if plan.read_from else 1)]
    if plan.read_from and plan.has_test_part and not context.in_time_order and (places := places_of(data)):
        is_test = plan.labellings[0].test_rows
        measured.append(distances_in(places, [(np.flatnonzero(~is_test), np.flatnonzero(is_test))]))
    near = (one for one in measured if one and one.are_too_near)
    return next((one for one in near if one.places.are_new or _are_alike(data, one.pairs)), None)


def _are_alike(data: Dataset, pairs: Ints) -> bool:
    assert data.outcome is not None
    pairs = pairs[:, data.outcome.known[pairs].all(axis=0)]
    # The rows of one group are one piece of evidence.
    count = len(np.unique(data.groups.codes[pairs[0]]))
    for target in outcome_targets(data.outcome, pairs.ravel(), np.ones(pairs.size)):
        own, neighbours = target.values.reshape(2, -1) - target.values.mean()
        least = max(_LEAST_CORRELATION, _STANDARD_ERRORS / np.sqrt(count))
        if own @ neighbours > least * np.linalg.norm(own) * np.linalg.norm(neighbours):
            return True
    return False


def explains(context: LeakContext, pairs: Ints) -> bool:
    """Say whether pairs of rows are neighbours in space, which this search reports or which new places have too."""
    if (distances := distances_of(context.data, context.planned.plan)) is None:
        return False
    first, second = distances.places.points[pairs]
    close, far = np.quantile(distances.places.prediction_distances, [_CLOSE, 1 - _CLOSE])
    # On a regular grid, the next row is further off than any place between rows.
    far = max(far, 2 * distances.to_training)
    are_neighbours = np.mean(np.linalg.norm(first - second, axis=1) < far) > 0.5
    # A near minority may be copies, which the answer "the same places" must not dismiss.
    is_reported = distances.most_are_too_near and _too_near(context)
    return bool(are_neighbours and (np.mean(distances.held_out < close) < 1.5 * _CLOSE or is_reported))


SEARCH = Search("nearby-places", "Neighbouring places in other folds", _search, uses_plan=True)
