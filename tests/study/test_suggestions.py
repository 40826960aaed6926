"""Guesses at the columns, from their names and a sample of their cells."""

import numpy as np

from foldstudio.study.suggestions import Suggestions, suggest_columns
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
        ("PolicyNo", "region"), ("loss",), ("start",), ("cv_fold", "part"), ("loss_pred",)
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
