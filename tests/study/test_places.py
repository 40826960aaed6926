import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from foldstudio import InputError, audit_folds, make_folds, open_project
from foldstudio.charts.chart import Dots, Labels, Line
from foldstudio.charts.data import chart_data
from foldstudio.report.build import build_document
from foldstudio.table.columns.roles import Role
from tests.studies import finding_of, study_of
from tests.towns import DEGREES, NEW_PLACES, towns

BY_ROW = {"no_group": True, "outcome": "crop"}
METRES = {"target": "new-places", "easting": "x", "northing": "y"}
TOWN = np.repeat(np.arange(30), 12)


def on_a_grid(frame):
    return pd.DataFrame({"x": 5e5 + 74e3 * frame["lon"], "y": 111e3 * frame["lat"], "crop": frame["crop"]})


def parted_towns(labels):
    return int((pd.Series(np.asarray(labels)).groupby(TOWN).nunique() > 1).sum())


@pytest.mark.parametrize("frame", [towns(), on_a_grid(towns()), towns(spread=0)], ids=["degrees", "x, y", "repeated"])
def test_clustered_places_are_suspected_and_either_answer_settles_it(frame):
    folds = make_folds(frame, **BY_ROW)
    same, new = finding_of(folds, "nearby-places").remedies
    assert (folds.verdict, same.label, new.label) == ("suspect", "The same places", "New places")
    kept, blocked = (make_folds(frame, **BY_ROW | one.changes) for one in (same, new))
    assert kept.fingerprint == folds.fingerprint and finding_of(kept, "nearby-places").dismissed
    assert blocked.verdict == "passed" and parted_towns(blocked.labels) <= 5 < parted_towns(folds.labels)


@pytest.mark.parametrize(
    "frame",
    [
        towns(360, 1),
        towns().assign(crop=np.random.default_rng(0).normal(size=360)),
        towns().set_axis(["x", "y", "crop"], axis=1).eval("y = x + y / 10"),
        towns().set_axis(["price_x", "price_y", "crop"], axis=1),
    ],
    ids=["even sample", "unlike neighbours", "sizes that rise together", "a merge's suffixes"],
)
def test_other_tables_are_not_suspected(frame):
    assert finding_of(make_folds(frame, **BY_ROW), "nearby-places") is None


def test_neighbours_in_space_are_not_called_twins():
    frame = towns(60, 6, spread=0.001)
    frame = frame.assign(rain=np.sin(31 * frame["lat"]), height=np.cos(23 * frame["lon"]))
    frame["crop"] = np.repeat(np.random.default_rng(0).normal(size=60), 6) + frame["crop"] / 5
    assert finding_of(make_folds(frame.rename(columns={"lat": "a", "lon": "b"}), **BY_ROW), "twin-rows")
    folds = make_folds(frame, **BY_ROW)
    assert finding_of(folds, "nearby-places") and not finding_of(folds, "twin-rows")


def test_an_even_sample_has_no_twins_until_it_is_oversampled():
    frame = towns(600, 1)
    frame["crop"] = np.sin(40 * frame["lat"] + 30 * frame["lon"]) + frame["crop"] / 10
    assert make_folds(frame, **BY_ROW).verdict == "passed"
    copies = frame[:100] + np.random.default_rng(0).normal(0, 1e-4, (100, 3))
    assert finding_of(make_folds(pd.concat([frame, copies]), **BY_ROW), "twin-rows")


def test_neighbours_on_a_regular_grid_are_no_twins():
    north, east = np.indices((30, 30)).reshape(2, -1) / 30
    frame = pd.DataFrame({"lat": 48 + north, "lon": 11 + east, "crop": np.sin(9 * north * east + 7 * east + north + 1)})
    assert finding_of(make_folds(frame.rename(columns={"lat": "a", "lon": "b"}), **BY_ROW), "twin-rows")
    assert make_folds(frame, **BY_ROW).verdict == "passed"


def test_the_reported_distance_is_the_true_one_and_follows_the_area(tmp_path):
    frame = on_a_grid(towns())
    points, blocks = frame[["x", "y"]].to_numpy(), []
    for reach in (150, 5000):
        area = frame[["x", "y"]] + np.random.default_rng(0).normal(0, reach, (360, 2))
        area.to_csv(tmp_path / "area.csv")
        folds = make_folds(frame, area=tmp_path / "area.csv", **METRES)
        labels, places = np.asarray(folds.labels), folds.summary()["places"]
        held_out = np.median(np.where(labels[:, None] == labels, np.inf, cdist(points, points)).min(axis=1))
        assert places["median_metres_to_training"] == pytest.approx(held_out)
        assert places["median_metres_to_sample"] == pytest.approx(np.median(cdist(area, points).min(axis=1)), rel=0.02)
        blocks.append(places["blocks"])
    assert blocks[0] == 360 and blocks[1] < 100 and 0.5 < held_out / places["median_metres_to_sample"] < 2


