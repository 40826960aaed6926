import json

import numpy as np
import pandas as pd
import pytest

from foldstudio.audit.sentences import balance_summary
from foldstudio.cli.text import study_text
from foldstudio.report.document import TableBlock
from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.balance import balance_blocks
from foldstudio.report.summary.summary import study_summary
from tests.report.plans import PLANS
from tests.studies import portfolio, study_of


def claims(rows=2000, seed=0):
    random = np.random.default_rng(seed)
    loss = np.where(random.random(rows) < 0.3, random.lognormal(7, 1, rows).round(2), 0)
    policy = np.arange(rows) // 4
    return pd.DataFrame({"policy": policy, "loss": loss, "years": random.uniform(0.1, 1, rows), "cv": policy % 4 + 1})


def audited(frame, **settings):
    return study_of(frame, **{"group": "policy", "outcome": "loss", "fold_column": "cv", **settings})


def table_of(study, show_ids=True):
    grids = [block for block in balance_blocks(Presenter(study, show_ids)) if isinstance(block, TableBlock)]
    return {title: tuple(cells) for grid in grids for title, *cells in zip(grid.header, *grid.rows, strict=True)}


def headline(study):
    return balance_summary(study.balances[0], study.data, study.choices.size_by)


@pytest.mark.parametrize("settings", [{}, {"weight": "years"}])
def test_a_skewed_outcome_is_tallied_as_pandas_does(settings):
    frame = claims()
    frame.loc[::7, "loss"] = np.nan
    summary = study_summary(audited(frame, **settings))
    limit, by_fold = summary["large_from"], frame.groupby("cv")["loss"]
    assert limit == pytest.approx(frame["loss"][frame["loss"] > 0].quantile(0.9), rel=0.05)
    folds = pd.DataFrame(summary["folds"])
    assert folds["nonzero_rows"].tolist() == by_fold.agg(lambda loss: (loss > 0).sum()).tolist()
    assert folds["large_rows"].tolist() == by_fold.agg(lambda loss: (loss >= limit).sum()).tolist()
    assert folds["largest"].tolist() == by_fold.max().tolist()
    assert folds["total"].tolist() == by_fold.sum().round(2).tolist()


def test_the_table_and_the_terminal_give_the_same_figures():
    frame = claims()
    study = audited(frame)
    amounts, table = study.balances[0].outcomes.amounts, table_of(study)
    large = f"Rows of {amounts.large_from:,.0f} or more"
    assert table[large] == (*map(str, amounts.large_rows), str(amounts.large_rows.sum()))
    assert table["Total"][-1] == f"{frame['loss'].sum():,.0f}"
    assert table["Largest"][-1] == f"{frame['loss'].max():,.0f}"
    first_fold = [line for line in study_text(study, verbose=True).splitlines() if line.startswith("  1 ")][-1]
    assert first_fold.split()[-4:] == [table[title][0] for title in ("Non-zero rows", "Total", "Largest", large)]


def test_counts_divided_by_exposure_keep_their_ties():
    frame = claims().assign(loss=np.tile([0] * 170 + [1] * 28 + [3] * 2, 10))
    amounts = audited(frame, weight="years").balances[0].outcomes.amounts
    assert (amounts.large_from, amounts.large_rows.sum()) == (3, 20)


def test_losses_written_as_negative_numbers_are_large_too():
    frame = claims()
    plain, negated = (audited(frame.assign(loss=sign * frame["loss"])).balances[0].outcomes.amounts for sign in (1, -1))
    assert negated.large_rows.tolist() == plain.large_rows.tolist()
    assert negated.largest.tolist() == (-plain.largest).tolist()
    assert negated.large_range == f"-{plain.large_from:,.0f} or less"


@pytest.mark.parametrize(
    ("draw", "skewed"),
    [("normal", False), ("uniform", False), ("lognormal", True), ("standard_cauchy", True), ("poisson", True)],
)
def test_only_a_skewed_outcome_gets_the_further_columns(draw, skewed):
    frame = claims().assign(loss=getattr(np.random.default_rng(1), draw)(size=2000))
    assert ("Total" in table_of(audited(frame))) == skewed


@pytest.mark.parametrize("settings", [{}, {"weight": "years"}])
def test_a_giant_value_is_named_with_the_mean_without_it(settings):
    frame = claims()
    assert "One value" not in headline(audited(frame, **settings))
    frame.loc[8, "loss"] = 2_000_000
    study, rest = audited(frame, **settings), frame.drop(8).query("cv == 3")
    without = rest["loss"].sum() / (rest["years"].sum() if settings else len(rest))
    assert f"One value of 2,000,000 makes the mean of fold 3 high: without it, that mean is {without:.1f}" in headline(
        study
    )
    means = [fold["mean_without_giant"] for fold in study_summary(study)["folds"]]
    assert means == [None, None, pytest.approx(without), None]


def test_a_group_of_many_large_values_is_named_as_the_cause():
    frame = claims()
    frame.loc[8:11, "loss"] = 30_000
    without = frame.query("cv == 3 and policy != 2")["loss"].mean()
    expected = (
        f"One policy with a total of 120,000 makes the mean of fold 3 high: without it, that mean is {without:.1f}"
    )
    assert expected in headline(audited(frame))


def test_a_giant_value_in_a_fold_of_ordinary_mean_makes_nothing_high():
    frame = claims()
    frame.loc[frame["cv"] <= 2, "loss"] = 0
    frame.loc[4, "loss"] = frame.query("cv == 3")["loss"].sum()
    frame.loc[frame["cv"] == 4, "loss"] = frame.query("cv == 3")["loss"].to_numpy()
    assert "One value" not in headline(audited(frame))


def test_a_mean_that_is_high_throughout_is_not_blamed_on_one_value():
    frame = claims()
    frame.loc[frame["cv"] == 3, "loss"] *= 5
    assert "One value" not in headline(audited(frame))


def test_events_are_counted_in_rows_and_in_groups():
    frame = claims().assign(loss=lambda frame: np.where(frame["loss"] > 0, "yes", "no"))
    study, events = audited(frame), frame.query("loss == 'yes'").groupby("cv")["policy"]
    summary = study_summary(study)
    assert summary["event"] == "yes"
    assert [fold["event_rows"] for fold in summary["folds"]] == events.size().tolist()
    assert table_of(study)['Policies with "yes"'] == (*map(str, events.nunique()), str(events.nunique().sum()))


def test_the_event_among_many_classes_is_the_rarest():
    frame = claims().assign(loss=["a", "b"] * 997 + ["c"] * 6)
    assert table_of(audited(frame))['Rows with "c"'] == ("0", "0", "2", "4", "6")


def test_an_outcome_that_is_the_id_is_withheld():
    study = study_of(
        portfolio(policies=40).assign(family=lambda frame: frame["policy"]),
        group="policy",
        link="family",
        outcome="family",
    )
    assert "P0" not in repr(table_of(study, show_ids=False))


@pytest.mark.parametrize("name", PLANS)
def test_every_plan_gives_valid_json_for_a_skewed_outcome(name):
    frame, settings = PLANS[name]()
    frame["loss"] = np.where(np.arange(len(frame)) % 3, 0, frame["loss"] ** 2)
    study = study_of(frame, **settings)
    folds = json.loads(json.dumps(study_summary(study), allow_nan=False))["folds"]
    assert all(("total" in fold) == (settings["outcome"] == "loss") for fold in folds)
    assert ("Total" in table_of(study)) == ("total" in folds[0])
