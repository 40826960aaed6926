"""Every declared setting changes the result that it is for. A new setting needs a line in one of the tables."""

from contextlib import suppress
from pathlib import Path
from unittest.mock import patch
from zipfile import ZipFile

import numpy as np
import openpyxl
import pytest

from foldstudio import InputError, make_folds
from foldstudio.export.request import ExportRequest
from foldstudio.files.read import read_table
from foldstudio.report.build import build_document
from foldstudio.settings.settings import Settings
from foldstudio.study.fitting import fit
from foldstudio.study.make import make_study
from foldstudio.table.read_settings import ReadSettings
from tests.studies import portfolio


def by_remainder(divisor):
    def splitter(row_count, folds, frame, outcome):
        fold = frame["policy"].str[1:].astype(int).to_numpy() // divisor % 5
        return [(np.flatnonzero(fold != one), np.flatnonzero(fold == one)) for one in range(5)]

    return splitter


def labels(study):
    """The folds themselves, not what the study says that it was asked for."""
    return [np.array([*one.labels, ""])[one.codes].tolist() for _, one in study.plan.columns(study.column_names)]


def groups(study):
    return study.data.groups.codes.tolist()


def outcome(study):
    return repr(study.data.outcome)


def score(study):
    model = (*study.scores.predictions, *study.scores.baselines)[0]
    return next(iter(model.by_unit.values())).value


def fitted_score(study):
    return score(fit.fitted(study, print))


def sampled_share(study):
    with patch.object(fit, "MOST_TRAINING_ROWS", 50):
        return fit.fitted(study, print).fits.sampled_share


def is_too_long(study):
    with patch.object(fit, "_SECONDS_TO_ALLOW", 0), suppress(InputError):
        return not fit.prepare_fit(study)
    return True


def report(study):
    return build_document(study, show_ids=False)


def cells(study):
    return [study.table.column(name).cells.to_pylist() for name in study.table.names]


