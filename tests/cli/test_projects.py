import json
import shutil
from pathlib import Path

import pytest

from foldstudio import make_folds, open_project
from foldstudio.engine.methods import METHODS

SAVE = "make data.csv --group policy --outcome loss --project p.foldstudio --json"


@pytest.mark.parametrize(
    "settings", ["", "--repeats 2 --test-share 0.1", "--method holdout", "--method time --time year"]
)
def test_a_project_gives_the_stored_folds_without_searching_again(foldstudio, monkeypatch, settings):
    saved = foldstudio(f"{SAVE} {settings}").json
    monkeypatch.setitem(METHODS, saved["method"], METHODS["random"])
    verified = foldstudio("verify p.foldstudio --json")
    assert verified.status == 0
    for key in ("fingerprint", "folds", "method", "baselines", "imbalance"):
        assert verified.json[key] == saved[key]
    assert "P001" not in Path("p.foldstudio").read_text()


def test_a_project_moves_with_its_data_and_asks_for_data_that_moved_alone(foldstudio):
    foldstudio(SAVE)
    Path("away").mkdir()
    shutil.move("data.csv", "away")
    ran = foldstudio("verify p.foldstudio")
    assert (ran.status, "--data" in ran.err) == (2, True)
    assert foldstudio("verify p.foldstudio --data away/data.csv").status == 0
    shutil.move("p.foldstudio", "away")
    assert foldstudio("verify away/p.foldstudio").status == 0


def test_old_labels_are_not_laid_on_changed_data(foldstudio):
    foldstudio(SAVE)
    Path("data.csv").write_text(Path("data.csv").read_text().replace("P001", "P002"))
    ran = foldstudio("verify p.foldstudio --json")
    assert (ran.status, ran.json["same_data"], "folds" in ran.json) == (1, False, False)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: "[]", "damaged"),
        (lambda text: text.replace('"seed": 1', '"seed": 2'), "changed since it was saved"),
        (lambda text: json.dumps(json.loads(text) | {"version": 99}), "newer Fold Studio"),
    ],
)
def test_a_damaged_or_newer_project_gets_a_clear_message(foldstudio, spoil, words):
    foldstudio(SAVE)
    Path("p.foldstudio").write_text(spoil(Path("p.foldstudio").read_text()))
    ran = foldstudio("verify p.foldstudio")
    assert ran.status == 2
    assert words in ran.err


def test_opening_a_project_runs_no_code(foldstudio):
    Path("mine.py").write_text("open('ran', 'w').close()\ndef split(*_): return None")
    foldstudio(f"{SAVE} --method custom --splitter mine.py:split")
    Path("ran").unlink()
    assert foldstudio("verify p.foldstudio").status == 0
    assert not Path("ran").exists()


@pytest.mark.parametrize("suffix", [".xlsx", ".parquet"])
def test_projects_of_other_formats_reopen(foldstudio, suffix):
    foldstudio(f"make data.csv --group policy --out data{suffix}")
    plan = make_folds(f"data{suffix}", group="policy", seed=2)
    plan.export(project="p.foldstudio")
    assert open_project("p.foldstudio").labels.tolist() == plan.labels.tolist()


def test_audited_labels_that_are_ids_stay_out_of_the_project(foldstudio):
    saved = foldstudio("audit data.csv --group policy --fold-column policy --project p.foldstudio --json").json
    assert "P001" not in Path("p.foldstudio").read_text()
    assert foldstudio("verify p.foldstudio --json").json["folds"] == saved["folds"]
