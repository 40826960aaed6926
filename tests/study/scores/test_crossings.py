"""A claim must hold by period and by any entity that crosses the groups, and among all the models compared."""

import numpy as np
import pandas as pd
import pytest

from foldstudio.report.sections.answer import ranking_sentence
from foldstudio.report.summary.measures import ranking_summary
from foldstudio.study.scores.crossings import find_crossings
from tests.studies import study_of
from tests.study.scores.shared_shocks import share_with_winner

RANDOM = np.random.default_rng(0)
POLICY, MONTH, AGENT = np.arange(2400) // 12, np.arange(2400) % 12, RANDOM.integers(20, size=2400)
SIGNAL = RANDOM.normal(size=2400)
BOOK = pd.DataFrame({"policy": POLICY, "loss": 10 + 2 * SIGNAL + RANDOM.normal(size=2400)})
DATES = pd.date_range("2020-01-01", periods=200, freq="MS")
LABELS = np.array([f"{letter}x" for letter in "abcdefghijklmnopqrst"])


@pytest.mark.parametrize(
    ("name", "values", "is_crossing"),
    [
        ("agent", AGENT, True),
        ("broker", LABELS[AGENT % 6], True),
        ("Vermittler", LABELS[AGENT], True),
        ("agent_id", POLICY // 10, True),
        ("month", MONTH, True),
        ("seen", DATES[MONTH], True),
        ("year", 2000 + MONTH // 2, True),
        ("born", DATES[POLICY], False),
        ("visit", MONTH // 2, False),
        ("cover", LABELS[AGENT % 8], False),
        ("region", LABELS[AGENT], False),
        ("age", 20 + AGENT, False),
        ("customer", [f"C{one:04}" for one in POLICY], False),
    ],
)
def test_periods_and_shared_entities_are_found_unasked(name, values, is_crossing):
    study = study_of(BOOK.assign(**{name: values}), group="policy", outcome="loss")
    assert [one.name for one in find_crossings(study.columns)] == [name] * is_crossing


@pytest.mark.parametrize(
    ("bump", "is_crossing"), [(np.random.default_rng(1).normal(size=20), True), (np.arange(20) / 5, False)]
)
def test_numbers_are_a_crossing_if_the_errors_cluster_by_them_and_follow_no_scale(bump, is_crossing):
    study = study_of(BOOK.assign(vm=AGENT), group="policy", outcome="loss")
    assert [one.name for one in find_crossings(study.columns, [SIGNAL + bump[AGENT]])] == ["vm"] * is_crossing


@pytest.mark.parametrize("case", ["20 agents", "12 months, by day"])
def test_shocks_that_no_heading_reveals_seldom_make_a_winner(case):
    assert share_with_winner(case, 100, is_real=False) <= 0.07
    assert share_with_winner(case, 20, is_real=True) >= 0.6


def scores_with_one_bad(codes, columns, **settings):
    """Each model is far off for one value, and "b" is so by more."""
    truth = 10 + 2 * SIGNAL
    frame = BOOK.assign(a=truth + (codes == 10), b=truth + 2 * (codes == 11), **columns)
    return study_of(frame, group="policy", outcome="loss", prediction=("a", "b"), **settings).scores


def test_a_lead_that_rests_on_one_agent_names_no_winner():
    assert scores_with_one_bad(AGENT, {}).measures.ranking.winner == "a"
    scores = scores_with_one_bad(AGENT, {"agent": AGENT})
    assert (scores.measures.ranking.winner, scores.measures.ranking.beats_baseline) == (None, True)
    assert 'rows of one "agent" share' in scores.comparisons[0].interval.note
    assert ranking_sentence(scores).startswith('"a" ranks first, but the gap to "b" could be chance. Its error is')


def test_a_lead_that_rests_on_one_period_of_a_back_test_names_no_winner():
    scores = scores_with_one_bad(MONTH, {"when": DATES[MONTH]}, time="when", target="later")
    assert scores.comparisons[0].better is None
    assert 'rows of one "when" share' in scores.comparisons[0].interval.note


def test_no_winner_is_named_when_nothing_beats_the_baseline():
    frame = BOOK.assign(poor=10 + RANDOM.normal(size=2400), worse=10 + 3 * RANDOM.normal(size=2400))
    scores = study_of(frame, group="policy", outcome="loss", prediction=("poor", "worse")).scores
    ranking = ranking_summary(scores)["ranking"]
    assert (scores.comparisons[0].better, ranking["winner"], ranking["can_tell"]) == ("poor", None, False)
    assert ranking["sentence"].startswith('No model is shown to beat the overall mean. The error of "poor" is')


def test_more_models_widen_the_limits_of_each_gain_and_gap():
    frame = BOOK.assign(**{name: 10 + 2 * SIGNAL + RANDOM.normal(size=2400) for name in "abcde"})
    two, five = (
        study_of(frame, group="policy", outcome="loss", prediction=tuple(one)).scores for one in ("ab", "abcde")
    )
    assert five.measures.models["a"].gain.interval.bounds[0] < two.measures.models["a"].gain.interval.bounds[0]
    assert five.comparisons[0].interval.bounds[0] < two.comparisons[0].interval.bounds[0]
    assert "all 10 comparisons" in five.comparisons[0].interval.note