LOSS, TIME = {"outcome": "loss"}, {"target": "later", "time": "year"}
FIT = LOSS | {"fit": "linear"}
FOLLOWED = {"outcome": "claim", "follow_up": "loss"}
IN_DEGREES = {"group": (), "target": "new-places", "latitude": "earlier", "longitude": "claim"}
IN_METRES = {"group": (), "target": "new-places", "easting": "loss", "northing": "earlier"}
# Each case is the result to watch, the setting's value, and the other settings, which may hold an earlier value.
STUDY = {
    "group": (groups, "household", {}),
    "group_pattern": (groups, r"(P\d\d)", {}),
    "no_group": (groups, True, {}),
    "run_length": (groups, 10, {"group": (), "no_group": True}),
    "link": (groups, "household", {}),
    "join_matches": (groups, True, {"group": "prefixed"}),
    "blank_ids": (groups, "own", {"group": "with blanks", "blank_ids": "together"}),
    "exact_ids": (groups, True, {"group": "respelled"}),
    "kind": (fitted_score, "year=category", FIT),
    "outcome": (labels, "loss", {}),
    "outcome_kind": (outcome, "number", {"outcome": "claim"}),
    "positive": (score, "0", {"outcome": "claim", "prediction": "chance"}),
    "follow_up": (labels, "loss", {"outcome": "claim"}),
    "censored": (outcome, "1", FOLLOWED),
    "follow_up_unit": (lambda study: study.data.outcome.horizon, "months", FOLLOWED),
    "horizon": (outcome, 15, FOLLOWED),
    "weight": (outcome, "exposure", LOSS),
    "outcome_is": (outcome, "total", LOSS | {"weight": "exposure"}),
    "target": (labels, "known", {}),
    "latitude": (groups, "household", IN_DEGREES),
    "longitude": (groups, "household", IN_DEGREES),
    "easting": (groups, "household", IN_METRES),
    "northing": (groups, "household", IN_METRES),
    "area": (groups, "area.csv", IN_METRES),
    "method": (labels, "random", {}),
    "folds": (labels, 3, {}),
    "seed": (labels, 2, {}),
    "repeats": (labels, 2, {}),
    "balance": (labels, "region", LOSS),
    "size_by": (labels, "groups", {}),
    "shares": (labels, "50,50", {"method": "holdout"}),
    "test_share": (labels, 0.2, {}),
    "time": (labels, "exposure", TIME),
    "time_format": (labels, "%d%m%y", {"target": "later", "time": "day", "time_format": "%y%m%d"}),
    "gap": (labels, 1, TIME),
    "window": (labels, "2y", TIME),
    "test_from": (labels, 2020, TIME),
    "inner_folds": (labels, 3, {"inner_folds": 2}),
    "splitter": (labels, by_remainder(2), {"method": "custom", "splitter": by_remainder(1)}),
    "keep_folds": (labels, "earlier", {}),
    "keep_from": (labels, "lookup.csv", {}),
    "fold_column": (labels, "earlier", {}),
    "prediction": (score, "chance", {"outcome": "claim"}),
    "tariff": (score, "chance", {"outcome": "claim"}),
    "prediction_is": (score, "score", LOSS | {"weight": "exposure", "prediction": "chance"}),
    "by": (lambda study: study.scores.measures.models["chance"].segments, "region", LOSS | {"prediction": "chance"}),
    "threshold": (report, "30%", {"outcome": "claim", "prediction": "chance"}),
    "score_test": (lambda study: bool(study.scores.baselines[0].test), True, LOSS | {"test_share": 0.2}),
    "test_opened": (lambda study: [one.code for one in study.findings], True, LOSS),
    "tweedie_power": (score, 1.2, LOSS | {"metric": "tweedie-deviance"}),
    "metric": (score, "mae", LOSS),
    "dismiss": (lambda study: study.leaks.unused_dismissals, "same-entity:name=Twins", {}),
    "fit": (fitted_score, "linear", LOSS),
    "predictor": (fitted_score, "exposure", FIT),
    "exclude": (fitted_score, "exposure", FIT),
    "predictors_confirmed": (lambda study: report(fit.fitted(study, print)), True, FIT),
    "fit_all": (sampled_share, True, FIT),
    "long_fit": (is_too_long, True, FIT),
    "title": (report, "Motor", {}),
    "author": (report, "Pricing", {}),
    "note": (report, "A draft.", {}),
    "unit": (score, "group", LOSS),
}

PLAIN = "id,y\nA,1\nB,2\nC,3\nD,4\n"
# Each case is the result to watch, the setting's value, the file's text, and the other settings.
READING = {
    "member": (cells, "second.csv", None, {"member": "first.csv"}),
    "sheet": (cells, "Second", None, {"sheet": "First"}),
    "header_row": (cells, 0, PLAIN, {}),
    "last_row": (cells, 4, PLAIN, {}),
    "keep_rows": (cells, "6", PLAIN + "Total,10\n", {}),
    "drop_rows": (cells, "3", PLAIN, {}),
    "delimiter": (cells, ";", PLAIN, {}),
    "quoting": (cells, "none", PLAIN.replace("A", '"A"'), {}),
    "encoding": (cells, "cp1250", PLAIN.replace("A", "é"), {}),
    "decimal": (outcome, ".", "id;y\nA;1,234\nB;2,500\nC;3\n", {"outcome": "y", "decimal": ","}),
    "date_order": (
        labels,
        "mdy",
        "id,day\nA,01/04/2020\nB,02/03/2020\nC,03/02/2020\nD,04/01/2020\n",
        {"target": "later", "time": "day", "date_order": "dmy"},
    ),
    "missing": (outcome, "4", PLAIN, {"outcome": "y"}),
}

