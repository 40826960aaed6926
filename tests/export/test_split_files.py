import pandas as pd
import pytest

from foldstudio import InputError, make_folds
from foldstudio.base.progress import Cancelled, watched_by
from foldstudio.export.export import export_study
from foldstudio.export.request import ExportRequest
from tests.report.plans import planned
from tests.studies import portfolio, study_of


def export(study, folder, **request):
    return export_study(study, ExportRequest(split_files=folder, **request))


def losses(study, rows):
    return study.table.column("loss").cells.take(rows).to_pylist()


@pytest.mark.parametrize("name", ["stratified", "repeats", "excluded", "three parts", "time", "custom", "kept"])
def test_each_file_holds_exactly_its_side_of_a_split(name, tmp_path):
    study = planned(name)
    written = export(study, tmp_path / "splits").written
    assert sorted(written) == sorted((tmp_path / "splits").iterdir())
    files = {path.stem: pd.read_csv(path) for path in written}
    for number, sides in enumerate(study.plan.splits(), 1):
        for side, rows in zip(("train", "validate"), sides, strict=True):
            file = files.pop(f"split_{number}_{side}")
            assert (tuple(file), file["loss"].tolist()) == (study.table.names, losses(study, rows))
    labelling = study.plan.labellings[0]
    if "test" in labelling.labels:
        test = labelling.codes == labelling.labels.index("test")
        assert files.pop("test")["loss"].tolist() == losses(study, test.nonzero()[0])
    assert not files


def test_a_holdout_of_two_parts_gives_its_training_and_test_rows_once(tmp_path):
    written = export(planned("two parts"), tmp_path).written
    assert [path.name for path in written] == ["split_1_train.csv", "test.csv"]
    assert sum(len(pd.read_csv(path)) for path in written) == len(portfolio())


def test_a_cancelled_export_leaves_no_file_and_no_folder(tmp_path):
    def cancel(activity, done):
        if "split_3" in activity:
            raise Cancelled

    with watched_by(cancel), pytest.raises(Cancelled):
        export(planned("stratified"), tmp_path / "splits", out=tmp_path / "rows.csv")
    assert not list(tmp_path.iterdir())


def test_files_are_replaced_only_when_forced_and_never_mixed_with_another_plans(tmp_path):
    export(study_of(portfolio(), group="policy", folds=3, test_share=0.2), tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    again = study_of(portfolio(), group="policy", folds=3, test_share=0.2, seed=2)
    with pytest.raises(InputError, match="already exist"):
        export(again, tmp_path)
    with pytest.raises(InputError, match=r"test\.csv from another plan"):
        export(study_of(portfolio(), group="policy", folds=3), tmp_path, force=True)
    with pytest.raises(InputError, match="both be written"):
        export(again, tmp_path, out=tmp_path / "test.csv", force=True)
    assert before == {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert len(export(again, tmp_path, force=True).written) == 7


def test_failed_folds_and_too_many_splits_are_refused(tmp_path):
    with pytest.raises(InputError, match="failed their checks"):
        export(planned("leaking"), tmp_path)
    with pytest.raises(InputError, match="up to 200 splits"):
        export(study_of(portfolio(201), group="policy", method="leave-one-out"), tmp_path)


def test_the_export_keeps_semicolons_guards_formulas_and_spares_its_source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = "id;amount;note\n" + "".join(f"P{n};{n},5;=A{n}\n" for n in range(10))
    (tmp_path / "test.csv").write_text(text)
    plan = make_folds("test.csv", group="id", method="holdout")
    for folder, cause in ((".", "never overwritten"), ("test.csv", "is a file"), ("no/such", "no folder")):
        with pytest.raises(InputError, match=cause):
            plan.export(split_files=folder, force=True)
    assert (tmp_path / "test.csv").read_text() == text
    with pytest.warns(UserWarning, match="10 text cells"):
        plan.export(split_files="parts")
    header, *lines = (tmp_path / "parts" / "split_1_train.csv").read_text().splitlines()
    assert (header, len(lines)) == ("id;amount;note", 8)
    assert set(lines) <= set(text.replace("=", "'=").splitlines())


def test_inner_folds_get_files_that_divide_their_splits_training_rows(tmp_path):
    written = export(study_of(portfolio(), group="policy", folds=3, inner_folds=2), tmp_path).written
    policies = {path.stem: list(pd.read_csv(path)["policy"]) for path in written}
    assert len(policies) == 2 * 3 + 2 * 3 * 2
    train, validate = policies["inner_3_2_train"], policies["inner_3_2_validate"]
    assert sorted(train + validate) == sorted(policies["split_3_train"]) and not set(train) & set(validate)
    with pytest.raises(InputError, match=r"inner_1_1_train\.csv.* from another plan"):
        export(study_of(portfolio(), group="policy", folds=3), tmp_path, force=True)
