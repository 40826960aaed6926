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
