"""Marks within the text of cells are not taken for the separator."""

import pytest

from foldstudio import InputError, read_table


@pytest.mark.parametrize(
    ("header", "rows", "names"),
    [
        ("name", ["Ann Lee", "Bo Park"], ["name"]),
        ("Full name", ["Ann Lee", "Bo van Dam"], ["Full name"]),
        ("Full Name", ["Ann Lee", "Bo Park"], ["Full Name"]),
        ("name sex", ["Ann f", "Bo m"], ["name", "sex"]),
        ("Patient ID", ["P1", "P2"], ["Patient ID"]),
        ("policy", ["P 1", "P 2"], ["policy"]),
        ("when", ["2020-01-01 10:00", "2020-01-02 11:00"], ["when"]),
        ("id,tags", ["1,a|b|c|d", "2,e|f|g|h"], ["id", "tags"]),
        ("id\tcodes", ["1\ta;b;c;d", "2\te;f;g;h"], ["id", "codes"]),
        ("id y", ["a 1", "b 2"], ["id", "y"]),
        ("Claims\nid y", ["a 1", "b 2"], ["id", "y"]),
    ],
)
def test_only_a_separator_makes_columns(tmp_path, header, rows, names):
    path = tmp_path / "table.txt"
    path.write_text("\n".join([header, *rows * 10, ""]))
    table = read_table(path)
    assert (list(table.names), len(table)) == (names, 20)


def test_lined_up_columns_under_a_solid_rule_are_refused_with_the_cause(tmp_path):
    rows = [f"P{n}    {name:<12} {n}0" for n, name in enumerate(["Ann Lee", "Bo", "Cy van Dam", "Di", "Ed Wu"])]
    (tmp_path / "list.rpt").write_text("\n".join(["ID    Name         Paid", "-" * 23, *rows, ""]))
    with pytest.raises(InputError, match="Nothing marks where its lined-up columns end"):
        read_table(tmp_path / "list.rpt")
