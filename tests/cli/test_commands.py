import json
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from foldstudio import make_folds
from foldstudio.files.read import read_table
from foldstudio.report.command import command_for
from foldstudio.settings.settings import Settings
from foldstudio.study.make import make_study
from tests.studies import portfolio

MAKE = "make data.csv --group policy"


def test_make_writes_the_folds_that_it_reports_and_that_the_api_gives(foldstudio):
    ran = foldstudio(f"{MAKE} --outcome loss --metric mae --unit group --out out.xlsx --report report.html --json")
    labels = pd.read_excel("out.xlsx", engine="openpyxl")["fold"]
    assert (ran.status, ran.err) == (0, "")
    assert labels.tolist() == make_folds(portfolio(), group="policy", outcome="loss").labels.tolist()
    assert {fold["label"]: fold["rows"] for fold in ran.json["folds"]} == labels.astype(str).value_counts().to_dict()
    assert list(ran.json["baselines"]["overall-mean"]) == ["group", "record", "fold"]
    assert "mean absolute error" in Path("report.html").read_text(encoding="utf-8").lower()


@pytest.mark.parametrize(
    "settings",
    [
        "",
        "--outcome claim --repeats 2",
        "--outcome loss --weight exposure --unit weight --test-share 0.2",
        "--outcome region --method holdout --shares 60,20,20",
        "--outcome loss --method leave-one-out",
        "--outcome claim --method time --time year",
    ],
)
def test_the_summary_gives_the_verdict_and_names_the_metric(foldstudio, settings):
    ran = foldstudio(f"{MAKE} {settings}")
    assert ran.status == 0
    assert "\nOK " in ran.out
    assert ("Scores are " if settings else "No metric was chosen") in ran.out


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("make nowhere.csv --group policy --out out.csv", "nowhere.csv"),
        ("make data.csv --group polcy --out out.csv", 'Did you mean "policy"?'),
        ("make data.csv --group region --folds 5 --out out.csv", "Use 3 folds: --folds 3"),
        ("make empty.csv --group policy --out out.csv", "empty.csv"),
        (f"{MAKE} --out out.csv --report nowhere/report.html", "nowhere"),
        (f"{MAKE} --out data.csv --force", "data.csv"),
        (f"{MAKE} --out empty.csv", "--force"),
        (f"{MAKE} --folds many", "whole number"),
        (f"{MAKE} --fold 3", "--help"),
        ("audit data.csv --group policy", "--fold-column"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(foldstudio, line, words):
    Path("empty.csv").touch()
    before = {path: path.read_bytes() for path in Path().iterdir()}
    ran = foldstudio(line, "--json")
    assert (ran.status, ran.out) == (2, "")
    assert words in ran.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_failed_audit_exits_1_and_still_writes_its_report(foldstudio):
    ran = foldstudio("audit data.csv --group policy --fold-column region --report report.html")
    assert ran.status == 1
    assert "FAILED" in ran.out
    assert Path("report.html").exists()


def test_audit_scores_and_compares_predictions(foldstudio):
    frame = portfolio()
    frame.assign(f=make_folds(frame, group="policy").labels, a=frame["loss"] + 1, b=20).to_csv("s.csv", index=False)
    line = "audit s.csv --group policy --outcome loss --fold-column f --prediction a --prediction b"
    summary = foldstudio(line, "--json").json
    assert summary["predictions"]["a"]["record"] == pytest.approx(1)
    low, high = summary["comparisons"][0]["interval"]
    assert low < 1 - summary["predictions"]["b"]["record"] < high < 0
    assert '\n"a" predicts best. ' in foldstudio(line).out


def test_inspect_says_what_was_read(foldstudio):
    summary = foldstudio("inspect data.csv --json").json
    assert (summary["header_row"], summary["rows"], summary["sheet"]) == (1, len(portfolio()), None)
    assert summary["columns"][-1] == {"name": "loss", "kind": "number", "used_as": "number"}
    assert "header on row 1" in foldstudio("inspect data.csv").out


def test_inspect_suggests_options_that_make_accepts(foldstudio):
    rows = [f"P{row % 50},{2020 + row // 50},{row % 4 / 4 + 0.25},{row % 7 // 3}" for row in range(150)]
    Path("book.csv").write_text("\n".join(["Policy_no,Year,Exposure,Claims", *rows]))
    suggested = foldstudio("inspect book.csv --json").json["suggested"]
    assert suggested == {"group": ["Policy_no"], "outcome": "Claims", "weight": "Exposure", "time": "Year"}
    options = foldstudio("inspect book.csv").out.partition("foldstudio make: ")[2].splitlines()[0]
    assert foldstudio(f"make book.csv {options} --json").json["groups"] == 50
    assert foldstudio("inspect book.csv --kind Claims=id --json").json["suggested"]["outcome"] is None


def test_a_cell_cannot_drive_the_terminal(foldstudio):
    Path("x.csv").write_text("id,n\n" + "\x1b[2Jbig,1\n" * 9 + "a,1\nb,1\n")
    ran = foldstudio("make x.csv --group id --folds 2")
    assert "\\x1b[2Jbig" in ran.out
    assert "\x1b" not in ran.out


def test_a_splitter_file_runs_when_named_and_cannot_spoil_the_json(foldstudio):
    Path("mine.py").write_text(
        "print('loaded')\n"
        "def halves(n, k, frame, y):\n"
        "    print('called')\n"
        "    early, late = (frame.index[side] for side in (frame.policy < 'P060', frame.policy >= 'P060'))\n"
        "    return [(early, late), (late, early)]\n"
    )
    assert foldstudio(f"{MAKE} --method custom --splitter mine.py:halves --folds 2 --json").json["method"] == "custom"


def test_the_copied_command_gives_the_same_folds_whatever_the_names(foldstudio):
    portfolio().rename(columns={"policy": "-it's $(id)"}).to_csv("a b.csv", index=False)
    settings = Settings(group="-it's $(id)", outcome="loss", method="holdout", shares="70,15,15", seed=0)
    study = make_study(read_table(Path("a b.csv")), settings)
    assert foldstudio("", *shlex.split(command_for(study))[1:], "--json").json["fingerprint"] == study.fingerprint


def test_the_module_runs_as_a_program(foldstudio):
    ran = subprocess.run([sys.executable, "-m", "foldstudio", *MAKE.split(), "--json"], capture_output=True)
    assert json.loads(ran.stdout)["fingerprint"] == foldstudio(MAKE, "--json").json["fingerprint"]


@pytest.mark.parametrize("audit", ["out.csv --fold-column fold", "parts/split_1_train.csv parts/test.csv"])
def test_a_saved_audit_claims_no_seed_and_no_intended_sizes(foldstudio, audit):
    made = foldstudio(f"{MAKE} --outcome loss --method holdout --out out.csv --split-files parts --verbose")
    assert "seed 1" in made.out and "intended sizes" in " ".join(made.out.split())
    foldstudio(f"audit {audit} --group policy --outcome loss --project p.foldstudio")
    said = " ".join(foldstudio("verify p.foldstudio --verbose").out.split())
    assert "Made elsewhere; fingerprint" in said
    assert "The imbalance is" in said and "intended sizes" not in said
