import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from foldstudio.base.errors import InputError
from tests.export.studies import CLAIMS, csv_rows, export, labels_of, sheet_rows, study_of

BLANKS = "policy,claim\nA,1\n,2\nB,3\n,4\nC,5\n"


def test_each_spelling_is_listed_once_in_the_order_of_the_data(tmp_path):
    study = study_of(tmp_path / "data.csv", "policy,claim\nb,1\n007,2\nB ,3\n7,4\nb,5\nNA,6\n")
    export(study, lookup=tmp_path / "l.csv")
    folds = labels_of(study)
    expected = [["b", folds[0]], ["007", folds[1]], ["B ", folds[0]], ["7", folds[1]], ["NA", folds[5]]]
    assert csv_rows(tmp_path / "l.csv") == [["policy", "fold"], *expected]


def test_keys_keep_their_type_and_folds_are_numbers(tmp_path):
    pq.write_table(pa.table({"policy": pa.array([5, 5, 9], pa.int16())}), tmp_path / "data.parquet")
    export(study_of(tmp_path / "data.parquet"), lookup=tmp_path / "l.parquet")
    assert pq.read_schema(tmp_path / "l.parquet").types == [pa.int16(), pa.int64()]


def test_every_repeat_has_a_column(tmp_path):
    export(study_of(tmp_path / "data.csv", CLAIMS, repeats=2), lookup=tmp_path / "l.xlsx")
    rows = sheet_rows(tmp_path / "l.xlsx")
    assert (rows[0], rows[1][0]) == (["policy", "fold_r1", "fold_r2"], "007")


def test_an_id_of_two_columns_is_filled_down_before_it_is_listed(tmp_path):
    text = "centre,patient\nX,1\n,2\nY,1\n,2\n,2\n"
    study = study_of(tmp_path / "data.csv", text, group=("centre", "patient"), blank_ids="fill-down")
    export(study, lookup=tmp_path / "l.csv")
    assert [row[:2] for row in csv_rows(tmp_path / "l.csv")[1:]] == [["X", "1"], ["X", "2"], ["Y", "1"], ["Y", "2"]]


@pytest.mark.parametrize(
    ("rule", "keys", "notes"),
    [("exclude", ["A", "B", "C"], 0), ("own", ["A", "B", "C"], 1), ("together", ["A", "", "B", "C"], 0)],
)
def test_a_blank_is_a_key_only_where_it_has_one_fold(tmp_path, rule, keys, notes):
    result = export(study_of(tmp_path / "data.csv", BLANKS, blank_ids=rule), lookup=tmp_path / "l.csv")
    assert [row[0] for row in csv_rows(tmp_path / "l.csv")[1:]] == keys
    assert len(result.notes) == notes


def test_a_key_that_looks_like_a_formula_is_never_altered(tmp_path):
    study = study_of(tmp_path / "data.csv", CLAIMS + "=A1,2\n")
    with pytest.raises(InputError, match=r'"=A1".*XLSX or Parquet.*\n.*exact_text=True'):
        export(study, lookup=tmp_path / "l.csv")
    export(study, lookup=tmp_path / "l.csv", exact_text=True)
    export(study, lookup=tmp_path / "l.xlsx")
    assert csv_rows(tmp_path / "l.csv")[-1][0] == sheet_rows(tmp_path / "l.xlsx")[-1][0] == "=A1"


@pytest.mark.parametrize("settings", [{"no_group": True}, {"target": "known"}, {"method": "time", "time": "claim"}])
def test_there_is_no_lookup_where_an_id_has_no_one_fold(tmp_path, settings):
    with pytest.raises(InputError, match="Write the labelled table instead"):
        export(study_of(tmp_path / "data.csv", CLAIMS, **settings), lookup=tmp_path / "l.csv")
