"""Texts are read in their file's encoding, a cut one spoils no other, and a copy keeps their bytes."""

import struct

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from foldstudio import InputError
from foldstudio.files.read import read_table
from foldstudio.files.writing.add_columns import write_labelled_copy
from foldstudio.files.writing.new_table import LabelColumn
from foldstudio.table.read_settings import ReadSettings
from tests.files.statistical.sas_files import write_sas7bdat
from tests.files.statistical.test_statistical import IDS, cells, exported

# pandas 2 writes invalid files when long texts are big-endian.
BYTE_ORDERS = ("little",) if pd.__version__.startswith("2.") else ("little", "big")
KINDS = {
    "114.dta": lambda frame, path, label: frame.to_stata(path, version=114, variable_labels=label),
    "118.dta": lambda frame, path, label: frame.to_stata(path, version=118, variable_labels=label),
    **{
        f"long_{version}_{order}.dta": lambda frame, path, label, version=version, order=order: frame.to_stata(
            path, version=version, byteorder=order, convert_strl=["town"], variable_labels=label
        )
        for version in (117, 118, 119)
        for order in BYTE_ORDERS
    },
    "a.xpt": lambda frame, path, label: pyreadstat.write_xport(frame, path, column_labels=label),
    "a.sav": lambda frame, path, label: pyreadstat.write_sav(frame, path, column_labels=label),
    "long.sav": lambda frame, path, label: pyreadstat.write_sav(
        frame.assign(town=[*frame["town"][:-1], "x" * 300]), path, column_labels=label
    ),
}
UNSTATED = [kind for kind in KINDS if not kind.endswith(".sav")]


def with_bytes(tmp_path, kind, texts):
    """Writes a file whose column `town` holds these bytes in turn, and has the first as its label."""
    stand_ins = [letter * len(text) for letter, text in zip("QWZJ", texts, strict=False)]
    frame = pd.DataFrame({"id": IDS, "town": (stand_ins * len(IDS))[: len(IDS)]})
    KINDS[kind](frame, path := tmp_path / kind, {"town": stand_ins[0]})
    content = path.read_bytes()
    for stand_in, text in zip(stand_ins, texts, strict=True):
        content = content.replace(stand_in.encode(), text)
    path.write_bytes(content)
    return path


def assert_read_and_copied(path, texts, **settings):
    copy = exported(path, f"out{path.suffix}", **settings)
    for one in (path, copy):
        table = read_table(one, ReadSettings(**settings))
        assert cells(table, "town")[: len(texts)] == texts
        assert table.column("town").description == texts[0]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("stored", "texts"),
    [
        ([b"Saint-P\xc3", "Zürich".encode(), b"Bern"], ["Saint-P", "Zürich", "Bern"]),
        ([b"Saint-P\xc3", b"Bern"], ["Saint-P", "Bern"]),
        (["東京都".encode()[:8], "大阪府".encode()[:7], "ab😀".encode()[:5]], ["東京", "大阪", "ab"]),
    ],
)
def test_half_a_last_character_is_dropped(tmp_path, kind, stored, texts):
    assert_read_and_copied(with_bytes(tmp_path, kind, stored), texts)


@pytest.mark.parametrize("kind", UNSTATED)
@pytest.mark.parametrize("texts", [["Validé", "Refusé"], ["Zürich", "José", "Bern"]], ids=str)
def test_western_text_keeps_its_last_letter(tmp_path, kind, texts):
    path = with_bytes(tmp_path, kind, [one.encode("cp1252") for one in texts])
    assert_read_and_copied(path, texts)
    assert [one.code for one in read_table(path).findings] == ["encoding-assumed"]


def test_one_name_in_two_encodings_is_one_text(tmp_path):
    path = with_bytes(tmp_path, "118.dta", [b"Z\xfcrich", b"Z\xc3\xbcrich", b"Valid\xe9"])
    assert_read_and_copied(path, ["Zürich", "Zürich", "Validé"])


