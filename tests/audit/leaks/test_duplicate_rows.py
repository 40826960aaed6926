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
