"""Unless IDs are to be shown, no report, chart or finding names a person, whichever column does."""

import numpy as np
import pandas as pd
import pytest

from foldstudio.charts.data import chart_data
from tests.report.plain_text import report_text
from tests.studies import study_of

SPELLINGS = {
    "mrn": lambda one: str(8_812_001 + 7 * one),
    "patient": lambda one: f"AB-{7001 + one}",
    "email": lambda one: f"user{one}@example.org",
    "Kennung": lambda one: str(8_812_001 + 7 * one),
    "who": lambda one: f"user{one}@example.org",
    "x7": lambda one: f"AB-{7001 + one}",
    "Surname": lambda one: "Zz" + "".join(chr(97 + int(digit)) for digit in f"{one:03}"),
    "Doctor": lambda one: "Zz" + "".join(chr(97 + int(digit)) for digit in f"{one:03}"),
}


def visits(people, rows=480):
    random = np.random.default_rng(0)
    person, y = np.arange(rows) % people, random.normal(5, 1, rows)
    frame = {"person": person, "visit": np.arange(rows), "y": y, "prem": y + random.normal(0, 1, rows)}
    return pd.DataFrame(frame)


def shown(study, show_ids=False):
    findings = [finding.text(show_ids) for finding in study.findings]
    return " ".join([report_text(study, show_ids), repr(chart_data(study, show_ids=show_ids)), *findings])


@pytest.mark.parametrize(("people", "group"), [(12, None), (120, None), (120, "person"), (12, "visit")])
@pytest.mark.parametrize("column", SPELLINGS)
def test_segments_name_nobody(column, people, group):
    frame = visits(people)
    frame[column] = frame["person"].map(SPELLINGS[column])
    study = study_of(frame, group=group, no_group=not group, outcome="y", tariff="prem", by=column)
    text = shown(study).replace(",", "")
    assert not [name for name in frame[column].unique() if name in text]
    assert frame[column][0] in shown(study, show_ids=True).replace(",", "")


def test_many_rare_values_are_withheld_whatever_they_are_called():
    frame = visits(40).assign(z=lambda rows: rows["person"].map(SPELLINGS["Surname"]))
    assert "Zz" not in shown(study_of(frame, no_group=True, outcome="y", tariff="prem", by="z"))


@pytest.mark.parametrize("use", ["balance", "fold_column"])
def test_a_column_of_people_is_withheld_in_its_other_uses(use):
    frame = visits(6).assign(email=lambda rows: rows["person"].map(SPELLINGS["email"]))
    study = study_of(frame, no_group=True, outcome="y", **{use: "email"})
    assert "@example" not in report_text(study) + repr(chart_data(study, show_ids=False))


@pytest.mark.parametrize("group", [None, "person"])
@pytest.mark.parametrize(
    ("column", "values", "label"),
    [
        ("Region", ["north", "south", "west"], "south"),
        ("VehClass", ["van", "coupe"], "coupe"),
        ("Centre", ["Leeds", "York"], "Leeds"),
        ("Year", [2021, 2022, 2023], "2022"),
        ("Term", ["FY2021", "FY2022"], "FY2022"),
        ("Deductible", [5000, 10000, 25000], "25000"),
        ("Driver age", range(20, 80), "20 to 31"),
    ],
)
def test_ordinary_segments_keep_their_names(column, values, label, group):
    frame = visits(120).assign(**{column: np.resize(values, 480)})
    study = study_of(frame, group=group, no_group=not group, outcome="y", tariff="prem", by=column)
    assert f"\n{label} | " in report_text(study)


@pytest.mark.parametrize(("people", "group"), [(12, "person"), (40, None)])
def test_a_balanced_column_of_people_is_withheld_whatever_it_is_called(people, group):
    frame = visits(people).assign(z=lambda rows: rows["person"].map(SPELLINGS["Surname"]))
    assert "Zz" not in shown(study_of(frame, group=group, no_group=not group, outcome="y", balance="z"))


@pytest.mark.parametrize(("column", "low", "high"), [("price", 100_000, 900_000), ("z", 20_000, 300_000)])
def test_whole_amounts_are_not_taken_for_record_numbers(column, low, high):
    random = np.random.default_rng(0)
    frame = visits(120).assign(worth=random.integers(10_000, 99_999, 480), **{column: random.integers(low, high, 480)})
    text = report_text(study_of(frame, group="person", outcome="worth", tariff="prem", balance=column, by=column))
    assert "Mean worth" in text and f"Mean {column}" in text and f"{frame[column].min():,} to " in text


def with_ids(column, people):
    frame = visits(people).assign(cv=lambda rows: rows["person"] % 3)
    frame.loc[frame["person"] == 2, "y"] *= 9
    return frame.assign(**{column: frame["person"].map(SPELLINGS[column])})


@pytest.mark.parametrize(
    "settings",
    [
        {"target": "later"},
        {"target": "new-later"},
        {"test_from": "8812316"},
        {"target": "later", "test_from": "8812316", "gap": "2"},
        {"target": "later", "fold_column": "cv"},
    ],
)
def test_record_numbers_that_serve_as_times_are_withheld(settings):
    study = study_of(with_ids("mrn", 60), group="person", outcome="y", time="mrn", **settings)
    assert "8812" not in report_text(study) + repr([one.x.ticks + one.y.ticks for one in chart_data(study, 0, False)])
    assert "8812414" in report_text(study, show_ids=True)


@pytest.mark.parametrize("use", ["fold_column", "keep_folds"])
def test_a_finding_numbers_a_fold_that_is_named_after_a_person(use):
    study = study_of(with_ids("x7", 6), group="person", outcome="y", **{use: "x7"})
    assert "so fold AB-7003 will" in report_text(study, show_ids=True)
    assert "so fold 3 will" in report_text(study) and "AB-" not in report_text(study)