def test_an_area_beyond_reach_stays_a_suspicion_even_if_the_same_places_were_once_meant(tmp_path):
    towns(middle=(58, 11)).to_csv(tmp_path / "far.csv")
    folds = make_folds(towns(), area=tmp_path / "far.csv", dismiss="nearby-places:lat,lon=Same", **NEW_PLACES)
    assert folds.verdict == "suspect" and "far beyond the sample" in finding_of(folds, "nearby-places").message


def test_a_stray_point_does_not_make_an_even_sample_a_cluster():
    frame = towns(360, 1)
    frame.loc[0, "lat"] = -48
    assert finding_of(make_folds(frame, **BY_ROW), "nearby-places") is None


def test_a_dense_sample_is_matched_too():
    places = make_folds(towns(200, 500), **NEW_PLACES).summary()["places"]
    assert 0.6 < places["median_metres_to_training"] / places["median_metres_to_sample"] < 1.6


def test_the_date_line_changes_no_distance():
    here, there = (make_folds(towns(middle=(48, lon)), **NEW_PLACES).summary()["places"] for lon in (11, 180))
    assert there["median_metres_to_sample"] == pytest.approx(here["median_metres_to_sample"], rel=0.1)
    assert there["blocks"] == here["blocks"]


def test_towns_around_a_pole_are_kept_whole():
    flat = towns(middle=(0, 0))
    frame = flat.assign(
        lat=90 - np.hypot(flat["lat"], flat["lon"]), lon=np.degrees(np.arctan2(flat["lat"], flat["lon"]))
    )
    folds, usual = (make_folds(one, **NEW_PLACES) for one in (frame, flat))
    assert parted_towns(folds.labels) <= parted_towns(usual.labels) + 2 < 10
    typical = [one.summary()["places"]["median_metres_to_sample"] for one in (folds, usual)]
    assert typical[0] == pytest.approx(typical[1], rel=0.1)


@pytest.mark.parametrize("slope", [0, 2])
def test_stations_on_a_line_are_kept_whole(slope):
    x = TOWN * 1000.0 + np.tile(np.arange(12), 30)
    assert parted_towns(make_folds(pd.DataFrame({"x": x, "y": slope * x + 7}), **METRES).labels) <= 10


def test_too_few_places_are_refused():
    with pytest.raises(InputError, match="only 1 block"):
        make_folds(towns().assign(lat=48.0, lon=11.0), **NEW_PLACES)


