"""A user makes nested, out-of-time and sliding plans in the window."""


def test_a_test_part_by_date_ahead_of_nested_folds_and_then_as_a_holdout(folded):
    year = folded.session.study.table.column("Year").cells.to_pylist()[-1]
    folded.type("inner_folds", "3")
    folded.type("test_from", str(year))
    folded.click("Choose the time column")
    folded.pick_in_open_list("Year")
    assert folded.session.study.plan.has_test_part and len(folded.session.study.plan.inner) == 5
    assert f"The test part holds the rows from {year} on, of known policies too" in folded.sees()
    folded.choose("method", "Holdout")
    assert folded.session.study.plan.labellings[0].labels == ("train", "test")


def test_a_sliding_back_test(folded):
    folded.click("Later dates")
    folded.click("Choose the time column")
    folded.pick_in_open_list("Year")
    folded.type("folds", "2")
    folded.type("window", "1 year")
    assert "Training covers at most 1 year" in folded.sees()
    folded.type("gap", "30d")
    assert "holds whole years" in folded.sees()
