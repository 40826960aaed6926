"""Guesses at the columns, from their names and a sample of their cells."""

import numpy as np

from foldstudio.suggestions.columns import FoldSet, Suggestions, suggest_columns, suggest_predictions
from tests.studies import study_of
from tests.table.builders import table_of

ROWS = np.arange(200)


def test_a_usual_table():
    table = table_of(
        record_id=ROWS,
        region=[f"region {row % 4}" for row in ROWS],
        PolicyNo=ROWS // 4,
        vehicles=ROWS % 7,
        birth_date=[f"1970-01-{row % 28 + 1:02}" for row in ROWS],
        start=[f"{row % 28 + 1}/3/2020" for row in ROWS],
        loss=ROWS * 1.5,
        cv_fold=ROWS % 5,
        part=["train", "test"] * 100,
        loss_pred=ROWS * 1.4,
    )
    assert suggest_columns(table) == Suggestions(
        ("PolicyNo", "region"), ("loss",), ("start",), (FoldSet(("cv_fold",)), FoldSet(("part",))), ("loss_pred",)
    )


def test_nothing_is_suggested_without_a_reason():
    assert suggest_columns(table_of(a=ROWS / 3, b=ROWS % 9, fold_change=ROWS / 7, c=[None] * 200)) == Suggestions()


def test_an_id_with_an_unknown_name_is_found_among_shuffled_rows():
    codes = np.random.default_rng(1).integers(0, 40_000, 200_000)
    table = table_of(Betrag=codes / 7, Vertrag=np.char.add("V", codes.astype(str)))
    assert suggest_columns(table).group == ("Vertrag",)


def test_a_telling_name_is_found_in_the_middle_of_a_wide_table():
    columns = {"patient" if place == 150 else f"x{place}": ROWS // 2 + (place != 150) / 3 for place in range(300)}
    assert suggest_columns(table_of(**columns)).group == ("patient",)


def test_each_plan_in_a_file_is_a_set_of_its_own():
    numbered = dict.fromkeys(["fold", "fold_r1", "fold_r2", "fold_new2", "fold_new3"], ROWS % 5)
    sided = dict.fromkeys(["split_9", "split_10", "fold_new_r1", "fold_new_r2"], ["train", "validate"] * 100)
    assert suggest_columns(table_of(**numbered, **sided)).fold_sets == (
        FoldSet(("fold",)),
        FoldSet(("fold_r1", "fold_r2")),
        FoldSet(("fold_new2",)),
        FoldSet(("fold_new3",)),
        FoldSet(("split_9", "split_10"), per_split=True),
        FoldSet(("fold_new_r1", "fold_new_r2")),
    )


def test_only_predictions_that_suit_the_outcome_are_suggested():
    frame = {"y": ROWS * 1.5, "kind": ["a", "b"] * 100, "pred": ROWS * 1.4, "guess": "a", "p_a": 0.3, "p_b": 0.7}
    for outcome, suited in (("y", ("pred", "p_a")), ("kind", ("p_", "guess"))):
        data = study_of(frame, no_group=True, outcome=outcome).data
        assert suggest_predictions(data, ("pred", "guess", "p_a")) == suited


def test_a_column_that_describes_the_patient_comes_after_the_centre():
    centre = [f"{'abcdefgh'[row // 25]}town" for row in ROWS]
    unit = [f"LS{row // 4}x" for row in ROWS]
    assert suggest_columns(table_of(patient_id=ROWS // 2, plz=unit, centre=centre)).group[1:] == ("centre", "plz")
    assert suggest_columns(table_of(postcode=unit, centre=centre)).group == ("centre", "postcode")


def test_exposure_and_probabilities_are_known_by_their_values():
    frame = {
        "pred_class": ["no", "yes"] * 100,
        "p": ROWS / 250,
        "Dauer": np.minimum(ROWS / 150 + 0.01, 1),
        "person_years": ROWS * 1.5,
        "died": ["no", "no", "no", "yes"] * 50,
    }
    found = suggest_columns(table_of(**frame))
    assert found.exposure == ("person_years", "Dauer")
    for outcome, suited in (("died", ("p", "pred_class")), ("person_years", ())):
        data = study_of(frame, no_group=True, outcome=outcome).data
        assert suggest_predictions(data, found.predictions, found.probabilities) == suited