# Each case is the setting's value and the other settings.
EXPORT = {
    "out": ("out.csv", {"lookup": "ids.csv"}),
    "lookup": ("ids.csv", {"out": "out.csv"}),
    "split_files": ("splits", {"out": "out.csv"}),
    "report": ("report.html", {"out": "out.csv"}),
    "project": ("plan.foldstudio", {"out": "out.csv"}),
    "appendix": (True, {"report": "report.html"}),
    "show_ids": (True, {"report": "report.html"}),
    "exact_text": (True, {"out": "out.csv"}),
    "force": (True, {"out": "taken.csv"}),
}


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def study_from(path, settings):
    chosen = Settings(**settings)
    return make_study(read_table(Path(path), ReadSettings.taken_from(chosen)), chosen)


@pytest.mark.parametrize("name", [name for name in Settings.declarations() if name not in ReadSettings.declarations()])
def test_a_study_setting_changes_its_result(name):
    result, value, others = STUDY[name]
    frame = portfolio(60)
    number = frame["policy"].str[1:].astype(int)
    frame = frame.assign(household=number // 2, earlier=number % 5 + 1, chance=frame["exposure"] / 2)
    frame["with blanks"] = frame["policy"].where(number > 3)
    frame["respelled"] = frame["policy"].where(frame.index % 2 == 0, frame["policy"].str.lower())
    frame["prefixed"] = frame["policy"].where(frame.index % 2 == 0, frame["policy"].str[1:])
    frame["day"] = [f"{10 + row % 9}01{10 + row % 7}" for row in frame.index]
    frame.to_csv("data.csv", index=False)
    frame[["policy"]].assign(fold=frame["earlier"]).drop_duplicates().to_csv("lookup.csv", index=False)
    frame.to_csv("area.csv", index=False)
    before = {"group": "policy"} | others
    after = before | {name: value} | ({"group": None} if name == "no_group" else {})
    first, again, changed = (result(study_from("data.csv", one)) for one in (before, before, after))
    assert first == again != changed


@pytest.mark.parametrize("name", ReadSettings.declarations())
def test_a_reading_setting_changes_its_result(name):
    result, value, text, others = READING[name]
    path = Path("data.csv" if text else "data.xlsx")
    if text:
        path.write_text(text, encoding="utf-8")
    elif name == "member":
        with ZipFile(path := Path("data.zip"), "w") as archive:
            archive.writestr("first.csv", PLAIN)
            archive.writestr("second.csv", PLAIN + "E,5\n")
    else:
        book = openpyxl.Workbook()
        for title in ("First", "Second"):
            sheet = book.create_sheet(title)
            for row in (["id", "y"], [title, 1], ["B", 2], ["C", 3]):
                sheet.append(row)
        book.save(path)
    before = {"no_group": True, "folds": 2} | others
    first, again, changed = (result(study_from(path, one)) for one in (before, before, before | {name: value}))
    assert first == again != changed


def what_is_written(folds, folder, request):
    """For each file, whether it names the largest group, guards a formula and has an appendix."""
    folder.mkdir()
    (folder / "taken.csv").write_text("")
    try:
        folds.export(**{name: folder / one if isinstance(one, str) else one for name, one in request.items()})
    except InputError:
        assert request == {"out": "taken.csv"}
    marks = (b"LARGEST", b"'=1+1", b"Appendix:")
    return {path.name: [mark in path.read_bytes() for mark in marks] for path in folder.rglob("*.*")}


@pytest.mark.filterwarnings("ignore:.*leading apostrophe")
@pytest.mark.parametrize("name", ExportRequest.declarations())
def test_an_export_setting_changes_what_is_written(name, tmp_path, qapp):
    value, others = EXPORT[name]
    Path("data.csv").write_text("id,note\n" + "LARGEST,=1+1\n" * 9 + "B,x\nC,y\n")
    folds = make_folds("data.csv", group="id", folds=2)
    before = what_is_written(folds, tmp_path / "before", others)
    assert before != what_is_written(folds, tmp_path / "after", others | {name: value})


def test_no_case_outlives_its_setting():
    assert {*STUDY, *READING, *EXPORT} == {*Settings.declarations(), *ExportRequest.declarations()}
