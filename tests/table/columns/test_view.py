import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import foldstudio
from foldstudio import InputError
from foldstudio.cli.main import run
from foldstudio.project.project import open_project
from foldstudio.table.columns.roles import Role
from foldstudio.table.columns.view import ColumnView
from foldstudio.table.frames import table_from_frame
from tests.studies import portfolio, study_of

ROWS = np.arange(120)


def view(name, cells, rows=None, kind=()):
    return ColumnView(table_from_frame(pd.DataFrame({name: cells})).with_kinds(kind), name, rows)


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("amount", [f"{row * 3},5" for row in ROWS], "number"),
        ("amount", ROWS * 1731 % 90_000 + 10_000, "number"),
        ("children", ["0", "1", "2", "3+"] * 30, "category"),
        ("Territory code", ROWS % 12, "category"),
        ("region", ["north", "south", "NA"] * 40, "category"),
        ("seen", [f"{row % 28 + 1} Mar 2020" for row in ROWS], "date"),
        ("month", [f"{row % 12 + 1:02d}{2020 + row // 40}" for row in ROWS], "date"),
        ("year", 2010 + ROWS % 9, "number"),
        ("line", ROWS[::-1] + 1, "id"),
        ("mrn", 5000 + ROWS // 2 * 7, "id"),
        ("barcode", [f"X{row * 31}" for row in ROWS], "id"),
        ("notes", [f"seen by the nurse on day {row}" for row in ROWS], "text"),
    ],
)
def test_the_kind_is_guessed_from_the_cells_and_the_heading(name, cells, kind):
    assert view(name, cells).kind == kind


def test_some_rows_are_read_as_the_whole_column_is():
    cells = ["b", " B", "NA", "a", "c", "A"]
    whole, some = view("x", cells), view("x", cells, np.array([1, 2, 5]))
    assert whole.codes.tolist() == [1, 1, -1, 0, 2, 0]
    assert (some.codes.tolist(), some.texts.to_pylist(), some.sizes.tolist()) == ([1, -1, 0], ["A", "B"], [1, 1])


def test_numbers_taken_as_labels_keep_their_order_and_all_their_digits():
    long = ["90071992547409931", "90071992547409930", "10", "9"]
    assert view("x", long, kind=("x=id",)).codes.tolist() == [3, 2, 1, 0]


