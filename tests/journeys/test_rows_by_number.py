CLAIMS = "id,loss\n" + "".join(f"P{n},{n}.25\n" for n in range(10))


def test_a_row_set_aside_is_kept_with_a_click(user, tmp_path):
    (tmp_path / "claims.csv").write_text(CLAIMS + "Total,47.5\n")
    user.open(tmp_path / "claims.csv")
    assert len(user.session.table) == 10
    user.click("Show 1 note")
    user.click("Keep row 12")
    assert user.table()["id"][-1] == "Total"


def test_a_row_in_doubt_is_dropped_with_a_click_and_another_by_number(user, tmp_path):
    (tmp_path / "claims.csv").write_text(CLAIMS + "Total,99\n")
    user.open(tmp_path / "claims.csv")
    user.click("Show 1 warning")
    user.click("Drop row 12")
    assert user.table()["id"][-1] == "P9"
    user.click("Read as…")
    user.type("drop_rows", "2-4, 12")
    user.click("Read it this way")
    assert user.table()["id"] == [f"P{n}" for n in range(3, 10)]
    user.click("Show 1 note")
    user.click("Drop no rows")
    assert len(user.session.table) == 11
