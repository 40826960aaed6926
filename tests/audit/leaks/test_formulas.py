import numpy as np
import pandas as pd
import pytest

from foldstudio.audit.leaks.columns import giveaways
from foldstudio.audit.leaks.columns.sample import draw_sample
from foldstudio.cli.text import study_text
from foldstudio.report.verdict import CAUTIONS
from foldstudio.study.fitting.fit import choose_predictors
from foldstudio.ui.models.columns.candidates import candidates_of
from tests.audit.leaks.clinic import mean_by, named, searched, visits, with_remedy, within
from tests.studies import study_of

CODE = "giveaway-column"
ROWS = 1200
RANDOM = np.random.default_rng(1)
A, B, C = RANDOM.lognormal(3, 0.5, (3, ROWS)).round(2)
COUNT = RANDOM.poisson(0.8, ROWS)
FLAGS = 1 * (RANDOM.random((4, ROWS)) < 0.04)
START = pd.Timestamp("2015-01-01") + pd.to_timedelta(RANDOM.integers(0, 3000, ROWS), "D")
STAY = RANDOM.integers(1, 30, ROWS)
DATES = [one.strftime("%d/%m/%Y") for one in (START, START + pd.to_timedelta(STAY, "D"))]
# The outcome, and the columns that make it.
FORMULAS = {
    "frequency times severity": (COUNT * A, [COUNT, A * (COUNT > 0)]),
    "end minus start": (STAY, DATES),
    "a sum, rounded": ((A + B + C).round(), [A, B, C]),
    "a sum with slips and blanks": (A + B + 90 * (np.arange(ROWS) % 100 == 0), [A, np.where(C > 35, np.nan, B)]),
    "a product with noise": (A * B * np.random.default_rng(2).normal(1, 0.08, ROWS), [A, B]),
    "a ratio of powers": (A / B**2, [A, B]),
    "a margin": ((A - B) / C, [A, B, C]),
    "a threshold of a ratio": (A / B > 1.5, [A, B]),
    "a threshold of a duration": (STAY > 20, DATES),
    "two thresholds": ((A > 18) & (B < 25), [A, B]),
    "any flag": (FLAGS.any(axis=0), FLAGS),
    "any date filled in": (FLAGS[:3].any(axis=0), [START.where(flag == 1) for flag in FLAGS[:3]]),
}


def with_formula(kind):
    outcome, parts = FORMULAS[kind]
    columns = {f"x{place}": part for place, part in enumerate(parts)}
    return visits().assign(y=1 * outcome, **columns), tuple(columns)


@pytest.mark.parametrize("kind", FORMULAS)
def test_a_formula_is_named_whole_and_its_remedy_clears_it(kind):
    frame, parts = with_formula(kind)
    result = searched(frame, CODE, outcome="y")
    assert set(named(result)) == set(parts)
    remedy = with_remedy(next(one for one in result.findings if one.columns == parts))
    assert not named(searched(frame, CODE, outcome="y", **remedy))
    assert not named(searched(frame.drop(columns=list(remedy["exclude"])), CODE, outcome="y"))


def test_the_flags_of_a_rare_outcome_are_found_in_a_long_table():
    frame = visits(20_000, 1).assign(a=lambda rows: rows.index % 1000 == 0, b=lambda rows: rows.index % 1100 == 1)
    assert named(searched(frame.assign(y=frame["a"] | frame["b"]), CODE, outcome="y")) == ["a", "b"]


def test_leaving_out_one_flag_of_several_is_not_enough():
    frame, parts = with_formula("any flag")
    assert named(searched(frame, CODE, outcome="y", exclude=parts[:1])) == list(parts)


def test_the_models_and_the_question_drop_the_end_and_keep_the_start_after_one_search(monkeypatch):
    searches, search = [], giveaways._search
    monkeypatch.setattr(giveaways, "_search", lambda *given: searches.append(1) or search(*given))
    study = study_of(with_formula("end minus start")[0], group="patient", outcome="y")
    assert study.verdict == "suspect"
    assert [one.name for one in choose_predictors(study)[1] if one.reason == "gives the outcome away"] == ["x1"]
    assert candidates_of(study).ticked & {"x0", "x1"} == {"x0"}
    assert len(searches) == 1


