"""A cell far from the data is refused from the file's records, before calamine sees the file."""

import struct
import zipfile

import pytest

from foldstudio.base.errors import InputError
from foldstudio.files.read import read_table
from foldstudio.files.workbook.binary_sheets import xls_extents
from tests.files.workbook.test_read import SAVED, ods_cell, ods_row, write_ods


def test_xls(tmp_path):
    content = (SAVED / "merged.xls").read_bytes()
    assert [reach.area.reference() for reach in xls_extents(content)] == ["A1:C5"]
    last_text = b"\xfd\0\x0a\0" + struct.pack("<HH", 4, 1)
    (tmp_path / "far.xls").write_bytes(content.replace(last_text, last_text[:4] + struct.pack("<HH", 65_535, 255)))
    with pytest.raises(InputError, match="spans A1:IV65536"):
        read_table(tmp_path / "far.xls")


def test_xlsb(tmp_path):
    def number_at(row, column):
        return struct.pack("<BBI13x", 0, 17, row) + struct.pack("<BBIId", 5, 16, column, 0, 1.5)

    with zipfile.ZipFile(tmp_path / "far.xlsb", "w") as archive:
        archive.writestr("xl/workbook.bin", b"")
        archive.writestr("xl/worksheets/sheet1.bin", b"\x81\x01\0" + number_at(0, 0) + number_at(999_999, 25))
    with pytest.raises(InputError, match="spans A1:Z1000000"):
        read_table(tmp_path / "far.xlsb")


def test_ods_with_a_cell_far_to_the_right(tmp_path):
    far = ods_row(ods_cell(1), '<table:table-cell table:number-columns-repeated="16382"/>', ods_cell(2))
    with pytest.raises(InputError, match="spans A1:XFD501"):
        read_table(write_ods(tmp_path / "far.ods", [far, *[ods_row(ods_cell(1))] * 500]))
