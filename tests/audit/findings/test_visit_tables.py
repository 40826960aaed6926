"""A table with a row for each visit, and blanks by design, draws no false alarm."""

import numpy as np
import pandas as pd
import pytest

from tests.studies import finding_of, study_of


def visits(seed=0, patients=400):
    """A full first row for each patient, three nearly blank visits, and the outcome in a last row."""
    random = np.random.default_rng(seed)
    step = np.tile(np.arange(5), patients)

    def drawn(values, where):
        return np.where(where, random.integers(0, values, len(step)), np.nan)

    return pd.DataFrame(
        {
            "patient": np.repeat(np.arange(patients), 5),
            "step": step,
            **{name: drawn(300, step == 0) for name in ("born", "postcode", "height", "weight")},
            "day": drawn(500, step >= 0),
            "sbp": drawn(40, step < 4),
            "died": drawn(2, step == 4),
        }
    )


def alarms(study):
    return [finding.code for finding in study.findings if finding.severity != "info"]


@pytest.mark.parametrize("outcome", ["died", "sbp"])
@pytest.mark.parametrize("seed", range(3))
def test_blanks_by_design_draw_no_warning(seed, outcome):
    study = study_of(visits(seed), group="patient", outcome=outcome, method="greedy")
    assert not alarms(study) and finding_of(study, "sparse-outcome")


def test_a_table_too_long_to_look_at_whole_draws_no_warning():
    assert not alarms(study_of(visits(patients=2000), group="patient", method="random"))


def test_copies_that_only_a_later_split_divides_are_found():
    frame = pd.DataFrame(np.random.default_rng(0).random((60, 2))[[0, *range(59)]], columns=["a", "b"])
    sides = {f"split_{k}": np.where(frame.index % 6 == k, "validate", "train") for k in (3, 1)}
    assert finding_of(study_of(frame.assign(**sides), no_group=True, fold_column=tuple(sides)), "duplicate-rows")


def test_copied_patients_are_still_found():
    frame = visits()
    frame = pd.concat([frame, frame[:50].assign(patient=frame["patient"][:50] + 1000)])
    found = finding_of(study_of(frame, group="patient", method="random"), "duplicate-rows")
    assert found and len(found.groups) <= 20


def test_patients_without_an_outcome_are_counted():
    frame = visits()
    frame.loc[frame["patient"] < 8, "died"] = np.nan
    assert (
        "for 8 patients (2.0%"
        in finding_of(study_of(frame, group="patient", outcome="died"), "missing-outcome").message
    )


def test_outcomes_missing_at_random_are_a_warning():
    frame = visits()
    frame["day"] = frame["day"].mask(np.random.default_rng(0).random(len(frame)) < 0.3)
    assert "missing-outcome" in alarms(study_of(frame, group="patient", outcome="day", method="greedy"))


def test_a_rare_class_of_a_balanced_column_is_found():
    frame = visits(patients=60).assign(gout=lambda rows: 1 * (rows["patient"] < 3))
    found = finding_of(study_of(frame, group="patient", outcome="died", balance="gout"), "rare-class")
    assert 'Only 3 patients have "1" in "gout"' in found.message and found.remedies[0].value == 3
