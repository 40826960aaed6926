import errno
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from foldstudio.base.errors import InputError
from foldstudio.base.progress import Cancelled
from foldstudio.files.writing.staging import Staging

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and links")


def write(*paths, failure=None):
    with Staging() as staging:
        for path in paths:
            with staging.open(path) as stream:
                stream.write(b"new")
                if failure and path == paths[-1]:
                    raise failure
        staging.commit()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.csv"
    path.write_bytes(b"old")
    return path


def test_files_are_created_and_replaced_with_nothing_left_behind(tmp_path, old):
    write(old, tmp_path / "b.csv")
    assert contents(tmp_path) == {"old.csv": b"new", "b.csv": b"new"}


def test_a_full_disk_is_named_and_changes_nothing(tmp_path, old):
    with pytest.raises(InputError, match=r"b\.csv could not be written: the disk is full"):
        write(old, tmp_path / "b.csv", failure=OSError(errno.ENOSPC, "No space left on device"))
    assert contents(tmp_path) == {"old.csv": b"old"}


def test_cancelling_changes_nothing(tmp_path, old):
    with pytest.raises(Cancelled):
        write(tmp_path / "b.csv", old, failure=Cancelled())
    assert contents(tmp_path) == {"old.csv": b"old"}


@pytest.mark.parametrize("has_hard_links", [True, False])
def test_a_locked_target_undoes_the_files_before_it(tmp_path, old, monkeypatch, has_hard_links):
    locked = tmp_path / "locked.xlsx"
    locked.write_bytes(b"in use")
    replace = Path.replace

    def replace_unless_locked(path, target):
        if path.suffix == ".part" and target.name == locked.name:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(path, target)

    def no_link(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(Path, "replace", replace_unless_locked)
    if not has_hard_links:
        monkeypatch.setattr(os, "link", no_link)
    with pytest.raises(InputError, match=r"locked\.xlsx could not be written: it is locked"):
        write(old, tmp_path / "b.csv", locked)
    assert contents(tmp_path) == {"old.csv": b"old", "locked.xlsx": b"in use"}


def test_a_process_that_dies_in_mid_write_leaves_the_target_whole(old):
    script = (
        "import os, sys, pathlib; from foldstudio.files.writing.staging import Staging\n"
        "with Staging() as staging, staging.open(pathlib.Path(sys.argv[1])) as stream:\n"
        "    stream.write(b'half'); stream.flush(); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", script, old], check=False).returncode == 9
    assert old.read_bytes() == b"old"


@posix_only
def test_a_new_file_has_the_usual_permissions_and_a_replaced_one_keeps_its_own(tmp_path, old):
    usual = old.stat().st_mode
    old.chmod(0o600)
    write(old, tmp_path / "b.csv")
    assert (tmp_path / "b.csv").stat().st_mode == usual
    assert stat.S_IMODE(old.stat().st_mode) == 0o600


@posix_only
def test_a_link_stays_a_link(tmp_path, old):
    link = tmp_path / "link.csv"
    link.symlink_to(old)
    write(link)
    assert link.is_symlink()
    assert old.read_bytes() == b"new"


@pytest.mark.skipif(os.name != "nt", reason="Only Windows locks a file that is open.")
def test_a_file_that_another_program_holds_open_leaves_nothing_behind(tmp_path, old):
    with old.open("rb"), pytest.raises(InputError, match="it is locked"):
        write(tmp_path / "b.csv", old)
    assert contents(tmp_path) == {"old.csv": b"old"}


def test_an_overlong_name_is_refused_and_changes_nothing(tmp_path, old):
    with pytest.raises(InputError, match="could not be written"):
        write(old, tmp_path / ("a" * 300 + ".csv"))
    assert contents(tmp_path) == {"old.csv": b"old"}