def test_noisy_sums_and_species_that_lie_apart_are_no_formulas():
    frame = visits().assign(a=A, b=B, y=A + B + np.random.default_rng(2).normal(0, 3, ROWS))
    assert not named(searched(frame, CODE, outcome="y"))
    frame = visits().assign(a=lambda rows: A + 20 * rows["died"], b=A + B / 20)
    assert not named(searched(frame, CODE, outcome="died"))


def test_many_useless_columns_in_few_rows_make_no_formula():
    for seed in range(10):
        frame = pd.DataFrame(np.random.default_rng(seed).normal(size=(40, 100))).add_prefix("x")
        frame["y"] = frame.pop("x0") > 0 if seed % 2 else frame.pop("x0")
        assert not named(searched(frame, CODE, outcome="y", no_group=True))


def test_a_wide_table_is_told_that_only_some_columns_were_tried():
    noise = pd.DataFrame(np.random.default_rng(2).normal(size=(ROWS, 200))).add_prefix("n")
    frame, parts = with_formula("a sum, rounded")
    result = searched(frame.join(noise), CODE, outcome="y")
    assert named(result) == list(parts)
    assert "Formulas were tried among the 150 columns" in result.note


def test_many_columns_that_follow_the_outcome_are_told_that_only_some_were_tried():
    frame = visits(100, 8)
    like = 0.5 * frame[["pressure"]].to_numpy() + np.random.default_rng(2).normal(65, 6, (len(frame), 30))
    result = searched(frame.join(pd.DataFrame(like).add_prefix("n")), CODE, outcome="pressure")
    assert not named(result) and "Only the 20 columns" in result.note


def test_a_flag_of_claims_is_said_to_predict_whether_there_is_one():
    (finding,) = searched(visits().assign(y=A * FLAGS[0], x=FLAGS[0]), CODE, outcome="y").findings
    assert 'predicts whether "y" is zero' in finding.message
    assert "R² 1.00 for that yes or no" in finding.message


def test_the_samples_weights_undo_its_extra_rows_of_a_rare_outcome():
    frame = visits(40_000, 2, 0.002)
    sample = draw_sample(study_of(frame, group="patient", outcome="died").columns)
    died = frame["died"].to_numpy()[sample.rows]
    assert died.mean() > 3 * frame["died"].mean()
    assert np.average(died, weights=sample.weights) == pytest.approx(frame["died"].mean())
    assert sample.weights.sum() == pytest.approx(len(frame))


def test_a_give_away_is_found_in_any_one_of_many_columns_of_all_kinds():
    random = np.random.default_rng(2)
    noise = pd.DataFrame(random.normal(size=(400, 600)).round(2)).add_prefix("n")
    noise = noise.mask(random.random(noise.shape) < 0.1)
    noise = noise.assign(**{f"n{place}": random.choice(["a", "b", "c"], 400) for place in range(0, 600, 5)})
    frame = visits(100, 4).join(noise)
    frame = frame.assign(n301=np.log(frame["cost"]), n437=mean_by(frame, "cost", "born", own=1))
    frame["n599"] = within(frame, "cost", lambda one: one.shift(-1))
    assert sorted(named(searched(frame, CODE, outcome="cost"))) == ["n301", "n437", "n599"]


def test_a_formula_is_found_under_a_limit_and_with_blank_parts():
    a, b, c = np.random.default_rng(0).gamma(2, 10, (3, ROWS)).round(2)
    frame = visits().assign(a=a, b=b, c=np.where(np.arange(ROWS) % 3, np.nan, c))
    assert set(named(searched(frame.assign(y=np.minimum(a * b, 500)), CODE, outcome="y"))) == {"a", "b"}
    assert set(named(searched(frame.assign(y=frame[[*"abc"]].sum(axis=1)), CODE, outcome="y"))) == {*"abc"}


def test_the_answer_carries_a_caution_while_a_leak_is_not_ruled_out():
    frame, parts = with_formula("end minus start")
    texts = [
        " ".join(
            study_text(study_of(one.assign(p=frame["y"] + 1), group="patient", outcome="y", prediction="p")).split()
        )
        for one in (frame, frame.drop(columns=list(parts)))
    ]
    assert [CAUTIONS["suspect"] in text for text in texts] == [True, False]
