import pandas as pd
import pytest

from tests.audit.leaks.clinic import visits
from tests.studies import study_of


@pytest.mark.parametrize(("plan", "subject"), [({"no_group": True}, ""), ({"group": "patient"}, ":patient")])
def test_copies_in_different_folds_are_a_suspicion_until_dismissed(plan, subject):
    clean = visits(each=1)[["patient", "pressure", "cost", "died"]]
    copied = pd.concat([clean, clean[:40]], ignore_index=True).assign(patient=range(340))
    assert study_of(clean, **plan).leaks.is_clear
    assert not study_of(copied, **plan).leaks.is_clear
    assert study_of(copied, dismiss=(f"duplicate-rows{subject}=Twins",), **plan).leaks.is_clear
