import numpy as np
import pytest

from tests.audit.leaks.clinic import searched, visits, with_remedy

CODE = "outcome-known"


@pytest.mark.parametrize("outcome", ["died", "born", "centre"])
@pytest.mark.parametrize("plan", [{"target": "known"}, {"target": "later", "time": "visit", "folds": 2}])
def test_an_outcome_of_the_group_is_found_and_new_groups_resolve_it(outcome, plan):
    (finding,) = searched(visits(), CODE, outcome=outcome, **plan).findings
    assert finding.columns == (outcome,)
    assert searched(visits(), CODE, outcome=outcome, **plan | with_remedy(finding)).findings == ()


def test_it_is_found_in_a_later_test_part_after_folds_of_whole_groups():
    plan = {"outcome": "died", "time": "visit", "test_from": "4", "method": "stratified"}
    (finding,) = searched(visits(), CODE, **plan).findings
    assert "100% of the test rows" in finding.message
    assert searched(visits(), CODE, **plan | {"outcome": "cost"}).findings == ()


def test_a_slip_and_blanks_do_not_hide_it():
    frame = visits().astype({"died": float})
    frame.loc[1, "died"] = 1 - frame.loc[1, "died"]
    frame.loc[3::4, "died"] = np.nan
    (finding,) = searched(frame, CODE, outcome="died", target="known").findings
    assert "only 1 patient" in finding.message


def test_a_rare_event_and_an_outcome_on_one_row_are_not_constant():
    frame = visits(1000)
    frame["fell"] = (np.random.default_rng(1).random(len(frame)) < 0.005).astype(int)
    frame["died"] = frame["died"].where(frame["visit"] == 4)
    for outcome in ("fell", "died"):
        assert searched(frame, CODE, outcome=outcome, target="known").findings == ()
