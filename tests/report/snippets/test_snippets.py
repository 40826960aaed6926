"""Runs the report's code on our own export, and holds its splits and its score against the report's."""

import json
import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier, DummyRegressor

from foldstudio.base.variables import Classes
from foldstudio.export.export import export_study
from foldstudio.export.request import ExportRequest
from foldstudio.files.read import read_table
from foldstudio.report.document import Code
from foldstudio.report.presenter import Presenter
from foldstudio.report.snippets.blocks import snippet_blocks
from foldstudio.report.snippets.scoring import FORMULAS
from foldstudio.scoring.metrics import METRICS
from foldstudio.settings.settings import Settings
from foldstudio.study.make import make_study
from tests.report.plain_text import report_text
from tests.report.plans import FAILING, PLANS, planned, with_labels
from tests.studies import portfolio, study_of

# The training average, as the overall-mean baseline predicts it.
R_MODELS = {
    True: "rep(1, length(held_out)) %o% sapply(0:max(y[train]), function(k) weighted.mean(y[train] == k, w))",
    False: "rep(weighted.mean(y[train], w), length(held_out))",
}
R_WEIGHTS = {
    "record": "rep(1, length(train))",
    "group": 'if (exists("group")) 1 / ave(train, group[train], FUN = length) else rep(1, length(train))',
}
R_EXPOSURE = 'if (exists("exposure")) exposure[train] else rep(1, length(train))'


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def snippets(study, out):
    export_study(study, ExportRequest(out=out, force=True))
    blocks = [block for block in snippet_blocks(Presenter(study, False), out) if isinstance(block, Code)]
    assert all(block.scale == 1 for block in blocks), "a line is too long for the page"
    # Text that is copied from a PDF loses its indentation.
    return ["\n".join(line.strip() for line in block.text.split("\n")) for block in blocks]


def training_average(study):
    """Return a model that predicts as the overall-mean baseline does. Its one predictor is the row's position."""
    data, unit = study.data, study.choices.unit

    class Average(DummyClassifier if isinstance(data.outcome, Classes) else DummyRegressor):
        def fit(self, rows, y, sample_weight=None):
            rows = rows["x"].to_numpy()
            if unit == "group":
                groups = data.groups.codes[rows]
                return super().fit(rows, y, 1 / np.bincount(groups)[groups])
            if unit == "record" or data.exposure is None:
                return super().fit(rows, y)
            return super().fit(rows, y, data.exposure[rows] if isinstance(data.outcome, Classes) else sample_weight)

    return Average()


def run_python(study, out="folds.csv", **supplied):
    names = {
        "model": training_average(study),
        "grid": {},
        "X": pd.DataFrame({"x": range(len(study.table))}),
        **supplied,
    }
    exec(snippets(study, out)[0], names)
    return as_lists(names["splits"]), names.get("score")


@cache
def has_r():
    command = ["Rscript", "-e", "stopifnot(all(c('rsample', 'readxl') %in% dir(.libPaths())))"]
    return bool(shutil.which("Rscript")) and subprocess.run(command, capture_output=True).returncode == 0


def run_r(study, out="folds.csv"):
    if not has_r():
        pytest.skip("needs R with rsample and readxl")
    weights, mean = R_WEIGHTS.get(study.choices.unit, R_EXPOSURE), R_MODELS[isinstance(study.data.outcome, Classes)]
    model = f"function(train, held_out, ...) {{\nw <- {weights}\n{mean}\n}}"
    ending = """
    sides <- sapply(splits, function(split) paste0("[[", sapply(split, function(rows) toString(rows - 1)), "]]"))
    writeLines(c(format(score, digits = 15), sides), "result.txt")"""
    Path("snippet.R").write_text(
        f"grid <- list(1)\nfit_predict <- {model}\n{snippets(study, out)[1]}{ending}", encoding="utf-8"
    )
    ran = subprocess.run(["Rscript", "snippet.R"], capture_output=True, env=os.environ | {"LC_ALL": "C.UTF-8"})
    assert ran.returncode == 0, ran.stderr.decode()
    score, *sides = (json.loads(line) for line in Path("result.txt").read_text().splitlines())
    return sorted((train, validate) for [train], [validate] in zip(sides[::2], sides[1::2], strict=True)), score


def as_lists(splits):
    return sorted((train.tolist(), validate.tolist()) for train, validate in splits)


def as_reported(study):
    score = study.scores and pytest.approx(study.scores.baselines[0].by_unit[study.choices.unit].value)
    return as_lists(study.plan.splits()), score


def study_of_file(name, **settings):
    settings = Settings(**{"group": "policy", "outcome": "loss", **settings})
    return make_study(read_table(Path(name), settings), settings)


