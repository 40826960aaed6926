"""Each format in the registry does what it declares."""

import subprocess
import sys

import pyarrow as pa
import pytest

from foldstudio.files.formats import FORMAT_BY_NAME, FORMAT_BY_SUFFIX, FORMATS, NEW_FILE_SUFFIXES, OFFERED_SUFFIXES
from foldstudio.files.read import read_table
from foldstudio.files.writing.new_file import write_new_file
from foldstudio.files.writing.new_table import NewTable
from foldstudio.table.table import Column
from tests.files.samples import rows_of


def test_no_two_formats_share_a_name_or_a_suffix():
    assert len(FORMAT_BY_NAME) == len(FORMATS)
    assert len(FORMAT_BY_SUFFIX) == sum(len(format.suffixes) for format in FORMATS)


@pytest.mark.parametrize("format", FORMATS, ids=FORMAT_BY_NAME)
def test_a_format_has_exactly_one_reader(format):
    assert [format.read_grid, format.read_table, format.open_member].count(None) == 2


def test_the_export_dialog_offers_the_most_used_first():
    assert OFFERED_SUFFIXES == (".csv", ".xlsx", ".tsv", ".parquet", ".sav", ".dta", ".xpt")


@pytest.mark.parametrize("suffix", NEW_FILE_SUFFIXES)
def test_what_a_format_writes_is_recognised_without_its_suffix_and_read_back(tmp_path, suffix):
    columns = Column("id", pa.chunked_array([["P1", "P2"]])), Column("paid", pa.chunked_array([[3, 5]]))
    with (tmp_path / "data").open("wb") as stream:
        write_new_file(stream, suffix, NewTable(("id", "paid"), columns), exact_text=False)
    table, format = read_table(tmp_path / "data"), FORMAT_BY_SUFFIX[suffix]
    assert rows_of(table) == [["P1", "3"], ["P2", "5"]]
    assert (table.source.format, table.source.has_layout) == (format.name, format.has_layout)


def test_the_registry_loads_no_heavy_library():
    heavy = {"numpy", "pyarrow", "python_calamine", "lxml", "pyreadstat"}
    code = f"import sys, foldstudio.files.formats; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
