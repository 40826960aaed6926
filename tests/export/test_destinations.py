import os

import pytest

from foldstudio.base.errors import InputError
from foldstudio.export.destinations import DestinationExists, check_destinations
from foldstudio.export.request import ExportRequest

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links")


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "data.csv"
    path.write_text("id\n1\n")
    return path


def refusal(source, keep_from=None, **request):
    with pytest.raises(InputError) as raised:
        check_destinations(ExportRequest(**request), [source], keep_from)
    return raised.value


@pytest.mark.parametrize("setting", ["out", "lookup", "report", "project"])
def test_force_does_not_reach_the_source(source, setting):
    assert "is the source" in refusal(source, force=True, **{setting: "./data.csv"}).message


@posix_only
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_the_source_is_known_through_a_link(source, link):
    link(source, "alias.csv")
    assert "is the source" in refusal(source, out="alias.csv", force=True).message


def test_only_force_is_missing_for_existing_files(source):
    for name in ("a.csv", "b.html"):
        source.with_name(name).touch()
    error = refusal(source, out="a.csv", report="b.html")
    assert isinstance(error, DestinationExists)
    assert str(error) == "a.csv and b.html already exist.\n  Replace them: force=True"
    check_destinations(ExportRequest(out="a.csv", report="b.html", force=True), [source])


def test_a_fault_that_force_cannot_mend_comes_first(source):
    source.with_name("a.csv").touch()
    assert not isinstance(refusal(source, out="a.csv", report="b.rtf"), DestinationExists)


def test_only_the_new_lookup_may_replace_the_one_that_folds_are_kept_from(source):
    source.with_name("kept.csv").touch()
    assert "kept from" in refusal(source, "kept.csv", out="kept.csv", force=True).message
    assert isinstance(refusal(source, "kept.csv", lookup="kept.csv"), DestinationExists)
    check_destinations(ExportRequest(lookup="kept.csv", force=True), [source], "kept.csv")


@pytest.mark.parametrize("other", ["a.csv", "./a.csv", "A.CSV"])
def test_two_files_cannot_share_a_name(source, other):
    assert "would both be written" in refusal(source, out="a.csv", lookup=other, force=True).message


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("missing/a.csv", "there is no folder"),
        (".", "it is a folder"),
        ("", "it is a folder"),
        ("a.xls", "must end in .csv, .xlsx, .tsv, .parquet, .sav, .dta, .xpt, .txt, .zsav or .xlsm"),
        pytest.param("a" * 300 + ".csv", "name is too long", marks=posix_only, id="long"),
    ],
)
def test_an_impossible_target_gets_its_cause(source, name, cause):
    assert cause in refusal(source, out=name).message


def test_force_does_not_replace_a_read_only_file(source):
    source.with_name("a.csv").touch(0o444)
    assert "it is read-only" in refusal(source, out="a.csv", force=True).message


@posix_only
def test_a_link_that_leads_nowhere_but_to_itself_is_refused(source):
    source.with_name("loop.csv").symlink_to("loop.csv")
    assert "not an ordinary file" in refusal(source, out="loop.csv", force=True).message