@pytest.mark.parametrize("name", [name for name in PLANS if name not in FAILING])
def test_python_gives_the_splits_and_the_score_of_every_plan(name):
    study = planned(name)
    assert run_python(study) == as_reported(study)


@pytest.mark.parametrize(
    "name", ["repeats", "three parts", "time", "audited names", "nested", "nested classes", "sliding"]
)
def test_r_gives_the_splits_and_the_score_of_a_plan(name):
    study = planned(name)
    assert run_r(study) == as_reported(study)


def scored(metric, unit, several=False, **settings):
    frame = portfolio().assign(
        count=lambda frame: frame["year"] % 3 + (metric in ("gamma-deviance", "tweedie-deviance"))
    )
    frame.loc[::17, ["count", "claim", "region"]] = None
    frame.loc[::23, "exposure"] = 0
    outcome = {"outcome": "count"} if METRICS[metric].kind == "number" else {"outcome": "claim", "positive": "0"}
    outcome = {"outcome": "region"} if several else outcome
    weight = "exposure" if unit == "weight" else None
    return study_of(
        frame, group="policy", method="random", metric=metric, unit=unit, weight=weight, **outcome | settings
    )


@pytest.mark.parametrize("unit", ["record", "group", "fold", "weight"])
@pytest.mark.parametrize("metric", FORMULAS)
def test_python_reproduces_each_metric_under_each_unit(metric, unit):
    for several in (False, True) if METRICS[metric].kind == "class" else (False,):
        study = scored(metric, unit, several)
        assert run_python(study) == as_reported(study)


@pytest.mark.parametrize(("number", "metric"), list(enumerate(FORMULAS)))
def test_r_reproduces_each_metric(number, metric):
    unit = ("weight", "fold", "group")[number % 3]
    study = scored(metric, unit, several=METRICS[metric].kind == "class" and number % 2 == 1)
    assert run_r(study) == as_reported(study)


@pytest.mark.parametrize(
    ("metric", "settings"),
    [("gini", {"outcome": "claim"}), *(("tweedie-deviance", {"tweedie_power": power}) for power in (1.2, 2))],
)
def test_both_languages_follow_the_tweedie_power_and_give_gini_for_two_classes(metric, settings):
    study = scored(metric, "weight", **settings)
    assert run_python(study) == as_reported(study)
    assert run_r(study) == as_reported(study)


def test_every_metric_has_a_formula_but_those_of_a_time_to_an_event():
    assert FORMULAS.keys() == METRICS.keys() - {"c-index", "uno-c"}


@pytest.mark.parametrize("metric", ["brier", "auc", "c-index", "uno-c"])
def test_the_code_splits_a_time_to_an_event_and_says_that_it_does_not_score(metric):
    frame = portfolio().assign(days=lambda frame: frame.index % 50 + 1)
    study = study_of(frame, group="policy", outcome="claim", follow_up="days", metric=metric)
    assert run_python(study) == (as_lists(study.plan.splits()), None)
    assert "It does not score a time to an event" in " ".join(report_text(study).split())


def european_csv():
    frame = portfolio().rename(columns={"loss": "Schäden"}).assign(region="Zürich und Köln")
    lines = frame.to_csv(sep=";", decimal=",", index=False).splitlines()
    lines = ["Bestand für März", "", *lines[:40], "", *lines[40:], "", "Quelle: eigene Erhebung"]
    Path("source.csv").write_text("\r\n".join(lines), encoding="cp1252", newline="")
    return study_of_file("source.csv", outcome="Schäden", weight="exposure"), "folds.csv"


def utf16_text():
    frame = portfolio()
    frame["loss"] = frame["loss"].map(lambda loss: f"${1000 * loss:,.2f}")
    frame.to_csv("source.txt", sep="\t", encoding="utf-16", index=False)
    return study_of_file("source.txt"), "folds.txt"


def without_header():
    portfolio().assign(loss=lambda frame: frame["loss"].mask(frame.index % 9 == 4, -999).map("{:g}".format)).to_csv(
        "source.csv", header=False, index=False
    )
    names = read_table(Path("source.csv"), Settings(header_row=0)).names
    return study_of_file("source.csv", header_row=0, group=names[0], outcome=names[5], missing="-999"), "folds.csv"


def workbook(out="folds.xlsx"):
    with pd.ExcelWriter("source.xlsx") as writer:
        pd.DataFrame({"About": ["Simulated"]}).to_excel(writer, sheet_name="Notes", index=False)
        frame = portfolio().assign(claim=lambda frame: frame["claim"] == 1)
        frame.to_excel(writer, sheet_name="Data", startrow=2, startcol=1, index=False)
    return study_of_file("source.xlsx", sheet="Data", outcome="claim"), out


