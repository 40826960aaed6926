import errno
import io
import itertools
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from foldstudio.base.errors import InputError
from foldstudio.base.progress import Cancelled, watched_by
from foldstudio.export.destinations import DestinationExists
from tests.export.studies import CLAIMS, csv_rows, export, labels_of, study_of


@pytest.fixture
def study(tmp_path):
    return study_of(tmp_path / "data.csv", CLAIMS)


@pytest.fixture(params=["csv", "xlsx", "parquet"])
def any_study(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    export(study_of(folder / "first.csv", CLAIMS), out=folder / f"data.{request.param}")
    return study_of(folder / f"data.{request.param}")


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_every_file_is_written_and_listed(study, tmp_path, qapp):
    paths = [tmp_path / name for name in ("a.csv", "b.xlsx", "c.html", "d.foldstudio")]
    result = export(study, out=paths[0], lookup=paths[1], report=paths[2], project=paths[3])
    assert (list(result.written), result.notes) == (paths, ())
    assert [row[-1] for row in csv_rows(paths[0])] == ["fold", *labels_of(study)]
    assert study.fingerprint in paths[2].read_text(encoding="utf-8")
    assert len(names(tmp_path)) == 5


def test_a_fault_in_a_later_file_leaves_the_earlier_one_as_it_was(tmp_path):
    study = study_of(tmp_path / "data.csv", CLAIMS + "=A1,2\n")
    (tmp_path / "a.csv").write_text("old")
    with pytest.raises(InputError, match="formula"):
        export(study, out=tmp_path / "a.csv", lookup=tmp_path / "b.csv", force=True)
    assert names(tmp_path) == ["a.csv", "data.csv"]
    assert (tmp_path / "a.csv").read_text() == "old"


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.xlsx", "a.parquet"])
def test_cancelling_at_any_step_writes_nothing(any_study, tmp_path, name):
    def cancel_when_counted_down(*_):
        if next(countdown) == 0:
            raise Cancelled

    for steps in itertools.count():
        countdown = itertools.count(steps, -1)
        try:
            with watched_by(cancel_when_counted_down):
                export(any_study, out=tmp_path / name, lookup=tmp_path / "b.csv")
            break
        except Cancelled:
            assert names(tmp_path) == []
    assert steps >= 4


def test_a_file_that_appears_meanwhile_is_not_replaced(study, tmp_path):
    target = tmp_path / "a.csv"
    with watched_by(lambda *_: target.write_text("theirs")), pytest.raises(DestinationExists):
        export(study, out=target)
    assert target.read_text() == "theirs"


def test_failed_folds_get_a_report_and_nothing_to_train_with(tmp_path, qapp):
    leaking = "policy,part\nA,1\nA,2\nB,1\nC,2\n"
    study = study_of(tmp_path / "data.csv", leaking, fold_column="part")
    for setting in ("out", "lookup"):
        with pytest.raises(InputError, match="failed their checks"):
            export(study, report=tmp_path / "r.html", **{setting: tmp_path / "a.csv"})
    assert names(tmp_path) == ["data.csv"]
    assert export(study, report=tmp_path / "r.html").written == (tmp_path / "r.html",)


def test_the_lookup_that_folds_are_kept_from_is_protected(study, tmp_path):
    kept = tmp_path / "kept.csv"
    export(study, lookup=kept)
    with pytest.raises(InputError, match="kept from"):
        export(replace(study, settings=replace(study.settings, keep_from=kept)), out=kept, force=True)


def test_exporting_loads_qt_only_for_a_report():
    script = "import sys, foldstudio.export.export; sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.parquet"])
def test_a_disk_that_fills_up_at_any_point_is_named(any_study, tmp_path, monkeypatch, name):
    class SmallDisk(io.FileIO):
        def write(self, data):
            if self.tell() + len(data) > room:
                raise OSError(errno.ENOSPC, "No space left on device")
            return super().write(data)

    target, usual_open = tmp_path / name, Path.open
    export(any_study, out=target)
    whole = target.read_bytes()
    monkeypatch.setattr(
        Path,
        "open",
        lambda path, mode="r", **how: SmallDisk(path, "x") if mode == "xb" else usual_open(path, mode, **how),
    )
    for room in (0, len(whole) // 2, len(whole) - 1):  # noqa: B007
        with pytest.raises(InputError, match="the disk is full"):
            export(any_study, out=target, force=True)
        assert (names(tmp_path), target.read_bytes()) == ([name], whole)
