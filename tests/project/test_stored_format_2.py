"""Files in format 2, as release 2.0.0 saved them. They stay as they are for good."""

import json
from pathlib import Path

import pytest

from foldstudio import make_folds, open_project

FOLDER = Path(__file__).parent / "format_2"
# What each plan held when it was saved. The labels are the first two letters of each row's, column by column.
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_format_2_opens_whole(name):
    plan = open_project(FOLDER / f"{name}.foldstudio")
    columns = plan.labels.reshape(len(plan.labels), -1).T
    assert plan.passed
    assert EXPECTED[name] == {
        "fingerprint": plan.fingerprint,
        "labels": " ".join("".join(str(label or "-")[:2] for label in column) for column in columns),
        "settings": json.loads(json.dumps(plan._study.settings.given())),
    }


def test_a_lookup_with_link_values_gives_its_folds_again():
    kept = make_folds(FOLDER / "policies.csv", group="policy", link="household", keep_from=FOLDER / "lookup.csv")
    assert kept.labels.tolist() == open_project(FOLDER / "nested.foldstudio").labels.tolist()


@pytest.mark.parametrize(
    ("name", "rows", "fingerprint"),
    [
        ("index", 7, "b160901f42d7c265"),
        ("index_names", 6, "e86c20b6b2fc4808"),
        ("paragraph", 5, "139d992a0272098f"),
        ("ruled", 4, "2f73df0474fa8d0b"),
        ("pages", 10, "ee1b6b266573dd5a"),
    ],
)
def test_a_file_that_is_read_otherwise_today_keeps_its_stored_rows(name, rows, fingerprint):
    plan = open_project(FOLDER / "layouts" / f"{name}.foldstudio")
    assert (len(plan.labels), plan.fingerprint) == (rows, fingerprint)


def test_rows_that_were_missed_when_a_project_was_saved_get_a_warning(tmp_path):
    # The first stream of this file holds four rows, and the second two more.
    plan = open_project(FOLDER / "layouts" / "streams.foldstudio")
    plan.export(project=tmp_path / "again.foldstudio")
    for one in (plan, open_project(tmp_path / "again.foldstudio")):
        (finding,) = (finding for finding in one.findings if finding.code == "rows-without-fold")
        assert len(one.labels) == 4 and finding.severity == "warning" and "rows 6 to 7" in finding.message
