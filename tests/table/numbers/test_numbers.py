"""Numbers as people type them read as the clean ones do, or get a message that names the doubt."""

from decimal import Decimal

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foldstudio.base.errors import InputError
from foldstudio.table.numbers.column import read_numbers
from foldstudio.table.numbers.decimal_mark import decimal_mark
from foldstudio.table.table import Column
from tests.table.builders import codes_of, offered, table_of


def values_of(cells, read_settings=None, delimiter=None, **others):
    values = read_numbers(table_of(read_settings, delimiter, x=cells, **others), "x").values
    return [None if np.isnan(value) else value for value in values.tolist()]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,5", 1.5),
        ("0,125", 0.125),
        ("1234,567", 1234.567),
        ("1,234.50", 1234.5),
        ("1.234,50 €", 1234.5),
        ("1\u202f234,5", 1234.5),
        ("CHF 1’234.50", 1234.5),
        ("1,234,567", 1234567),
        ("12,34,567", 1234567),
        ("-$5.25", -5.25),
        ("$-5.25", -5.25),
        ("R$ 5,25", 5.25),
        ("12,50 Kč", 12.5),
        ("($1,200.00)", -1200),
        ("$ (12.00)", -12),
        (" $ -   ", 0),
        ("300-", -300),
        ("−4", -4),
        ("+4", 4),
        ("'4", 4),
        ("12.3%", 0.123),
        ("(7,1 %)", -0.071),
        ("1,5E+03", 1500),
        (".5", 0.5),
        ("5.", 5),
    ],
)
def test_spellings_of_a_number(text, value):
    assert values_of([text, "7", "N/A"]) == [value, 7, None]


@pytest.mark.parametrize("word", ["", " ", None, "NA", "n/a", ".", "#DIV/0!", "#N/A", "NaN", "NULL"])
def test_words_for_missing(word):
    assert values_of(["1.5", word]) == [1.5, None]


@pytest.mark.parametrize("word", ["pending", "-", "1,2,3", "1.2.3", "<5", "12 34", "(-5)", "1e3%", "0x10", "$", "A12"])
def test_other_words_are_an_error_that_names_the_rows(word):
    with pytest.raises(InputError, match="row 3") as raised:
        values_of(["1.5", word, "2"])
    assert offered(raised.value) == [("missing", (word,))]
    assert values_of(["1.5", word, "2"], {"missing": word}) == [1.5, None, 2]


@pytest.mark.parametrize("cells", [["1", "inf"], [1, np.inf], ["1", "1e999"], ["1,5", "1e999"]])
def test_infinity_is_refused(cells):
    with pytest.raises(InputError, match="row 3"):
        values_of(cells)


def test_a_column_of_numbers_whose_squares_are_all_zero_is_refused():
    with pytest.raises(InputError, match='"x" are all too small'):
        values_of([0, 1e-170, -3e-170])
    assert values_of([0, 1e-170, 1]) == [0, 1e-170, 1]


@pytest.mark.parametrize("cells", [[-999, 2], ["-999.0", "2"], ["-999,0", "2"]])
def test_a_number_may_stand_for_missing(cells):
    assert values_of(cells, {"missing": "-999"}) == [None, 2]


@pytest.mark.parametrize(
    ("cells", "delimiter", "other", "first"),
    [
        (["1.234", "950"], ",", ["a", "b"], 1.234),
        (["1,234", "950"], ",", ["a", "b"], 1234),
        (["1,234", "2,500"], ";", ["a", "b"], 1.234),
        (["1.234", "2.500"], "\t", ["a", "b"], 1.234),
        (["1.234", "950"], ";", ["1,5", "2"], 1234),
        (["1.234", "950"], ";", ["1.5", "2"], 1.234),
        (["1,234", "950"], ",", ["1,5", "2"], 1.234),
        (["1.234", "1.234.567"], ",", ["a", "b"], 1234),
        (["1,234", "0,5"], "\t", ["1.5", "2"], 1.234),
        (["$1,234", "$950"], "\t", ["a", "b"], 1234),
    ],
)
def test_evidence_settles_a_doubtful_mark(cells, delimiter, other, first):
    assert values_of(cells, None, delimiter, other=other)[0] == first


@pytest.mark.parametrize(
    ("cells", "delimiter"),
    [
        (["1.234", "950"], ";"),
        (["1,234", "950"], ";"),
        (["1,234", "950"], "\t"),
        (["1,234", "1.234"], ","),
        (["1,234", "1.5", "2,5"], ","),
    ],
)
def test_a_mark_that_nothing_settles_is_asked_about(cells, delimiter):
    with pytest.raises(InputError, match="decimal mark or a thousands mark") as raised:
        values_of(cells, None, delimiter)
    assert offered(raised.value) == [("decimal", "."), ("decimal", ",")]


def test_the_users_mark_overrules():
    assert values_of(["1.234", "950"], {"decimal": ","}, ",") == [1234, 950]
    with pytest.raises(InputError, match="with a decimal comma"):
        values_of(["1.5"], {"decimal": ","})


def test_a_comma_read_by_the_separator_alone_is_told():
    assert codes_of(read_numbers(table_of(None, ",", x=["1,234", "5"]), "x").findings) == ["decimal-mark"]


def test_a_late_comma_is_not_missed():
    cells = ["1"] * 5000
    cells[1000] = "2,5"
    assert values_of(cells)[1000] == 2.5


def test_typed_cells_among_text_need_no_parsing():
    typed = pa.StructArray.from_arrays([pa.array([1.234, None, None])], ["number"])
    assert values_of(Column("x", pa.chunked_array([["1.234", "2,5", "NA"]]), typed)) == [1.234, 2.5, None]


def test_typed_columns():
    assert values_of([Decimal("0.07"), None]) == [0.07, None]
    assert values_of([True, False]) == values_of(["TRUE", "false"]) == [1, 0]
    assert values_of(pa.array([0.1], pa.float32())) == [np.float32(0.1)]


def test_the_tables_mark():
    assert decimal_mark(table_of(a=["1,5", "2"], day=["1.2.2020", "3.4.2020"], note=["v1.2", "x"])) == ","
    assert decimal_mark(table_of(a=["1", "2"])) is None


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.integers(-(10**11), 10**11), min_size=1, max_size=8), st.sampled_from([",.", ".,", " ,", "'."]))
def test_any_style_gives_the_clean_numbers_exactly(cents, marks):
    typed = [f"{Decimal(abs(one)) / 100:,.2f}".translate(str.maketrans(",.", marks)) for one in cents]
    typed = [f"({text} €)" if one < 0 else f"€{text}" for one, text in zip(cents, typed, strict=True)]
    assert values_of(typed) == [float(Decimal(one) / 100) for one in cents]
