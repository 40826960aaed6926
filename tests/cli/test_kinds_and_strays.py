"""Neither a column's kind nor a stray class may hide a leak or flatter a score."""

import numpy as np
import pandas as pd
import pytest

ROWS = np.arange(600)
NOISE, LOSS = np.random.default_rng(0).normal(size=(2, 600)).round(2)


@pytest.fixture
def make(foldstudio, tmp_path):
    def run(options, **columns):
        pd.DataFrame({"Policy": ROWS // 2, "Noise": NOISE, **columns}).to_csv(tmp_path / "book.csv", index=False)
        return foldstudio(f"make book.csv --group Policy --outcome y --json {options}").json

    return run


@pytest.mark.parametrize("strays", [["Yse"], ["T", "y", "?", "x"]])
def test_stray_classes_give_noise_no_gain(make, strays):
    outcome = [*strays, *np.where(LOSS > 0.5, "Yes", "No")[len(strays) :]]
    result = make("--fit linear", y=outcome)
    assert abs(result["predictions"]["linear"]["gain"]) < 2 and not result["score_notes"]


@pytest.mark.parametrize("kind", ["category", "text"])
def test_signed_fractions_give_the_outcome_away_whatever_their_kind(make, kind):
    findings = make(f"--kind Paid={kind}", y=LOSS, Paid=(3 * LOSS).round(2))["findings"]
    assert [one["columns"] for one in findings if one["code"] == "giveaway-column"] == [["Paid"]]


@pytest.mark.parametrize(
    ("name", "values", "options", "count"),
    [
        ("Territory", ROWS % 40, "", 5),
        ("Territory", ROWS % 40, "--kind Territory=category", 40),
        ("Zone_code", ROWS % 40, "--kind Zone_code=number", 5),
        ("Month", [f"{row % 12 + 1:02}{2020 + row // 200}" for row in ROWS], "", 36),
    ],
)
def test_segments_follow_the_kind(make, name, values, options, count):
    result = make(f"--prediction Noise --by {name} {options}", y=LOSS, **{name: values})
    assert len(result["predictions"]["Noise"]["segments"]) == count
