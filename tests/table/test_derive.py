"""Outcomes, classes and exposure."""

import numpy as np
import pytest

from foldstudio.base.errors import InputError
from foldstudio.base.variables import Classes, Numbers
from foldstudio.table.derive import derive_dataset
from tests.table.builders import codes_of, offered, table_of


def derived(cells, **options):
    return derive_dataset(table_of(y=cells), outcome="y", **options)


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["a", "b", "c"], Classes),
        (["0", "1", "1.0", "NA"], Classes),
        ([True, False], Classes),
        (["0", "1", "2", "3+", "3+"], Classes),
        (["0", "1", "2"], Numbers),
        (["$5.00", "$6.00", "(7.00)"], Numbers),
        ([0] * 1000 + [2] + [1] * 4000, Numbers),
    ],
)
def test_text_or_two_values_are_classes(cells, kind):
    assert isinstance(derived(cells).outcome, kind)


@pytest.mark.parametrize("numbers", [range(300), [1, 2, 3], [0, 1] * 20])
def test_a_few_words_among_numbers_are_an_error(numbers):
    with pytest.raises(InputError, match='"pending" in row 2') as raised:
        derived(["pending", *map(str, numbers)])
    assert offered(raised.value) == [("missing", ("pending",)), ("outcome_kind", "class")]


def test_classes_match_whatever_their_case_and_spaces():
    outcome = derived(["yes ", "No", "Yes", "Yes", " NO", "", "None"]).outcome
    assert outcome.labels == ("NO", "None", "Yes")
    assert outcome.codes.tolist() == [2, 0, 2, 2, 0, -1, 1]


@pytest.mark.parametrize("cells", [["10", "2", "2.0", "0,5"], ["$1,000", "$20", "$20", "$3"], [10, 2, 2, 0.5]])
def test_numbers_as_classes_are_in_numeric_order(cells):
    assert derived(cells, outcome_kind="class").outcome.codes.tolist() == [2, 1, 1, 0]


def test_the_limit_on_classes():
    assert len(derived([f"c{n}" for n in range(100)]).outcome.labels) == 100
    with pytest.raises(InputError, match="101 different values, and the limit is 100"):
        derived([f"c{n}" for n in range(101)])


@pytest.mark.parametrize(
    ("cells", "wanted", "positive"),
    [
        ([1, 1, 0], None, "1"),
        ([True, True, False], None, "TRUE"),
        (["YES", "YES", "no"], None, "YES"),
        (["alive", "dead", "dead"], None, "alive"),
        (["alive", "dead", "dead"], " Dead", "dead"),
        ([1.0, 1.0, 0.0], "0.0", "0"),
    ],
)
def test_the_positive_class(cells, wanted, positive):
    data = derived(cells, positive=(wanted,) if wanted else ())
    assert data.outcome.labels[data.positive] == positive


@pytest.mark.parametrize("cells", [["a", "b"], ["a", "b", "c"], ["z", "z"], [1, 2, 3]])
def test_a_positive_class_that_cannot_be_is_refused(cells):
    with pytest.raises(InputError, match="class"):
        derived(cells, positive=("z",))


def test_a_total_becomes_a_rate_and_unusable_rows_are_named():
    table = table_of(y=[4, 3, 5, None, 1, 2], years=[2, 0.5, 0, 1, None, -1])
    data = derive_dataset(table, outcome="y", weight="years")
    np.testing.assert_array_equal(data.outcome.values, [2, 6, *[np.nan] * 4])
    assert data.exposure.tolist() == [2, 0.5, 0, 1, 0, 0]
    assert codes_of(data.findings) == ["unusable-exposure", "missing-outcome"]
    assert "rows 4, 6 and 7" in data.findings[0].message
    assert derive_dataset(table, outcome="y", weight="years", outcome_is="rate").outcome.values[0] == 4


def test_an_excluded_row_is_missing_but_gets_no_finding_for_it():
    table = table_of(id=["a", "b", ""], y=["x", "y", "z"], size=[1, 2, 3])
    data = derive_dataset(table, group=("id",), blank_ids="exclude", outcome="Y", balance=("size",))
    assert (data.outcome.name, data.outcome.labels) == ("y", ("x", "y"))
    assert data.balanced[0].known.tolist() == [True, True, False]
    assert codes_of(data.findings) == ["rows-set-aside"]


@pytest.mark.parametrize("use", ["outcome", "weight", "time"])
@pytest.mark.parametrize("cells", [["", "NA"], [None, None], [np.nan, np.nan]])
def test_an_empty_column_is_refused(use, cells):
    with pytest.raises(InputError, match="in any row"):
        derive_dataset(table_of(x=cells), **{use: "x"})


def test_a_changed_setting_does_not_parse_again():
    table = table_of(id=["a", "b", "c"], y=["1", "2", "3"])
    first, second = (derive_dataset(table, group=("id",), outcome="y") for _ in range(2))
    assert first.groups is second.groups
    assert first.outcome is second.outcome
