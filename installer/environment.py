"""Makes a virtual environment with the tested versions. Standard library only: nothing else is there yet."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VERSIONS = ROOT / "installer" / "versions.txt"


def prepare_environment(folder: Path, *requirements: str) -> Path:
    """The Python of an environment that holds the requirements, installed only if they have changed."""
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    stamp = folder / f"installed-{_digest(requirements)}"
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
    pins = dict.fromkeys(("PIP_CONSTRAINT", "PIP_BUILD_CONSTRAINT"), VERSIONS.as_uri())
    pip = [str(python), "-m", "pip", "install", "--quiet", *requirements]
    if subprocess.run(pip, cwd=ROOT, env=os.environ | pins, stdout=sys.stderr, check=False).returncode:
        sys.exit(f"Installing failed; pip's reason is above. To start afresh, delete {folder}.")
    stamp.touch()
    return python


def _digest(requirements: tuple[str, ...]) -> str:
    described = repr((requirements, ROOT, VERSIONS.read_bytes(), (ROOT / "pyproject.toml").read_bytes()))
    return hashlib.sha256(described.encode()).hexdigest()[:16]
