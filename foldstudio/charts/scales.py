"""Where values lie along an axis, and which of them get a tick."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from foldstudio.base.arrays import Floats
from foldstudio.base.words import figure
from foldstudio.charts.chart import Axis

_TICKS = 5
# The middle half of the values is hard to read in less than this share of an axis.
_LEAST_ROOM = 0.08


def linear_axis(title: str, low: float, high: float, *, shares: bool = False, whole: bool = False) -> Axis:
    """Ticks at round values: percentages if they are `shares`, and no fractions if they are `whole`."""
    if high - low <= 1e-12 * abs(high):
        low, high = low - (abs(low) / 2 or 0), high + (abs(high) / 2 or 1)
    power = 10.0 ** math.floor(math.log10((high - low) / _TICKS))
    step = next(power * times for times in (1, 2, 5, 10) if (high - low) / (power * times) <= _TICKS + 1)
    step = max(step, 1) if whole else step
    values = [step * i for i in range(math.ceil(low / step), math.floor(high / step) + 1)]
    ticks = tuple(
        (v, f"{figure(100 * v, 12)}%" if shares else _brief(v) if step >= 1e5 else figure(v, 12)) for v in values
    )
    return Axis(title, low, high, ticks, grid=True)


def _brief(value: float) -> str:
    for power, letter in ((1e9, "bn"), (1e6, "M"), (1e3, "k")):
        if power <= abs(value) < 1e15:
            return figure(value / power, 12) + letter
    return figure(value, 12)


@dataclass(frozen=True)
class Scale:
    """Linear, or logarithmic beyond `knee` on both sides of zero, so that zero and losses have a place."""

    knee: float | None = None

    @classmethod
    def suiting(cls, ordered: Floats) -> Self:
        """Logarithmic where a heavy tail would squeeze the bulk of these sorted values into a line."""
        low, lower, upper, high = landmarks = ordered[(len(ordered) - 1) * np.array([0, 1, 3, 4]) // 4]
        if upper - lower >= _LEAST_ROOM * (high - low):
            return cls()
        small = np.quantile(np.abs(ordered[ordered != 0]), 0.02, method="lower")
        logarithmic = cls(10.0 ** math.floor(math.log10(small)))
        bottom, first, third, top = logarithmic.place(landmarks)
        helps = (third - first) * (high - low) >= 2 * (upper - lower) * (top - bottom)
        return logarithmic if helps and top > bottom else cls()

    def place(self, values: Floats) -> Floats:
        return values if self.knee is None else np.arcsinh(values / self.knee)

    def value_at(self, places: Floats) -> Floats:
        return places if self.knee is None else np.sinh(places) * self.knee

    def axis(self, title: str, low: float, high: float) -> Axis:
        """The axis between two places."""
        if self.knee is None:
            return linear_axis(title, low, high)
        powers = self.knee * 10.0 ** np.arange(1, max(-low, high) / math.log(10) + 1)
        values = np.concatenate([-powers[::-1], [0], powers])
        ticks = zip(self.place(values).tolist(), map(_brief, values), strict=True)
        within = tuple((place, text) for place, text in ticks if low <= place <= high)
        return Axis(f"{title} (log scale)", low, high, within, grid=True)
