"""This is the registry of weighting units, which say what counts equally in a score."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from foldstudio.base.arrays import Floats
from foldstudio.scoring.weighting.weights import ScoredRows, Weighting


@dataclass(frozen=True)
class Unit:
    """A weighting unit weights the rows and divides them into parts. A score is the plain mean of the parts' scores."""

    name: str
    # The texts take the user's own words for {group} and {groups}.
    title: str
    # Follows "Scores are mean absolute error, with ...".
    wording: str
    explanation: str
    weighting_of: Callable[[ScoredRows], Weighting]
    # What each row weighs in the score of its own split; None where the rows count equally.
    weights_in_split: Callable[[ScoredRows], Floats | None] = lambda _: None
    needs_exposure: bool = False

    def weigh(self, rows: ScoredRows) -> Weighting:
        return rows.weighted(self.weighting_of)

    def weigh_splits(self, rows: ScoredRows) -> Weighting:
        weights = self.weights_in_split(rows)
        return rows.by_split if weights is rows.exposure else replace(rows.by_split, weights=weights)


UNITS = {
    unit.name: unit
    for unit in (
        Unit(
            "record",
            "row",
            "each row counting equally",
            "So {groups} with more rows count more.",
            lambda rows: Weighting(len(rows)),
        ),
        Unit(
            "group",
            "{group}",
            "each {group} counting equally",
            "Every {group} has the same weight, which its rows share.",
            lambda rows: Weighting(len(rows), 1 / rows.group_sizes[rows.groups]),
            lambda rows: 1 / rows.group_sizes_in_split,
        ),
        Unit(
            "fold",
            "fold",
            "each fold counting equally",
            "Each fold is scored on its own, weighted by any exposure, and the scores are averaged.",
            lambda rows: rows.by_split,
            lambda rows: rows.exposure,
        ),
        Unit(
            "weight",
            "exposure",
            "each row weighted by its exposure",
            "Each row counts in proportion to its exposure.",
            lambda rows: Weighting(len(rows), rows.exposure),
            lambda rows: rows.exposure,
            needs_exposure=True,
        ),
    )
}
