import numpy as np
import pandas as pd
import pytest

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
