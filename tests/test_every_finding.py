"""Every finding code in the source is produced here. A new code needs a line in CASES, and one in docs/findings.md."""

import ast
import io
import json
from contextlib import redirect_stdout
from datetime import datetime
from functools import cache
from pathlib import Path
from unittest.mock import patch

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from foldstudio import audit_folds, make_folds, open_project, read_table
from foldstudio.audit.leaks.search import Search
from foldstudio.cli.main import run
from foldstudio.project.format_1_rows import read_as_format_1
from foldstudio.table.derive import derive_dataset
from foldstudio.table.read_settings import ReadSettings
from tests.people import again, people
from tests.scoring.measures.site_worlds import hospitals
from tests.studies import ids_of_sizes, portfolio, study_of
from tests.study.ladder.tables import voices
from tests.towns import NEW_PLACES, towns

ROOT = Path(__file__).parents[1]
FORMAT_1 = ROOT / "tests" / "project" / "format_1"
BOOK = portfolio(60)
ROW, POLICY = BOOK.index.to_numpy(), BOOK["policy"].str[1:].astype(int).to_numpy()
FOLD = POLICY % 4 + 1
PLAIN = "id,y\nA,1\nB,2\nC,3\n"
LATER = {"target": "later", "time": "year"}


def made(columns=None, rows=BOOK, **settings):
    """A case of folds by policy for the portfolio, with some columns added or replaced."""
    return lambda: study_of(pd.DataFrame(rows).assign(**columns or {}), **{"group": "policy"} | settings).findings


def area_with_a_blank():
    towns().assign(lat=towns()["lat"].shift()).to_csv("area.csv")
    return study_of(towns(), area="area.csv", **NEW_PLACES).findings


def kept_after_renaming():
    pd.DataFrame({"policy": BOOK["policy"], "fold": FOLD}).drop_duplicates().to_csv("lookup.csv", index=False)
    return made({"policy": BOOK["policy"] + "-R"}, keep_from="lookup.csv")()


def audited(columns=None, **settings):
    return made({"fold": FOLD} | (columns or {}), **{"fold_column": "fold"} | settings)


def scored(prediction, columns=None, **settings):
    return audited({"p": prediction} | (columns or {}), **{"outcome": "loss", "prediction": "p"} | settings)


def read(content, name="data.csv", **settings):
    """A case of a file, from its text or its sheets' rows. With settings, folds are made as well."""

    def findings():
        if isinstance(content, str):
            Path(name).write_bytes(content.encode("cp1252"))
        else:
            book = openpyxl.Workbook()
            book.remove(book.active)
            for title, rows in content.items():
                sheet = book.create_sheet(title)
                for row in rows:
                    if isinstance(row, str):
                        sheet.merge_cells(row)
                    else:
                        sheet.append(row)
            book.save(name)
        return make_folds(name, folds=2, **settings).findings if settings else read_table(name).findings

    return findings


def stored(name):
    return lambda: open_project(FORMAT_1 / f"{name}.foldstudio").findings


def verified_after_a_change():
    BOOK.to_csv("data.csv", index=False)
    make_folds("data.csv", group="policy").export(project="plan.foldstudio")
    BOOK.assign(policy=BOOK["policy"].to_numpy()[::-1]).to_csv("data.csv", index=False)
    with redirect_stdout(io.StringIO()) as printed:
        run(["verify", "plan.foldstudio", "--json"])
    return json.loads(printed.getvalue())["findings"]


def read_as_release_1_did():
    claims = "P{0},Glass,120.75,125\nP{0},Glass,180,125\nP{0},Total loss,1840{0},250\n"
    Path("data.csv").write_text("id,kind,paid,excess\n" + claims.format(1) + claims.format(2) + "P3,Glass,5,125\n")
    return read_as_format_1(Path("data.csv"), ReadSettings(header_row=1, last_row=8), 5)[1]


def vouched_for():
    book = openpyxl.load_workbook(FORMAT_1 / "policies.xlsx")
    book.properties.title = "Saved again"
    book.save("policies.xlsx")
    return open_project(FORMAT_1 / "workbook.foldstudio", "policies.xlsx", same_data=True).findings


def unknown_zone():
    pq.write_table(pa.table({"seen": pa.array([0], pa.timestamp("ms", "Mars/Olympus"))}), "data.parquet")
    return read_table("data.parquet").findings


