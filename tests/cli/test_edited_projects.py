"""Projects that were edited and given a new checksum, and data that was saved again."""

import base64
import copy
import hashlib
import json
import shutil
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from foldstudio import InputError, open_project
from foldstudio.settings.settings import Settings
from tests.studies import portfolio

SAVE = "make data.csv --group policy --outcome loss --project p.foldstudio --json"
PROJECT = Path("p.foldstudio")


def save(content):
    content = {key: value for key, value in content.items() if key != "checksum"}
    checksum = hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
    PROJECT.write_text(json.dumps(content | {"checksum": checksum}))


def edit(content, path, value):
    content = part = copy.deepcopy(content)
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = value
    save(content)


def copy_of_format_1(name):
    shutil.copytree(Path(__file__).parents[1] / "project" / "format_1", ".", dirs_exist_ok=True)
    shutil.copy(f"{name}.foldstudio", PROJECT)


def paths_in(part, path=()):
    for key, value in part.items() if isinstance(part, dict) else enumerate(part[:1]) if isinstance(part, list) else ():
        yield (*path, key)
        yield from paths_in(value, (*path, key))


@pytest.mark.parametrize("saved", [None, "exposure", "time", "audit"])
def test_no_value_in_any_place_gives_a_traceback_or_other_folds(foldstudio, saved):
    if saved:
        copy_of_format_1(saved)
    else:
        foldstudio(f"{SAVE} --folds 2 --test-share 0.2 --seed 3")
    content, labels = json.loads(PROJECT.read_text()), open_project(PROJECT).labels.tolist()
    for path in paths_in(content):
        for value in (None, -1, float("nan"), "x\0", [[7]]):
            edit(content, path, value)
            with suppress(InputError):
                opened = open_project(PROJECT)
                json.dumps(opened.summary(), allow_nan=False)
                assert opened.labels.tolist() == labels


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (("choices", "target"), "known"),
        (("choices", "seed"), 2),
        (("choices", "folds"), 4),
        (("choices", "method"), "random"),
        (("choices", "metric"), "auc"),
        (("settings", "group"), []),
        (("settings", "group"), ["region"]),
        (("settings", "outcome"), "exposure"),
        (("settings", "target"), "known"),
        (("plan", "shape"), "holdout"),
        (("plan", "columns", 0, "validated"), [0, 0, 0, 0, 0]),
        (("plan", "columns", 0, "trains"), [True, False, True, True, True]),
        (("plan", "columns", 0, "labels"), ["2", "1", "3", "4", "5"]),
        (("fingerprint",), "0" * 16),
        (("version",), 1),
        (("outcome", "kind"), "class"),
        (("findings",), [["kept-folds", "info", "All is well."]]),
    ],
    ids=str,
)
def test_an_edit_that_would_change_the_result_is_refused(foldstudio, path, value):
    foldstudio(SAVE)
    edit(json.loads(PROJECT.read_text()), path, value)
    ran = foldstudio("verify p.foldstudio")
    assert (ran.status, "damaged" in ran.err, ran.out) == (2, True, "")


@pytest.mark.parametrize("format", [1, 2])
def test_sound_folds_that_are_not_the_saved_ones_are_refused(foldstudio, format):
    if format == 1:
        copy_of_format_1("workbook")
    else:
        foldstudio(f"{SAVE} --folds 3")
    content = json.loads(PROJECT.read_text())
    codes = np.frombuffer(zlib.decompress(base64.b64decode(content["plan"]["columns"][0]["codes"])), "<i4")
    edit(content, ("plan", "columns", 0, "codes"), base64.b64encode(zlib.compress((2 - codes).tobytes())).decode())
    ran = foldstudio("verify p.foldstudio")
    assert (ran.status, "fingerprint" in ran.err) == (2, True)


@pytest.mark.parametrize(("saved", "setting"), [("audit", "group"), ("time", "time"), ("exposure", "group")])
def test_no_check_can_be_edited_out_of_format_1(foldstudio, saved, setting):
    copy_of_format_1(saved)
    edit(json.loads(PROJECT.read_text()), ("settings", setting), None)
    assert foldstudio("verify p.foldstudio").status == 2


def test_a_project_cannot_name_a_splitter(foldstudio):
    Path("mine.py").write_text("open('ran', 'w').close()\ndef split(*_): return None")
    foldstudio(f"{SAVE} --method custom --splitter mine.py:split")
    Path("ran").unlink()
    content = json.loads(PROJECT.read_text())
    assert "splitter" not in content["settings"]
    assert open_project(PROJECT)._study.settings.splitter is None
    edit(content, ("settings", "splitter"), "mine.py:split")
    ran = foldstudio("verify p.foldstudio")
    assert (ran.status, "names a splitter" in ran.err, Path("ran").exists()) == (2, True, False)


