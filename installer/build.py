"""Builds, smoke-tests and packages Fold Studio for people who have no Python, on the system that it runs on.

python installer/build.py        the results are in dist/
"""

import subprocess
import sys

from environment import ROOT, prepare_environment
from system_libraries import install_missing


def main() -> int:
    install_missing(for_tests=True, for_package=True)
    # An environment of its own keeps the test tools out of the application.
    python = prepare_environment(ROOT / ".build" / "environment", "--editable", ".", "pyinstaller")
    return subprocess.call([python, ROOT / "installer" / "freeze.py"], cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main())
