import codecs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foldstudio.files.text import add_columns as add_columns
from tests.files.writing.copies import labelled_copy

RAW_CELLS = st.sampled_from(["", "é", "-1.5", " x ", '5" pipe', '"a;b,c\t"', '"x\r\ny"', '"say ""hi"""', '""', "'"])
FORMS = [("utf-8", ""), ("utf-8", "\ufeff"), ("utf-16-le", "\ufeff"), ("utf-16-be", "\ufeff"), ("cp1252", "")]


@pytest.fixture(scope="module")
def copy_of(tmp_path_factory):
    path = tmp_path_factory.mktemp("text") / "data.csv"

    def copy(content, **options):
        path.write_bytes(content)
        return labelled_copy(path, **options)

    return copy


@settings(derandomize=True, max_examples=120, deadline=None)
@given(
    rows=st.lists(st.tuples(RAW_CELLS, RAW_CELLS), min_size=1, max_size=6),
    delimiter=st.sampled_from(",;\t|"),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    form=st.sampled_from(FORMS),
    is_ended=st.booleans(),
    block=st.sampled_from([7, 64, 4096]),
)
def test_the_copy_is_the_file_byte_for_byte_plus_the_column(copy_of, rows, delimiter, line_end, form, is_ended, block):
    def file(lines):
        return (form[1] + line_end.join(lines) + line_end * is_ended).encode(form[0])

    lines = [delimiter.join(cells) for cells in [('"id"', "é", "b"), *((f"P{i}", *row) for i, row in enumerate(rows))]]
    labelled = [line + delimiter + label for line, label in zip(lines, ["fold", *["1", "2", "test"] * 2], strict=False)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(add_columns, "_BLOCK_BYTES", block)
        assert copy_of(file(lines), delimiter=delimiter, header_row=1, last_row=len(lines)) == file(labelled)


@pytest.mark.parametrize(
    ("before", "after", "options"),
    [
        ("sep=;\nid;x\nA;1,5\nB;2\n", "sep=;\nid;x;fold\nA;1,5;1\nB;2;2\n", {}),
        (
            "Claims,\n\nid,x\nA,1\n\nB,2\nTotal,3\n\nSource: us\n",
            "Claims,\n\nid,x,fold\nA,1,1\n\nB,2,2\nTotal,3\n\nSource: us\n",
            {"last_row": 6},
        ),
        ("id,x,y\nA\nB,1,2\n", "id,x,y,fold\nA,,,1\nB,1,2,2\n", {"header_row": 1, "delimiter": ","}),
        (",id,x,\n,A,1,\n,B,2,\n", ",id,x,fold,\n,A,1,1,\n,B,2,2,\n", {}),
        ("id,x,,\nA,1,,note\nB,2,,\n", "id,x,fold,,\nA,1,1,,note\nB,2,2,,\n", {}),
        ("A,1\nB,2", "A,1,1\nB,2,2", {"header_row": 0}),
        ("id\r\nA\nB\r\n", "id,fold\r\nA,1\nB,2\r\n", {}),
        ("id,x\nA,1\nB,2\n", "id,x,s_1,s_2\nA,1,,\nB,2,test,test\n", {"names": ("s_1", "s_2"), "codes": [-1, 2]}),
        ("id_x\nA_1\n", 'id_x_"s_1"\nA_1_1\n', {"names": ("s_1",), "delimiter": "_"}),
    ],
    ids=["sep", "titles", "short", "margins", "side note", "no header", "one column", "several", "quoted name"],
)
def test_only_the_rows_of_the_table_change(copy_of, before, after, options):
    assert copy_of(before.encode(), **options).decode() == after


def test_blanks_are_filled_and_nothing_else_changes(copy_of):
    before = b'id,x,fold\nA,1," 1"\nB,2,""\nC\nD,4,NA\nE,5,\nF\n'
    after = b'id,x,fold\nA,1," 1"\nB,2,2\nC,,1\nD,4,test\nE,5,2\nF\n'
    assert copy_of(before, codes=[-1, 1, 0, 2, 1, -1], header_row=1) == after


def test_formulas_get_an_apostrophe_inside_their_quotes(copy_of):
    before = codecs.BOM_UTF8 + b'=id;x\nA;"=1;2"\nB;-1,5\n@C;"-"\n'
    assert copy_of(before, header_row=1) == codecs.BOM_UTF8 + b'\'=id;x;fold\nA;"\'=1;2";1\nB;-1,5;2\n\'@C;"-";test\n'
    assert b"'" not in copy_of(before, header_row=1, exact=True)


def test_a_separator_byte_within_a_character_is_no_separator(copy_of):
    before, after = ("id|x\nポ|1\nB|2\n".encode("shift_jis"), "id|x|fold\nポ|1|1\nB|2|2\n".encode("shift_jis"))
    assert copy_of(before, encoding="shift_jis") == after
