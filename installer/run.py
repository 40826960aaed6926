"""Sets Fold Studio up in .venv on first use, then runs it or its tests.

python installer/run.py [ARGUMENTS]               the window, or any foldstudio command
python installer/run.py test [ARGUMENTS]          the tests; arguments go to pytest
python installer/run.py test-lowest [ARGUMENTS]   the same in .build/lowest, with the oldest libraries that we allow
"""

import subprocess
import sys
from pathlib import Path

from environment import ROOT, lowest_versions, prepare_environment
from system_libraries import install_missing

OLDEST_PYTHON = (3, 11)


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Fold Studio needs Python 3.11 or newer.")
    lowest = arguments[:1] == ["test-lowest"]
    testing = lowest or arguments[:1] == ["test"]
    install_missing(for_tests=testing)
    requirements = ("--editable", ".[test]" if testing else ".")
    python = _lowest_environment(*requirements) if lowest else prepare_environment(ROOT / ".venv", *requirements)
    if testing:
        return subprocess.call([python, "-m", "pytest", *(arguments[1:] or ["-q", "-n", "auto"])], cwd=ROOT)
    return subprocess.call([python, "-m", "foldstudio", *arguments])


def _lowest_environment(*requirements: str) -> Path:
    if sys.version_info[:2] != OLDEST_PYTHON:
        sys.exit("The oldest libraries are tested on the oldest Python. Run this with Python 3.11.")
    versions = ROOT / ".build" / "lowest.txt"
    versions.parent.mkdir(exist_ok=True)
    versions.write_text("\n".join(lowest_versions()), encoding="utf-8")
    return prepare_environment(ROOT / ".build" / "lowest", *requirements, versions=versions)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
