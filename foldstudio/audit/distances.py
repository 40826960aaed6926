"""Compares how far held-out rows lie from training with how far the places to be predicted lie from the sample."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import numpy as np

from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.errors import InputError
from foldstudio.base.words import figure, percent
from foldstudio.engine.places.geometry import SHARES, in_place_order, nearest_in_training, prediction_distances
from foldstudio.engine.plan import Plan
from foldstudio.table.coordinates import likely_coordinates, read_points
from foldstudio.table.dataset import Dataset, Places

# Validation is too easy if prediction is this many times as far, by the median.
_TOO_NEAR = 2
# The median misses a leaking minority. It counts from this share of the held-out rows, if that is beyond chance.
_MINORITY = 0.15
# Of many splits, as in leave-one-out, only as many are measured as train on about so many rows in all.
_MOST_ROWS, _FEWEST_SPLITS = 2_000_000, 5


@dataclass(frozen=True, eq=False)
class Distances:
    """Holds distances in metres."""

    places: Places
    held_out: Floats
    # Two rows of positions: the held-out rows that were measured, and the nearest training row of each.
    pairs: Ints

    @property
    def to_training(self) -> float:
        return float(np.median(self.held_out))

    @property
    def to_sample(self) -> float:
        return float(np.median(self.places.prediction_distances))

    @property
    def share_too_near(self) -> float:
        """The share of held-out rows that cannot be paired off with a place of the area at a like distance."""
        nearer = np.searchsorted(np.sort(_TOO_NEAR * self.held_out), self.places.prediction_distances)
        share = float(np.max(nearer / len(self.held_out) - SHARES))
        return share if share > max(_MINORITY, 2 / np.sqrt(len(self.held_out))) else 0

    @property
    def most_are_too_near(self) -> bool:
        return self.to_sample > _TOO_NEAR * self.to_training

    @property
    def are_too_near(self) -> bool:
        return self.most_are_too_near or self.share_too_near > 0

    @property
    def sentence(self) -> str:
        area = "The places to be predicted" if self.places.has_area else "Places within the sample's hull"
        some = f" But at least {percent(round(self.share_too_near, 2))} of them lie far nearer than those places."
        some = some if self.are_too_near and not self.most_are_too_near else ""
        return (
            f"{area} typically lie {length_text(self.to_sample)} from the nearest row, and held-out rows "
            f"{length_text(self.to_training)} from the nearest training row.{some}"
        )


def length_text(metres: float) -> str:
    return f"{figure(metres / 1000, 2)} km" if metres >= 1000 else f"{figure(round(metres, 3), 2)} m"


def places_of(data: Dataset) -> Places | None:
    """Return the places that the user has named, or else those of the columns that seem to be coordinates."""

    def guess() -> Places | None:
        if columns := likely_coordinates(data.table, outcome):
            with suppress(InputError):
                points = read_points(data.table, columns, guessed=True)[0]
                order = in_place_order(points)
                return Places(columns, points, order, prediction_distances(points[order]))
        return None

    outcome = data.outcome.name if data.outcome else None
    return data.places or data.table.remember(("likely places", outcome), guess)


def distances_in(places: Places, splits: Iterable[tuple[Ints, Ints]]) -> Distances | None:
    """Return None if no split has a known place on both sides."""
    held_out, pairs = nearest_in_training(places.points, places.order, splits)
    return Distances(places, held_out, pairs) if len(held_out) else None


def distances_of(data: Dataset, plan: Plan, repeat: int = 0) -> Distances | None:
    """Measure one repeat of a plan. Return None if the table has no places."""
    if (places := places_of(data)) is None:
        return None
    splits = (split for column in plan.columns_of(repeat) for split in plan.labellings[column].splits())
    step = max(plan.splits_per_repeat // max(_MOST_ROWS // len(data.table), _FEWEST_SPLITS), 1)
    return data.table.remember((places, plan, repeat), lambda: distances_in(places, islice(splits, 0, None, step)))
