"""The verdict on new folds is never taken for one on the folds that a file holds."""

import pandas as pd

from foldstudio.ui.models.notices import headline


def test_a_leaky_column_gets_no_tick_and_one_click_audits_it(user, tmp_path):
    rows = pd.Series(range(120))
    frame = pd.DataFrame({"Policy": "P" + (rows // 3).astype(str), "Loss": rows * 7 % 50, "CV Group": rows % 5 + 1})
    frame.to_csv(tmp_path / "policies.csv", index=False)
    user.open(tmp_path / "policies.csv")
    user.click('Group by "Policy"')
    assert headline(user.session).tone == "info"
    assert "New folds: No policy" in user.sees(user.preview.headline)
    assert [button.text() for button in user.buttons(user.preview.headline)] == ["Audit those folds"]
    user.click("Audit those folds")
    assert "failed their checks" in user.sees(user.preview.headline)
