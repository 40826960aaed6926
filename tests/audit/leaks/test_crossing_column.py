import numpy as np
import pandas as pd
import pytest

import foldstudio
from foldstudio.audit.leaks.columns.clustering import Clusters
from tests.audit.leaks.clinic import named, searched, visits, with_remedy
from tests.people import again, people, words
from tests.studies import finding_of, study_of

CODE = "crossing-column"


def moving(name):
    frame = visits().rename(columns={"patient": name})
    return frame.assign(centre=np.random.default_rng(1).choice(list("ABCDEFGH"), len(frame)))


@pytest.mark.parametrize("name", ["patient", "record_id", "nhs"])
def test_a_finer_entity_is_a_warning_that_grouping_by_it_resolves(name):
    frame = moving(name)
    (finding,) = searched(frame, CODE, group="centre", folds=8).findings
    assert (finding.severity, finding.columns) == ("warning", (name,))
    assert finding.message.startswith(f"{(frame.groupby(name)['centre'].nunique() > 1).sum()} of the 300 ")
    assert searched(frame, CODE, **with_remedy(finding)).findings == ()


def test_a_repeated_id_is_a_warning_where_nothing_is_grouped():
    assert named(searched(visits(), CODE, no_group=True)) == ["patient"]


def test_a_wider_entity_is_noted_only_if_the_outcome_clusters_in_it():
    frame = visits().assign(household=lambda rows: rows["patient"] // 3)
    assert searched(frame, CODE, outcome="cost").findings == ()
    random = np.random.default_rng(1)
    frame["cost"] = random.normal(size=101)[frame["household"]] + random.normal(size=301)[frame["patient"]]
    (finding,) = searched(frame, CODE, outcome="cost").findings
    assert (finding.severity, finding.columns) == ("info", ("household",))
    patients = frame.assign(rank=frame["cost"].rank()).drop_duplicates("patient")
    pairs = patients.merge(patients, on="household").query("patient_x != patient_y")
    stated = int(finding.message.split("account for ")[1][:2])
    assert stated == pytest.approx(100 * pairs["rank_x"].corr(pairs["rank_y"]), abs=2)
    assert searched(frame, CODE, outcome="cost", **with_remedy(finding, 1)).findings == ()


def test_counters_amounts_and_placeholders_are_no_entities():
    frame = visits(10, 60).rename(columns={"visit": "visit_id"})
    frame["claim_id"] = np.where(frame.index % 2, frame.index, 0)
    frame["children"] = np.random.default_rng(1).integers(0, 30, len(frame))
    assert searched(frame, CODE, outcome="cost").findings == ()


def test_a_plan_that_splits_groups_on_purpose_is_not_searched():
    assert searched(moving("nhs"), CODE, group="centre", target="known").unchecked


def test_the_doctor_of_patients_with_one_row_each_is_wider_and_no_warning():
    frame = visits(each=1).assign(doctor_id=lambda rows: rows["patient"] % 30)
    assert searched(frame, CODE, outcome="cost").findings == ()


def test_folds_before_a_later_test_part_are_searched_without_it():
    plan = {"group": "centre", "time": "visit", "test_from": "4", "method": "greedy"}
    assert named(searched(moving("record_id"), CODE, **plan)) == ["record_id"]
    frame = visits()
    frame.loc[frame["visit"] == 4, "centre"] = "A"
    result = searched(frame, CODE, **plan)
    assert result.findings == () and not result.unchecked


@pytest.mark.parametrize("name", ["Kundennummer", "Patienten-Nr", "id_cliente", "num_police", "name"])
def test_an_id_is_known_by_its_heading_in_other_languages(name):
    assert named(searched(moving(name)[[name, "centre", "cost"]], CODE, group="centre")) == [name]


@pytest.mark.parametrize("plan", [{"group": "centre"}, {"no_group": True}])
def test_serial_codes_and_numbers_that_cluster_as_labels_need_no_heading(plan):
    frame = moving("x1")[["x1", "centre", "cost"]]
    random = np.random.default_rng(2)
    assert named(searched(frame.assign(x1=frame["x1"].map("K{:04}".format)), CODE, **plan)) == ["x1"]
    noise = random.normal(size=len(frame))
    as_label, as_amount = random.normal(size=301)[frame["x1"]], frame["x1"] / 80
    assert named(searched(frame.assign(cost=as_label + noise), CODE, outcome="cost", **plan)) == ["x1"]
    assert named(searched(frame.assign(cost=as_amount + noise), CODE, outcome="cost", **plan)) == []


def test_an_id_that_crosses_in_one_row_of_a_long_table_is_found():
    frame = visits(60_000, each=1)[["patient", "centre"]]
    frame.loc[[0, 59_999], ["patient", "centre"]] = [[1, "A"], [1, "B"]]
    (finding,) = searched(frame, CODE, group="centre", folds=8).findings
    assert finding.message.startswith("1 of the 59,999 patients")


def test_a_trait_of_the_crossing_entity_is_not_named_as_another():
    frame = moving("record_id")
    frame["x1"] = np.random.default_rng(2).integers(10_000, 99_999, 301)[frame["record_id"]]
    assert named(searched(frame, CODE, group="centre")) == ["record_id"]


def test_an_entity_inside_a_unique_id_is_found_and_its_pattern_resolves_it():
    frame = visits()
    frame["file"] = "P" + frame.pop("patient").astype(str) + "_slice" + frame.pop("visit").astype(str) + ".png"
    frame = frame[["file", "died", "cost"]]
    (finding,) = searched(frame, CODE, group="file", outcome="died").findings
    assert (finding.severity, finding.columns) == ("warning", ("file",))
    assert searched(frame, CODE, group="file", outcome="died", **with_remedy(finding)).findings == ()
    assert named(searched(frame, CODE, group="file", outcome="cost")) == ["file"], "the deaths show the patients"
    assert searched(frame[["file", "cost"]], CODE, group="file", outcome="cost").findings == ()


def assert_remedies_clear(frame, column, **plan):
    (finding,) = searched(frame, CODE, **plan).findings
    assert (finding.severity, finding.columns) == ("warning", (column,))
    assert finding.remedies[0].setting != "dismiss"
    for place in range(len(finding.remedies) - 1):
        assert searched(frame, CODE, **plan | with_remedy(finding, place)).findings == ()


@pytest.mark.parametrize("outcome", [None, "cost"])
def test_patients_above_admissions_are_a_warning(outcome):
    frame = visits().assign(admission=lambda rows: rows.index // 2)[["admission", "patient", "cost"]]
    assert_remedies_clear(frame, "patient", group="admission", outcome=outcome)


@pytest.mark.parametrize(("speakers", "each"), [(30, 6), (12, 60)])
def test_a_speaker_inside_a_name_is_found_with_no_group(speakers, each):
    frame = visits(speakers, each)
    random = np.random.default_rng(0)
    name = "voice_K" + frame["patient"].astype(str) + "_" + frame["visit"].astype(str)
    pitch = 2 * random.normal(size=speakers + 1)[frame["patient"]] + random.normal(size=len(frame))
    assert_remedies_clear(pd.DataFrame({"take": name, "pitch": pitch}), "take", no_group=True, outcome="pitch")


@pytest.mark.parametrize("form", ["LAB2_{:04}_V{}", "P{:05}/{}", "{}-E{}"])
def test_a_few_second_visits_are_found_by_their_suffix(form):
    names = [form.format(one, 1) for one in range(200)] + [form.format(one, 2) for one in range(0, 200, 15)]
    assert_remedies_clear(pd.DataFrame({"ID": names, "y": np.arange(len(names)) % 7}), "ID", group="ID")


def test_a_source_that_a_few_clips_share_is_found():
    sources = [f"./takes/day{one % 9}/take_{one}.npy" for one in np.arange(390) % 300]
    assert_remedies_clear(pd.DataFrame({"clip": range(390), "source": sources}), "source", group="clip")


def test_a_site_is_a_warning_by_row_and_its_elevation_never():
    random = np.random.default_rng(0)
    site = random.integers(0, 30, 750)
    elevation = (random.uniform(100, 300, 30)[site] + random.normal(0, 5, 750)).round()
    biomass = elevation / 50 + random.normal(size=30)[site] + random.normal(0, 0.3, 750)
    frame = pd.DataFrame({"site": site, "elevation": elevation, "biomass": biomass})
    assert_remedies_clear(frame, "site", no_group=True, outcome="biomass")


@pytest.mark.parametrize("plan", [{"group": "loan"}, {"no_group": True}])
def test_a_sub_grade_is_a_scale_and_no_entity(plan):
    random = np.random.default_rng(0)
    step = random.integers(0, 35, 3000)
    grade = pd.Series(list("ABCDEFG"))[step // 5].to_numpy()
    frame = pd.DataFrame({"loan": range(3000), "grade": grade, "sub_grade": grade + (step % 5 + 1).astype(str)})
    frame = frame.assign(rate=5 + step * 0.7, loss=step / 10 + random.normal(size=3000))
    assert searched(frame, CODE, outcome="loss", **plan).findings == ()


@pytest.mark.parametrize(
    ("name", "spread", "severity"),
    [
        ("region", 0.12, "info"),
        ("region", 0.5, "warning"),
        ("clinic", 0.12, "warning"),
        ("vehicle", 0.12, "warning"),
    ],
)
def test_regions_that_barely_differ_are_a_note(name, spread, severity):
    random = np.random.default_rng(0)
    place = random.integers(0, 40, 15_000)
    frame = pd.DataFrame({name: place, "cost": random.normal(0, spread, 40)[place] + random.normal(size=15_000)})
    assert named(searched(frame, CODE, no_group=True, outcome="cost"), severity) == [name]


@pytest.mark.parametrize("name", ["customer_region", "customer", "patient_sample"])
def test_a_customers_region_is_no_customer(name):
    random = np.random.default_rng(0)
    value = random.integers(0, 6, 600)
    frame = pd.DataFrame({"policy": np.arange(600) // 2, name: np.array(list("ABCDEF"))[value]})
    frame["cost"] = random.normal(size=6)[value] + random.normal(size=600)
    assert named(searched(frame, CODE, group="policy", outcome="cost")) == ([] if "region" in name else [name])


def test_namesakes_are_told_from_people_who_return():
    random = np.random.default_rng(0)
    given, family = (np.unique(words(random, 400, 200, 3)) for _ in range(2))
    names = pd.Series(random.choice(given, 1000)) + " " + random.choice(family, 1000)
    frame = pd.DataFrame({"name": names, "cost": random.normal(size=1000)})
    assert names.duplicated().sum() > 10
    assert searched(frame, CODE, no_group=True, outcome="cost").findings == ()
    assert named(
        searched(frame.assign(name=names[:300].sample(1000, replace=True, random_state=0).values), CODE, no_group=True)
    ) == ["name"]


def test_it_does_not_repeat_a_match_even_if_that_is_dismissed():
    numbered = people().assign(ssn=np.random.default_rng(0).integers(10**8, 10**9, 400))
    frame = again(numbered, 40, age=None).iloc[np.repeat(np.arange(440), 2)].assign(cost=np.arange(880) / 7)
    (suspicion,) = (one for one in study_of(frame, group="patient").leaks.findings if one.severity == "warning")
    assert suspicion.code == "same-entity" and "ssn" in suspicion.columns
    assert study_of(frame, group="patient", dismiss=suspicion.remedies[-1].value).leaks.is_clear
    homes = frame.assign(customer_id=frame.index % 400 // 2)
    assert named(searched(homes, CODE)) == ["customer_id"]


def test_a_link_is_not_offered_if_it_would_leave_one_group():
    (finding,) = searched(moving("record_id"), CODE, group="centre").findings
    assert [one.setting for one in finding.remedies] == ["group", "dismiss"]


def test_chance_seldom_clusters():
    random = np.random.default_rng(0)
    clusters = Clusters(random.integers(0, 60, 300), np.arange(300), may_be_scale=False)
    alarms = sum(clusters.correlation(random.random(300), level=0.05) > 0 for _ in range(1000))
    assert 30 < alarms < 70


def test_a_stand_in_id_unlike_the_others_is_a_placeholder():
    names = [f"MOL_{one // 2:05}" for one in range(200)]
    assert finding_of(study_of({"mole": names + ["1"] * 40}, group="mole"), "placeholder-id")
    assert not finding_of(study_of({"mole": names + ["MOL_1"] * 40}, group="mole"), "placeholder-id")


def test_similar_ids_that_are_already_in_one_part_are_no_suspicion():
    frame = pd.DataFrame({"id": [f"{start}{one:06}" for start in ("", "M") for one in range(100)]})
    frame["part"] = np.where(frame.index % 100 % 3, "train", "test")
    assert foldstudio.audit_folds(frame, group="id", fold_column="part").verdict == "passed"
    frame.loc[100, "part"] = "train"
    (found,) = (
        one
        for one in foldstudio.audit_folds(frame, group="id", fold_column="part").findings
        if one.code == "similar-ids"
    )
    assert found.severity == "warning"


def test_an_unnamed_entity_is_found_among_many_columns():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.integers(0, 100, (600, 80))).add_prefix("x")
    frame["y"] = random.normal(size=100)[frame["x70"]] + random.normal(size=600)
    assert named(searched(frame, CODE, no_group=True, outcome="y")) == ["x70"]


def test_the_remedy_holds_where_a_few_names_lack_the_part():
    frame = visits()[["patient", "visit", "died"]]
    frame["file"] = "scan_" + frame.pop("patient").astype(str) + "_" + frame.pop("visit").astype(str)
    frame.loc[:1, "file"] = ["lost", None]
    assert_remedies_clear(frame, "file", no_group=True, outcome="died")


@pytest.mark.parametrize("patients", [15, 50])
def test_a_patient_above_the_visits_is_a_suspect_however_many_they_are(patients):
    random, visit = np.random.default_rng(0), np.arange(1500) // 2
    patient = visit % patients
    cost = random.normal(size=patients)[patient] + random.normal(size=1500)
    frame = pd.DataFrame({"visit_id": visit, "patient_id": [f"P{one}" for one in patient], "cost": cost})
    assert finding_of(study_of(frame, group="visit_id", outcome="cost"), CODE).severity == "warning"


@pytest.mark.parametrize(
    ("name", "count", "is_suspect"), [("id", 16, True), ("subject", 12, True), ("PID", 12, True), ("arm_id", 3, False)]
)
def test_a_few_subjects_that_are_split_by_row_are_a_suspect_and_a_trials_arms_are_not(name, count, is_suspect):
    frame = visits(count, 240 // count).drop(columns=["centre", "sex", "born", "died"]).sample(frac=1, random_state=0)
    frame["pressure"] += frame["patient"] * 7 % count * 60 / count
    result = searched(frame.rename(columns={"patient": name}), CODE, outcome="pressure", no_group=True)
    assert named(result) == [name] * is_suspect


@pytest.mark.parametrize("clusters", [False, True])
def test_an_amount_that_other_columns_make_is_an_entity_only_if_the_outcome_clusters_in_it(clusters):
    random = np.random.default_rng(0)
    cells = pd.DataFrame(random.normal(size=(300, 3)).round(2), columns=["power", "mass", "rating"])
    cells["price"] = random.lognormal(8, 1, 300).round()
    frame = cells.sample(1500, replace=True, random_state=0).reset_index(drop=True)
    frame["rating"] = random.normal(size=1500) + clusters * frame["rating"] / 2
    assert named(searched(frame, CODE, no_group=True, outcome="rating")) == ["price"] * clusters
