"""Reads the places of a study, and joins its groups into blocks if the model will predict at new ones."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from foldstudio.audit.checks.checker import check_groups
from foldstudio.audit.distances import distances_of
from foldstudio.base.arrays import Floats, Ints, dense_ranks, look_up
from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import BLOCK, listing, quoted
from foldstudio.engine.places.blocks import matched_blocks
from foldstudio.engine.places.geometry import in_place_order, prediction_distances
from foldstudio.engine.plan import Plan
from foldstudio.files.plain_table import read_plain_table
from foldstudio.settings.settings import Settings
from foldstudio.settings.targets import NEW_PLACES
from foldstudio.table.coordinates import DEGREES, METRES, likely_coordinates, read_points
from foldstudio.table.dataset import Dataset, Groups, Places

# An interval needs a few blocks, and parts of unequal shares need more.
_FEWEST_BLOCKS, _FEWEST_FOR_SHARES = 5, 10
_OF_ROWS = "Such rows cannot be kept away from their neighbours, so they may flatter a score. Correct or drop them."


def with_places(data: Dataset, settings: Settings, stored_distances: Floats | None = None) -> Dataset:
    """Add the places that the settings name. Distances that a project stored replace the area's file."""
    table, are_new = data.table, settings.target == NEW_PLACES
    columns = {setting: table.column(name).name for setting, name in settings.coordinates.items()}
    if not (columns or are_new):
        return data
    if len(set(columns.values())) != 2:
        likely = list(likely_coordinates(table, settings.outcome).items())
        pair = METRES if columns.keys() & set(METRES) else DEGREES
        remedies = [Remedy(f"Choose the {name}", name) for name in pair if name not in columns]
        if likely and not columns:
            remedies = [Remedy(f"Use {listing([quoted(name) for _, name in likely])}", *likely[0], (likely[1],))]
        raise InputError("Places need two columns: latitude and longitude, or easting and northing.", *remedies)
    points, found = table.remember(("points", *columns.items()), lambda: read_points(table, columns))
    findings = [_about_rows(one, are_new) if one.code == "bad-coordinates" else one for one in found]
    key = (*columns.items(), data.groups)
    points, order = table.remember(("places", *key), lambda: _in_use(points, data.groups))
    if stored_distances is not None:
        distances = stored_distances
    elif settings.area:
        area, of_area = _read_area(Path(settings.area), columns)
        distances, findings = prediction_distances(points[order], area), findings + of_area
    else:
        distances = table.remember(("hull", *key), lambda: prediction_distances(points[order]))
    places = Places(columns, points, order, distances, bool(settings.area), are_new)
    return replace(data, places=places, findings=(*data.findings, *findings))


def _in_use(points: Floats, groups: Groups) -> tuple[Floats, Ints]:
    """Return the points with those of excluded rows blanked, and their place order."""
    points = np.where(groups.included[:, None], points, np.nan)
    if np.isnan(points).all():
        raise InputError("None of the rows in use has usable coordinates.")
    return points, in_place_order(points)


def _about_rows(finding: Finding, are_new: bool) -> Finding:
    if are_new:
        return replace(finding, message=f"{finding.message} {_OF_ROWS}")
    return replace(finding, severity="info", message=f"{finding.message} Distances leave such rows out.")


def _read_area(path: Path, columns: dict[str, str]) -> tuple[Floats, list[Finding]]:
    lead = f"The area {quoted(path.name)}"
    try:
        points, found = read_points(read_plain_table(path.expanduser(), tuple(columns.values())), columns)
    except InputError as error:
        raise InputError(f"{lead}: {error.message}", Remedy("Use the sample's hull", "area", None)) from error
    message = " ".join(one.message for one in found)
    return points, [Finding("bad-area", "warning", f"{lead}: {message} Only its usable places count.")] * bool(found)


def blocks_for(places: Places, groups: Ints, settings: Settings) -> Ints:
    """Give each row its block, of a size that suits the plan which the settings ask for."""
    folds = settings.in_force("folds")
    held_share, fewest = 1 / folds, max(folds, _FEWEST_BLOCKS)
    if settings.method == "leave-one-out":
        held_share = 0
    if settings.method == "holdout":
        held_share, fewest = 1 - settings.in_force("shares")[0] / 100, _FEWEST_FOR_SHARES
    if settings.test_share:
        held_share += settings.test_share * (1 - held_share)
        fewest = max(2 * fewest, _FEWEST_FOR_SHARES)
    fewest += 2 * (settings.inner_folds or 0)
    return matched_blocks(places.points, places.order, groups, places.prediction_distances, held_share, fewest)


def in_new_blocks(data: Dataset, settings: Settings) -> Dataset:
    if (places := data.places) is None or not places.are_new:
        return data
    key = ("blocks", data.groups, places.prediction_distances.tobytes(), replace(settings, seed=None))
    return in_blocks(data, data.table.remember(key, lambda: blocks_for(places, data.groups.codes, settings)))


def in_audited_blocks(data: Dataset, settings: Settings, plan: Plan) -> Dataset:
    """Cluster sound folds that were made elsewhere. Our blocks are cut wherever those folds part them."""
    if data.places is None or not data.places.are_new or not check_groups(plan, data).passed:
        return data
    if (distances := distances_of(data, plan)) is None or distances.are_too_near:
        return data
    groups = data.groups
    pieces = blocks_for(data.places, groups.codes, settings)[groups.first_rows].astype(np.int64)
    for labelling in plan.labellings:
        labels = np.full(groups.count + 1, -1)
        np.maximum.at(labels, groups.codes, labelling.codes)
        pieces = dense_ranks(pieces * (len(labelling.labels) + 1) + labels[:-1])
    return in_blocks(data, look_up(pieces.astype(np.int32), groups.codes, missing=-1))


def in_blocks(data: Dataset, blocks: Ints) -> Dataset:
    """Make the blocks the groups. The outcome has been read by then, with the IDs as they are."""
    ids, of_group = data.groups, blocks[data.groups.first_rows]
    groups = replace(
        ids,
        codes=blocks,
        count=int(blocks.max()) + 1,
        noun=BLOCK,
        names_of=lambda chosen: pa.array(chosen + 1).cast(pa.string()),
        unlinked=ids.unlinked or ids,
        unblocked=ids,
    )
    findings = (replace(one, groups=tuple(dict.fromkeys(of_group[list(one.groups)].tolist()))) for one in data.findings)
    return replace(data, groups=groups, findings=tuple(findings))
