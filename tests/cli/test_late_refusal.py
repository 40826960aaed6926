"""The search for leaks runs while the files are written, so what stops it must still leave them unwritten."""

import pytest

from foldstudio.base.errors import InputError
from foldstudio.cli.main import run


@pytest.mark.parametrize("most_overlapped", [10, 1000])
@pytest.mark.parametrize(("error", "status"), [(InputError("No."), 2), (MemoryError(), 2), (KeyboardInterrupt(), 130)])
def test_what_stops_the_search_leaves_the_folder_as_it_was(tmp_path, monkeypatch, error, status, most_overlapped):
    def stop(*_):
        raise error

    monkeypatch.setattr("foldstudio.study.study.search_for_leaks", stop)
    monkeypatch.setattr("foldstudio.cli.commands._MOST_ROWS_OVERLAPPED", most_overlapped)
    source, out = tmp_path / "data.csv", tmp_path / "out.csv"
    source.write_text("policy,loss\n" + "".join(f"P{row % 20},{row}\n" for row in range(100)))
    out.write_text("earlier")
    files = ["--out", str(out), "--split-files", str(tmp_path / "splits"), "--force"]
    assert run(["make", str(source), "--group", "policy", *files]) == status
    assert sorted(tmp_path.iterdir()) == [source, out]
    assert out.read_text() == "earlier"
