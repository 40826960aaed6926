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