def swapped_dates():
    """New folds refuse such dates, so the finding is taken from the columns, as a reopened project takes it."""
    read({"Data": [["id", "day"], [1, "25/04/2020"], [2, datetime(2020, 4, 3)]]}, "data.xlsx")()
    return derive_dataset(read_table("data.xlsx"), time="day").findings


def roles(*by_fold):
    return np.array(by_fold, dtype=object)[FOLD - 1]


def blank_at_first(values):
    return pd.Series(values).where(ROW > 0)


SHEET = [["id", "y"], ["A", 1], ["B", 2], ["C", 3], ["D", 4]]
TWO_REPEATS = {"fold_r1": FOLD, "fold_r2": POLICY // 4 % 4 + 1}
TWO_SPLITS = {"a": roles("validate", "train", "train", "train"), "b": roles("train", "validate", "train", "train")}


# Each case takes no arguments, runs in a folder of its own and returns findings.
def sampled_fit():
    with patch("foldstudio.study.fitting.fit.MOST_TRAINING_ROWS", 50):
        return make_folds(BOOK, group="policy", outcome="loss", fit="linear").findings


def broken_search():
    with patch("foldstudio.audit.leaks.SEARCHES", [Search("broken", "Broken", lambda context: 1 / 0)]):
        return made()()


CASES = {
    "fit-sampled": sampled_fit,
    "gain-halved": lambda: make_folds(voices(30, 12), no_group=True, outcome="score", fit="trees").findings,
    "follow-up-time": made({"futime": BOOK["loss"]}, outcome="claim"),
    "dependent-censoring": scored(-BOOK["loss"].rank(), {"t": BOOK["loss"].rank()}, outcome="claim", follow_up="t"),
    "time-to-event": made(outcome="claim", follow_up="loss"),
    "follow-up-censored": made(outcome="claim", follow_up="loss", follow_up_unit="months", **LATER),
    "search-failed": broken_search,
    "unused-dismissal": made(dismiss="same-entity:name=Twins"),
    "giveaway-column": made({"paid": BOOK["claim"] * 100}, outcome="claim"),
    "crossing-column": made({"driver_id": ROW % 100 + 500}),
    "reused-ids": made({"policy": POLICY % 30, "branch": POLICY // 30}),
    "outcome-known": made({"lapsed": POLICY % 2}, outcome="lapsed", target="known"),
    "shifted-part": audited({"size": FOLD * 100 + ROW % 7}),
    # Checks.
    "group-leak": audited({"fold": ROW % 4}),
    "time-leak": audited(**LATER),
    "test-part-leak": audited(time="year", test_from=2020),
    "gap-too-short": audited(**LATER, gap="1y"),
    "window-too-long": audited(**LATER, window=2),
    "inner-leak": audited({f"inner_{split}": POLICY % 2 for split in range(1, 5)}, inner_folds=2),
    "rows-left-out": made(time="year", test_from=2020, target="new"),
    "invalid-plan": audited(folds=3),
    # Groups and balance.
    "dominant-group": made(rows={"policy": ids_of_sizes([30, *[2] * 35])}, folds=10),
    "large-group": made(rows={"policy": ids_of_sizes([30, *[2] * 35])}, folds=3),
    "dominant-outcome": made({"loss": np.where(ROW == 0, 1e6, BOOK["loss"])}, outcome="loss"),
    "rare-class": made({"claim": POLICY == 0}, outcome="claim"),
    "few-events": made({"claim": ROW % 40 == 0}, outcome="claim"),
    "few-groups": made(folds=20),
    "stratified-few-groups": made(rows=BOOK[POLICY < 30], outcome="loss", method="stratified"),
    "sizes-only": made(rows=BOOK[POLICY < 30], outcome="loss"),
    "distorted-folds": audited(
        {"fold": pd.qcut(BOOK.groupby("policy")["loss"].transform("mean"), 4, labels=False)}, outcome="loss"
    ),
    "id-is-unique": made({"policy": ROW}),
    "duplicate-rows": audited(
        {"fold": [*FOLD, 2, 2]}, rows=pd.concat([BOOK, BOOK.head(2).assign(policy="copy")], ignore_index=True)
    ),
    "nearby-places": made(rows=towns(), group=(), no_group=True, outcome="crop"),
    "bad-coordinates": made({"lat": towns()["lat"].shift()}, towns(), group=(), **NEW_PLACES),
    "swapped-coordinates": made(rows=towns(), group=(), latitude="lon", longitude="lat", target="new-places"),
    "bad-area": area_with_a_blank,
    "twin-rows": made(
        rows=pd.DataFrame(np.random.default_rng(0).normal(size=(300, 5)).cumsum(axis=0), columns=list("abcdy")),
        group=(),
        no_group=True,
        outcome="y",
    ),
    "inconsistent-group": made({"sex": np.where((POLICY % 2 == 0) & (ROW > 0), "F", "M")}),
    # Splits.
    "identical-repeats": audited({"again": FOLD % 4 + 1}, fold_column=["fold", "again"]),
    "share-missed": made({"fold": pd.Series(FOLD).where(POLICY < 57)}, keep_folds="fold", folds=4, test_share=0.3),
    "test-part-reused": audited(
        {"a": roles("1", "2", "3", "test"), "b": roles("test", "1", "2", "3")}, fold_column=["a", "b"]
    ),
    "unused-rows": audited({"fold": roles("train", "train", "test", None)}),
    "unvalidated-rows": audited(TWO_SPLITS, fold_column=["a", "b"]),
    "splitter-rejected": made(method="custom", splitter=lambda *_, **__: []),
    "existing-folds": made({"fold": FOLD}),
    "possible-repeats": made(
        rows=pd.concat(
            [BOOK.assign(rep=at + 1, fold=one, loss=ROW + at) for at, one in enumerate(TWO_REPEATS.values())]
        ),
        fold_column="fold",
    ),
    "kept-folds": made({"fold": FOLD}, keep_folds="fold"),
    "moved-folds": kept_after_renaming,
    "unused-setting": made(method="leave-one-out", seed=2),
    # Projects.
    "data-changed": verified_after_a_change,
    "data-unconfirmed": vouched_for,
    "fingerprint-changed": stored("look_alikes"),
    "rows-without-fold": read_as_release_1_did,
    # Files.
    "misnamed-file": read({"Data": SHEET}, "data.xls"),
    "columns-differ": lambda: audit_folds({"train": BOOK[:99], "test": BOOK[["policy"]]}, group="policy").findings,
    "sheet-chosen": read({"One": SHEET, "Two": SHEET[:4]}, "data.xlsx"),
    "uncalculated-formulas": read({"Data": [*SHEET, ["E", "=1+1"], ["F", 6]]}, "data.xlsx"),
    "hidden-text": read("<style>i{display:none}</style><table><tr><th>id<tr><td><i>0</i>7</table>", "data.html"),
    "encoding-assumed": read(PLAIN + "Zoé,4\n"),
    "quoting-assumed": read("id,note,y\nP1,'a',1\nP2,'b',2\n"),
    "stray-quotes": read('id,note,y\nP1,"big box,2\nP4,pipe 5",3\n'),
    "short-rows": read("id,y,z\nA,1,1\nB,2\nC,3,3\nD,4,4\n"),
    "rows-set-aside": read(PLAIN + "Total,6\n"),
    "columns-set-aside": read("id,y,,\nA,1,,see me\nB,2,,\n"),
    "possible-totals": read("id,y\nA,1\nA,2\nB,3\nB,4\nTotal,5\nC,1\n"),
    "possible-header": read("StartDate,Clinic,Q1\nWhen,Which clinic?,How old are you?\n" + "2020-01-01,A,31\n" * 6),
    "header-assumed": read("Cher\nAnn Lee\nBo Ek\nCy Young\n"),
    "no-header": read("A,1\nB,2\nC,3\n"),
    # Columns.
    "blank-ids": made({"policy": blank_at_first(BOOK["policy"])}, blank_ids="own"),
    "look-alike-ids": made({"policy": BOOK["policy"].where(ROW > 0, "p000")}),
    "damaged-ids": made({"policy": BOOK["policy"].where(ROW > 0, "12-Mar")}),
    "placeholder-id": made({"policy": BOOK["policy"].where(POLICY > 10, "unknown")}),
    "same-entity": made(rows=again(people(60), 3), group="patient"),
    "similar-ids": made({"policy": BOOK["policy"].where(ROW % 2 == 0, POLICY.astype(str))}),
    "joined-matches": made(rows=again(people(60), 3), group="patient", join_matches=True),
    "linked-groups": made({"household": POLICY // 2}, link="household"),
    "decimal-mark": read('id,y\nA,"1,234"\nB,5\nC,7\n', group="id", outcome="y"),
    "merged-amounts": read({"Data": [*SHEET, "B2:B3"]}, "data.xlsx", group="id", outcome="y"),
    "missing-code": made({"loss": BOOK["loss"].where(ROW > 2, -9999)}, outcome="loss"),
    "flags-ignored": made({"loss": [f"{row}.5 e" for row in ROW]}, outcome="loss", outcome_kind="number"),
    "missing-outcome": made({"loss": blank_at_first(BOOK["loss"])}, outcome="loss"),
    "sparse-outcome": made({"loss": BOOK["loss"].where(~BOOK["policy"].duplicated())}, outcome="loss"),
    "unusable-exposure": made({"exposure": blank_at_first(BOOK["exposure"])}, weight="exposure"),
    "missing-time": made({"year": blank_at_first(BOOK["year"])}, **LATER),
    "swapped-dates": swapped_dates,
    "unknown-time-zone": unknown_zone,
    # Scores.
    "sites-differ": made(rows=hospitals(), group="hospital", outcome="died", prediction="p"),
    "segments-need-model": made(outcome="loss", by="year"),
    "predictions-unverified": made({"p": 20}, outcome="loss", prediction="p"),
    "first-repeat-scored": scored(20, TWO_REPEATS, fold_column=list(TWO_REPEATS)),
    "some-repeats-scored": audited(
        TWO_REPEATS | {"p_r2": 20}, fold_column=list(TWO_REPEATS), outcome="loss", prediction="p_r2"
    ),
    "missing-prediction": scored(blank_at_first(BOOK["exposure"] + 20)),
    "unscored-prediction": scored(20, {"fold": roles("train", "train", "train", "test")}),
    "clipped-probability": scored(np.where(ROW < 20, 0, 0.3), outcome="claim"),
    "prediction-is-outcome": audited(outcome="loss", prediction="loss"),
    "near-perfect-prediction": scored(BOOK["loss"] + 0.001),
    "reversed-prediction": scored(0.8 - 0.6 * BOOK["claim"], outcome="claim"),
    "prediction-scale": scored(BOOK["loss"] * 100),
    "mae-rewards-zero": made({"loss": BOOK["loss"] * BOOK["claim"]}, outcome="loss", metric="mae"),
    "outcome-is-rate": made(outcome="loss", weight="exposure"),
    "test-drift": made(
        {"p": BOOK["loss"] * (1 + (BOOK["year"] == BOOK["year"].max()))},
        outcome="loss",
        prediction="p",
        time="year",
        test_from=int(BOOK["year"].max()),
        score_test=True,
    ),
    "test-part-opened": made(outcome="loss", test_share=0.2, score_test=True),
    "outcome-per-group": made({"lapsed": POLICY % 2}, outcome="lapsed"),
    "pooling-bias": made(outcome="claim", metric="auc", method="leave-one-out"),
}


@cache
def codes_in_source():
    """Every text that is passed as the `code` of a Finding, directly or through a function that takes a `code`."""
    modules = [ast.parse(path.read_text(encoding="utf-8")) for path in (ROOT / "foldstudio").rglob("*.py")]
    nodes = [(module, node) for module in modules for node in ast.walk(module)]
    places = {"Finding": 0} | {
        node.name: names.index("code")
        for _, node in nodes
        if isinstance(node, ast.FunctionDef) and "code" in (names := [one.arg for one in node.args.args])
    }
    return {
        code
        for module, node in nodes
        if isinstance(node, ast.Call) and (place := places.get(getattr(node.func, "id", None))) is not None
        for value in (*node.args[place : place + 1], *(one.value for one in node.keywords if one.arg == "code"))
        for code in texts_of(value, module)
    }


def texts_of(value, module):
    match value:
        case ast.Constant():
            yield value.value
        case ast.IfExp():
            yield from (*texts_of(value.body, module), *texts_of(value.orelse, module))
        case ast.Name():
            for node in ast.walk(module):
                if isinstance(node, ast.Assign) and getattr(node.targets[0], "id", None) == value.id:
                    yield from texts_of(node.value, module)
        case ast.JoinedStr() | ast.BinOp() | ast.Subscript():
            pytest.fail(f"Write the finding code {ast.unparse(value)} out, so that it can be searched for.")


def test_the_cases_are_the_codes_in_the_source():
    assert set(CASES) == codes_in_source()


@pytest.mark.parametrize("code", CASES)
def test_a_finding_is_produced(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert code in [one["code"] if isinstance(one, dict) else one.code for one in CASES[code]()]
