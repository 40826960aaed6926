"""Nobody types a pattern in the window."""

import pandas as pd


def test_one_click_groups_by_the_patient_in_a_file_name(user, tmp_path):
    files = [f"P{patient:03d}_slice_{one}.png" for patient in range(60) for one in range(4)]
    pd.DataFrame({"filename": files, "label": [0, 0, 1] * 80}).to_csv(tmp_path / "scans.csv", index=False)
    user.open(tmp_path / "scans.csv")
    user.pick("group", "filename")
    user.click("Group by the part like P000 (60 groups)")
    assert user.session.latest.data.groups.count == 60
    user.pick("group", "label")
    assert user.session.settings.group_pattern is None