def many_gaps():
    lines = portfolio().to_csv(index=False).splitlines()
    Path("source.csv").write_text("\n".join(line + "\n" * (n % 20 == 19) for n, line in enumerate(lines)))
    return study_of_file("source.csv"), "folds.csv"


def with_remarks(remark, **dialect):
    portfolio().assign(region=remark).to_csv("source.csv", index=False, **dialect)
    return study_of_file("source.csv"), "folds.csv"


def backslashes():
    return with_remarks('said "no", twice', doublequote=False, escapechar="\\")


def single_quotes():
    return with_remarks("north, by the sea", quotechar="'")


def aligned():
    Path("source.txt").write_text(portfolio().to_string(index=False))
    return study_of_file("source.txt"), "folds.txt"


FILES = [european_csv, backslashes, single_quotes, aligned, utf16_text, without_header, workbook, many_gaps]


@pytest.mark.parametrize("file", [*FILES, lambda: workbook("folds.csv"), lambda: workbook("folds.parquet")])
def test_python_reads_the_file_as_it_was_written(file):
    study, out = file()
    assert run_python(study, out) == as_reported(study)


@pytest.mark.parametrize("file", FILES)
def test_r_reads_the_file_as_it_was_written(file):
    study, out = file()
    assert run_r(study, out) == as_reported(study)


def test_the_code_asks_for_what_it_cannot_read_plainly():
    frame = portfolio().assign(household=lambda frame: frame["policy"].str[:3])
    losses = frame["loss"].where(frame.index % 2 == 0, -frame["loss"])
    frame["loss"] = losses.map(lambda loss: f"({-loss})" if loss < 0 else str(loss))
    study = study_of(frame, group="policy", link="household", outcome="loss", unit="group")
    with pytest.raises(NameError, match="group"):
        run_python(study, y=losses)
    assert run_python(study, y=losses, group=frame["household"]) == as_reported(study)


def test_names_and_classes_stay_text_in_the_code():
    column = "=折 \"a\" 'b' \\n {{ c }} <d>"
    frame = with_labels(portfolio(), ["1", "2"], column)
    frame["claim"] = frame["claim"].map({0: '=no "x"', 1: "y\\es"})
    study = study_of(frame, group="policy", outcome="claim", fold_column=column)
    assert run_python(study) == as_reported(study)
    assert run_r(study) == as_reported(study)


def test_no_code_is_given_where_one_fold_has_two_spellings():
    text = report_text(study_of(with_labels(portfolio(), ["1", "2", "01"]), group="policy", fold_column="cv"))
    assert "No code is given" in text
    assert "import pandas" not in text


@pytest.mark.parametrize("name", FAILING)
def test_no_code_is_given_for_folds_that_failed(name):
    assert "import pandas" not in report_text(planned(name))


def test_the_code_tunes_without_the_rows_that_lack_an_outcome():
    study = scored("rmse", "record", inner_folds=2)
    assert run_python(study) == as_reported(study)


def test_the_code_tunes_on_the_inner_folds():
    study = study_of(portfolio(), group="policy", outcome="loss", folds=3, inner_folds=2)
    mean = study.data.outcome.values.mean()
    names = {"model": DummyRegressor(strategy="constant"), "grid": {"constant": [0, mean, 99]}}
    python, r = snippets(study, "folds.csv")
    exec(python, names := names | {"X": pd.DataFrame({"x": np.zeros(len(study.table))})})
    for (train, _), theirs, ours in zip(names["splits"], names["inner"], study.plan.inner, strict=True):
        assert as_lists((train[fit], train[held]) for fit, held in theirs) == as_lists(ours.splits())
    assert names["fits"][-1].best_params_ == {"constant": mean} and as_lists(names["fits"][-1].cv) == as_lists(theirs)
    if has_r():
        model = f"grid <- list(0, {mean}, 99)\nfit_predict <- function(train, rows, setting) rep(setting, length(rows))"
        ending = "writeLines(toString(c(score, splits[[3]]$analysis[inner[[3]][[1]]$assessment] - 1)), 'result.txt')"
        Path("snippet.R").write_text(f"{model}\n{r}\n{ending}", encoding="utf-8")
        subprocess.run(["Rscript", "snippet.R"], check=True, capture_output=True)
        assert json.loads(f"[{Path('result.txt').read_text()}]") == pytest.approx(
            [names["score"], *train[theirs[0][1]]]
        )


@pytest.mark.parametrize("positive", [("a",), ("c", "A")])
def test_the_code_divides_the_classes_into_the_event_and_the_rest(positive):
    book = portfolio()
    book["grade"] = np.resize(list("abbcd"), len(book))
    study = study_of(book, group="policy", outcome="grade", positive=positive)
    assert run_python(study) == as_reported(study)