@pytest.mark.parametrize("count", [30, 250])
@pytest.mark.parametrize("settings", [{}, {"group": "farm"}])
def test_row_order_changes_no_fold(count, settings):
    frame = towns(count, spread=0.002).assign(farm=np.arange(12 * count) // 3)
    shuffled = frame.sample(frac=1, random_state=0)
    first, second = (make_folds(one, outcome="crop", **NEW_PLACES, **settings) for one in (frame, shuffled))
    assert np.array_equal(np.asarray(first.labels)[shuffled.index], second.labels)
    assert first.blocks.equals(second.blocks.sort_index()) and first.fingerprint == second.fingerprint


@pytest.mark.parametrize(
    "settings",
    [{"method": "holdout"}, {"repeats": 2}, {"inner_folds": 3, "test_share": 0.2}, {"method": "leave-one-out"}],
)
@pytest.mark.filterwarnings("ignore:.*lists the outer folds")
def test_every_plan_keeps_blocks_and_ids_whole_and_exports_the_block(settings, tmp_path):
    frame = towns().assign(farm=(np.arange(360) + 1) // 4)
    make_folds(frame, group="farm", **NEW_PLACES, **settings).export(tmp_path / "out.csv", lookup=tmp_path / "ids.csv")
    written = pd.read_csv(tmp_path / "out.csv")
    assert written.columns[-1] == "block" and written["block"].nunique() < 91 == len(pd.read_csv(tmp_path / "ids.csv"))
    for whole in ("block", "farm"):
        assert written.groupby(whole)[list(written.columns[4:-1])].nunique(dropna=False).max().max() == 1


def test_intervals_are_clustered_by_block():
    frame = towns().assign(guess=0.0)
    blocked = make_folds(frame, outcome="crop", prediction="guess", **NEW_PLACES)
    frame = frame.assign(block=blocked.blocks, fold=np.asarray(blocked.labels))
    by_block, by_row, audited = (
        audit_folds(frame, fold_column="fold", outcome="crop", prediction="guess", **one).scores.predictions[0].interval
        for one in ({"group": "block"}, {"no_group": True}, NEW_PLACES)
    )
    own = blocked.scores.predictions[0].interval
    assert by_block.bounds == pytest.approx(own.bounds) == audited.bounds
    assert np.ptp(own.bounds) > 1.5 * np.ptp(by_row.bounds)


@pytest.mark.parametrize(
    ("folds", "verdict"),
    [
        (TOWN % 5, "passed"),
        (np.arange(360) % 5, "suspect"),
        (np.where(np.arange(360) % 6, TOWN % 5, "test"), "suspect"),
    ],
    ids=["by town", "by row", "test part by row"],
)
def test_an_audit_goes_by_distances_and_not_by_our_blocks(folds, verdict):
    assert audit_folds(towns().assign(fold=folds), fold_column="fold", **NEW_PLACES).verdict == verdict


def test_a_project_opens_whole_without_its_area_which_is_never_overwritten(tmp_path):
    towns().to_csv(tmp_path / "data.csv", index=False)
    towns(200, 1, seed=1).to_csv(area := tmp_path / "area.csv")
    folds = make_folds(tmp_path / "data.csv", outcome="crop", area=area, **NEW_PLACES)
    with pytest.raises(InputError, match="never overwritten"):
        folds.export(area, force=True)
    folds.export(project=tmp_path / "plan.foldstudio")
    area.unlink()
    opened = open_project(tmp_path / "plan.foldstudio")
    assert opened.summary() == folds.summary() and opened.blocks.equals(folds.blocks)


def test_bad_coordinates_are_named_and_do_not_stretch_the_hull():
    frame = towns()
    frame.loc[:3, ["lat", "lon"]] = [[np.nan, 11], [0, 0], [11, 48], [480, 11]]
    folds = make_folds(frame, **NEW_PLACES)
    assert (
        "blank in 1 row (row 1), (0, 0) in 1 row (row 2), swapped in 1 row (row 3) and out of range in 1 row (row 4)"
        in finding_of(folds, "bad-coordinates").message
    )
    assert folds.verdict == "suspect" and folds.summary()["places"]["median_metres_to_sample"] < 10_000


def test_swapped_columns_are_read_the_right_way_round():
    frame = towns(middle=(35, 139))
    swapped = make_folds(frame.rename(columns={"lat": "lon", "lon": "lat"}), **NEW_PLACES)
    assert finding_of(swapped, "swapped-coordinates") and swapped.blocks.equals(make_folds(frame, **NEW_PLACES).blocks)


@pytest.mark.parametrize("given", [{}, {"latitude": "y", "longitude": "x"}])
def test_missing_or_mistaken_coordinates_get_a_remedy_that_works(given):
    frame, settings = on_a_grid(towns()), {"target": "new-places", **given}
    with pytest.raises(InputError) as refusal:
        make_folds(frame, **settings)
    mended = make_folds(frame, **settings | refusal.value.remedies[0].changes)
    assert mended.blocks.equals(make_folds(frame, **METRES).blocks)


def test_places_are_a_rung_of_the_ladder():
    def gains(**settings):
        ladder = make_folds(towns(), fit="trees", **BY_ROW | settings).summary()["ladder"]
        return {one["new"]: (one["gain"], one["is_plan"]) for one in ladder}

    by_row, by_place = gains(), gains(**NEW_PLACES)
    assert by_row["places"][0] < by_row["rows"][0] / 2 and by_row["rows"][1] and by_place["places"][1]


def test_the_map_has_a_true_scale_and_shows_rows_only_with_ids():
    study = study_of(towns(), **NEW_PLACES)

    def marks(study, kind, show_ids):
        maps = [one for one in chart_data(study, show_ids=show_ids) if one.key == "map"]
        return [mark for one in maps for mark in one.marks if isinstance(mark, kind)]

    rows, blocks = (np.vstack([one.points for one in marks(study, Dots, shown)]) for shown in (True, False))
    assert len(rows) == 360 and len(blocks) <= study.data.groups.count
    assert np.ptp(rows[:, 1]) == pytest.approx(111_195 * np.ptp(towns()["lat"]), rel=0.01)
    assert marks(study, Labels, True)[0].texts[0][1] == f"{marks(study, Line, True)[0].end[0] / 1000:g} km"
    for revealing in (study_of(towns(360, 1), **NEW_PLACES), study_of(towns(), no_group=True, **DEGREES)):
        assert marks(revealing, Dots, True) and not marks(revealing, Dots, False)


def test_the_report_names_the_hull_and_the_limits():
    report = repr(build_document(study_of(towns(), **NEW_PLACES), show_ids=False))
    assert "convex hull" in report and "beyond the sample" in report and "so few blocks" in report


@pytest.mark.parametrize("names", [("y", "x"), ("POINT_Y", "POINT_X"), ("y_km", "x_km"), ("ycoord", "xcoord")])
def test_a_small_local_grid_is_suspected_too(names):
    folds = make_folds(towns().set_axis([*names, "crop"], axis=1), **BY_ROW)
    assert finding_of(folds, "nearby-places").columns == names[::-1]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("skew", [np.exp, np.positive])
def test_two_measurements_called_x_and_y_are_no_places(seed, skew):
    first, second, noise = np.random.default_rng(seed).normal(size=(3, 500))
    frame = pd.DataFrame({"x": skew(first), "y": skew(0.5 * first + second), "crop": first + second + noise})
    assert finding_of(make_folds(frame, **BY_ROW), "nearby-places") is None


def test_an_audit_sees_that_two_of_five_folds_share_their_towns():
    fold = np.where(TOWN < 21, TOWN % 3, 3 + np.arange(360) % 2)
    for settings in (NEW_PLACES, {"no_group": True}):
        audit = audit_folds(towns().assign(fold=fold), fold_column="fold", outcome="crop", **settings)
        assert "lie far nearer" in finding_of(audit, "nearby-places").message
    sound = audit_folds(towns().assign(fold=TOWN % 5), fold_column="fold", outcome="crop", **NEW_PLACES)
    assert sound.verdict == "passed"


def test_a_clustered_minority_is_suspected_and_blocks_settle_it():
    frame = pd.concat([towns(240, 1), towns(8, 20, seed=1, spread=0.003)], ignore_index=True)
    assert finding_of(make_folds(frame, **BY_ROW), "nearby-places")
    assert make_folds(frame, outcome="crop", **NEW_PLACES).verdict == "passed"


@pytest.mark.parametrize("settings", [{}, {"repeats": 2, "inner_folds": 2}, {"method": "holdout"}, {"test_share": 0.2}])
def test_an_exported_block_is_no_predictor_but_a_trials_block_is(settings, tmp_path):
    make_folds(towns(), **NEW_PLACES, **settings).export(tmp_path / "out.csv")
    frame = pd.read_csv(tmp_path / "out.csv")
    assert study_of(frame, **BY_ROW).columns.named(Role.PREDICTOR) == ("lat", "lon")
    trial = frame.assign(block=np.arange(360) % 4)
    assert study_of(trial, **BY_ROW).columns.named(Role.PREDICTOR) == ("lat", "lon", "block")


def test_degrees_are_not_taken_for_metres():
    settings = {"target": "new-places", "easting": "lon", "northing": "lat"}
    with pytest.raises(InputError, match="degrees, not metres") as raised:
        make_folds(towns(), **settings)
    mended = make_folds(towns(), **settings | raised.value.remedies[0].changes)
    assert mended.fingerprint == make_folds(towns(), **NEW_PLACES).fingerprint


def test_an_area_with_other_headings_names_its_header_row(tmp_path):
    on_a_grid(towns()).to_csv(tmp_path / "area.csv", index=False)
    with pytest.raises(InputError, match="row 1 as the header"):
        make_folds(towns(), area=tmp_path / "area.csv", **NEW_PLACES)


@pytest.mark.parametrize("others", [["lat_error"], ["office_lat", "office_lon"], ["lon_sd", "lat_sd"]])
def test_the_plainest_pair_of_coordinates_is_searched(others):
    noise = pd.DataFrame(np.random.default_rng(0).random((360, len(others))), columns=others)
    assert finding_of(make_folds(noise.join(towns()), **BY_ROW), "nearby-places").columns == ("lat", "lon")
