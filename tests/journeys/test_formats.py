"""A user opens files of other programs in the window."""

import zipfile

import pandas as pd
import pyreadstat


def test_a_zip_with_two_tables_asks_which(user, tmp_path):
    with zipfile.ZipFile(tmp_path / "both.zip", "w") as archive:
        archive.writestr("claims.csv", "id,loss\np1,5\np2,7\n")
        archive.writestr("towns.csv", "town,size\nLeeds,3\nYork,1\n")
    user.open(tmp_path / "both.zip")
    user.click('Read "claims.csv"')
    assert user.table()["id"] == ["p1", "p2"]
    user.press("Ctrl+I")
    user.choose("member", "towns.csv")
    user.click("Read it this way")
    assert user.table()["town"] == ["Leeds", "York"]


def test_value_labels_are_shown_beside_their_values(user, tmp_path):
    frame = pd.DataFrame({"patient": [1, 1, 2, 3], "sex": [1, 1, 2, 9]})
    labels = {"sex": {1: "Male", 2: "<b>Female"}}
    pyreadstat.write_sav(frame, tmp_path / "visits.sav", variable_value_labels=labels, missing_ranges={"sex": [9]})
    user.open(tmp_path / "visits.sav")
    assert user.table()["sex"] == ["Male (1)", "Male (1)", "<b>Female (2)", ""]
