"""A table in an archive is read like the table itself, and a file of another kind is named."""

import bz2
import gzip
import lzma
import zipfile

import pytest

from foldstudio import InputError, make_folds
from foldstudio.files.preview import preview_file
from foldstudio.files.read import file_sha256, read_table
from foldstudio.project.project import open_project
from foldstudio.table import size_limits
from foldstudio.table.read_settings import ReadSettings
from tests.files.samples import CLEAN, DATA, HEADER, read_text, rows_of, write_workbook


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_a_compressed_table_is_read_and_copied_with_its_layout(tmp_path, suffix, module):
    text = "Claims of 2024\n\n" + CLEAN.replace(",", ";")
    path = tmp_path / f"data.csv.{suffix}"
    table = read_text(tmp_path, module.compress(text.encode()), path.name)
    assert (rows_of(table), table.source.path, table.source.sha256) == (DATA, path, file_sha256(path))
    make_folds(path, group="policy", folds=2).export(out=tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().startswith("Claims of 2024\n\npolicy;region;claim;fold\n")
    with pytest.raises(InputError, match="cut off"):
        read_text(tmp_path, path.read_bytes()[:-9], path.name)


def test_text_is_written_compressed_if_its_name_says_so(tmp_path):
    (tmp_path / "data.csv").write_text(CLEAN)
    folds = make_folds(tmp_path / "data.csv", group="policy", folds=2)
    for end in ("csv", "csv.gz"):
        folds.export(out=tmp_path / f"rows.{end}", lookup=tmp_path / f"ids.{end}")
    for name in ("rows", "ids"):
        assert gzip.decompress((tmp_path / f"{name}.csv.gz").read_bytes()) == (tmp_path / f"{name}.csv").read_bytes()


def test_the_one_table_of_a_zip_is_found_and_nothing_is_written_beside_it(tmp_path):
    book = write_workbook(tmp_path / "book.xlsx", {"Claims": [HEADER, *DATA]}).read_bytes()
    files = {"../../up.xlsx": book, "README.txt": "Hello", "__MACOSX/._up.xlsx": "?", "codebook.pdf": "%PDF-"}
    table = read_table(write_zip(tmp_path / "data.zip", files))
    assert (rows_of(table), table.source.sheet) == (DATA, "Claims")
    assert {one.name for one in tmp_path.iterdir()} == {"book.xlsx", "data.zip"}


def test_a_zip_with_several_tables_asks_which(tmp_path):
    path = write_zip(tmp_path / "data.zip", {"2023/a.csv": "x,y\n1,2\n", "2024/b.csv": CLEAN})
    with pytest.raises(InputError, match="which table") as raised:
        read_table(path)
    assert [remedy.value for remedy in raised.value.remedies] == ["2023/a.csv", "2024/b.csv"]
    assert preview_file(path, ReadSettings()).members == ("2023/a.csv", "2024/b.csv")
    assert rows_of(read_table(path, ReadSettings(member="B.csv"))) == DATA
    with pytest.raises(InputError, match="no one file called"):
        read_table(path, ReadSettings(member="c.csv"))


def test_the_size_limit_holds_for_the_unpacked_data(tmp_path, monkeypatch):
    monkeypatch.setattr(size_limits, "MOST_BYTES", 10_000)
    (tmp_path / "data.gz").write_bytes(gzip.compress(CLEAN.encode() * 1000))
    for path in (tmp_path / "data.gz", write_zip(tmp_path / "data.zip", {"a.csv": CLEAN * 1000})):
        with pytest.raises(InputError, match="unpacked, which is over the limit"):
            read_table(path)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.rds", gzip.compress(b"X\n\0\0\0\3\0\4\3\1"), '"a.rds" is an R data file'),
        ("a.RData", lzma.compress(b"RDX3\nX\n\0\0\0\3"), '"a.RData" is an R data file'),
        ("a.mdb", b"\0\1\0\0Standard Jet DB\0", "an Access database"),
        ("a.db", b"SQLite format 3\0", "an SQLite database"),
        ("a.doc", b"\xd0\xcf\x11\xe0" + bytes(600), "a Word document"),
        ("a.xml", b"<?xml version='1.0'?><rows/>", "an XML document"),
        ("a.gz", gzip.compress(gzip.compress(CLEAN.encode())), "another archive"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read_text(tmp_path, content, name)


def test_a_workbook_with_parts_in_utf16_is_read_and_copied(tmp_path):
    with zipfile.ZipFile(write_workbook(tmp_path / "book.xlsx", {"Claims": [HEADER, *DATA]})) as book:
        parts = {name: book.read(name).decode().replace("UTF-8", "UTF-16").encode("utf-16") for name in book.namelist()}
    make_folds(write_zip(tmp_path / "wide.xlsx", parts), group="policy", folds=2).export(out=tmp_path / "out.xlsx")
    assert [row[:3] for row in rows_of(read_table(tmp_path / "out.xlsx"))] == DATA


@pytest.mark.parametrize("suffix", [".gz", ".zip"])
def test_a_long_packed_table_is_read_whole_and_a_changed_byte_is_noticed(tmp_path, suffix):
    text, path = "id,n\n" + "".join(f"P{one},{one % 7}\n" for one in range(500_000)), tmp_path / f"a.csv{suffix}"
    if suffix == ".gz":
        path.write_bytes(gzip.compress(text.encode(), 1))
    else:
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr("a.csv", text)
    assert len(read_table(path)) == 500_000
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 0xFF
    path.write_bytes(content)
    with pytest.raises(InputError, match="damaged"):
        read_table(path)


def two_streams(module):
    head, _, tail = CLEAN.encode().partition(b"\n")
    middle = tail.index(b"\n") + 1
    return module.compress(head + b"\n" + tail[:middle]), module.compress(tail[middle:])


@pytest.mark.parametrize("module", [gzip, bz2, lzma])
@pytest.mark.parametrize("padding", [0, 4, 200_000])
def test_every_stream_of_a_compressed_file_is_read(tmp_path, module, padding):
    streams = [module.compress(b""), *two_streams(module), module.compress(b""), b""]
    assert rows_of(read_text(tmp_path, bytes(padding).join(streams), "data.csv")) == DATA


@pytest.mark.parametrize("module", [gzip, bz2, lzma])
def test_no_damage_to_a_later_stream_loses_rows(tmp_path, module):
    first, second = two_streams(module)
    cut = [second[:size] for size in range(1, len(second))]
    changed = [second[:at] + bytes([byte ^ 0xFF]) + second[at + 1 :] for at, byte in enumerate(second)]
    for later in (*cut, *changed, bytes(8) + second[8:]):
        try:
            table = read_text(tmp_path, first + later, "data.csv")
        except InputError as error:
            assert "damaged" in error.message
        else:
            assert rows_of(table) == DATA


@pytest.mark.parametrize("module", [bz2, lzma])
def test_a_stream_that_unpacks_to_many_pieces_is_read_whole(tmp_path, module):
    rows = module.compress((b"P1," + b"x" * 996 + b"\n") * 5_000)
    assert len(read_text(tmp_path, module.compress(b"id,note\n") + rows * 2, "data.csv")) == 10_000


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize("member", [None, "a.csv", "A.CSV"])
def test_a_name_that_two_files_of_a_zip_have_is_refused(tmp_path, member):
    path = write_zip(tmp_path / "data.zip", {"a.csv": "x,y\n1,2\n"})
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("a.csv", CLEAN)
    with pytest.raises(InputError, match="more than one file with the same name") as raised:
        read_table(path, ReadSettings(member=member))
    assert rows_of(read_table(path, ReadSettings(member=raised.value.remedies[0].value))) == DATA


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_a_project_that_was_saved_of_the_last_file_with_a_name_still_opens(tmp_path, monkeypatch):
    path = write_zip(tmp_path / "data.zip", {"a.csv": "x,y\n1,2\n"})
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("a.csv", CLEAN)
    with monkeypatch.context() as as_in_2_0_0:
        as_in_2_0_0.setattr("foldstudio.files.table_file.is_repeated", lambda *_: False)
        make_folds(path, group="policy", folds=2).export(project=tmp_path / "a.foldstudio")
    assert rows_of(open_project(tmp_path / "a.foldstudio").table) == DATA


@pytest.mark.parametrize(("method", "name"), [(9, "Deflate64"), (98, "PPMd"), (77, "ZIP method 77")])
def test_a_way_of_packing_that_cannot_be_read_is_named(tmp_path, method, name):
    content = bytearray(write_zip(tmp_path / "data.zip", {"a.csv": CLEAN}).read_bytes())
    content[8] = content[content.index(b"PK\1\2") + 10] = method
    with pytest.raises(InputError, match=f"packed with {name}, which cannot be read. Unpack"):
        read_text(tmp_path, bytes(content), "data.zip")
