"""The export dialog writes a file for each side of each split."""

from tests.studies import portfolio


def test_the_dialog_writes_a_folder_of_split_files(user, tmp_path):
    portfolio().to_csv(tmp_path / "policies.csv", index=False)
    user.open(tmp_path / "policies.csv")
    user.pick("group", "policy")
    user.click("Export…")
    dialog = user.front
    dialog.folder.setText(str(tmp_path))
    dialog.rows["report"].wanted.setChecked(False)
    user.click(dialog.rows["split_files"].wanted)
    user.click("Export")
    assert "Exported 11 files" in user.sees(dialog)
    assert "policies_splits" in user.sees(dialog)
    assert len(list((tmp_path / "policies_splits").iterdir())) == 10
