"""SPSS, Stata and SAS files are read and written unchanged, as judged by pyreadstat and pandas."""

import datetime as dt
import struct
import warnings

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from foldstudio import InputError, audit_folds, make_folds
from foldstudio.files.read import read_table
from foldstudio.files.writing.add_columns import write_labelled_copy
from foldstudio.files.writing.new_table import LabelColumn
from tests.files.samples import rows_of
from tests.files.statistical.sas_files import special_missing, write_sas7bdat

IDS = [float(number // 2) for number in range(2, 26)]
DAY = dt.date(2021, 3, 4)
WRITERS = {".sav": pyreadstat.write_sav, ".dta": pyreadstat.write_dta, ".xpt": pyreadstat.write_xport}
READERS = {".sav": pyreadstat.read_sav, ".dta": pyreadstat.read_dta, ".xpt": pyreadstat.read_xport}


def cells(table, name):
    return table.column(name).cells.to_pylist()


def exported(path, name, **settings):
    with warnings.catch_warnings(action="ignore"):
        make_folds(path, **{"group": "id", "folds": 3} | settings).export(out=path.with_name(name))
    return path.with_name(name)


def survey(path, **options):
    frame = pd.DataFrame(
        {
            "id": IDS,
            "answer": [1, 2, 9, np.nan] * 6,
            "pay": [-0.0, 1e-300, -100, 151.5, 152, -1e300] * 4,
            "Straße_with_long_name": ["é", "", "x" * 20, "no"] * 6,
            "essay": ["y" * 700, "z"] * 12,
            "seen": [DAY, None] * 12,
            "code": ["a", "no"] * 12,
        }
    )
    pyreadstat.write_sav(
        frame,
        path,
        column_labels={"answer": "Would you?"},
        variable_value_labels={"answer": {1: "No", 2: "Yes", 9: "Refused"}, "id": {1: "Lee", 2: "Lee"}},
        missing_ranges={"answer": [{"lo": 8, "hi": np.inf}], "code": ["no"]},
        variable_measure={"answer": "ordinal"},
        note="Wave 2",
        **options,
    )
    return path


@pytest.mark.parametrize("options", [{}, {"row_compress": True}, {"compress": True}], ids=str)
@pytest.mark.parametrize("out", ["out.sav", "out.zsav"])
@pytest.mark.parametrize("share", [None, 0.25])
def test_an_spss_copy_keeps_values_and_dictionary(tmp_path, options, out, share):
    path = survey(tmp_path / "in.sav", **options)
    table = read_table(path)
    assert cells(table, "answer")[:4] == [1, 2, None, None]
    assert cells(table, "seen")[:2] == [DAY, None]
    assert cells(table, "code")[:2] == ["a", None]
    assert cells(table, "essay")[:2] == ["y" * 700, "z"]
    copy = exported(path, out, test_share=share)
    (old, before), (new, after) = (pyreadstat.read_sav(one, user_missing=True) for one in (path, copy))
    pd.testing.assert_frame_equal(new.iloc[:, :-1], old, check_exact=True)
    assert set(new["fold"]) == ({"1", "2", "3", "test"} if share else {1, 2, 3})
    for fact in ("variable_value_labels", "missing_ranges", "original_variable_types", "variable_measure"):
        assert getattr(before, fact).items() <= getattr(after, fact).items()
    assert (after.notes, after.column_labels[1]) == (["Wave 2"], "Would you?")


@pytest.mark.parametrize("version", [114, 117, 118, 119])
@pytest.mark.parametrize("order", "<>")
def test_a_stata_copy_keeps_types_labels_and_tagged_missing_values(tmp_path, version, order):
    frame = pd.DataFrame(
        {
            "id": IDS,
            "count": np.array([7, 77_777, 88_888] * 8, np.int32),
            "sex": pd.Categorical(["f", "m"] * 12),
            "share": np.float32(0.1),
            "town": ["Ås", "", "Leeds"] * 8,
            "seen": pd.Timestamp("2021-03-04 10:30:01"),
            "month": pd.Timestamp("2021-03-01"),
        }
    )
    path, long_text = tmp_path / "in.dta", {"convert_strl": ["town"]} if version > 117 and order == "<" else {}
    frame.to_stata(
        path, version=version, byteorder=order, write_index=False, convert_dates={"month": "tm"}, **long_text
    )
    content = path.read_bytes()
    for stand_in, missing in ((77_777, 2_147_483_621), (88_888, 2_147_483_622)):
        content = content.replace(struct.pack(f"{order}i", stand_in), struct.pack(f"{order}i", missing))
    path.write_bytes(content)
    table = read_table(path)
    assert cells(table, "count")[:3] == [7, None, None]
    assert rows_of(table)[0] == ["1", "7", "0", "0.1", "Ås", "2021-03-04 10:30:01", "2021-03-01"]
    assert table.column("sex").value_labels == {"0": "f", "1": "m"}
    old, new = (pd.read_stata(one, convert_missing=True) for one in (path, exported(path, "out.dta")))
    pd.testing.assert_frame_equal(new.iloc[:, :-1], old, check_exact=True)
    assert [str(one) for one in new["count"][:3]] == ["7", ".", ".a"]
    assert set(new["fold"]) == {1, 2, 3}


@pytest.mark.parametrize("version", [5, 8])
def test_a_transport_copy_keeps_every_number(tmp_path, version):
    numbers = [0, -1.5, np.nan, 1e-70, 2**53, 0.1] * 4
    frame = pd.DataFrame({"id": IDS, "x": numbers, "seen": DAY, "note": ["a", ""] * 12})
    label = "L" * (40 if version == 5 else 90)
    pyreadstat.write_xport(frame, path := tmp_path / "in.xpt", file_format_version=version, column_labels={"x": label})
    np.testing.assert_array_equal(read_table(path).column("x").cells.to_numpy(), numbers)
    assert cells(read_table(path), "seen") == [DAY] * 24
    new, dictionary = pyreadstat.read_xport(exported(path, "out.xpt"))
    pd.testing.assert_frame_equal(new.iloc[:, :-1], pyreadstat.read_xport(path)[0], check_exact=True)
    assert (set(new["fold"]), dictionary.column_labels[1]) == ({1, 2, 3}, label)


def test_a_sas_data_set_is_copied_as_a_transport_file(tmp_path):
    columns = {"id": IDS, "x": [0.1, special_missing("A"), np.nan] * 8, "seen": [22_343] * 24, "town": ["Ås"] * 24}
    path = write_sas7bdat(tmp_path / "in.sas7bdat", columns, {"seen": "DATE"}, {"x": "Dose"})
    assert rows_of(read_table(path))[:2] == [["1", "0.1", "2021-03-04", "Ås"], ["1", "", "2021-03-04", "Ås"]]
    copy = exported(path, "out.xpt")
    new, dictionary = pyreadstat.read_xport(copy)
    assert (new["seen"][0], dictionary.column_labels[1], set(new["fold"])) == (DAY, "Dose", {1, 2, 3})
    assert copy.read_bytes().count(b"A" + bytes(7)) == 8


@pytest.mark.parametrize("suffix", WRITERS)
def test_kept_folds_are_filled_in_place(tmp_path, suffix):
    frame = pd.DataFrame({"id": IDS, "old": [1, 1, 2, 2, 3, 3] + [np.nan] * 18})
    WRITERS[suffix](frame, path := tmp_path / f"in{suffix}")
    new = READERS[suffix](exported(path, f"out{suffix}", keep_folds="old"))[0]
    assert list(new["old"][:6]) == [1, 1, 2, 2, 3, 3]
    assert new["old"].value_counts().to_dict() == {1: 8, 2: 8, 3: 8}


@pytest.mark.parametrize("suffix", WRITERS)
def test_predictions_are_added_as_numbers(tmp_path, suffix):
    WRITERS[suffix](pd.DataFrame({"id": IDS[:3]}), path := tmp_path / f"in{suffix}")
    table, added = read_table(path), LabelColumn("p", np.array([1, 0, -1]), ("0.25", "-1e-07"), holds_decimals=True)
    with (tmp_path / "out").open("wb") as stream:
        write_labelled_copy(stream, table, table.source, [added], False, suffix)
    np.testing.assert_array_equal(READERS[suffix](tmp_path / "out")[0]["p"], [-1e-7, 0.25, np.nan])


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_new_file_has_types_and_rounds_no_id(tmp_path, suffix):
    frame = pd.DataFrame({"id": 2**60 + np.arange(6), "x": [-0.1, None] * 3, "day": DAY, "word": ["é", None] * 3})
    frame.assign(moment=pd.Timestamp("2021-03-04 10:30:01")).to_parquet(path := tmp_path / "in.parquet")
    new = READERS[suffix](exported(path, f"out{suffix}"))[0]
    assert list(new.iloc[0, :5]) == [str(2**60), -0.1, DAY, "é", dt.datetime(2021, 3, 4, 10, 30, 1)]


@pytest.mark.parametrize(
    ("suffix", "column", "message"),
    [
        (".xpt", {"x": 1e300}, 'would change values of "x"'),
        (".dta", {"x": 1e308}, 'would change values of "x"'),
        (".sav", {"x": "a\0b"}, 'would change values of "x"'),
    ],
)
def test_what_a_format_would_change_is_refused(tmp_path, suffix, column, message):
    pd.DataFrame({"id": IDS, **column}).to_parquet(path := tmp_path / "in.parquet")
    with pytest.raises(InputError, match=message):
        exported(path, f"out{suffix}")
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_file_that_is_cut_off_is_refused(tmp_path, suffix):
    WRITERS[suffix](pd.DataFrame({"id": IDS, "x": 0.5, "y": 0.25}), path := tmp_path / f"in{suffix}")
    content = path.read_bytes()
    for size in (200, len(content) - 160, len(content) - 30):
        path.write_bytes(content[:size])
        with pytest.raises(InputError, match="cut off"):
            read_table(path)


def test_value_labels_name_classes_but_leave_ids_and_numbers_alone(tmp_path):
    frame = pd.DataFrame({"id": IDS, "sick": [1, 1, 1, 2] * 6, "grade": [1, 2, 3] * 8, "age": [90, *range(30, 53)]})
    labels = {
        "id": dict.fromkeys(IDS, "Lee"),
        "sick": {1: "No", 2: "Yes"},
        "grade": {1: "Low", 2: "High", 3: "High"},
        "age": {90: "90 or over"},
    }
    pyreadstat.write_sav(frame, path := tmp_path / "in.sav", variable_value_labels=labels)

    def data(**settings):
        return make_folds(path, group="id", **settings)._study.data

    sick = data(outcome="sick", balance=["grade", "age"])
    assert (sick.groups.count, sick.outcome.labels, sick.positive) == (12, ("No", "Yes"), 1)
    assert sick.balanced[0].labels == ("Low", "High (2)", "High (3)")
    assert sick.balanced[1].values[0] == 90
    assert [data(outcome="sick", positive=name).positive for name in ("no", "1", "2")] == [0, 0, 1]
    assert data(outcome="grade", outcome_kind="number").outcome.values[:3].tolist() == [1, 2, 3]
    assert pyreadstat.read_dta(exported(path, "out.dta"))[1].variable_value_labels["sick"] == labels["sick"]


@pytest.mark.parametrize(
    ("suffix", "names"),
    [
        (".sav", ["Paid_out_2", "Paid_out", "ID_2", "v2020", "with_", "Prämie", "a.b", "x" * 64]),
        (".dta", ["Paid_out_2", "Paid_out", "ID", "v2020", "with_", "Prämie", "a_b", "x" * 32]),
        (".xpt", ["Paid_out_2", "Paid_out", "ID_2", "v2020", "with", "Pramie", "a_b", "x" * 32]),
    ],
)
def test_a_name_that_a_format_forbids_is_changed_and_kept_as_the_label(tmp_path, suffix, names):
    given = ["Paid out", "Paid_out", "ID", "2020", "with", "Prämie (€)", "a.b", "x" * 70]
    pd.DataFrame({"id": IDS} | {name: place for place, name in enumerate(given)}).to_parquet(tmp_path / "in.parquet")
    new, dictionary = READERS[suffix](exported(tmp_path / "in.parquet", f"out{suffix}"))
    assert list(new) == ["id", *names, "fold"] and list(new.iloc[0, 1:-1]) == list(range(8))
    assert dictionary.column_labels[1:3] == ["Paid out", None]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("suffix", WRITERS)
def test_a_lookup_with_changed_names_still_keeps_ids_and_links(tmp_path, suffix):
    frame = pd.DataFrame({"Policy no.": list("ABCDEF"), "Home no": list("uvwxyz")})
    settings = {"group": "Policy no.", "link": "Home no", "folds": 3}
    earlier = make_folds(frame, **settings)
    earlier.export(lookup=(lookup := tmp_path / f"lookup{suffix}"))
    later = make_folds(frame.assign(**{"Policy no.": list("AHIJKL")}), keep_from=lookup, seed=9, **settings)
    assert list(later.labels) == list(earlier.labels)


def test_fractions_of_a_second_are_read_without_noise(tmp_path):
    moments = pd.Timestamp("2020-01-01 10:00") + pd.to_timedelta(np.arange(1000), "ms")
    pyreadstat.write_sav(pd.DataFrame({"at": moments}), tmp_path / "a.sav")
    assert cells(read_table(tmp_path / "a.sav"), "at") == list(moments)


@pytest.mark.filterwarnings("ignore")
def test_parts_that_number_their_labels_apart_are_compared_by_label(tmp_path):
    def leaks(test):
        for name, ids in (("train", "AABBCC"), ("test", test)):
            pd.DataFrame({"id": pd.Categorical(list(ids))}).to_stata(tmp_path / f"{name}.dta", write_index=False)
        audit = audit_folds([tmp_path / "train.dta", tmp_path / "test.dta"], group="id")
        return next(one.message for one in audit.findings if one.code == "group-leak")

    assert leaks("CCDD").startswith("1 of 4 groups is on both sides of a split (C)")
