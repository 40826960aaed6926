"""A quoted command gives a program the very words that it was made from, in each real shell that is installed."""

import base64
import json
import os
import shutil
import subprocess
import sys

import pytest

from foldstudio.base.system import shells
from foldstudio.base.system.shells import ANY_SHELL, COMMAND_PROMPT, POWERSHELL, shell_lines, shell_phrase

SHARED = [
    "a b",
    "it's",
    "a&b",
    "a|b>c",
    "(x);y",
    "^",
    "70,15,15",
    "007",
    "1e3",
    "1kb",
    "@a",
    "#",
    "{x}",
    "--by=-a.b",
    "C:\\",
]
APART = ["$HOME", "$(exit)", "`n", "%PATH%", "50% of %PATH:a=b%", "%", "a,b\\"]
MANGLED = ['say "a b" now', '"', '" & exit & "', "", "C:\\my data\\", 'a\\"b']
POWERSHELL_ONLY = ["two\nlines", "“a”; exit", "‘; exit; ’"]


@pytest.fixture(autouse=True)
def windows(monkeypatch):
    monkeypatch.setattr(shells, "ON_WINDOWS", True)


@pytest.fixture
def line_for(tmp_path, monkeypatch):
    """Gives a shell's line for a program that writes its arguments to words.json."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.path.split(sys.executable)[0], prepend=os.pathsep)
    (tmp_path / "echo.py").write_text("import json, sys; json.dump(sys.argv[1:], open('words.json', 'w'))")

    def line(shell, words):
        lines = shell_lines(["python", "echo.py", *words])
        return lines.get(shell) or lines[ANY_SHELL]

    return line


@pytest.mark.skipif(os.name != "nt", reason="needs Command Prompt")
@pytest.mark.parametrize("words", [SHARED, APART, MANGLED])
def test_command_prompt_passes_the_words_on(line_for, tmp_path, words):
    subprocess.run(line_for(COMMAND_PROMPT, words), shell=True, check=True)
    assert json.loads((tmp_path / "words.json").read_text()) == words


@pytest.mark.parametrize("program", ["powershell", "pwsh"])
@pytest.mark.parametrize("passing", ["Legacy", "Standard"])
@pytest.mark.parametrize("words", [SHARED, APART, MANGLED, POWERSHELL_ONLY])
def test_powershell_passes_the_words_on(line_for, tmp_path, program, passing, words):
    if not shutil.which(program) or subprocess.run([program, "-NoProfile", "-Command", "exit 3"]).returncode != 3:
        pytest.skip(f"needs {program}")
    script = f"$PSNativeCommandArgumentPassing = '{passing}'; {line_for(POWERSHELL, words)}"
    encoded = base64.b64encode(script.encode("utf-16-le")).decode()
    subprocess.run([program, "-NoProfile", "-EncodedCommand", encoded], check=True)
    assert json.loads((tmp_path / "words.json").read_text()) == words


def test_one_line_serves_both_shells_where_it_can():
    assert list(shell_lines(SHARED)) == [ANY_SHELL]
    assert all(list(shell_lines([word])) == [POWERSHELL, COMMAND_PROMPT] for word in (*APART, *MANGLED))
    assert list(shell_lines(["two\nlines"])) == [POWERSHELL]


def test_a_suggested_option_names_the_shell_only_where_it_matters():
    assert shell_phrase(["--by", "a b"]) == '--by "a b"'
    assert shell_phrase(["--by", "$5"]) == """--by '$5' (in PowerShell) or --by "$5" (in Command Prompt)"""
