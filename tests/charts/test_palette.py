"""The colours stay apart for readers who lack one of the three kinds of cone."""

from itertools import combinations

import numpy as np
import pytest

from foldstudio.charts.palette import NEUTRAL, TOO_FEW, TOO_MANY, hue
from foldstudio.ui.theme import COLOURS

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
VISIONS = {
    "typical": np.eye(3),
    "protanopia": [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
    "deuteranopia": [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.01182, 0.04294, 0.968881]],
    "tritanopia": [[1.255528, -0.076749, -0.178779], [-0.078411, 0.930809, 0.147602], [0.004733, 0.691367, 0.3039]],
}
RGB_TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def lab(colour, vision):
    """Return the CIELAB coordinates of a colour as this vision sees it."""
    rgb = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    xyz = RGB_TO_XYZ @ np.clip(VISIONS[vision] @ linear, 0, 1) / RGB_TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def closest(colours, vision):
    """Return the least CIE76 distance between two of the colours. About 2.3 is just noticeable."""
    return min(np.linalg.norm(lab(one, vision) - lab(other, vision)) for one, other in combinations(colours, 2))


@pytest.mark.parametrize("vision", VISIONS)
def test_folds_and_flags_can_be_told_apart(vision):
    assert closest(map(hue, range(5)), vision) > 18
    assert closest(map(hue, range(10)), vision) > 14
    assert closest([TOO_MANY, TOO_FEW, NEUTRAL], vision) > 20


@pytest.mark.parametrize("vision", VISIONS)
def test_every_fold_stands_out_from_a_light_and_a_dark_page(vision):
    assert min(closest([hue(place), look.card], vision) for place in range(10) for look in COLOURS.values()) > 14


def test_the_simulation_confuses_what_such_readers_confuse():
    red_and_green = ["#d62728", "#2ca02c"]
    assert closest(red_and_green, "deuteranopia") < 10 < 100 < closest(red_and_green, "typical")