def test_a_later_release_may_add_keys_but_not_settings(foldstudio):
    foldstudio(SAVE)
    content = json.loads(PROJECT.read_text()) | {"written_by": "9.0.0", "notes": "optional"}
    save(content)
    assert foldstudio("verify p.foldstudio").status == 0
    edit(content, ("settings", "later"), 1)
    ran = foldstudio("verify p.foldstudio")
    assert (ran.status, "newer Fold Studio" in ran.err) == (2, True)


def test_a_project_keeps_the_defaults_that_it_was_saved_with(foldstudio, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setitem(vars(Settings.declarations()["folds"]), "default", 3)
        for module in ("choices", "make"):
            earlier.setattr(f"foldstudio.study.{module}.default_metric", lambda *_: "mae")
        foldstudio(SAVE)
    ran = foldstudio("verify p.foldstudio --json")
    assert (ran.status, ran.json["metric"], len(ran.json["folds"])) == (0, "mae", 3)


def rounded(sheet):
    for cell in sheet["F"][1:]:
        cell.value = float(f"{cell.value:.15g}")


@pytest.mark.parametrize(
    ("change", "status"),
    [
        (lambda sheet: None, 0),
        (rounded, 0),
        (lambda sheet: setattr(sheet, "title", "Renamed"), 0),
        (lambda sheet: sheet.cell(3, 3, "a column not in use"), 0),
        (lambda sheet: sheet.insert_rows(1), 0),
        (lambda sheet: sheet.cell(3, 1, "P999"), 1),
        (lambda sheet: sheet.cell(3, 6, sheet.cell(3, 6).value + 1e-9), 1),
        (lambda sheet: sheet.append(["P999", 2020, "west", 1, 0, 20]), 1),
        (lambda sheet: sheet.delete_cols(6), 1),
    ],
)
def test_a_workbook_is_the_same_data_while_its_cells_in_use_are(foldstudio, change, status):
    frame = portfolio(40)
    frame.assign(loss=frame["loss"] / 7).to_csv("data.csv", index=False)
    frame.assign(loss=frame["loss"] / 7).to_parquet("data.parquet")
    foldstudio("make data.parquet --group policy --out data.xlsx")
    saved = foldstudio(SAVE.replace("data.csv", "data.xlsx")).json
    book = openpyxl.load_workbook("data.xlsx")
    change(book.active)
    book.save("data.xlsx")
    ran = foldstudio("verify p.foldstudio --json")
    assert (ran.status, ran.json["same_data"]) == (status, not status)
    assert ran.json.get("fingerprint") == (None if status else saved["fingerprint"])


@pytest.mark.parametrize("settings", ["--no-group", "--group policy --target known"])
def test_rows_that_swap_places_are_a_change_where_folds_go_by_row(foldstudio, settings):
    rows = [f"A,{number}" for number in range(10)]
    Path("data.csv").write_text("\n".join(["policy,x", *rows]))
    foldstudio(f"make data.csv {settings} --project p.foldstudio")
    Path("data.csv").write_text("\n".join(["policy,x", *rows[::-1]]))
    assert foldstudio("verify p.foldstudio").status == 1


@pytest.mark.parametrize("is_id_changed", [False, True])
def test_format_1_opens_on_a_workbook_saved_again_only_if_its_ids_fit_and_the_user_vouches(foldstudio, is_id_changed):
    copy_of_format_1("workbook")
    book = openpyxl.load_workbook("policies.xlsx")
    if is_id_changed:
        book["Claims"]["A4"] = "Z9"
    book.properties.title = "Saved again"
    book.save("policies.xlsx")
    ran = foldstudio("verify p.foldstudio")
    assert (ran.status, "--same-data" in ran.out) == (1, not is_id_changed)
    ran = foldstudio("verify p.foldstudio --same-data --json")
    assert (ran.status, ran.json.get("fingerprint")) == ((1, None) if is_id_changed else (0, "ce1caa82db0c432b"))
    assert ("data-unconfirmed" in [one["code"] for one in ran.json["findings"]]) != is_id_changed


def test_a_project_cannot_train_on_its_test_part(foldstudio):
    foldstudio(f"{SAVE} --test-share 0.2")
    edit(json.loads(PROJECT.read_text()), ("plan", "columns", 0, "trains"), [True] * 6)
    ran = foldstudio("verify p.foldstudio")
    assert (ran.status, "usual roles" in ran.err) == (2, True)
