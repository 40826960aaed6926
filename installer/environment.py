"""Makes a virtual environment with the tested versions. Standard library only: nothing else is there yet."""

import hashlib
import os
import re
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VERSIONS = ROOT / "installer" / "versions.txt"


def prepare_environment(folder: Path, *requirements: str, versions: Path = VERSIONS) -> Path:
    """The Python of an environment that holds the requirements, installed only if they have changed."""
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    stamp = folder / f"installed-{_digest(requirements, versions)}"
    if stamp.exists() and python.exists():
        return python
    print(
        f"Installing into {folder.name}. This takes a few minutes the first time.",
        file=sys.stderr,
        flush=True,
    )
    if not python.exists():
        venv.create(folder, with_pip=True)
    # Only as variables do the versions reach the tools that pip builds with. Newer pips read the second.
    pins = dict.fromkeys(("PIP_CONSTRAINT", "PIP_BUILD_CONSTRAINT"), versions.as_uri())
    pip = [str(python), "-m", "pip", "install", "--quiet", *requirements]
    if subprocess.run(pip, cwd=ROOT, env=os.environ | pins, stdout=sys.stderr, check=False).returncode:
        sys.exit(f"Installing failed; pip's reason is above. To start afresh, delete {folder}.")
    stamp.touch()
    return python


def lowest_versions() -> list[str]:
    """The last patch of each dependency's lower bound in pyproject.toml, and the tested version of all else."""
    import tomllib  # Not at the top, so that an old Python gets as far as being told that it is too old.

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    lowest = [re.sub(r">=([\d.]+).*", r"==\1.*", requirement) for requirement in project["dependencies"]]
    # shiboken6 must have the version of PySide6.
    taken = {"shiboken6", *map(_name, lowest)}
    return lowest + [pin for pin in VERSIONS.read_text(encoding="utf-8").splitlines() if _name(pin) not in taken]


def _name(requirement: str) -> str:
    return requirement.partition("==")[0].lower().replace("_", "-")


def _digest(requirements: tuple[str, ...], versions: Path) -> str:
    described = repr((requirements, ROOT, versions.read_bytes(), (ROOT / "pyproject.toml").read_bytes()))
    return hashlib.sha256(described.encode()).hexdigest()[:16]
