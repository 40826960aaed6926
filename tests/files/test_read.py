import hashlib
import subprocess
import sys
import zipfile
from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from foldstudio.base.errors import InputError
from foldstudio.files.preview import preview_file
from foldstudio.files.read import file_sha256, read_table
from foldstudio.table import size_limits as limits
from foldstudio.table.read_settings import ReadSettings
from tests.files.samples import CLEAN, DATA, HEADER, findings_of, read_text, rows_of, write_workbook


@pytest.fixture(params=["csv", "xlsx", "parquet"])
def path(request, tmp_path):
    path = tmp_path / f"data.{request.param}"
    if request.param == "csv":
        path.write_text(CLEAN)
    elif request.param == "xlsx":
        write_workbook(path, {"Data": [HEADER, *DATA]})
    else:
        pq.write_table(pa.table(list(zip(*DATA, strict=True)), names=HEADER), path)
    return path


def test_each_format_gives_the_table_and_its_hash(path):
    table = read_table(path)
    assert (list(table.names), rows_of(table), table.source.format) == (HEADER, DATA, path.suffix[1:])
    assert table.source.sha256 == file_sha256(path) == hashlib.sha256(path.read_bytes()).hexdigest()


def test_a_misnamed_file_is_read_as_what_it_is(path):
    table = read_table(path.rename(path.with_suffix(".xls")))
    assert (rows_of(table), table.source.format) == (DATA, path.suffix[1:])
    assert "misnamed-file" in findings_of(table)


def test_a_truncated_file(path):
    path.write_bytes(path.read_bytes()[:-7])
    with pytest.raises(InputError, match="cut off"):
        read_table(path)


@pytest.mark.parametrize(("limit", "message"), [("MOST_ROWS", "more rows"), ("MOST_BYTES", "on disk")])
def test_limits(path, monkeypatch, limit, message):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(InputError, match=message):
        read_table(path)


def test_the_unpacked_size_counts(tmp_path, monkeypatch):
    path = write_workbook(tmp_path / "data.xlsx", {"Data": DATA * 100})
    monkeypatch.setattr(limits, "MOST_BYTES", path.stat().st_size)
    with pytest.raises(InputError, match="unpacked"):
        read_table(path)


def test_a_missing_file_and_a_folder(tmp_path):
    for read in (read_table, file_sha256):
        with pytest.raises(InputError, match="There is no file"):
            read(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="is a folder"):
        read_table(tmp_path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"%PDF-1.7\n", "a PDF document"),
        (b"\n<html><p>Sign in", "a web page"),
        (b"Rar!\x1a", "a compressed archive"),
        (b"\0" * 600, "damaged"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + b"\0" * 600, "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_that_hold_no_table(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_text(tmp_path, content, "data.xlsx")


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"README.txt": CLEAN}, "a ZIP archive with no table"),
        (
            {
                "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
                "content.xml": "?",
                "META-INF/manifest.xml": "<manifest:file-entry><manifest:encryption-data/>",
            },
            "password",
        ),
    ],
)
def test_archives_that_hold_no_table(tmp_path, parts, message):
    with zipfile.ZipFile(tmp_path / "data.ods", "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    with pytest.raises(InputError, match=message):
        read_table(tmp_path / "data.ods")


def test_a_setting_that_the_format_has_no_use_for(tmp_path):
    with pytest.raises(InputError, match="has no sheet to choose"):
        read_text(tmp_path, CLEAN, sheet="Claims")


def test_text_loads_no_other_formats_library(tmp_path):
    (tmp_path / "data.csv").write_text(CLEAN)
    code = (
        "import sys; from foldstudio.files.read import read_table; read_table('data.csv');"
        "print({'python_calamine', 'pyarrow.parquet', 'charset_normalizer'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).strip() == "set()"


def test_a_preview_of_each_format(path):
    preview = preview_file(path, ReadSettings())
    assert [(list(row.cells), row.role) for row in preview.rows] == [
        (HEADER, "header"),
        *((row, "data") for row in DATA),
    ]
    assert ("delimiter" in preview.settable) == (path.suffix == ".csv")


def test_a_preview_shows_both_ends(tmp_path):
    (tmp_path / "data.csv").write_text("Title\n" + CLEAN + "P9,east,1\n" * 100 + "Source: us\n")
    rows = preview_file(tmp_path / "data.csv", ReadSettings()).rows
    assert [row.number for row in rows] == [*range(1, 51), *range(98, 108)]
    assert [row.role for row in rows[:3] + rows[-2:]] == ["set aside", "header", "data", "data", "set aside"]


def test_a_preview_of_a_large_file_reads_only_its_start(tmp_path, monkeypatch):
    monkeypatch.setattr("foldstudio.files.preview._MOST_BYTES_READ_WHOLE", 100)
    monkeypatch.setattr("foldstudio.files.text.decoding.PIECE_BYTES", 1000)
    (tmp_path / "data.csv").write_text(CLEAN + "P9,east,1\n" * 500 + '"unclosed')
    preview = preview_file(tmp_path / "data.csv", ReadSettings())
    assert (preview.is_whole, preview.error, len(preview.rows), list(preview.table.names)) == (False, None, 50, HEADER)


@pytest.mark.parametrize(
    ("start", "row", "told"),
    [
        ("id   area   n\n" + "P1   east   1\n" * 30 + "P2          2\n", "P9   east   1\n", "lined up with spaces"),
        (CLEAN + 'P5,"east,1\nP6,west,2\nP7,east",3\n', "P9,east,1\n", "stray-quotes"),
        ('"id" "n"\n' + "".join(f'"{n}" "P{n}" 1\n' for n in range(1, 200)), '"200" "P9" 1\n', "short_row=1"),
    ],
    ids=["gap among aligned columns", "stray quotes", "header without its first cell"],
)
def test_a_preview_of_a_large_file_agrees_with_the_full_read(tmp_path, monkeypatch, start, row, told):
    def seen():
        preview = preview_file(path, ReadSettings())
        findings = preview.table and preview.table.findings
        return str(preview.error), findings, replace(preview.source, sha256=""), preview.rows[:30]

    path = tmp_path / "data.txt"
    path.write_text(start + row * (1 if len(start) > 1000 else 200))
    whole = seen()
    monkeypatch.setattr("foldstudio.files.preview._MOST_BYTES_READ_WHOLE", 100)
    monkeypatch.setattr("foldstudio.files.text.decoding.PIECE_BYTES", 1000)
    assert not preview_file(path, ReadSettings()).is_whole
    assert told in str(whole)
    assert seen() == whole


@pytest.mark.parametrize("fault", ["P4,a,b,c\n", 'P4,"a\n'])
def test_a_preview_of_a_file_that_cannot_be_read(tmp_path, fault):
    (tmp_path / "data.csv").write_text(CLEAN + fault)
    preview = preview_file(tmp_path / "data.csv", ReadSettings())
    assert "ow 6" in preview.error.message
    assert preview.rows[5].cells[0].startswith("P4")


def test_a_preview_lists_the_sheets_when_the_one_asked_for_is_absent(tmp_path):
    preview = preview_file(write_workbook(tmp_path / "data.xlsx", {"Data": DATA}), ReadSettings(sheet="Other"))
    assert (preview.source.sheets, preview.table) == (("Data",), None)
