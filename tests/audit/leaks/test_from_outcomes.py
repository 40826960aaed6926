import numpy as np
import pandas as pd
import pytest

from tests.audit.leaks.clinic import mean_by, named, searched, visits, within

CODE = "giveaway-column"
ROWS = 1200


def mean_of_other_folds(frame, outcome, key, prior=0):
    fold = np.random.default_rng(0).integers(5, size=len(frame))
    means = (
        mean_by(frame.assign(y=frame[outcome].mask(fold == one)), "y", key, prior)[fold == one] for one in range(5)
    )
    return pd.concat(means)


LEAKS = {
    "target encoding": lambda *given: mean_by(*given, "centre"),
    "smoothed": lambda *given: mean_by(*given, "born", prior=20),
    "leave one out": lambda *given: mean_by(*given, "born", own=1),
    "fold by fold": lambda *given: mean_of_other_folds(*given, "centre"),
    "fold by fold, smoothed": lambda *given: mean_of_other_folds(*given, "born", prior=10),
    "of the group's other rows": lambda *given: mean_by(*given, "patient", own=1),
    "next": lambda *given: within(*given, lambda one: one.shift(-1)),
    "centred": lambda *given: within(*given, lambda one: one.rolling(3, center=True, min_periods=1).mean()),
    "expanding with its own": lambda *given: within(*given, lambda one: one.expanding().mean()),
    "exponential": lambda *given: within(*given, lambda one: one.ewm(span=4).mean().round(3)),
    "exponential, by recursion": lambda *given: within(*given, lambda one: one.ewm(alpha=0.3, adjust=False).mean()),
    "highest of the last three": lambda *given: within(*given, lambda one: one.rolling(3, min_periods=1).max()),
    "highest so far": lambda *given: within(*given, "cummax"),
    "centred median": lambda *given: within(*given, lambda one: one.rolling(5, center=True, min_periods=1).median()),
    "highest to come": lambda *given: within(*given, lambda one: one[::-1].shift().cummax()[::-1]),
}
BY_CATEGORY = {
    "median": lambda y, by: by.transform("median"),
    "maximum": lambda y, by: by.transform("max"),
    "total": lambda y, by: by.transform("sum"),
    "mean logarithm": lambda y, by: by.transform(lambda one: np.log(one).mean()),
    "share": lambda y, by: y / by.transform("sum"),
    "gap from the mean": lambda y, by: y - by.transform("mean"),
    "standard score": lambda y, by: (y - by.transform("mean")) / by.transform("std"),
    "rank": lambda y, by: by.rank(ascending=False),
}
HONEST = {
    "lag": lambda one: one.shift(),
    "expanding": lambda one: one.shift().expanding().mean().round(3),
    "rolling": lambda one: one.shift().rolling(3, min_periods=1).mean(),
    "exponential": lambda one: one.shift().ewm(span=4).mean().round(3),
    "median": lambda one: one.shift().rolling(3, min_periods=1).median(),
    "highest so far": lambda one: one.shift().cummax(),
}


@pytest.mark.parametrize("outcome", ["cost", "ill"])
@pytest.mark.parametrize("kind", LEAKS)
def test_a_column_made_from_outcomes_is_named(kind, outcome):
    frame = visits(100, 8).assign(ill=lambda rows: 1 * (rows.pop("pressure") > 135)).sample(frac=1, random_state=0)
    frame["x"] = LEAKS[kind](frame, outcome)
    assert named(searched(frame, CODE, outcome=outcome)) == ["x"]


