"""polars frames and Arrow tables go wherever a pandas frame does."""

import datetime as dt
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score

from foldstudio import BalancedGroupKFold, InputError, audit_folds, make_folds
from tests.studies import portfolio

FRAME = portfolio().astype({"region": "category"})
SETTINGS = {"group": "policy", "outcome": "loss", "balance": "region"}
FORMS = {
    "polars": pl.from_pandas,
    "arrow": lambda frame: pa.Table.from_pandas(frame, preserve_index=False),
    "batch": lambda frame: pa.RecordBatch.from_pandas(frame, preserve_index=False),
    "views": lambda frame: pa.table(pl.from_pandas(frame)),
}


@pytest.fixture(params=FORMS)
def convert(request):
    return FORMS[request.param]


def held_out(splits):
    return [held.tolist() for _, held in splits]


def test_the_folds_findings_and_export_are_those_of_a_pandas_frame(convert, tmp_path):
    ours, theirs = (make_folds(data, **SETTINGS) for data in (convert(FRAME), FRAME))
    assert ours.fingerprint == theirs.fingerprint
    assert [one.message for one in ours.findings] == [one.message for one in theirs.findings]
    assert ours.export(tmp_path / "a.csv")[0].read_text() == theirs.export(tmp_path / "b.csv")[0].read_text()


def test_parts_and_fold_columns_are_audited(convert):
    train, test = FRAME[FRAME["policy"] < "P050"], FRAME[FRAME["policy"] >= "P050"]
    assert audit_folds({"train": convert(train), "test": test}, group="policy").passed
    assert not audit_folds({"train": convert(FRAME), "test": convert(test)}, group="policy").passed
    assert not audit_folds(convert(FRAME), group="policy", fold_column="region").passed


def test_a_plan_splits_them_and_refuses_them_once_sorted(convert):
    for plan in (make_folds(FRAME, **SETTINGS), make_folds(convert(FRAME), **SETTINGS)):
        data = convert(FRAME)
        assert held_out(plan.split(data, data["loss"], data["policy"])) == held_out(plan.split())
        assert (plan.labels_for(data) == plan.labels).all()
        moved = convert(FRAME.sort_values("exposure"))
        for given in ((moved,), (None, moved["loss"]), (None, None, moved["policy"])):
            with pytest.raises(InputError, match="not in the order"):
                plan.split(*given)


def test_the_splitter_takes_their_columns(convert):
    expected = held_out(BalancedGroupKFold(3).split(FRAME, FRAME["region"], FRAME["policy"]))
    data = convert(FRAME)
    assert held_out(BalancedGroupKFold(3).split(data, data["region"], data["policy"])) == expected


def test_scikit_learn_scores_a_polars_frame():
    def scores(data):
        return cross_val_score(Ridge(), data[["year", "exposure"]], data["loss"], cv=make_folds(data, **SETTINGS))

    assert scores(pl.from_pandas(FRAME)) == pytest.approx(scores(FRAME))


def test_long_ids_beside_blanks_are_not_rounded():
    data = pl.DataFrame({"id": [2**60 + row for row in range(20)] + [None]})
    plan = make_folds(data, group="id", blank_ids="exclude")
    assert np.bincount(plan.labels[:20].astype(int)).tolist() == [0, 4, 4, 4, 4, 4]


def test_columns_of_one_name_keep_their_own_values(tmp_path):
    data = pa.table([list("abcde"), [0.5] * 5, [7] * 5], names=["id", "x", "x"])
    (written,) = make_folds(data, group="id").export(tmp_path / "out.csv")
    assert pd.read_csv(written).iloc[0, :3].tolist() == ["a", 0.5, 7]


def test_columns_of_every_type_are_searched_and_exported(tmp_path):
    rows = range(40)
    data = pl.DataFrame(
        {
            "id": pl.Series([f"P{row // 2}" for row in rows], dtype=pl.Categorical),
            "stage": pl.Series(["low", "high"] * 20, dtype=pl.Enum(["low", "high"])),
            "day": [dt.date(2020, 1, 1) + dt.timedelta(row) for row in rows],
            "moment": [dt.datetime(2020, 1, 1, row % 24, tzinfo=dt.UTC) for row in rows],
            "wait": [dt.timedelta(row) for row in rows],
            "amount": [Decimal(row) / 4 for row in rows],
            "share": [row / 40 if row % 9 else float("nan") for row in rows],
            "tags": [["a", "b"][: row % 3] for row in rows],
            "place": [{"town": "A", "floor": row} for row in rows],
            "nothing": [None] * 40,
        }
    )
    plan = make_folds(data, group="id", outcome="stage", balance="share")
    assert plan.verdict == "passed"
    assert len(list(plan.split(data))) == 5
    for name in data.drop("tags", "place", "nothing").columns:
        with pytest.raises(InputError, match="not in the order"):
            plan.split(data.select(name).reverse())
    assert pl.read_parquet(plan.export(tmp_path / "out.parquet")[0]).drop("fold").cast(data.schema).equals(data)


def test_a_custom_splitter_gets_a_pandas_frame():
    def by_year(n_rows, n_folds, frame, outcome):
        assert isinstance(frame, pd.DataFrame)
        fold = frame["policy"].str[1:].astype(int).to_numpy() % n_folds
        return [(np.flatnonzero(fold != one), np.flatnonzero(fold == one)) for one in range(n_folds)]

    assert make_folds(pl.from_pandas(FRAME), group="policy", method="custom", splitter=by_year).passed


def test_a_lazy_frame_is_refused_with_the_reason():
    lazy = pl.from_pandas(FRAME).lazy()
    for use in (
        lambda: make_folds(lazy, group="policy"),
        lambda: audit_folds([lazy, lazy], group="policy"),
        lambda: make_folds(FRAME, group="policy").split(lazy),
        lambda: BalancedGroupKFold().split(lazy, groups=FRAME["policy"]),
    ):
        with pytest.raises(InputError, match="Call collect"):
            use()


@pytest.mark.parametrize("data", [np.zeros((9, 2)), FRAME["policy"], pl.Series([1, 2]), {"policy": [1, 2]}, None])
def test_what_is_no_table_is_refused(data):
    with pytest.raises(InputError, match="must be a pandas or polars DataFrame"):
        make_folds(data, group="policy")