def test_a_text_that_was_cut_at_its_start_spoils_no_other(tmp_path):
    path = with_bytes(tmp_path, "a.sav", [b"Z\xc3\xbcrich", b"\xbcrich"])
    assert_read_and_copied(path, ["Zürich", "\ufffdrich"])


@pytest.mark.parametrize("kind", ["114.dta", "long_117_little.dta", "a.xpt", "a.sav"])
@pytest.mark.parametrize(("encoding", "text"), [("mac-roman", "Genève"), ("euc_kr", "서울시"), ("cp1251", "Москва")])
def test_a_given_encoding_is_used(tmp_path, kind, encoding, text):
    assert_read_and_copied(with_bytes(tmp_path, kind, [text.encode(encoding)]), [text], encoding=encoding)


def test_a_file_that_is_not_the_utf8_it_says_asks_for_its_encoding(tmp_path):
    with pytest.raises(InputError, match="Give its encoding"):
        read_table(with_bytes(tmp_path, "a.sav", ["Москва".encode("cp1251")]))


@pytest.mark.parametrize(
    ("page", "encoding", "text"),
    [
        (874, "cp874", "กรุงเทพ"),
        (932, "cp932", "東京①"),
        (936, "gbk", "北京市"),
        (949, "cp949", "서울시"),
        (950, "big5", "台北市"),
        (1255, "cp1255", "ירושלים"),
        (28592, "iso8859-2", "Łódź"),
    ],
)
@pytest.mark.parametrize("is_named", [False, True])
def test_an_spss_file_is_read_and_labelled_in_its_code_page(tmp_path, page, encoding, text, is_named):
    stored = text.encode(encoding)
    is_wide = len(stored) > len(text)
    path = with_bytes(tmp_path, "a.sav", [stored, stored[:5]])
    name = {932: b"windows-31j", 28592: b"ISO-8859-2"}.get(page, b"windows-%d" % page)
    record = struct.pack("<4i", 7, 20, 1, len(name)) + name if is_named else b""
    content = path.read_bytes().replace(struct.pack("<4i", 7, 20, 1, 5) + b"UTF-8", record)
    path.write_bytes(content.replace(struct.pack("<i", 65001), struct.pack("<i", page)))
    assert_read_and_copied(path, [text, text[: 2 if is_wide else 5]])
    table = read_table(path)

    def labelled(name):
        with (out := tmp_path / "named.sav").open("wb") as stream:
            added = LabelColumn(name, np.zeros(len(IDS), int), (name,))
            write_labelled_copy(stream, table, table.source, [added], False, ".sav")
        return read_table(out)

    assert cells(labelled(text[:2]), text[:2]) == [text[:2]] * len(IDS)
    with pytest.raises(InputError, match="cannot hold the text"):
        labelled("ფოლდი")


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("utf-8", "Ås"),
        ("cp1252", "Zürich"),
        ("cp1250", "Łódź"),
        ("cp1251", "Москва"),
        ("cp874", "ไทย"),
        ("cp936", "北京"),
    ],
)
@pytest.mark.parametrize("repeats", [1, 20])
def test_a_sas_copy_keeps_the_encoding_of_texts_and_labels(tmp_path, encoding, text, repeats):
    labels = {"id": text * repeats, "town": text[::-1] * repeats}
    path = write_sas7bdat(tmp_path / "in.sas7bdat", {"id": IDS, "town": [text] * 24}, None, labels, encoding)
    assert cells(read_table(path), "town") == [text] * 24
    new, dictionary = pyreadstat.read_xport(exported(path, "out.xpt"), encoding=encoding)
    assert (set(new["town"]), dictionary.column_labels[:2]) == ({text}, list(labels.values()))


def test_a_sas_copy_keeps_the_bytes_of_a_cut_text(tmp_path):
    path = write_sas7bdat(tmp_path / "in.sas7bdat", {"id": IDS, "town": ["Saint-Père", "Zürich"] * 12})
    assert cells(read_table(path), "town")[:2] == ["Saint-P", "Zürich"]
    assert exported(path, "out.xpt").read_bytes().count(b"Saint-P\xc3") == 12