def with_trades(groups=300):
    """Trades of about five rows, which differ in their costs by right."""
    random = np.random.default_rng(2)
    trade = random.integers(groups * 4 // 5, size=groups * 4)
    level = random.normal(5, 0.5, groups)[trade]
    return visits(groups).assign(trade=[f"t{one}" for one in trade], y=random.lognormal(level).round(2)), level


@pytest.mark.parametrize("key", ["trade", "patient"])
@pytest.mark.parametrize("kind", BY_CATEGORY)
def test_a_column_made_from_its_categorys_outcomes_is_named(kind, key):
    frame, _ = with_trades()
    frame["x"] = BY_CATEGORY[kind](frame["y"], frame.groupby(key)["y"]).round(4)
    assert named(searched(frame, CODE, outcome="y")) == ["x"]


@pytest.mark.parametrize("groups", [300, 10_000])
def test_a_median_is_found_without_its_category(groups):
    frame, _ = with_trades(groups)
    frame["x"] = frame.groupby(frame.pop("trade"))["y"].transform("median")
    assert named(searched(frame, CODE, outcome="y")) == ["x"]


@pytest.mark.parametrize(("kind", "digits"), [("gap from the mean", 2), ("share", 15)])
def test_a_gap_or_a_share_is_found_without_its_category(kind, digits):
    frame, _ = with_trades()
    frame["x"] = BY_CATEGORY[kind](frame["y"], frame.groupby(frame.pop("trade"))["y"]).round(digits)
    assert named(searched(frame, CODE, outcome="y")) == ["x"]


def test_a_weight_of_evidence_and_a_rate_by_category_are_named():
    frame, level = with_trades()
    random = np.random.default_rng(3)
    frame["years"] = random.uniform(0.05, 1, len(frame)).round(2)
    frame["y"] = random.poisson(frame["years"] * np.exp(level - 5))
    sums = frame.groupby("trade")[["y", "years"]].transform("sum")
    assert named(searched(frame.assign(x=sums["y"] / sums["years"]), CODE, outcome="y", weight="years")) == ["x"]
    by = frame.assign(y=frame["y"] > 0).groupby("trade")["y"]
    odds = (by.transform("sum") + 0.5) / (by.transform("size") - by.transform("sum") + 0.5)
    assert named(searched(frame.assign(y=frame["y"] > 0, x=np.log(odds)), CODE, outcome="y")) == ["x"]


def test_a_categorys_true_level_and_its_summaries_from_other_rows_are_honest():
    frame, level = with_trades(600)
    last_year, frame = frame[:1200].groupby("trade")["y"], frame.assign(level=level)[1200:]
    frame = frame.assign(**{how: frame["trade"].map(last_year.agg(how)) for how in ("median", "max", "sum")})
    assert not named(searched(frame, CODE, outcome="y"))


def test_in_a_growing_series_the_visit_and_the_baseline_are_honest():
    frame = visits(100, 6).assign(y=np.random.default_rng(2).gamma(1, 5, 600).round(2))
    frame["y"] = within(frame, "y", "cumsum")
    assert not named(searched(frame.assign(baseline=within(frame, "y", "first")), CODE, outcome="y"))


def test_a_mean_without_the_row_is_found_in_categories_of_about_two():
    frame = visits().assign(trade=np.random.default_rng(2).integers(ROWS // 2, size=ROWS))
    assert named(searched(frame.assign(x=mean_by(frame, "cost", "trade", own=1)), CODE, outcome="cost")) == ["x"]


def test_a_target_encoding_is_found_in_a_table_that_is_sampled():
    frame = visits(15_000, 4).assign(x=lambda rows: mean_by(rows, "cost", "born")).drop(columns="born")
    assert named(searched(frame, CODE, outcome="cost")) == ["x"]


@pytest.mark.parametrize("own", [0, 1])
def test_a_target_encoding_is_found_from_some_of_very_many_categories(own):
    frame = visits(30_000, 4).assign(x=lambda rows: mean_by(rows, "cost", "patient", own=own))
    assert named(searched(frame, CODE, outcome="cost")) == ["x"]


@pytest.mark.parametrize("kind", HONEST)
def test_earlier_outcomes_are_honest_however_well_they_predict(kind):
    frame = visits(40, 50).assign(y=lambda rows: rows["patient"] * 7 % 41 * 20 + rows.pop("pressure") / 3)
    frame["x"] = within(frame, "y", HONEST[kind])
    assert "x" not in named(searched(frame, CODE, outcome="y"))


def test_a_groups_size_is_not_made_from_outcomes_but_its_total_is():
    frame = visits(200, 8).sample(frac=0.5, random_state=0).assign(y=lambda rows: 500 + rows.pop("pressure"))
    frame = frame.assign(count=within(frame, "y", "size"), total=within(frame, "y", "sum"))
    assert named(searched(frame, CODE, outcome="y")) == ["total"]


def test_in_pairs_the_earlier_outcome_is_honest_and_the_partners_is_not():
    frame = visits(300, 2)
    frame = frame.assign(lag=within(frame, "cost", HONEST["lag"]), partner=mean_by(frame, "cost", "patient", own=1))
    assert named(searched(frame, CODE, outcome="cost")) == ["partner"]


def test_a_copy_of_an_outcome_that_never_changes_is_no_honest_lag():
    assert named(searched(visits(100, 12).assign(x=lambda rows: rows["died"]), CODE, outcome="died")) == ["x"]


def dated_visits(patients=120):
    random = np.random.default_rng(4)
    frame = visits(patients, 10)
    days = random.integers(1, 40, (patients, 10)).cumsum(axis=1).ravel()
    return frame.assign(visit=pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D"))


@pytest.mark.parametrize("how", ["mean", "sum", "max", "median", "std"])
@pytest.mark.parametrize(("closed", "expected"), [("right", ["x"]), ("left", [])])
def test_a_window_of_days_is_named_if_it_takes_in_the_rows_own_day(how, closed, expected):
    frame = dated_visits()
    windows = frame.set_index("visit").groupby("patient")["cost"].rolling("75D", closed=closed)
    assert named(searched(frame.assign(x=windows.agg(how).round(2).to_numpy()), CODE, outcome="cost")) == expected


@pytest.mark.parametrize("plan", [{"group": "centre"}, {"no_group": True}])
@pytest.mark.parametrize(("lag", "expected"), [(0, ["x"]), (1, [])])
def test_a_patients_series_is_followed_when_the_group_is_another(plan, lag, expected):
    frame = dated_visits().sample(frac=1, random_state=0)
    frame["x"] = within(frame, "cost", lambda one: one.shift(lag).ewm(span=3).mean().round(2))
    assert named(searched(frame, CODE, outcome="cost", **plan)) == expected


def test_the_finding_names_both_columns_of_a_category():
    frame = visits(600).assign(x=lambda rows: rows.groupby(["centre", "sex"])["cost"].rank(pct=True) * 100)
    frame["cost"] *= frame.groupby(["centre", "sex"]).ngroup() ** 2 + 1
    (finding,) = searched(frame.rename(columns={"sex": "{sex}"}), CODE, outcome="cost").findings
    assert '"x" tells "cost" exactly within each "centre" and "{sex}"' in finding.message


def test_a_loss_ratio_is_named_and_a_mean_is_after_some_rows_were_dropped():
    frame, _ = with_trades(600)
    frame["premium"] = np.random.default_rng(3).lognormal(5, 0.5, len(frame)).round(2)
    sums = frame.groupby("trade")[["y", "premium"]].transform("sum")
    assert named(searched(frame.assign(x=sums["y"] / sums["premium"]), CODE, outcome="y")) == ["x"]
    frame["x"] = mean_by(frame, "y", "trade")
    assert named(searched(frame.sample(frac=0.95, random_state=0), CODE, outcome="y")) == ["x"]


def test_a_rank_is_found_in_categories_that_the_sample_cuts():
    frame, _ = with_trades(10_000)
    assert named(searched(frame.assign(x=frame.groupby("trade")["y"].rank(pct=True)), CODE, outcome="y")) == ["x"]


def test_a_year_is_no_rate_though_prices_rise_with_it():
    frame = visits(40, 30).assign(prices=lambda rows: 1.08 ** rows["visit"])
    frame["y"] = frame.pop("pressure") - frame["visit"] / 2
    assert not named(searched(frame, CODE, outcome="y"))
