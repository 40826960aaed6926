"""IDs are text: look-alikes join, damage stops the job, and neither row order nor format changes the groups."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foldstudio.base.errors import InputError
from foldstudio.table.columns.headings import group_noun
from foldstudio.table.derive import derive_dataset
from foldstudio.table.ids.normalise import keys_of, ranks_of
from foldstudio.table.source import Source
from foldstudio.table.table import Column
from tests.table.builders import codes_of, offered, table_of


def groups_of(ids, **options):
    return derive_dataset(table_of(id=ids), group=("id",), **options).groups


@pytest.mark.parametrize(
    ("ids", "count", "findings"),
    [
        (["NA", "None", "null", "N/A", "NC"], 5, []),
        (["900000000000000011", "900000000000000012", "5"], 3, []),
        (["1.10", "1.1", "1E3", "1000"], 4, []),
        (["1e+05", "4E12", "1,000", "1", "1.001"], 5, []),
        (["1-23", "12-3", "123", "1 23", "A1-23", "A12-3", "-1", "1", "T+1", "T-1", "A-B", "AB"], 12, []),
        (['="007"', "7", '"07"', "7.000", '=" 7"', '=""'], 2, ["look-alike-ids"]),
        (["1e+05", "100000", "1.5e+07", "15000000", "1,234", "1234"], 3, ["look-alike-ids"]),
        (["O'Neil", "O\u2019Neil", "O\u00b4Neil", "O`Neil", "\u201cA\u201d Ltd", '"A" Ltd'], 2, ["look-alike-ids"]),
        (["1-2", "1\u20132", "1\u20142", "1\u22122", "1\u20112", "12"], 2, ["look-alike-ids"]),
        (["Acme Ltd", "Acme  Ltd", "Acme\tLtd", "Acme \u00a0Ltd", "Ac\u200bme Ltd"], 1, ["look-alike-ids"]),
        (["P-012", "P012", "p 012", "P_012", "P/012", "P.012", "P \u2013 012", "P013"], 2, ["look-alike-ids"]),
        (["A-1-B", "A1B", "\u00c9-1", "\u00c91"], 2, ["look-alike-ids"]),
        (["AB12", "ab12", " AB12", "AB12\u00a0", "CD34"], 2, ["look-alike-ids"]),
        (["007", "7", "7.0", "8"], 2, ["look-alike-ids"]),
        (["'007", "7,0", "７", "\ufeff7\u200b", "70"], 2, ["look-alike-ids"]),
        (["0", "000", "0.0", "10", "10"], 2, ["look-alike-ids"]),
        (["Zo\u00eb", "Zoe\u0308", "Zoe"], 2, ["look-alike-ids"]),
        (["Straße", "STRASSE", "ΟΔΟΣ", "οδος"], 2, ["look-alike-ids"]),
        (["A1", "A2", "A3", "12-Mar", "2020-03-01"], 5, ["damaged-ids"]),
        (["2020-03-01", "2020-03-02", "2020-03-03"], 3, []),
        (["123456789012345000", "223456789012345000", "323456789012345000"], 3, ["damaged-ids"]),
    ],
)
def test_spellings_make_groups(ids, count, findings):
    groups = groups_of(ids)
    assert (groups.count, codes_of(groups.findings)) == (count, findings)


def test_joined_look_alikes_leave_the_other_ids_in_their_order():
    ids = ["P-2", "P1", "P-3", "P2", ""]
    assert groups_of(ids, blank_ids="exclude").codes.tolist() == [0, 2, 1, 0, -1]
    assert groups_of(ids[:4], exact_ids=True).count == 4


def test_exact_ids_keep_look_alikes_apart():
    groups = groups_of(["007", "7", "a", "A", "a "], exact_ids=True)
    assert (groups.count, groups.findings) == (5, ())


@pytest.mark.parametrize(
    "ids",
    [
        ["1.23457E+17", "1.23458E+17", "123456789012345678"],
        ["1,23457E+17", "5", "6"],
        ["1E+17", "5", "6"],
        [123456789012345678.0, 5.0, 6.0],
        [1e30, 5.0, 6.0],
    ],
)
def test_rounded_ids_stop_the_job_unless_taken_as_they_stand(ids):
    with pytest.raises(InputError, match=r"rounded.*rows? 2") as raised:
        groups_of(ids)
    assert offered(raised.value) == [("exact_ids", True)]
    assert groups_of(ids, exact_ids=True).count == 3


def test_long_whole_numbers_are_rounded_only_in_a_workbook():
    table = table_of(id=[123456789012345000, 223456789012345000])
    assert derive_dataset(table, group=("id",)).groups.count == 2
    with pytest.raises(InputError, match="rounded"):
        derive_dataset(replace(table, source=Source(Path("a.xlsx"), "xlsx", "", sheet="Data")), group=("id",))


@pytest.mark.parametrize("placeholder", ["unknown", "NA", "0", "9999"])
def test_a_placeholder_with_many_rows_is_one_group_with_a_finding(placeholder):
    groups = groups_of([placeholder] * 10 + ["a", "a", "b", "c"])
    (finding,) = groups.findings
    assert (groups.count, finding.code, finding.groups) == (4, "placeholder-id", (groups.codes[0],))


def test_making_a_placeholder_blank_keeps_the_other_missing_words():
    table = table_of({"missing": ["-999"]}, id=["unknown"] * 10 + ["a", "a", "b", "c"])
    (finding,) = derive_dataset(table, group=("id",)).findings
    assert offered(finding) == [("missing", ("-999", "unknown"))]


def test_an_id_of_zero_among_like_ids_is_no_placeholder():
    assert groups_of([0, 0, 0, 0, 1, 1, 1, 2, 2, 3]).findings == ()


def test_findings_keep_ids_out_of_a_report():
    findings = groups_of(["unknown"] * 12 + ["Secret", "secret", "b", "c", "12-Mar"]).findings
    assert len(findings) == 3
    for finding, word in zip(findings, ["12-Mar", "Secret", '"unknown"'], strict=True):
        assert word in finding.text(show_ids=True)
        assert word not in finding.text(show_ids=False)


def test_blank_ids_need_a_decision():
    with pytest.raises(InputError, match=r"blank in 2 rows \(rows 5 and 6\)") as raised:
        groups_of(["1", "2", "3", "", " "])
    assert [value for _, value in offered(raised.value)] == ["exclude", "own", "together", "fill-down"]


@pytest.mark.parametrize("ids", [["2", None, "1", " ", ""], [2.0, np.nan, 1.0, None, None]])
@pytest.mark.parametrize(
    ("rule", "codes"),
    [
        ("exclude", [1, -1, 0, -1, -1]),
        ("own", [1, 2, 0, 3, 4]),
        ("together", [1, 2, 0, 2, 2]),
        ("fill-down", [1, 1, 0, 0, 0]),
    ],
)
def test_rules_for_blanks(ids, rule, codes):
    groups = groups_of(ids, blank_ids=rule)
    assert groups.codes.tolist() == codes
    assert "3 rows" in groups.findings[0].message
    assert groups.name(groups.count - 1) == ("2" if groups.count == 2 else "(blank)")


def test_there_may_be_nothing_to_fill_down_from():
    with pytest.raises(InputError, match="no ID above"):
        groups_of(["", "a", "b"], blank_ids="fill-down")
    with pytest.raises(InputError, match="every row"):
        groups_of([None, None], blank_ids="own")


def test_the_users_missing_words_are_blank_ids_but_their_numbers_are_not():
    table = table_of({"missing": ["Unknown", "99"]}, id=["unknown", "99", "a"])
    assert derive_dataset(table, group=("id",), blank_ids="exclude").groups.codes.tolist() == [-1, 0, 1]


def test_a_merged_cell_covers_its_rows():
    column = Column("id", pa.chunked_array([["b", None, None, "a", None]]), merged=((0, 2), (3, 4)))
    assert groups_of(column).codes.tolist() == [1, 1, 1, 0, 0]


def test_several_columns_make_one_id():
    table = table_of(centre=["1", "1", "12", "12", ""], patient=["23", "23", "3", "23", "3"])
    groups = derive_dataset(table, group=("centre", "patient"), blank_ids="exclude").groups
    assert groups.codes.tolist() == [0, 0, 2, 1, -1]
    assert (groups.name(2), groups.noun.many) == ("12 / 3", "patients")


def test_without_a_group_each_row_is_one():
    groups = derive_dataset(table_of(x=[5, 5, 5])).groups
    assert (groups.codes.tolist(), groups.noun.one, groups.name(1)) == ([0, 1, 2], "row", "3")


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.integers(-50, 10**12), min_size=1, max_size=30), st.randoms())
def test_group_order_is_free_of_row_order_and_of_type(numbers, random):
    expected = dict(zip(numbers, groups_of([str(n) for n in numbers]).codes, strict=True))
    random.shuffle(numbers)
    halves = pa.chunked_array([numbers[:3], numbers[3:]], pa.int64())
    forms = [numbers, [float(n) for n in numbers], [f"{n}.0 " for n in numbers], Column("id", halves)]
    for cells in [*forms, pa.array(numbers).dictionary_encode()]:
        assert groups_of(cells).codes.tolist() == [expected[n] for n in numbers]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text("01aAé .,'\u00a0ß", max_size=5), min_size=1, max_size=6))
def test_a_key_does_not_depend_on_the_other_cells(texts):
    together = keys_of(pa.array(texts), exact=False).to_pylist()
    assert together == [keys_of(pa.array([text]), exact=False)[0].as_py() for text in texts]


@pytest.mark.parametrize(
    ("name", "many"),
    [
        ("PolicyNum", "policies"),
        ("policy_id", "policies"),
        ("POLICYNO", "policies"),
        ("Policy holder", "policyholders"),
        ("patientID", "patients"),
        ("cust_no", "customers"),
        ("Neighborhood", "neighborhoods"),
        ("person", "people"),
        ("policy type", "groups"),
        ("id", "groups"),
        ("患者", "groups"),
        ("123", "groups"),
    ],
)
def test_the_noun_comes_from_the_name(name, many):
    assert group_noun((name,)).many == many


@pytest.mark.parametrize(
    ("names", "many"),
    [(("centre", "patient"), "patients"), (("id", "center"), "groups"), (("policy", "year"), "groups")],
)
def test_several_columns_take_a_noun_only_if_they_identify_one_such(names, many):
    assert group_noun(names).many == group_noun(names[::-1]).many == many


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["", "a" * 7, "é" * 9, "b" * 70]), st.text("ab\0é", max_size=3)), min_size=1))
def test_ranks_follow_byte_order_for_short_and_long_keys(parts):
    keys = [start + end for start, end in parts]
    ordered = sorted({key for key in keys if key}, key=str.encode)
    assert ranks_of(pa.array(keys)).tolist() == [ordered.index(key) if key else -1 for key in keys]


def test_a_rounded_number_is_seen_among_long_ids_kept_as_text():
    typed = pa.StructArray.from_arrays([pa.array([None, 1234567890123450.0])], ["number"])
    table = table_of(id=Column("id", pa.chunked_array([["1234567890123456", "1234567890123450"]]), typed))
    with pytest.raises(InputError, match=r"1234567890123450 \(row 3\)"):
        derive_dataset(replace(table, source=Source(Path("a.xlsx"), "xlsx", "", sheet="Data")), group=("id",))


def test_ids_past_a_short_floats_digits_are_refused():
    assert len(set(groups_of(pa.array([2.0**24 - 1, 7.0], pa.float32())).codes)) == 2
    with pytest.raises(InputError, match="rounded"):
        groups_of(pa.array([2.0**24 + 2, 7.0], pa.float32()))
