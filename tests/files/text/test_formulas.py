import pyarrow as pa
import pytest

from foldstudio.files.text.write_new import FIRST_BYTES, runs_as_formula


@pytest.mark.parametrize(
    "text",
    ["=1+1", "=5", "@SUM(A1)", "+A1", "-A1", "-1+2", "+1-555-0100", "-5 kg", "\t=A1", "\r\n-A1", "-1\n+A1"],
)
def test_formulas(text):
    assert runs_as_formula(pa.array([text])).to_pylist() == [True]
    assert text.encode()[0] in FIRST_BYTES


@pytest.mark.parametrize(
    "text",
    [
        "-5",
        "-1,5",
        "+3",
        "-.5",
        "-1 234,5",
        "-1'234.5",
        "-1e-5",
        "-5%",
        "-$5",
        "-5\xa0€",
        "-Inf",
        "-",
        "+",
        "--",
    ],
)
def test_numbers_and_signs_are_left_alone(text):
    assert runs_as_formula(pa.array([text])).to_pylist() == [False]


def test_other_text_is_left_alone():
    assert runs_as_formula(pa.array(["a=b", "'=A1", "\tnote", "", None, "=A1"])).true_count == 1
