"""Tariffs, totals, segments, the test part and events by group, as a user sets them."""

import json

import numpy as np
import pytest
from sklearn.metrics import root_mean_squared_error

from foldstudio import InputError, make_folds, open_project
from foldstudio.report.summary.summary import study_summary
from tests.studies import finding_of, portfolio, study_of

BOOK = portfolio().assign(guess=lambda frame: frame["loss"] * 1.5 + frame.index % 7)


def study(frame=BOOK, **settings):
    return study_of(frame, **{"group": "policy", "outcome": "loss"} | settings)


def summary(frame=BOOK, **settings):
    return json.loads(json.dumps(study_summary(study(frame, **settings)), allow_nan=False))


def test_a_tariff_is_scored_on_every_repeat_without_a_warning():
    made = study(tariff="guess", weight="exposure", outcome_is="total", repeats=2, test_share=0.2)
    assert not [one.code for one in made.findings if "predict" in one.code or "repeat" in one.code]
    rows = BOOK[made.plan.labellings[0].codes < 5]
    assert None not in made.scores.predictions[0].by_repeat
    ratio = made.scores.measures.models["guess"].calibration.actual_over_expected
    assert ratio.value == pytest.approx(rows["loss"].sum() / rows["guess"].sum())


def test_the_warning_about_older_predictions_offers_to_treat_one_as_a_tariff():
    remedy = finding_of(study(prediction="guess"), "predictions-unverified").remedies[-1]
    mended = study(prediction="guess", **{remedy.setting: remedy.value})
    assert not finding_of(mended, "predictions-unverified")
    assert len(mended.scores.predictions) == 1


def test_totals_score_as_their_rates_do():
    rates = BOOK.assign(guess=BOOK["guess"] / BOOK["exposure"])
    as_totals = summary(prediction="guess", weight="exposure", prediction_is="total")["predictions"]["guess"]
    assert as_totals["weight"] == pytest.approx(
        summary(rates, prediction="guess", weight="exposure")["predictions"]["guess"]["weight"]
    )


@pytest.mark.parametrize(
    "plan",
    [
        {"test_share": 0.2},
        {"test_share": 0.2, "repeats": 2},
        {"method": "holdout", "shares": "60,20,20"},
        {"target": "later", "time": "year", "test_from": "2020"},
    ],
)
def test_the_test_part_is_scored_only_when_asked(plan):
    settings = {"tariff": "guess", "by": "region"} | plan
    first = study(**settings).plan.labellings[0]
    is_test = first.codes == first.labels.index("test")
    closed, opened = summary(**settings), summary(**settings, score_test=True)
    altered = summary(BOOK.assign(guess=np.where(is_test, 99, BOOK["guess"])), **settings)
    assert "test" not in closed["predictions"]["guess"]
    assert [altered[key] for key in ("predictions", "ranking")] == [closed[key] for key in ("predictions", "ranking")]
    final, rows = opened["predictions"]["guess"].pop("test"), BOOK[is_test]
    rebased = rows["guess"] * BOOK["loss"][~is_test].sum() / BOOK["guess"][~is_test].sum()
    assert final["record"] == pytest.approx(root_mean_squared_error(rows["loss"], rebased))
    baseline = np.full(len(rows), BOOK["loss"][~is_test].mean())
    assert opened["baselines"]["overall-mean"]["test"]["record"] == pytest.approx(
        root_mean_squared_error(rows["loss"], baseline)
    )
    assert (opened["predictions"], opened["test_opened"], closed["test_opened"]) == (closed["predictions"], True, False)


def test_the_project_and_the_report_record_that_the_test_part_was_opened(tmp_path, qapp):
    BOOK.to_csv(tmp_path / "book.csv", index=False)
    folds = make_folds(
        tmp_path / "book.csv", group="policy", outcome="loss", tariff="guess", test_share=0.2, score_test=True
    )
    folds.export(project=tmp_path / "plan.foldstudio", report=tmp_path / "report.html")
    reopened = open_project(tmp_path / "plan.foldstudio")
    assert "test-part-opened" in [one.code for one in reopened.findings]
    assert reopened.scores.predictions[0].test.by_unit == folds.scores.predictions[0].test.by_unit
    assert "The test part was opened" in (tmp_path / "report.html").read_text(encoding="utf-8")


def segments(by, frame=BOOK, **settings):
    return study(frame, tariff="guess", by=by, **settings).scores.measures.models["guess"].segments


def test_segments_that_name_a_group_have_a_stand_in_label():
    frame = BOOK.assign(holder="Holder " + BOOK["policy"])
    for by, settings in (("policy", {}), ("holder", {}), ("region", {"group": "region", "method": "leave-one-out"})):
        found = segments(by, frame, **settings)
        assert {one.label for one in found} == set(frame[by])
        assert all(one.label_without_id.startswith("Segment ") for one in found)
    assert [one.label_without_id for one in segments("region")] == ["north", "south", "west"]


def test_many_numbers_are_banded_and_blanks_are_a_segment_of_their_own():
    found = segments("exposure", BOOK.assign(exposure=BOOK["exposure"].mask(BOOK.index % 10 == 0)))
    assert (len(found), found[-1].label, sum(one.rows for one in found)) == (6, "(missing)", len(BOOK))
    assert found[0].label.startswith("0.1")


def test_an_outcome_that_is_constant_within_groups_is_counted_by_group():
    frame = {"policy": list("AAAABBCDEF"), "loss": [0, 0, 0, 0, 0, 0, 1, 1, 0, 0]}
    assert summary(frame, folds=2)["events"] == {"event_groups": 2, "groups": 6, "event_rows": 2, "rows": 10}
    finding = finding_of(study(frame, folds=2), "outcome-per-group")
    assert "2 of 6 policies (33%), which hold 20% of the rows" in finding.message
    assert (finding.remedies[0].setting, finding.remedies[0].value) == ("unit", "group")
    assert "events" not in summary(outcome="claim")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"score_test": True}, "no test part"),
        ({"by": "nowhere"}, "nowhere"),
        ({"tweedie_power": "0.5"}, "from 1 to 3"),
        ({"outcome": "region", "metric": "gini"}, "numbers or two classes"),
        ({"outcome": "claim", "metric": "gamma-deviance"}, "0 or below"),
        ({"outcome": "claim", "prediction": "exposure", "prediction_is": "total"}, "cannot be a total"),
    ],
)
def test_settings_that_cannot_be_followed_are_refused_at_once(settings, message):
    with pytest.raises(InputError, match=message):
        study(**settings)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("unit", ["group", "fold", "weight"])
@pytest.mark.parametrize(
    ("outcome", "metric"), [("loss", "gini"), ("loss", "tweedie-deviance"), ("claim", "gini"), ("claim", "log-loss")]
)
def test_degenerate_predictions_give_plain_json_and_no_warning(outcome, metric, unit):
    frame = BOOK.assign(
        zero=0.0,
        perfect=BOOK["claim"],
        lone=np.where(BOOK.index == 3, 0.5, np.nan),
        empty=np.nan,
        exposure=BOOK["exposure"].where(BOOK["region"] != "west", 0),
    )
    names = ["zero", "perfect", "lone", "empty"]
    result = summary(frame, outcome=outcome, metric=metric, unit=unit, weight="exposure", prediction=names, by="region")
    assert result["predictions"]["zero"]["calibration"]["slope"] is None
    assert result["predictions"]["empty"]["gain"] is None
