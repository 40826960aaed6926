"""Output can be piped and redirected."""

import os
import subprocess
import sys

import pytest

COMMAND = [sys.executable, "-m", "foldstudio"]


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = "".join(f"P{row // 2},{row % 2 + 1}\n" for row in range(20))
    (tmp_path / "data.csv").write_text(f"číslo,fold\n{rows}", encoding="utf-8")


@pytest.mark.parametrize(
    ("line", "status"), [("make --help", 0), ("audit data.csv --group číslo --fold-column fold", 1)]
)
def test_a_closed_pipe_is_no_error_and_hides_no_failed_check(line, status):
    reader, writer = os.pipe()
    os.close(reader)
    ran = subprocess.run([*COMMAND, *line.split()], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (ran.returncode, ran.stderr) == (status, b"")


def test_redirected_output_is_utf8_whatever_the_code_page():
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "číslo" in subprocess.check_output([*COMMAND, "inspect", "data.csv"], env=environment).decode()
