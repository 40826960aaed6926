import pandas as pd
import pytest
from sklearn.dummy import DummyRegressor

from foldstudio.export.export import export_study
from foldstudio.export.request import ExportRequest
from foldstudio.report.document import Code
from foldstudio.report.snippets import TABLE_FILE, snippet_blocks
from foldstudio.report.terms import Terms
from tests.report.plain_text import report_text
from tests.report.plans import FAILING, PLANS, planned, with_labels
from tests.studies import portfolio, study_of


def run_python_snippet(study):
    export_study(study, ExportRequest(out=TABLE_FILE))
    python, _ = (block for block in snippet_blocks(Terms(study, False)) if isinstance(block, Code))
    table = pd.read_csv(TABLE_FILE)
    names = {"model": DummyRegressor(), "X": table[["year"]], "y": table["loss"]}
    exec(python.text, names)
    return names


def as_lists(splits):
    return sorted((train.tolist(), validate.tolist()) for train, validate in splits)


@pytest.mark.filterwarnings("ignore:R\\^2 score is not well-defined")
@pytest.mark.parametrize("name", [name for name in PLANS if name not in FAILING])
def test_the_python_snippet_gives_exactly_the_splits_of_the_plan(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    study = planned(name)
    names = run_python_snippet(study)
    assert as_lists(names["splits"]) == as_lists(study.plan.splits())
    assert len(names["scores"]) == study.plan.split_count
    for train, _ in names["splits"]:
        assert study.data.groups.included[train].all()
        assert "test" not in set(names["label"].str.lower()[train])


def test_a_column_name_stays_text_in_the_snippet(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    column = "折 \"a\" 'b' \\n {{ c }} <d>"
    study = study_of(with_labels(portfolio(), ["1", "2"], column), group="policy", fold_column=column)
    assert as_lists(run_python_snippet(study)["splits"]) == as_lists(study.plan.splits())


def test_no_code_is_given_where_one_fold_has_two_spellings():
    text = report_text(study_of(with_labels(portfolio(), ["1", "2", "01"]), group="policy", fold_column="cv"))
    assert "No code is given" in text
    assert "cross_val_score" not in text


@pytest.mark.parametrize("name", FAILING)
def test_no_code_is_given_for_folds_that_failed(name):
    assert "cross_val_score" not in report_text(planned(name))
