import numpy as np
import pandas as pd
import pytest

from foldstudio.audit.leaks.columns.giveaways import giveaway_columns
from tests.audit.leaks.clinic import named, searched, visits, with_remedy
from tests.studies import study_of

CODE = "giveaway-column"


def days(random, count, start):
    return pd.Timestamp(start) + pd.to_timedelta(random.integers(0, 300, count), "D")


PLANTED = {
    "label": lambda died, random: np.where(died, "mortuary", random.choice(["home", "ward"], len(died))),
    "blank": lambda died, random: days(random, len(died), "2020-01-01").where(died),
    "NA": lambda died, random: np.where(died, random.integers(1, 9999, len(died)).astype(str), "NA"),
    "zero": lambda died, random: died * random.normal(0, 100, len(died)),
    "threshold": lambda died, random: died + random.random(len(died)),
    "code": lambda died, random: 2 * random.integers(0, 6, len(died)) + died,
    "money": lambda died, random: [f"${one:,.2f}" for one in 5000 * (died + random.random(len(died)))],
    "free text": lambda died, random: [f"{'died' if one else 'well'} at {random.random()}" for one in died],
    "day first": lambda died, random: (
        days(random, len(died), "2020-01-01") + pd.to_timedelta(400 * died, "D")
    ).strftime("%d/%m/%Y"),
}


@pytest.mark.parametrize("death_rate", [0.4, 0.02])
@pytest.mark.parametrize("kind", PLANTED)
def test_a_planted_column_is_named_and_no_other(kind, death_rate):
    frame = visits(500, 2, death_rate)
    frame["x"] = PLANTED[kind](frame["died"].to_numpy() == 1, np.random.default_rng(1))
    assert named(searched(frame, CODE, outcome="died")) == ["x"]


def test_a_strong_but_honest_predictor_is_not_named():
    frame = visits()
    frame["risk"] = 3 * frame["died"] + np.random.default_rng(1).normal(size=len(frame))
    assert searched(frame, CODE, outcome="died").findings == ()


def test_a_rare_class_is_given_away_despite_some_other_rows():
    frame = visits(3000, 1, 0.01)
    frame["autopsy"] = frame["died"] | (frame.index % 300 == 0)
    (finding,) = searched(frame, CODE, outcome="died").findings
    assert finding.columns == ("autopsy",)
    assert "weighted up" in finding.message


def test_a_sample_keeps_a_very_rare_class_and_says_so():
    frame = visits(40_000, 2, 0.0003)
    frame["cause"] = np.where(frame["died"], "heart", None)
    result = searched(frame, CODE, outcome="died")
    assert named(result) == ["cause"]
    assert "of the 80,000 rows, drawn in whole groups" in result.note


def test_one_class_of_several_is_named_without_its_label_in_a_report():
    frame = visits()
    frame["end"] = np.where(frame.pop("died"), "Secret", np.where(frame.index % 3, "home", "moved"))
    frame["buried"] = np.where(frame["end"] == "Secret", frame.index, None)
    (finding,) = searched(frame, CODE, outcome="end").findings
    assert finding.columns == ("buried",)
    assert "Secret" in finding.message
    assert "Secret" not in finding.text(show_ids=False)


def test_classes_that_are_bands_of_a_number_are_given_away_by_it():
    frame = visits()
    frame["band"] = pd.qcut(frame["cost"], 5, labels=list("vwxyz")).astype(str)
    assert named(searched(frame, CODE, outcome="band")) == ["cost"]


def test_with_exposure_totals_and_rates_are_named_but_sizes_are_not():
    frame, random = visits(), np.random.default_rng(1)
    frame["cover"] = random.lognormal(0, 3, len(frame))
    frame["loss"] = frame["cover"] * random.lognormal(0, 0.5, len(frame))
    frame = frame.assign(log_cover=np.log(frame["cover"]), log_loss=np.log(frame["loss"]))
    frame["rate"] = frame["loss"] / frame["cover"]
    assert named(searched(frame, CODE, outcome="loss", weight="cover")) == ["log_loss", "rate"]


def test_predictions_and_folds_are_never_named():
    frame = visits().assign(p=lambda rows: 0.01 + 0.98 * rows["died"], cv=lambda rows: rows["died"] + 1)
    assert named(searched(frame, CODE, outcome="died")) == ["p", "cv"]
    audited = searched(frame, CODE, outcome="died", prediction="p", fold_column="cv")
    assert [finding.code for finding in audited.findings] == ["near-perfect-prediction"]
    assert giveaway_columns(study_of(frame, group="patient", outcome="died", prediction="p").columns) == ("cv",)


def test_the_order_of_ids_is_a_warning_and_that_of_rows_a_note():
    frame = visits().sort_values("died", kind="stable")
    (finding,) = searched(frame, CODE, outcome="died").findings
    assert (finding.severity, finding.columns) == ("info", ())
    frame["patient"] = [f"P{number}" for number in pd.factorize(frame["patient"])[0]]
    assert named(searched(frame.sample(frac=1, random_state=0), CODE, outcome="died")) == ["patient"]


def test_leaving_columns_out_one_by_one_closes_the_suspicions():
    frame = visits().assign(a=lambda rows: rows["died"], b=lambda rows: -rows["died"])
    settings = {}
    for _ in "ab":
        result = searched(frame, CODE, outcome="died", **settings)
        settings = with_remedy(next(one for one in result.findings if one.severity == "warning"))
    assert named(searched(frame, CODE, outcome="died", **settings), "info") == ["a", "b"]


def test_a_few_groups_with_one_outcome_each_cannot_be_judged():
    frame = visits(6, 30).assign(died=lambda rows: rows["patient"] % 2)
    assert searched(frame, CODE, outcome="died").unchecked


def test_a_column_that_only_one_class_ever_has_is_named_though_many_of_its_rows_lack_it():
    frame = visits(600, each=1)
    chance = np.random.default_rng(1).random(len(frame))
    frame["cause"] = np.where((frame["died"] == 1) & (chance < 0.65), "stroke", None)
    frame["scan"] = np.where(chance < 0.1 + 0.7 * frame["died"], "done", None)
    (finding,) = searched(frame, "giveaway-column", outcome="died").findings
    assert finding.message.startswith('"cause" alone predicts "died" almost perfectly wherever it is filled in')
