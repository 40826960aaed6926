import numpy as np
import pytest

from tests.audit.leaks.clinic import named, searched, visits, with_remedy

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
    assert searched(frame, CODE, group="file", outcome="cost").findings == ()
