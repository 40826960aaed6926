import numpy as np
import pytest

from tests.audit.leaks.clinic import named, searched, visits

CODE = "shifted-part"


def split(patients=300, seed=0):
    frame = visits(patients, seed=seed)
    return frame.assign(part=np.where(frame["patient"] % 4, "train", "test")), frame["patient"] % 4 == 0


def test_audited_parts_name_the_shifted_columns_worst_first():
    frame, held = split()
    frame.loc[held, "pressure"] += 12
    frame.loc[held, "cost"] = np.nan
    frame.loc[held & (frame["patient"] % 40 == 0), "centre"] = "new"
    result = searched(frame, CODE, fold_column="part")
    assert named(result) == ["cost", "pressure", "centre"]
    assert "never trained on" in result.findings[0].message


@pytest.mark.parametrize("seed", range(8))
def test_the_luck_of_a_few_groups_is_no_shift(seed):
    frame, _ = split(40, seed)
    assert searched(frame.drop(columns="centre"), CODE, fold_column="part").findings == ()


def test_drift_over_time_is_a_note_that_leaves_the_clocks_out():
    frame = visits().assign(day=lambda rows: rows["visit"] * 30)
    frame.loc[frame["visit"] == 4, "pressure"] += 30
    assert named(searched(frame, CODE, target="later", time="visit", folds=2), "info") == ["pressure"]


def test_a_sample_does_not_claim_that_no_training_row_has_a_category():
    frame, held = split(30_000)
    frame.loc[held & (frame["patient"] % 40 == 0), "centre"] = "new"
    frame.loc[0, "centre"] = "new"
    (finding,) = searched(frame, CODE, fold_column="part").findings
    assert finding.columns == ("centre",) and "hardly ever trained on" in finding.message


def test_plain_folds_have_no_part_to_compare():
    assert searched(visits(), CODE).unchecked
    assert not searched(visits(), CODE, test_share=0.2).unchecked


@pytest.mark.parametrize("link", [(), "home"])
def test_new_households_in_a_part_of_new_patients_are_no_shift(link):
    homes = np.repeat(np.random.default_rng(0).integers(0, 120, 60), 4)
    frame = visits(60).assign(home=[f"H{one}" for one in homes], part=np.where(homes % 2, "train", "test"))
    assert searched(frame[["patient", "home", "part"]], CODE, fold_column="part", link=link).findings == ()


def test_a_test_part_of_new_patients_from_a_given_time_on_is_meant_to_be_later():
    frame, held = split()
    frame = frame.assign(year=2000 + frame["visit"] + 4 * held, pressure=frame["pressure"] + 30 * held)
    result = searched(frame, CODE, fold_column="part", target="new", time="year", test_from=2005)
    assert (named(result), named(result, "info")) == ([], ["pressure"])
