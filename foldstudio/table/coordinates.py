"""Finds a table's coordinates, and reads them as points in metres."""

from collections.abc import Mapping

import numpy as np

from foldstudio.base.arrays import Bools, Floats
from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import ROW, listing, quoted
from foldstudio.table.columns.headings import Meaning, heading_of
from foldstudio.table.columns.view import ColumnView
from foldstudio.table.numbers.column import read_numbers
from foldstudio.table.table import Table

DEGREES, METRES = ("latitude", "longitude"), ("easting", "northing")
_EARTH_RADIUS = 6_371_000
_NORTH_FOR_EAST = {"x": "y", "xcoord": "ycoord", "e": "n", "east": "north", "easting": "northing", "utmx": "utmy"}
# Smaller numbers than a national grid's need a heading of these words alone, and must not rise together as sizes do.
_LEAST_ON_A_GRID, _MOST_CORRELATION = 10_000, 0.9
_MAP_WORDS = {"x", "xcoord", "utmx", "east", "utm", "coord", "coordinate", "point", "pos", "m", "km"}
_POINTS_TRIED, _CLUMPED = 5000, 0.6
# If so many rows are in range only the other way round, it is the columns that are swapped.
_SWAPPED_SHARE = 0.1


def likely_coordinates(table: Table, outcome: str | None) -> dict[str, str]:
    """Guess the coordinate columns, by the names of their settings. The result is empty if there seem to be none."""

    def size(name: str) -> float:
        column = ColumnView(table, name)
        return float(np.nanmedian(np.abs(column.values))) if column.kind == "number" and column.count > 1 else np.nan

    def span_a_map(east: str, north: str) -> bool:
        values = np.array([ColumnView(table, name).values for name in (east, north)])
        values = values[:, np.isfinite(values).all(axis=0)]
        if not (values.size and np.ptp(values, axis=1).all() and abs(np.corrcoef(values)[0, 1]) < _MOST_CORRELATION):
            return False
        return heading_of(east).words != ("x",) or _lie_in_clumps(values.T)

    headings = {name: heading_of(name) for name in table.names if name != outcome}
    norths, easts = (
        {name: set(one.words) for name, one in headings.items() if one.suggests(meaning) and size(name) <= 360}
        for meaning in (Meaning.LATITUDE, Meaning.LONGITUDE)
    )
    if pairs := [(north, east) for north in norths for east in easts if north != east]:
        # The plainest pair has the fewest words between them, so "lat_error" and "office_lat" give way to "lat".
        return dict(zip(DEGREES, min(pairs, key=lambda pair: len(norths[pair[0]] | easts[pair[1]])), strict=True))
    by_words = {heading.words: name for name, heading in headings.items()}
    for words, east in by_words.items():
        north = by_words.get(tuple(_NORTH_FOR_EAST.get(word, word) for word in words), east)
        if north == east or np.isnan(least := np.minimum(size(east), size(north))):
            continue
        if "easting" in words or least >= _LEAST_ON_A_GRID or (set(words) <= _MAP_WORDS and span_a_map(east, north)):
            return {"easting": east, "northing": north}
    return {}


def _lie_in_clumps(points: Floats) -> bool:
    """Tell places from two measurements called x and y: shuffling one of them moves only places far apart."""
    from scipy.spatial import KDTree

    random = np.random.default_rng(0)
    points = random.permutation(np.unique(points, axis=0))[:_POINTS_TRIED]
    shuffled = np.column_stack([points[:, 0], random.permutation(points[:, 1])])
    own, by_chance = (np.median(KDTree(one).query(one, k=[2])[0]) for one in (points, shuffled))
    return bool(own < _CLUMPED * by_chance)


def read_points(table: Table, columns: Mapping[str, str], guessed: bool = False) -> tuple[Floats, list[Finding]]:
    """Return each row's point, which is NaN where its coordinates are unusable. Degrees give points on the globe."""
    names = [table.column(name).name for name in columns.values()]
    values = np.column_stack([(ColumnView if guessed else read_numbers)(table, name).values for name in names])
    in_degrees, findings, both = tuple(columns) == DEGREES, [], listing([quoted(name) for name in names])
    if not in_degrees and (likely := likely_coordinates(table, None)).get("latitude") in names:
        first, *others = (dict(likely) | dict.fromkeys(METRES)).items()
        raise InputError(f"{both} seem to be degrees, not metres.", Remedy("Use degrees", *first, tuple(others)))
    if in_degrees and _are_swapped(values, names[0]):
        values = values[:, ::-1]
        message = f"{quoted(names[0])} seems to hold longitudes and {quoted(names[1])} latitudes, so they are read so."
        remedy = Remedy("Swap them", "latitude", names[1], (("longitude", names[0]),))
        findings.append(Finding("swapped-coordinates", "warning", message, remedies=(remedy,)))
    unusable, seen = np.zeros(len(table), bool), []
    for fault, has_it in _faults(values, in_degrees).items():
        if len(rows := np.flatnonzero(has_it & ~unusable)):
            seen.append(f"{fault} in {ROW.counted(len(rows))} ({table.rows_named(rows)})")
            unusable |= has_it
    if unusable.all():
        unset = tuple((name, None) for name in DEGREES)
        as_metres = Remedy("They are metres", "easting", names[1], (("northing", names[0]), *unset))
        raise InputError(f"{both} give no place: they are {listing(seen)}.", *[as_metres] * in_degrees)
    if seen:
        findings.append(Finding("bad-coordinates", "warning", f"{both} are {listing(seen)}.", columns=tuple(names)))
    values = np.where(unusable[:, None], np.nan, values)
    return _on_globe(*values.T) if in_degrees else values, findings


def _on_globe(latitudes: Floats, longitudes: Floats) -> Floats:
    # One place has one point, also at a pole and where 180 is written as -180.
    north, east = np.radians(latitudes), np.radians(np.where(np.abs(latitudes) == 90, 0, longitudes % 360))
    directions = np.column_stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])
    return np.asarray(_EARTH_RADIUS * directions)


def _out_of_range(degrees: Floats) -> Bools:
    return np.asarray((np.abs(degrees[:, 0]) > 90) | (degrees[:, 1] < -180) | (degrees[:, 1] > 360))


def _are_swapped(degrees: Floats, latitude: str) -> bool:
    gain = _out_of_range(degrees).mean() - _out_of_range(degrees[:, ::-1]).mean()
    heading = heading_of(latitude)
    is_named_so = heading.suggests(Meaning.LONGITUDE) and not heading.suggests(Meaning.LATITUDE)
    return bool(gain >= (0 if is_named_so else _SWAPPED_SHARE))


def _faults(values: Floats, in_degrees: bool) -> dict[str, Bools]:
    blank, zero = np.isnan(values).any(axis=1), (values == 0).all(axis=1)
    if (blank | zero).all():
        return {"blank": blank, "(0, 0)": zero}
    # Most rows lie in this box, which is then widened by its own size on every side.
    low, high = np.quantile(values[~blank & ~zero], [0.1, 0.9], axis=0)
    middle, reach = (low + high) / 2, 1.5 * (high - low).max()
    is_far = (np.abs(values - middle) > 3 * reach).any(axis=1)
    return {
        "blank": blank,
        # A local grid may well start at zero.
        "(0, 0)": zero & (is_far | in_degrees),
        "swapped": is_far & (np.abs(values[:, ::-1] - middle) <= reach).all(axis=1),
        "out of range": _out_of_range(values) & in_degrees,
    }