def monthly(spell):
    random = np.random.default_rng(0)
    month = np.tile(np.arange(36), 20)
    frame = {"shop": np.repeat(np.arange(20), 36), "when": [spell(2020 + one // 12, one % 12 + 1) for one in month]}
    return pd.DataFrame(frame | {"sales": month + random.normal(0, 4, len(month)), "noise": random.random(len(month))})


@pytest.mark.parametrize("plan", [{}, {"target": "later", "time": "when"}])
def test_a_model_gains_the_same_however_months_are_written(plan):
    def score(spell):
        settings = {"group": "shop", "outcome": "sales", "fit": "linear", "predictor": ["when", "noise"]}
        return foldstudio.make_folds(monthly(spell), **settings, **plan).summary()["predictions"]["linear"]

    assert score(lambda year, month: f"{month:02d}{year}") == score(lambda year, month: f"{year}-{month:02d}")


def test_months_that_need_a_format_teach_no_model_until_they_have_one():
    def fit(spell, **settings):
        frame = monthly(spell).rename(columns={"when": "month"})
        return foldstudio.make_folds(frame, group="shop", outcome="sales", fit="linear", **settings).summary()["fit"]

    def short(year, month):
        return f"{month:02d}{year % 100}"

    assert fit(short)["left_out"]["month"] == "unclear dates"
    with pytest.raises(InputError, match="time_format='%m%y'"):
        fit(short, kind="month=date")
    given = {"kind": "month=date", "predictor": ["month", "noise"]}
    assert fit(short, time_format="%m%y", **given) == fit(lambda year, month: f"{year}-{month:02d}", **given)


def test_a_chosen_kind_reaches_the_balance_and_the_outcome():
    frame = portfolio().assign(grade=lambda rows: rows["year"] % 4)
    assert study_of(frame, group="policy", balance="grade").data.balanced[0].kind == "number"
    assert study_of(frame, group="policy", balance="grade", kind="GRADE=category").data.balanced[0].kind == "class"
    by_kind, by_outcome_kind = (
        study_of(frame, group="policy", outcome="claim", **one)
        for one in ({"kind": "claim=number"}, {"outcome_kind": "number"})
    )
    assert by_kind.data.outcome.kind == "number"
    assert by_kind.fingerprint == by_outcome_kind.fingerprint


def test_a_column_that_is_called_an_id_is_searched_as_one_and_teaches_no_model():
    random = np.random.default_rng(0)
    owner = random.integers(0, 12, 300)
    frame = pd.DataFrame({"policy": np.arange(300), "k": owner, "x": random.random(300)})
    frame["loss"] = random.normal(0, 1, 12)[owner] + random.normal(0, 1, 300)

    def summary(**kind):
        found = foldstudio.make_folds(frame, group="policy", outcome="loss", fit="linear", **kind).summary()
        crossing = [one["columns"] for one in found["findings"] if one["code"] == "crossing-column"]
        return found["fit"]["predictors"], crossing

    assert summary(kind=["k=number"]) == (["k", "x"], [])
    assert summary(kind=["k=id"]) == (["x"], [["k"]])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"kind": "year"}, "a column and its kind"),
        ({"kind": "year=colour"}, "a column and its kind"),
        ({"kind": "yeer=category"}, "no column"),
        ({"kind": ["year=category", "Year=number"]}, "two kinds"),
        ({"kind": "region=number"}, "none of its cells"),
        ({"kind": "region=date"}, "should hold"),
        ({"kind": "exposure=category", "weight": "exposure"}, "exposure must be a number"),
        ({"kind": "year=text", "target": "later", "time": "year"}, "time must be a number or a date"),
        ({"kind": "claim=id"}, "must be a number or a category"),
        ({"kind": "claim=number", "outcome_kind": "class"}, "Keep one"),
        ({"kind": "claim=category", "metric": "mae"}, "scores numbers"),
    ],
)
def test_a_senseless_kind_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        study_of(portfolio(), group="policy", outcome="claim", **settings)


def test_each_column_has_one_role():
    frame = portfolio().assign(premium=1.5, guess=20.0, split_old=lambda rows: rows.index % 3)
    settings = {"outcome": "loss", "weight": "exposure", "tariff": "premium", "prediction": "guess"}
    roles = study_of(frame, group="policy", target="later", time="year", **settings).columns.roles
    assert roles == {
        "policy": Role.GROUP,
        "year": Role.TIME,
        "region": Role.PREDICTOR,
        "exposure": Role.EXPOSURE,
        "claim": Role.PREDICTOR,
        "loss": Role.OUTCOME,
        "premium": Role.TARIFF,
        "guess": Role.PREDICTION,
        "split_old": Role.EARLIER_FOLDS,
    }


def test_inspect_gives_the_chosen_kind_and_a_project_keeps_it(tmp_path, capsys):
    data, project = str(tmp_path / "book.csv"), str(tmp_path / "book.foldstudio")
    portfolio().rename(columns={"year": "a=b"}).to_csv(data, index=False)
    assert run(["inspect", data, "--kind", "a=b=category", "--json"]) == 0
    columns = {one["name"]: (one["kind"], one["used_as"]) for one in json.loads(capsys.readouterr().out)["columns"]}
    assert (columns["a=b"], columns["region"]) == (("category", "category"), ("text", "category"))
    settings = ["--group", "policy", "--outcome", "a=b", "--kind", "a=b=category"]
    assert run(["make", data, *settings, "--project", project]) == 0
    assert open_project(Path(project), None).data.outcome.kind == "class"
