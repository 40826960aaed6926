import numpy as np
import pandas as pd
import pytest

from tests.studies import finding_of, study_of


def frame_of(points, outcome):
    return pd.DataFrame(points.round(3)).add_prefix("x").assign(y=outcome)


def twins(frame, **settings):
    return finding_of(study_of(frame, **{"no_group": "group" not in settings, "outcome": "y", **settings}), "twin-rows")


def signal(rows=600):
    random = np.random.default_rng(0)
    return frame_of(random.normal(size=(rows, 5)).cumsum(axis=0), np.arange(rows) // 30 % 2)


def test_oversampled_rows_stay_amber_with_advice():
    random = np.random.default_rng(0)
    points = random.normal(size=(230, 6))
    rare = points[:30]
    nearest = np.square(rare[:, None] - rare).sum(axis=2).argsort(axis=1)
    first = random.integers(30, size=170)
    made = rare[first] + random.random((170, 1)) * (rare[nearest[first, random.integers(1, 6, 170)]] - rare[first])
    frame = frame_of(np.vstack([points, made]), np.repeat([1, 0, 1], [30, 200, 170]))
    found = twins(frame)
    assert "oversample after splitting" in found.message and [one.setting for one in found.remedies] == ["dismiss"]
    assert twins(frame, join_matches=True) and not twins(frame[:230])
    assert twins(frame, run_length=20) and twins(frame, target="known")


@pytest.mark.parametrize("rows", [600, 30_000])
def test_the_runs_that_are_offered_clear_a_signal(rows):
    remedy = twins(signal(rows), method="random").remedies[0]
    assert remedy.setting == "run_length" and not twins(signal(rows), method="random", run_length=remedy.value)
    assert twins(signal(rows), method="random", run_length=2)


def test_given_folds_are_judged_by_the_twins_that_they_part():
    assert not twins(signal().assign(fold=np.arange(600) // 120), fold_column="fold")
    found = twins(signal().assign(fold=np.arange(600) % 5), fold_column="fold")
    assert [one.setting for one in found.remedies] == ["dismiss"]


@pytest.mark.parametrize(
    ("people", "each", "noise"), [(200, 3, 0.2), (40, 25, 0.25), (20, 100, 0.3), (10_000, 2, 0.01)]
)
def test_an_entity_that_only_its_measurements_show(people, each, noise):
    random = np.random.default_rng(0)
    who = random.permutation(np.repeat(np.arange(people), each))
    points = random.normal(size=(people, 8))[who] + random.normal(0, noise, (len(who), 8))
    frame = frame_of(points, random.normal(size=people)[who] + random.normal(0, 0.5, len(who)))
    assert twins(frame, method="random") and not twins(frame.assign(person=who), group="person", method="random")


@pytest.mark.parametrize("unrelated", [5, 12])
def test_an_entitys_measurements_show_it_beside_unrelated_ones(unrelated):
    random = np.random.default_rng(0)
    who = random.permutation(np.repeat(np.arange(100), 6))
    own = random.normal(size=(100, 5))[who] + random.normal(0, 0.05, (600, 5))
    outcome = random.normal(size=100)[who] + random.normal(0, 0.5, 600)
    frame = frame_of(np.hstack([random.normal(size=(600, unrelated)), own]), outcome)
    assert twins(frame, method="random") and not twins(frame.assign(person=who), group="person", method="random")


def test_a_few_species_are_no_entities():
    random = np.random.default_rng(0)
    points = 2 * random.normal(size=(4, 5))[random.integers(4, size=800)] + random.normal(0, 0.3, (800, 5))
    assert not twins(frame_of(points, np.sin(2 * points[:, 0]) * points[:, -1]), method="random")


def test_a_few_groups_copied_with_jitter():
    random = np.random.default_rng(0)
    frame = frame_of(random.normal(size=(300, 4)), random.normal(size=300)).assign(site=np.arange(300) // 30)
    copies = frame[:90] + random.normal(0, 0.02, (90, 6)) * [1, 1, 1, 1, 0, 0] + [0, 0, 0, 0, 0, 50]
    assert twins(pd.concat([frame, copies]), group="site", method="leave-one-out")
    assert not twins(frame, group="site", method="leave-one-out")


@pytest.mark.parametrize("columns", [1, 2, 3, 6])
@pytest.mark.parametrize("order", [None, "x0", "y"])
def test_a_rugged_truth_and_a_sorted_file_make_no_twins(columns, order):
    points = np.random.default_rng(columns).normal(size=(800, columns))
    frame = frame_of(points, np.sin(4 * points[:, 0]) * points[:, -1])
    assert not twins(frame.sort_values(order) if order else frame, method="random")


@pytest.mark.parametrize(("frame", "outcome"), [(signal(), None), (signal(40), "y"), ((signal() > 0) * 1, "y")])
def test_a_search_that_cannot_be_made_says_so(frame, outcome):
    outcomes = study_of(frame, no_group=True, outcome=outcome).leaks.outcomes
    assert [one.status for one in outcomes if one.search.code == "twin-rows"] == ["not-checked"]


def test_a_signal_is_found_under_an_id_for_each_row_or_window():
    assert twins(signal().assign(id=np.arange(600)), group="id")
    assert twins(signal().assign(window=np.arange(600) // 3), group="window")
    assert twins(signal(), target="known")


def test_a_signal_that_is_recorded_class_by_class_is_told_from_a_sorted_table():
    assert "consecutive" in twins(signal(1200).assign(y=np.repeat([*"abcd"], 300))).message
    random = np.random.default_rng(0)
    sizes = np.sort(random.normal(size=(4, 100))).reshape(-1, 1)
    assert not twins(frame_of(sizes + random.normal(0, 0.1, (400, 5)), np.repeat([*"ab"], 200)))


def shops(count, wanders):
    random = np.random.default_rng(0)
    noise = random.normal(size=(count, 400))
    sales = noise.cumsum(axis=1) if wanders else noise + np.arange(400) / 100 + random.normal(size=(count, 1))
    frame = frame_of(random.normal(size=(400 * count, 3)), sales.ravel())
    dates = np.tile(pd.date_range("2020-01-01", periods=400).astype(str), count)
    return frame.assign(date=dates, outlet=np.repeat([f"of {chr(97 + one)}" for one in range(count)], 400))


@pytest.mark.parametrize("order", [["outlet", "date"], ["date", "outlet"], "x0", "y"])
@pytest.mark.parametrize("count", [1, 8])
def test_a_series_is_found_by_its_times_in_any_order_of_the_file(count, order):
    frame = shops(count, wanders=True).sort_values(order)
    (remedy,) = (one for one in twins(frame).remedies if one.setting == "target")
    assert not twins(frame, target=remedy.value, **dict(remedy.also))


@pytest.mark.parametrize("count", [1, 24])
def test_a_trend_and_the_levels_of_categories_make_no_twins_in_time(count):
    assert not twins(shops(count, wanders=False).sort_values(["date", "y"]))


def test_readings_are_found_in_a_file_that_is_sorted_by_site_and_outcome():
    random = np.random.default_rng(0)
    points = random.normal(size=(150, 5)).repeat(10, axis=0) + random.normal(0, 0.35, (1500, 5))
    frame = frame_of(points, random.normal(size=150).round(1).repeat(10))
    assert twins(frame.assign(site=random.choice(list("ABCD"), 150).repeat(10)).sort_values(["site", "y"]))


def without_dates(frame, step):
    return frame.assign(date=1000 + step * frame["date"].rank(method="dense")).rename(columns={"date": "v"})


@pytest.mark.parametrize(("count", "step"), [(1, 1), (8, 1), (8, 1 / 12), (40, 7)])
def test_a_series_is_found_by_its_even_steps_under_any_heading(count, step):
    frame = without_dates(shops(count, wanders=True), step).round(2).sample(frac=1, random_state=0)
    found = twins(frame)
    assert 'neighbours in "v"' in found.message and not twins(frame, **found.remedies[0].changes)
    assert not twins(without_dates(shops(count, wanders=False), step).sample(frac=1, random_state=0))


def test_a_rugged_effect_of_whole_years_is_no_series():
    random = np.random.default_rng(0)
    years = random.integers(18, 80, 900)
    frame = frame_of(random.normal(size=(900, 3)), np.sin(years / 2) + random.normal(0, 0.3, 900))
    assert not twins(frame.assign(v=years))


@pytest.mark.parametrize("rows", [600, 30_000])
@pytest.mark.parametrize("settings", [{}, {"group": "n"}, {"exclude": ["n"]}])
def test_a_shuffled_signal_is_found_by_its_row_numbers(rows, settings):
    shuffled = signal(rows).assign(y=np.arange(rows) * 20 // rows % 2).sample(frac=1, random_state=0)
    found = twins(frame := shuffled.reset_index(names="n"), **settings)
    assert '"n"' in found.message
    assert not twins(frame, **settings | found.remedies[0].changes)


def test_a_shuffled_signal_is_found_by_its_file_names_beside_a_random_id():
    names = {"key": np.random.default_rng(0).permutation(600), "file": [f"frame_{one:03}.png" for one in range(600)]}
    found = twins(signal().assign(**names).sample(frac=1, random_state=0))
    assert 'in the order of "file"' in found.message and [one.setting for one in found.remedies] == ["dismiss"]


@pytest.mark.parametrize("settings", [{"repeats": 2}, {"inner_folds": 3}, {"balance": ["x0"]}, {"method": "random"}])
def test_later_dates_are_offered_in_place_of_the_settings_that_rule_them_out(settings):
    frame = shops(8, wanders=True).sort_values("x0")
    remedy = twins(frame, **settings).remedies[0]
    assert remedy.changes == {"target": "later", "time": "date", **dict.fromkeys(settings)}
    assert not twins(frame, **settings | remedy.changes)


@pytest.mark.parametrize("rows", [600, 30_000])
def test_a_shuffled_signal_is_found_by_its_uneven_time_stamps(rows):
    stamps = 1_700_000_000 + np.random.default_rng(0).integers(1, 90, rows).cumsum()
    frame = signal(rows).assign(v=stamps, y=np.arange(rows) * 20 // rows % 2).sample(frac=1, random_state=0)
    found = twins(frame)
    assert '"v"' in found.message and not twins(frame, **found.remedies[0].changes)


def test_the_periods_of_a_panel_are_not_taken_for_a_summary_of_its_outcomes():
    study = study_of(without_dates(shops(8, wanders=True), 1), group="outlet", outcome="y")
    assert not finding_of(study, "giveaway-column")


def with_noise(frame, count):
    return frame.join(pd.DataFrame(np.random.default_rng(1).normal(size=(len(frame), count))).add_prefix("noise"))


@pytest.mark.parametrize("unrelated", [6, 30])
def test_a_signal_is_found_beside_unrelated_columns(unrelated):
    found = twins(frame := with_noise(signal(), unrelated))
    assert "consecutive" in found.message and not twins(frame, **found.remedies[0].changes)


@pytest.mark.parametrize("name", ["day", "k"])
@pytest.mark.parametrize("unrelated", [0, 8])
@pytest.mark.parametrize("is_shuffled", [False, True])
def test_a_series_is_found_by_its_row_numbers_alone(name, unrelated, is_shuffled):
    def numbered(wanders):
        frame = with_noise(shops(1, wanders)[["y"]], unrelated).reset_index(names=name)
        return frame.sample(frac=1, random_state=0) if is_shuffled else frame

    later, without, _ = twins(numbered(wanders=True)).remedies
    assert not twins(numbered(wanders=True), **later.changes) and not twins(numbered(wanders=True), **without.changes)
    assert not twins(numbered(wanders=False))


def test_the_order_is_found_among_other_ids_and_measurements():
    random = np.random.default_rng(0)
    others = {f"key{one}": random.permutation(600) for one in range(4)}
    frame = signal().assign(**others, v=random.exponential(30, 600).cumsum().round(3))
    assert '"v"' in twins(frame.sample(frac=1, random_state=0), exclude=list(others)).message


def test_a_split_in_time_is_offered_in_place_of_runs_that_a_shuffle_made_useless():
    frame = shops(8, wanders=True).sample(frac=1, random_state=0)
    found = finding_of(study_of(frame, run_length=50, outcome="y"), "twin-rows")
    assert found.remedies[0].changes == {"target": "later", "time": "date", "run_length": None, "no_group": True}


def test_doing_without_a_row_number_keeps_the_other_columns_excluded():
    frame = with_noise(shops(1, wanders=True)[["y"]], 2).reset_index(names="k")
    assert twins(frame, exclude=["noise0"]).remedies[1].changes == {"exclude": ("noise0", "k")}
