"""Figures by site, their pooling, and the plan that suits a few sites."""

import json

import numpy as np
import pytest

from foldstudio.charts.data import chart_data
from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.scores import answer_sentence
from foldstudio.report.summary.summary import study_summary
from foldstudio.scoring.uncertainty.pooling import pool
from tests.report.plain_text import report_text
from tests.scoring.measures.site_worlds import hospitals
from tests.scoring.measures.weak_spot_worlds import world
from tests.studies import finding_of, study_of

WARDS = hospitals()


def study(frame=WARDS, **settings):
    return study_of(frame, **{"group": "hospital", "outcome": "died", "prediction": "p"} | settings)


def sites(frame=WARDS, **settings):
    return json.loads(json.dumps(study_summary(study(frame, **settings)), allow_nan=False))["predictions"]["p"]["sites"]


def test_pooling_agrees_with_statsmodels():
    # From combine_effects(method_re="iterated", use_t=True) in statsmodels 0.15.
    pooled = pool(np.array([0.1, 0.35, -0.2, 0.8, 0.45, 0.05]), np.array([0.02, 0.05, 0.03, 0.09, 0.01, 0.04]))
    assert (pooled.variance_between, pooled.mean) == pytest.approx((0.07198863808, 0.22909355450))
    assert pooled.mean + pooled.margin == pytest.approx(0.57207273)


@pytest.mark.parametrize(
    ("measure", "pooled", "interval", "new_site"),
    [
        ("actual_over_expected", 1.06608, [0.76130, 1.49287], [0.31981, 3.55370]),
        ("slope", 0.99399, [0.87078, 1.11719], [0.86072, 1.12725]),
        ("auc", 0.72650, [0.70248, 0.74927], [0.69484, 0.75603]),
    ],
)
def test_sites_agree_with_statsmodels(measure, pooled, interval, new_site):
    # The same, on each log ratio, GLM slope with one-step jackknife errors, and logit AUC. For the last, DeLong's
    # variance has a slightly different small-sample factor.
    found = sites()[measure]
    assert [found["pooled"], *found["interval"], *found["new_site"]] == pytest.approx(
        [pooled, *interval, *new_site], abs=3e-3 if measure == "auc" else 1e-4
    )


def test_the_answer_leads_with_the_figure_within_sites_and_the_warning_follows_real_differences():
    assert answer_sentence(Presenter(study(), False)).startswith('Pooled within hospitals, the AUC of "p" is 0.72')
    assert finding_of(study(), "sites-differ")
    assert sum(bool(finding_of(study(hospitals(seed, 4, spread=0)), "sites-differ")) for seed in range(20)) <= 1


def test_a_site_without_events_is_pooled_and_a_tiny_one_is_only_listed():
    frame = hospitals(spread=0)
    frame.loc[frame["hospital"] == "Saint3", "died"] = 0
    frame.loc[:4, "hospital"] = "Saint99"
    found = sites(frame)
    assert (len(found["each"]), found["actual_over_expected"]["sites"], found["auc"]["sites"]) == (13, 12, 11)
    assert found["each"][3]["actual_over_expected"] == 0
    assert finding_of(study(frame), "sites-differ")
    assert "scores:sites" in [one.key for one in chart_data(study(frame))]


@pytest.mark.parametrize("size", [1, 1000])
def test_one_site_without_claims_among_sound_ones_is_warned_of(size):
    frame = hospitals(spread=0).assign(years=0.5)
    frame = frame.assign(died=size * frame["died"].cumsum().mod(3) * frame["died"], p=2 * size * frame["p"])
    settings = {"outcome_kind": "number", "weight": "years", "prediction_is": "rate"}
    assert not finding_of(study(frame, **settings), "sites-differ")
    frame.loc[frame["hospital"] == "Saint3", "died"] = 0
    assert finding_of(study(frame, **settings), "sites-differ")
    assert sites(frame, **settings)["actual_over_expected"]["sites"] == 12


def test_a_few_large_losses_do_not_make_sound_sites_differ():
    warned = 0
    for seed in range(10):
        frame, random = hospitals(seed, size=150, spread=0), np.random.default_rng(seed)
        losses = random.poisson(frame["p"] / 10) * random.lognormal(5, 1.5, len(frame))
        warned += bool(finding_of(study(frame.assign(died=losses, p=frame["p"] * 46)), "sites-differ"))
    assert warned <= 1


def test_each_measure_is_given_only_where_it_has_a_meaning():
    ranks = sites(WARDS.assign(p=WARDS["p"] * 900), prediction_is="score")
    assert (ranks["auc"]["pooled"], ranks["slope"]) == (sites()["auc"]["pooled"], None)
    assert sites(target="known")["slope"]["new_site"] is None
    assert sites(hospitals(count=40, size=12)) is None
    assert sites(WARDS.assign(died=WARDS["hospital"].str[5:].astype(int) % 2)) is None
    for kind, ranked_by in (("times", "c-index"), ("counts", None), ("changes", None)):
        frame, settings = world(kind, 0)
        found = sites(frame.assign(policy=frame["policy"] % 6), **settings)
        low, high = found["slope"]["interval"]
        assert low < 1 < high and found["auc_metric"] == ranked_by


def test_the_forest_plot_has_the_numbers_of_sites_that_it_has_no_room_for():
    chart = next(one for one in chart_data(study(hospitals(count=35, size=60))) if one.key == "scores:sites")
    assert {len(cells) for cells in chart.numbers.values()} == {35}


def test_the_report_withholds_the_names_of_sites():
    made = study()
    assert "Saint" not in report_text(made) + repr(chart_data(made, show_ids=False))
    assert "Saint" in repr(next(one for one in chart_data(made) if one.key == "scores:sites"))


def test_the_default_and_the_warning_agree_on_holding_out_each_of_a_dozen_sites():
    assert study().choices.method == "leave-one-out"
    changes = finding_of(study(folds=5), "few-groups").remedies[0].changes
    assert changes == {"method": "leave-one-out", "folds": None}
    for settings in ({"repeats": 2}, {"test_share": 0.2}, {"target": "known"}, {"seed": 3}, {"inner_folds": 3}):
        assert study(**settings).choices.method == "stratified"
