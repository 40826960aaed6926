import json

import numpy as np
import pandas as pd
import pytest

from foldstudio.cli.main import run
from tests.audit.leaks.clinic import visits
from tests.studies import finding_of, study_of


@pytest.mark.parametrize(("plan", "subject"), [({"no_group": True}, ""), ({"group": "patient"}, ":patient")])
def test_copies_in_different_folds_are_a_suspicion_until_dismissed(plan, subject):
    clean = visits(each=1)[["patient", "pressure", "cost", "died"]]
    copied = pd.concat([clean, clean[:40]], ignore_index=True).assign(patient=range(340))
    assert study_of(clean, **plan).leaks.is_clear
    assert not study_of(copied, **plan).leaks.is_clear
    assert study_of(copied, dismiss=(f"duplicate-rows{subject}=Twins",), **plan).leaks.is_clear


def test_columns_that_follow_from_each_other_make_no_copies():
    frame = visits(2000, each=1)[["patient", "born", "pressure"]]
    frame = frame.assign(age=2020 - frame["born"], kpa=frame["pressure"] / 7.5, centred=frame["pressure"] - 130)
    frame["months"] = np.random.default_rng(1).integers(12, size=len(frame))
    assert frame.drop(columns="patient").duplicated().any()
    assert not finding_of(study_of(frame, group="patient"), "duplicate-rows")


def test_rows_with_different_tariffs_are_no_copies():
    clean = visits(each=1)[["patient", "pressure", "cost", "died"]]
    copied = pd.concat([clean, clean[:40]], ignore_index=True).assign(patient=range(340))
    copied["premium"] = np.random.default_rng(0).uniform(1, 99, 340)
    plan = {"group": "patient", "outcome": "cost"}
    assert finding_of(study_of(copied, prediction=("premium",), **plan), "duplicate-rows")
    assert not finding_of(study_of(copied, tariff=("premium",), **plan), "duplicate-rows")


def survey():
    random = np.random.default_rng(0)
    species = random.integers(60, size=6000)
    sizes = {"foot": species * 8 + random.integers(6, size=6000), "mass": species * 20 + random.integers(8, size=6000)}
    return pd.DataFrame({"plot": random.integers(24, size=6000), "species": species, **sizes})


def test_animals_of_one_species_are_alike_by_chance():
    frame = survey()
    assert frame.drop(columns="plot").duplicated().sum() > 100
    assert not finding_of(study_of(frame, group="plot"), "duplicate-rows")
    copies = frame[:500].assign(plot=frame["plot"][:500] + 24)
    assert finding_of(study_of(pd.concat([frame[:1000], copies], ignore_index=True), group="plot"), "duplicate-rows")


def test_a_blank_first_row_does_not_make_a_varying_column_look_constant():
    frame = survey().astype({"mass": float})
    frame.loc[frame.drop_duplicates("plot").index[1:], "mass"] = np.nan
    assert not finding_of(study_of(frame, group="plot"), "inconsistent-group")


@pytest.mark.parametrize("plan", [{"group": "patient"}, {"group": "patient", "target": "new"}])
def test_copies_are_found_in_folds_ahead_of_a_dated_test_part(plan):
    clean = visits(each=1)[["patient", "pressure", "cost", "died"]].assign(year=2018 + np.arange(300) % 4)
    copied = pd.concat([clean, clean[:40]], ignore_index=True).assign(patient=range(340))
    dated = {"time": "year", "test_from": "2021", **plan}
    assert not finding_of(study_of(clean, **dated), "duplicate-rows")
    study = study_of(copied, **dated)
    assert finding_of(study, "duplicate-rows") and study.verdict == "suspect"


def measured(rows, seed=0):
    values = np.random.default_rng(seed).integers([30, 90, 150, 0], [80, 170, 350, 2], (rows, 4))
    return pd.DataFrame(values, columns=["age", "bp", "chol", "ill"])


@pytest.mark.parametrize("name", [lambda row: 37 * row, "R{:04}".format, "clip.{}.wav".format])
def test_a_name_hides_no_copies_and_joining_keeps_them_together(name):
    frame = pd.concat([measured(140), measured(140)[:20]], ignore_index=True).assign(tag=list(map(name, range(160))))
    (remedy, _) = finding_of(study_of(frame, no_group=True, outcome="ill"), "duplicate-rows").remedies
    joined = study_of(frame, no_group=True, outcome="ill", **{remedy.setting: remedy.value})
    folds = joined.plan.labellings[0].codes
    assert joined.verdict == "passed" and (folds[:20] == folds[140:]).all() and joined.data.groups.count == 140


