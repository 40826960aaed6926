import numpy as np
import pandas as pd
import pytest

from foldstudio import InputError
from foldstudio.study.fitting.fit import choose_predictors
from tests.study.fitting.clinic import clinic, planned


def chosen(frame, **settings):
    predictors, left_out = choose_predictors(planned(frame, **{"outcome": "normal", "predictor": ()} | settings))
    return {one.name: one for one in predictors}, {one.name: one.reason for one in left_out}


def test_columns_with_another_use_are_left_out_with_the_reason():
    frame = clinic()[["patient", "dose", "ward", "years", "normal"]]
    row = frame.index
    frame = frame.assign(
        household=row // 8,
        fold=row // 8 % 5 + 1,
        glm=frame["dose"].fillna(0),
        predicted_trees=frame["years"] * 2,
        notes=[f"seen by the nurse on day {number % 99}" for number in row],
        barcode=[f"X{number * 31}" for number in row],
        line=row + 1,
        country="UK",
        blank=None,
        doubled=frame["normal"] * 2,
    )
    predictors, left_out = chosen(frame, link="household", weight="years", prediction="glm", outcome_is="rate")
    assert list(predictors) == ["dose", "ward"]
    assert left_out == {
        "patient": "the ID",
        "years": "the exposure",
        "normal": "the outcome",
        "household": "a link",
        "fold": "folds",
        "glm": "predictions",
        "predicted_trees": "predictions",
        "notes": "free text",
        "barcode": "an ID",
        "line": "an ID",
        "country": "one value only",
        "blank": "empty",
        "doubled": "gives the outcome away",
    }


def test_the_users_choice_overrules_the_default():
    predictors, left_out = chosen(clinic(), predictor=("Years", "dose", "ward"), exclude="ward", weight="years")
    assert list(predictors) == ["dose", "years"]
    assert (left_out["ward"], left_out["town"]) == ("excluded", "not chosen")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"predictor": "normal"}, "is the outcome"),
        ({"exclude": "dosage"}, "no column"),
        ({"predictor": "dose", "exclude": "dose"}, "no column to learn from"),
    ],
)
def test_a_senseless_choice_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        chosen(clinic(), **settings)


def test_cells_are_read_as_people_type_them():
    frame = clinic(25)
    days = pd.date_range("2021-03-01", periods=100)
    frame = frame.assign(
        amount=[f"${1000 + number:,}.50" for number in range(99)] + ["ask Finance"],
        day=days.strftime("%d/%m/%Y"),
        smoker=["Yes", " yes", "NO", "NA"] * 25,
        children=["0", "1", "2", "3+"] * 25,
    )
    read, _ = chosen(frame, predictor=("amount", "day", "smoker", "children"))
    assert (read["amount"].values[1], read["amount"].unread) == (1001.5, 1)
    assert (np.diff(read["day"].values) == 1).all()
    assert np.array_equal(read["smoker"].values[:4], [1, 1, 0, np.nan], equal_nan=True)
    assert read["children"].kind == "category"
    assert len(set(read["children"].values)) == 4
