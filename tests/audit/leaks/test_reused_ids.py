import numpy as np
import pytest

from tests.audit.leaks.clinic import searched, visits, with_remedy

CODE = "reused-ids"


def renumbered(patients=300, each=4):
    frame = visits(patients, each)
    return frame.assign(patient=frame.groupby("centre")["patient"].rank(method="dense").astype(int))


@pytest.mark.parametrize(
    ("frame", "name"),
    [
        (renumbered(), "centre"),
        (renumbered(each=1), "centre"),
        (renumbered().rename(columns={"centre": "arm"}), "arm"),
        (renumbered().assign(patient=lambda rows: "P" + rows["patient"].astype(str)), "centre"),
        (renumbered()[["centre", "patient", "cost"]].sort_values("centre"), "centre"),
    ],
)
def test_ids_that_start_anew_are_found_and_the_remedy_parts_them(frame, name):
    (finding,) = searched(frame, CODE).findings
    assert finding.columns == (name, "patient")
    assert f"there are 300 patients, not {frame['patient'].nunique()}" in finding.message
    assert searched(frame, CODE, **with_remedy(finding)).findings == ()


def test_the_count_is_of_all_rows_though_a_sample_is_searched():
    result = searched(renumbered(20_000, 2), CODE)
    assert result.note
    assert "there are 20,000 patients" in result.findings[0].message


def test_panels_and_patients_who_move_are_not_taken_for_reused_ids():
    frame = visits(each=8)
    assert searched(frame, CODE).findings == ()
    frame["centre"] = np.random.default_rng(1).choice(["A", "B"], len(frame))
    assert searched(frame.sort_values("centre"), CODE).findings == ()
    assert searched(frame[["patient", "centre", "cost"]], CODE).findings == ()


def test_the_remedy_keeps_a_pattern_on_its_column():
    frame = renumbered()
    frame["scan"] = "P" + frame.pop("patient").astype(str) + "_" + frame["visit"].astype(str) + ".png"
    settings = {"group": "scan", "group_pattern": r"(P\d+)_"}
    (finding,) = searched(frame, CODE, **settings).findings
    assert with_remedy(finding) == {"group": ("scan", "centre")}
    assert searched(frame, CODE, **settings | with_remedy(finding)).findings == ()


def test_copies_of_rows_are_no_sign_of_fixed_traits():
    frame = visits()[["patient", "cost"]]
    random = np.random.default_rng(0)
    frame = frame.assign(
        arm=frame.groupby("patient").cumcount(), a=random.random(len(frame)), b=random.random(len(frame))
    )
    copies = frame.loc[frame.index.repeat(2)]
    assert searched(copies, CODE).findings == ()
    assert searched(copies.assign(row=range(len(copies))), CODE).findings == ()
