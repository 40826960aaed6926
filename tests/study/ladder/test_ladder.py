import numpy as np
import pandas as pd
import pytest

from foldstudio import make_folds
from foldstudio.charts.chart import Bar, Labels
from foldstudio.charts.scores.ladder import ladder_chart
from foldstudio.cli.text import study_text
from foldstudio.study.fitting import fit
from foldstudio.study.ladder import fit as ladder_fit
from tests.study.ladder.tables import houses, signal, voices

BY_ROW = {"no_group": True}


def climbed(frame, **settings):
    return make_folds(frame, **{"outcome": "score", "fit": "trees"} | settings)


def gains(folds):
    return {one["new"]: one["gain"] for one in folds.summary()["ladder"]}


def halved(folds):
    return next((one for one in folds.findings if one.code == "gain-halved"), None)


@pytest.mark.parametrize(("frame", "new"), [(voices(), "speaker"), (signal(), "runs")], ids=["voices", "signal"])
def test_a_leak_halves_the_gain_and_its_remedy_makes_that_rung_the_plan(frame, new):
    folds = climbed(frame, **BY_ROW)
    assert gains(folds).keys() == {"rows", new} and gains(folds)["rows"] > 25 and gains(folds)[new] < 10
    assert gains(folds)["rows"] == pytest.approx(folds.summary()["predictions"]["trees"]["gain"])
    adopted = climbed(frame, **BY_ROW | halved(folds).remedies[0].changes)
    assert [(one["new"], one["is_plan"]) for one in adopted.summary()["ladder"]] == [("rows", False), (new, True)]
    assert halved(adopted) is None


def test_new_postcodes_and_later_times_cost_houses_little():
    folds = climbed(houses(), **BY_ROW)
    assert gains(folds).keys() == {"rows", "postcode", "times"}
    assert min(gains(folds).values()) > 0.75 * gains(folds)["rows"] > 30 and halved(folds) is None


@pytest.mark.parametrize("seed", [3, 10])
def test_a_weak_gain_that_halves_by_chance_is_not_warned_of(seed):
    frame = houses(seed=seed)
    frame["score"] = 0.3 * frame["size"] + np.random.default_rng(seed + 99).normal(size=len(frame))
    folds = climbed(frame, method="random", **BY_ROW)
    assert min(gains(folds).values()) < gains(folds)["rows"] / 2 and halved(folds) is None


def test_a_relation_that_fades_halves_the_gain_at_later_times():
    frame = houses()
    frame["score"] = frame["score"] + 2 * np.sin(frame["sold"].rank() / 60)
    settings = {"group": "postcode", "method": "stratified"}
    remedy = halved(climbed(frame, **settings)).remedies[0]
    assert remedy.as_option() == "--target later and --time sold and leave out --method"
    assert climbed(frame, **settings | remedy.changes).scores.ladder.plan.new == "times"


def test_the_shared_baseline_is_one_that_knows_no_group():
    folds = climbed(voices(), group="speaker", target="known")
    assert folds.scores.baseline.by_group and folds.scores.ladder.baseline == "the overall mean"
    assert -15 < gains(folds)["speaker"] < 10 < gains(folds)["rows"]
    assert halved(folds).remedies[0].changes == {"target": None}


def test_a_gain_that_could_be_chance_is_never_said_to_be_halved():
    frame = voices(20, 10).assign(score=np.random.default_rng(1).normal(size=200))
    folds = climbed(frame, group="speaker", target="known")
    assert gains(folds).keys() == {"rows", "speaker"} and halved(folds) is None


@pytest.mark.parametrize(
    ("frame", "settings"),
    [
        (houses(400)[["size", "score"]].sort_values("score"), BY_ROW),
        (voices(20, 20).sort_values("speaker"), {"group": "speaker"}),
        (voices(20, 20).sort_values("speaker"), {"group": "speaker", "target": "known"}),
    ],
)
def test_sorting_by_the_outcome_or_the_group_makes_no_runs(frame, settings):
    assert "runs" not in gains(climbed(frame, fit="linear", **settings))


@pytest.mark.parametrize("test_part", [{"test_share": 0.3}, {"test_from": "2022-01-01", "time": "sold"}])
def test_the_test_part_is_never_used(test_part):
    frame, settings = houses(400), {"group": "postcode", "fit": "linear", "method": "random", **test_part}
    before = climbed(frame, **settings)
    in_folds = frame.index.isin(np.concatenate([held for _, held in before.split(frame)]))
    after = climbed(frame.assign(score=frame["score"].where(in_folds, 99)), **settings)
    assert not in_folds.all() and len(gains(before)) == 3
    assert gains(before) == gains(after)


@pytest.mark.parametrize("plan", [{}, {"target": "later"}, {"target": "later", "method": "time"}])
def test_each_remedy_adopts_its_rung_and_keeps_the_latest_rows_closed(plan):
    frame, settings = houses(400), {**BY_ROW, "fit": "linear", "time": "sold", "test_from": "2022-01-01", **plan}
    others = [one for one in climbed(frame, **settings).scores.ladder.rungs if one.remedy]
    assert others
    for rung in others:
        assert "test_from" not in rung.remedy.changes
        assert climbed(frame, **settings | rung.remedy.changes).scores.ladder.plan.new == rung.new


def test_all_rungs_are_scored_on_the_rows_that_each_predicts():
    folds = climbed(houses(400), group="postcode", fit="linear")
    present = [one.prediction.present for one in folds._study.fits.ladder.rungs]
    assert (present == present[0]).all() and folds.scores.ladder.rows == present[0].sum() == pytest.approx(160, abs=3)


def test_a_large_table_is_sampled_in_whole_entities(monkeypatch):
    monkeypatch.setattr(fit, "MOST_TRAINING_ROWS", 600)
    frame, samples, sample = voices(300, 8), [], ladder_fit._sample
    monkeypatch.setattr(ladder_fit, "_sample", lambda *given: samples.append(sample(*given)) or samples[0])
    folds = climbed(frame, **BY_ROW)
    assert folds.scores.ladder.is_sampled and folds.scores.ladder.rows == 600
    assert set(frame["speaker"][samples[0]].value_counts()) == {8}
    assert gains(folds)["rows"] > 20 > gains(folds)["speaker"]


@pytest.mark.parametrize("outcome", ["two", "three"])
def test_classes_have_a_ladder_too(outcome):
    frame = voices(30, 15)
    frame["score"] = pd.qcut(frame["score"], *{"two": (2, [*"ab"]), "three": (3, [*"abc"])}[outcome]).astype(str)
    found = gains(climbed(frame, group="speaker"))
    assert found["rows"] > found["speaker"] + 10


def test_the_chart_and_the_terminal_mark_the_plan():
    folds = climbed(voices(30, 12), group="speaker")
    chart = ladder_chart(folds.scores)
    bars = [mark.box for mark in chart.marks if isinstance(mark, Bar)]
    assert [100 * (box.left + box.right) for box in bars] == pytest.approx(list(gains(folds).values()))
    texts = [text for mark in chart.marks if isinstance(mark, Labels) for _, text in mark.texts]
    assert ["this plan" in text for text in texts] == [False, True]
    assert [name for _, name in chart.y.ticks] == ["speakers", "rows"]
    assert f"speakers {texts[1]}" in " ".join(study_text(folds._study).split())


def test_a_table_with_no_other_way_has_one_rung():
    folds = climbed(houses(300)[["size", "score"]], **BY_ROW)
    assert list(gains(folds)) == ["rows"] and "No group, site, order or time" in ladder_chart(folds.scores).caption
