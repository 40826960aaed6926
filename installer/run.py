"""Sets Fold Studio up in .venv on first use, then runs it or its tests.

python installer/run.py [ARGUMENTS]        the window, or any foldstudio command
python installer/run.py test [ARGUMENTS]   the tests; arguments go to pytest
"""

import subprocess
import sys

from environment import ROOT, prepare_environment
from system_libraries import install_missing

OLDEST_PYTHON = (3, 11)


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Fold Studio needs Python 3.11 or newer.")
    testing = arguments[:1] == ["test"]
    install_missing(for_tests=testing)
    python = prepare_environment(ROOT / ".venv", "--editable", ".[test]" if testing else ".")
    if testing:
        return subprocess.call([python, "-m", "pytest", *(arguments[1:] or ["-q", "-n", "auto"])], cwd=ROOT)
    return subprocess.call([python, "-m", "foldstudio", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
