from tests.people import again, people, visits


def test_two_ids_of_one_patient_are_listed_and_then_kept_together(user, tmp_path):
    visits(again(people(120), 3)).to_csv(tmp_path / "visits.csv", index=False)
    user.open(tmp_path / "visits.csv")
    user.pick("group", "patient")
    assert user.preview.headline.notice.tone == "warning"
    user.tab("Leaks")
    assert user.table()["The other"] == ["Q0000000", "Q0000001", "Q0000002"]
    user.click("Keep them together")
    assert (user.session.study.data.groups.count, user.preview.headline.notice.tone) == (120, "passed")
