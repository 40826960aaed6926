import pytest

from foldstudio.files.read import read_table
from foldstudio.study.cells_in_use import cell_hashes
from foldstudio.table.read_settings import ReadSettings
from tests.files.samples import write_workbook

FULL = [1037.540763628135, 187.9845646614515, -270.7003276961295, 0.1234567890123452]


@pytest.mark.parametrize(
    ("saved", "is_same"),
    [
        # As LibreOffice saves them, and as C's %.15g does.
        ([1037.54076362814, 187.984564661452, -270.70032769613, 0.123456789012345], True),
        ([float(f"{number:.15g}") for number in FULL], True),
        ([1037.54076362815, 187.984564661452, -270.70032769613, 0.123456789012345], False),
    ],
)
def test_numbers_are_the_same_however_their_16th_digit_is_rounded(tmp_path, saved, is_same):
    def hashes(name, numbers):
        rows = [["id", "y"], *([f"P{n}", number] for n, number in enumerate(numbers))]
        return set(cell_hashes(read_table(write_workbook(tmp_path / name, {"Data": rows}), ReadSettings()), "y"))

    assert bool(hashes("first.xlsx", FULL) & hashes("again.xlsx", saved)) == is_same
