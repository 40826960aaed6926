from dataclasses import dataclass
from json import loads

import pytest

from foldstudio.cli.main import run
from tests.studies import portfolio


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return loads(self.out)


@pytest.fixture
def foldstudio(tmp_path, monkeypatch, capsys):
    """Runs a command line in a folder that holds data.csv."""
    monkeypatch.chdir(tmp_path)
    portfolio().to_csv("data.csv", index=False)

    def command(line, *more):
        return Ran(run([*line.split(), *more]), *capsys.readouterr())

    return command