def test_a_long_table_is_sampled_but_all_its_copies_are_joined():
    frame = measured(70_000).assign(cost=np.random.default_rng(0).random(70_000).round(6))
    assert "sample" in outcome_of(study_of(frame, no_group=True, method="random")).result.note
    frame = pd.concat([frame, frame[:300]], ignore_index=True)
    assert finding_of(study_of(frame, no_group=True, method="random"), "duplicate-rows")
    assert study_of(frame, no_group=True, method="random", join_matches=True).data.groups.count == 70_000


def test_copies_that_could_lift_a_score_need_less_proof_than_a_stray_pair():
    def is_found(copies):
        random = np.random.default_rng(0)
        frame = pd.DataFrame(random.integers(0, [20, 20, 20, 5], (200, 4)), columns=[*"abcd"]).drop_duplicates()
        return bool(finding_of(study_of(pd.concat([frame, frame[:copies]]), no_group=True), "duplicate-rows"))

    assert is_found(10) and not is_found(2)


def outcome_of(study):
    return next(one for one in study.leaks.outcomes if one.search.code == "duplicate-rows")


def test_coarse_columns_are_said_to_be_beyond_the_search():
    assert outcome_of(study_of(measured(500) // 30, no_group=True)).status == "not-checked"


def texts(rows, words, vocabulary, seed=0):
    drawn = np.random.default_rng(seed).integers(vocabulary, size=(rows, words))
    return [" ".join(f"word{one}" for one in row) for row in drawn]


def test_long_texts_are_copies_unless_their_words_explain_it():
    def frame(reviews):
        return measured(len(reviews)).assign(review=reviews)

    assert finding_of(study_of(frame(texts(300, 12, 50) + texts(20, 12, 50)), no_group=True), "duplicate-rows")
    assert not finding_of(study_of(frame(texts(300, 8, 2)), no_group=True), "duplicate-rows")


NAMES = [f"owl/owl.{number:04}.wav" for number in range(70)]


@pytest.mark.parametrize(
    ("train", "test", "is_found"),
    [
        (texts(200, 4, 5), texts(200, 4, 5), True),
        (texts(200, 4, 5), texts(200, 4, 5, seed=1), False),
        (NAMES[:40], NAMES[37:], True),
        (NAMES[:40], NAMES[40:], False),
    ],
)
def test_a_test_file_that_copies_its_training_file(tmp_path, capsys, train, test, is_found):
    paths = [str(tmp_path / name) for name in ("train.csv", "test.csv")]
    for path, cells in zip(paths, (train, test), strict=True):
        pd.DataFrame({"text": cells}).to_csv(path, index=False)
    run(["audit", *paths, "--no-group", "--json"])
    assert ("duplicate-rows" in [one["code"] for one in json.loads(capsys.readouterr().out)["findings"]]) == is_found


def test_a_rate_beside_its_count_and_its_time_makes_no_copies():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"days": random.integers(30, 366, 3000)})
    frame["claims"] = random.poisson(frame["days"] / 1000)
    frame["rate"] = frame["claims"] / frame["days"]
    assert not finding_of(study_of(frame, no_group=True), "duplicate-rows")


def test_copies_do_not_make_a_measurement_look_like_an_entity():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.integers(100, 400, (80, 3)), columns=[*"abc"]).assign(y=random.integers(2, size=80))
    study = study_of(pd.concat([frame, frame], ignore_index=True), no_group=True, outcome="y")
    assert [one.code for one in study.leaks.findings] == ["duplicate-rows"]


def test_a_time_stamp_does_not_hide_a_copy():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 5)).round(2), columns=[*"abcde"])
    for copies in (0, 20):
        loaded = pd.date_range("2020-01-01", periods=300 + copies, freq="h")
        stamped = pd.concat([frame, frame[:copies]]).assign(loaded=loaded)
        assert bool(finding_of(study_of(stamped, no_group=True), "duplicate-rows")) == bool(copies)
