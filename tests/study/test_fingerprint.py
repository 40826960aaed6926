import numpy as np
import pandas as pd
import pytest

from foldstudio import make_folds
from tests.studies import portfolio, study_of


def fingerprint_of(frame, **settings):
    return study_of(frame, **{"group": "id", "fold_column": "fold"} | settings).fingerprint


def test_other_ids_give_another_fingerprint_and_other_spellings_do_not():
    one, spelled, other = (fingerprint_of({"id": list(ids), "fold": [1, 2, 1]}) for ids in ("abc", "ABC", "abd"))
    assert one == spelled != other


@pytest.mark.parametrize("settings", [{}, {"target": "known"}, {"group": (), "no_group": True}, {"time": "x"}], ids=str)
@pytest.mark.parametrize("x", [[1, 9, 1, 9], ["2020-01-01", "2021-01-01"] * 2], ids=["numbers", "dates"])
def test_rows_that_swap_folds_within_a_group_change_it(settings, x):
    frame = pd.DataFrame({"id": list("aabb"), "same": 0, "x": x})
    first, second = (fingerprint_of(frame.assign(fold=fold), **settings) for fold in ([1, 2, 1, 2], [1, 2, 2, 1]))
    assert first != second
    assert fingerprint_of(frame.assign(fold=[1, 2, 1, 2], added=[4, 3, 2, 1])[::-1], **settings) == first


def test_distinct_assignments_never_share_one():
    frame = pd.DataFrame({"id": list("aaabbc"), "x": list("uvwuvu")})
    assignments = [[1 + (bits >> row & 1) for row in range(6)] for bits in range(1, 63, 2)]
    assert len({fingerprint_of(frame.assign(fold=fold)) for fold in assignments}) == len(assignments)


@pytest.mark.parametrize(
    "settings",
    [{"group": "policy", "target": "known"}, {"group": "policy", "method": "time", "time": "day"}, {"no_group": True}],
    ids=str,
)
def test_it_is_the_same_in_every_file_format(tmp_path, settings):
    frame = portfolio(40)
    frame.insert(1, "day", pd.to_datetime(frame.pop("year").astype(str), format="%Y"))
    frame.insert(1, "third", np.arange(len(frame)) % 2 / 3)
    frame.to_csv(tmp_path / "d.csv", index=False)
    frame.to_parquet(tmp_path / "d.parquet")
    frame.to_excel(tmp_path / "d.xlsx", index=False)
    forms = [frame, *(tmp_path / f"d.{suffix}" for suffix in ("csv", "parquet", "xlsx"))]
    assert len({make_folds(form, **settings).fingerprint for form in forms}) == 1


def test_new_predictions_leave_the_fingerprint_alone():
    def fingerprint_with(predicted):
        frame = {"id": list("AABB"), "p": predicted, "y": [1.5, 2.5, 3.5, 4.5], "fold": [1, 2, 1, 2]}
        return study_of(frame, group="id", target="known", outcome="y", fold_column="fold", prediction="p").fingerprint

    assert fingerprint_with([1, 2, 3, 4]) == fingerprint_with([4, 2, 3, 1])
