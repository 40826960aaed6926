"""Finds the formats under which numbers make sensible times: they fit, and lie at least as close as the numbers do."""

from dataclasses import replace
from itertools import product

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Floats
from foldstudio.table.cells.arrow import matches
from foldstudio.table.dates.codes.digits import Reading, bits_to_list, read_digits, width_of

# When this share of a column's different values fit a format, the others may be slips.
MOSTLY = 0.7
_LAYOUTS = ("%Y{}%m", "%m{}%Y", "%Y{}%V", "%V{}%Y", "%Y{}%j", "%j{}%Y")
_DAYS = ("%Y%m%d", "%d%m%Y", "%m%d%Y")
_WITH_YEAR = (*_DAYS, *(layout.format(mark) for mark in ("", ".") for layout in _LAYOUTS))
_RARE = ("%Y%d%m", "%d.%m", *(day + clock for day in _DAYS for clock in ("%H%M", "%H%M%S")))
_FORMATS = (*_WITH_YEAR, "%y", "%y%y", *(one.replace("Y", "y") for one in _WITH_YEAR), *_RARE)
# A reading may take so many more bits than the plain numbers, or more if they are oddly written. Each slip costs bits.
_SLACK, _BITS_FOR_ZEROS, _BITS_A_SLIP = 2, 10, 8
# A reading is given up once it takes this many more bits than the best, and this many more for each time.
_MARGIN, _MARGIN_A_TIME = 8, 0.75
_MOST_SEASONS = 12
_TEXTS_TRIED_FIRST = 200


def sensible_readings(texts: pa.Array, numbers: Floats) -> list[Reading]:
    """Return the readings that are not far worse than the best, likeliest first. Some may not fit every text."""
    sample = texts[:: 1 + len(texts) // _TEXTS_TRIED_FIRST]
    ways = product(_possible_formats(sample), (True, False))
    fitting = [_read(texts, *way) for way in ways if _read(sample, *way).fits.mean() >= MOSTLY]
    # 20210102 is never the first of February.
    if standard := [one for one in fitting if one.time_format == "%Y%m%d" and one.is_padded and one.fits.all()]:
        return standard
    losses = {one: _loss(one, numbers) for one in fitting}
    margin = _MARGIN + _MARGIN_A_TIME * len(texts)
    most = min(_SLACK + _BITS_FOR_ZEROS * _has_odd_zeros(texts), min(losses.values(), default=0) + margin)
    close = sorted((one for one in fitting if losses[one] <= most), key=losses.__getitem__)
    # 201001 to 201212 are months, and not the 20th of October, November and December in twelve years.
    has_year = any("Y" in one.time_format for one in close)
    rivals = (one for one in fitting if one not in close and ("Y" in one.time_format or not has_year))
    return [*close, *filter(_is_seasonal, rivals)]


def _loss(reading: Reading, numbers: Floats) -> float:
    """Count the bits that a reading takes beyond those of the plain numbers. A true one saves some."""
    return reading.bits + _BITS_A_SLIP * np.count_nonzero(~reading.fits) - _bits_of_numbers(numbers[reading.fits])


def _possible_formats(texts: pa.Array) -> list[str]:
    """Rule out what is quickly seen not to fit, since a wide table has many columns of amounts."""
    length = np.median(pc.utf8_length(texts))
    has_point, has_year = matches(texts, r".*[.,].*").any(), matches(texts, r".*(19|20).*|.*[.,]2").mean() >= MOSTLY
    return [
        one
        for one in _FORMATS
        if width_of(one) >= length and (has_point or "." not in one) and (has_year or "Y" not in one)
    ]


def _has_odd_zeros(texts: pa.Array) -> bool:
    """Say whether zeros stand where numbers have none, as in 0321, or in 2021.10 beside 2021.9."""
    has_trailing = matches(texts, r".*[.,]\d+0").any() and matches(texts, r".*[.,]\d").any()
    return bool(has_trailing or matches(texts, r"0\d.*").any())


def _read(texts: pa.Array, time_format: str, is_padded: bool) -> Reading:
    reading = read_digits(texts, time_format, is_padded)
    return replace(reading, days=np.where((reading.year >= 1900) & (reading.year < 2100), reading.days, np.nan))


def _is_seasonal(reading: Reading) -> bool:
    """Say whether the same few weeks return in each of several years. Such times lie far apart, but not by chance."""
    years, counts = np.unique(reading.year, return_counts=True)
    if not (reading.fits.all() and 1 < len(years) == np.ptp(years) + 1 < _MOST_SEASONS and counts.min() > 1):
        return False
    days = reading.days.astype(np.int64).astype("M8[D]")
    places = (days - days.astype("M8[Y]")).astype(np.int64) if reading.period is None else reading.period
    return 3 * len(np.unique(places)) <= 2 * len(places)


def _bits_of_numbers(numbers: Floats) -> float:
    decimals = next((count for count in range(4) if (numbers.round(count) == numbers).all()), 4)
    return bits_to_list(np.rint(numbers * 10**decimals).astype(np.int64))
