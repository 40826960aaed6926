"""A computed column can be chosen like any other, and is never written back."""

import pandas as pd
import pyarrow as pa

from foldstudio import audit_folds, make_folds, read_table
from foldstudio.table.derive import derive_dataset
from tests.table.builders import table_of


def scans(path, patients, scan):
    """Write two scans of each patient, and read them with the patient computed from the scan's name."""
    names = [f"P{patient}_{scan}{side}.png" for patient in patients for side in "LR"]
    pd.DataFrame({"file": names, "size": range(len(names))}).to_csv(path, index=False)
    return read_table(path).with_computed(
        "patient", pa.chunked_array([[name.split("_")[0] for name in names]]), ("file",)
    )


def test_groups_tell_the_ids_name_from_the_columns_that_hold_it(tmp_path):
    groups = derive_dataset(scans(tmp_path / "a.csv", range(6), "a"), group=("patient",)).groups
    assert (groups.is_grouped, groups.count, groups.id_names, groups.columns) == (True, 6, ("patient",), ("file",))


def test_a_lookup_keeps_the_folds_of_computed_ids_and_the_table_does_not_gain_them(tmp_path):
    first = make_folds(scans(tmp_path / "a.csv", range(12), "a"), group="patient", folds=3)
    first.export(tmp_path / "out.csv", lookup=tmp_path / "lookup.csv")
    assert list(pd.read_csv(tmp_path / "out.csv")) == ["file", "size", *first.columns]
    assert list(pd.read_csv(tmp_path / "lookup.csv")) == ["patient", *first.columns]

    later = scans(tmp_path / "b.csv", range(14, -1, -1), "b")
    kept = make_folds(later, group="patient", keep_from=tmp_path / "lookup.csv")
    assert kept.labels[::-1][:24].tolist() == first.labels.tolist()


def test_a_computed_column_can_link_groups_and_hold_the_audited_parts():
    table = table_of(id=list("abcd")).with_computed("part", pa.chunked_array([["train", "train", "test", "test"]]))
    table = table.with_computed("match", pa.chunked_array([[None, "m", "m", None]]))
    assert audit_folds(table, group="id", fold_column="part").passed
    assert not audit_folds(table, group="id", link="match", fold_column="part").passed


def test_a_computed_column_never_hides_one_of_the_files():
    table = table_of(part=["a"]).with_computed("part", pa.chunked_array([["b"]]))
    assert [table.column(name).cells.to_pylist() for name in ("part", "part (2)")] == [["a"], ["b"]]
