"""Gives an axis its ticks."""

import math

from foldstudio.base.words import figure
from foldstudio.charts.chart import Axis

_TICKS = 5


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
