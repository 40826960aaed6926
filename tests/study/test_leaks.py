"""The frame around the searches, tried with searches that are made up for the purpose."""

import json

import pandas as pd
import pytest

from foldstudio import InputError, make_folds, open_project
from foldstudio.audit.leaks.search import Search, SearchResult
from foldstudio.audit.sentences import leak_sentence
from foldstudio.base.findings import Finding
from foldstudio.base.progress import Cancelled, watched_by
from foldstudio.base.settings.dismissals import dismissal, dismissal_of, reason_for
from foldstudio.cli.main import run
from foldstudio.report.build import build_document
from foldstudio.settings.settings import Settings
from foldstudio.study.make import make_study
from foldstudio.table.frames import table_from_frame
from tests.leak_searches import HUNCH, install, suspecting

FRAME = pd.DataFrame({"id": [f"P{row // 2}" for row in range(80)], "y": range(80)})
NOTHING = Search("nothing", "Nothing", lambda context: SearchResult(note="A sample was used."))
UNCHECKED = Search("unchecked", "Unchecked", lambda context: SearchResult(unchecked="no identifying columns"))
BROKEN = Search("broken", "Broken", lambda context: {}["SECRET"])


def test_every_search_is_listed_and_only_an_open_suspicion_or_a_fault_is_amber(monkeypatch):
    for searches, verdict, statuses in (
        ((NOTHING, UNCHECKED), "passed", ["nothing-found", "not-checked"]),
        ((suspecting("a"), NOTHING), "suspect", ["suspected", "nothing-found"]),
        ((BROKEN, NOTHING), "suspect", ["fault", "nothing-found"]),
    ):
        install(monkeypatch, *searches)
        folds = make_folds(FRAME, group="id")
        assert (folds.verdict, folds.passed) == (verdict, True)
        assert [one["status"] for one in folds.summary()["leaks"]] == statuses


def test_the_verdict_names_a_search_that_could_not_be_made_and_none_that_does_not_apply(monkeypatch):
    needless = Search("needless", "Needless", lambda context: SearchResult(unchecked="no coordinates", applies=False))
    for searches, sentence in (
        ((NOTHING, needless), "No hidden leak found."),
        ((NOTHING, UNCHECKED), "No hidden leak found. Could not look for unchecked: no identifying columns."),
        ((needless, UNCHECKED), "Could not look for unchecked: no identifying columns."),
    ):
        install(monkeypatch, *searches)
        study = make_study(table_from_frame(FRAME), Settings(group="id"))
        leaks = study.leaks
        assert leak_sentence(leaks, study.data) == sentence
        assert len(leaks.outcomes) == 2 and needless not in [one.search for one in leaks.applicable]


def test_a_fault_cannot_be_dismissed_and_its_words_stay_out_of_the_report(monkeypatch):
    install(monkeypatch, BROKEN)
    study = make_study(table_from_frame(FRAME), Settings(group="id", dismiss="search-failed=Never mind"))
    report = repr(build_document(study, show_ids=False, appendix=True))
    assert study.verdict == "suspect" and "Could not be checked" in report
    assert "SECRET" not in report and "Nothing found" not in report


def test_the_folds_alone_cost_no_search(monkeypatch):
    runs = []

    def counting(code, uses_plan):
        return Search(code, code, lambda context: runs.append(code) or SearchResult(), uses_plan)

    install(monkeypatch, counting("data", False), counting("plan", True))
    table = table_from_frame(FRAME)
    folds = make_folds(table, group="id")
    assert len(folds.labels) == 80 and len(list(folds.split())) == 5 and folds.passed and runs == []
    assert folds.verdict == "passed" and runs == ["data", "plan"]


def test_a_cancelled_search_leaves_no_result(monkeypatch):
    def cancel(activity, done):
        raise Cancelled

    install(monkeypatch, suspecting("a"))
    folds = make_folds(FRAME, group="id")
    with pytest.raises(Cancelled), watched_by(cancel):
        _ = folds.verdict
    assert folds.verdict == "suspect"


def test_a_dismissal_covers_its_own_columns_only_and_is_kept_in_the_project_and_the_report(monkeypatch, tmp_path):
    FRAME.to_csv(tmp_path / "data.csv", index=False)
    install(monkeypatch, suspecting("a"))
    folds = make_folds(tmp_path / "data.csv", group="id", dismiss=f"{HUNCH}:a=Set <b>early</b>")
    assert folds.verdict == "passed" and folds.fingerprint == make_folds(FRAME, group="id").fingerprint
    folds.export(project=tmp_path / "plan.foldstudio")
    reopened = open_project(tmp_path / "plan.foldstudio")
    assert [one.dismissed for one in reopened.findings if one.code == HUNCH] == ["Set <b>early</b>"]
    assert "Set <b>early</b>" in repr(build_document(reopened._study, show_ids=False))
    install(monkeypatch, suspecting("a", "b"))
    assert open_project(tmp_path / "plan.foldstudio").verdict == "suspect"


@pytest.mark.parametrize("columns", [(), ("a=b", "c,d"), ("50%2C", "x: y"), (" a",)])
def test_a_dismissal_names_any_columns(columns):
    finding = Finding(HUNCH, "warning", "", columns=columns)
    text = dismissal(dismissal_of(finding, "a = b, so: fine"))
    assert reason_for(Finding(HUNCH, "warning", "", columns=columns[::-1]), [text]) == "a = b, so: fine"
    assert reason_for(Finding(HUNCH, "warning", "", columns=(*columns, "a")), [text]) is None
    assert reason_for(Finding("another", "warning", "", columns=columns), [text]) is None


@pytest.mark.parametrize("text", ["hunch:a", "hunch:a= ", "=why"])
def test_a_dismissal_needs_a_code_and_a_reason(text):
    with pytest.raises(InputError, match="your reason"):
        Settings(dismiss=text)


def test_a_suspicion_leaves_the_exit_status_alone(monkeypatch, tmp_path, capsys):
    FRAME.to_csv(tmp_path / "data.csv", index=False)
    install(monkeypatch, suspecting("a"))
    command = ["make", str(tmp_path / "data.csv"), "--group", "id"]
    assert run(command) == 0
    printed = capsys.readouterr().out
    assert "SUSPECT" in printed and f"--dismiss '{HUNCH}:a=" in printed
    assert run([*command, "--json"]) == 0
    summary = json.loads(capsys.readouterr().out)
    assert (summary["verdict"], summary["findings"][0]["columns"]) == ("suspect", ["a"])


def test_the_report_names_the_pairs_only_if_asked(monkeypatch):
    install(monkeypatch, suspecting("a"))
    study = make_study(table_from_frame(FRAME), Settings(group="id"))
    withheld, shown = (build_document(study, show_ids, appendix=True) for show_ids in (False, True))
    assert withheld.opening[0].tone == "suspect"
    assert "TWIN" not in repr(withheld) and "TWIN-2" in repr(shown)
