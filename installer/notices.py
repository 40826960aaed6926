"""Gathers the licences of everything that the frozen application holds besides Fold Studio's own code."""

import platform
import re
import shutil
import sys
import sysconfig
from importlib.metadata import Distribution, distribution
from pathlib import Path

from environment import ROOT
from packaging.requirements import Requirement

_NOTICE_FILE = re.compile(r"\.dist-info/(licenses/|sboms/.*\.spdx$|LICEN[CS]E|COPYING|NOTICE)", re.IGNORECASE)
# Qt's wheels name the LGPL but do not carry its text, nor that of the GPL, which it builds on.
_LGPL_TEXTS = ROOT / "installer" / "licences"
_INTRODUCTION = """\
Fold Studio includes the software below. Each folder here holds that software's own licence and notices.

Qt and Qt for Python (PySide6, shiboken6) are used under the LGPL, version 3, unmodified and as shared libraries,
which you may replace with your own builds. Their source is at https://download.qt.io/official_releases/.

"""


def write_notices(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    _copy(_python_licence(), folder / "Python")
    lines = [f"Python {platform.python_version()}: PSF-2.0"]
    # PyInstaller's launcher is shipped too, though nothing that it requires is.
    for one in (*_required_by("foldstudio"), distribution("pyinstaller")):
        _copy_notices(one, folder / one.name)
        lines.append(f"{one.name} {one.version}: {_licence_name(one)}")
    (folder / "README.txt").write_text(_INTRODUCTION + "\n".join(lines) + "\n", encoding="utf-8")


def _required_by(name: str) -> list[Distribution]:
    found: dict[str, Distribution] = {}
    for requirement in map(Requirement, distribution(name).requires or ()):
        if requirement.marker is None or requirement.marker.evaluate({"extra": ""}):
            for one in (distribution(requirement.name), *_required_by(requirement.name)):
                found[one.name.lower()] = one
    return [found[name] for name in sorted(found)]


def _copy_notices(one: Distribution, folder: Path) -> None:
    notices = [file for file in one.files or () if _NOTICE_FILE.search(file.as_posix())]
    for file in notices:
        _copy(Path(file.locate()), folder.joinpath(*file.parent.parts[1:]))
    if "LGPL-3.0" in _licence_name(one):
        shutil.copytree(_LGPL_TEXTS, folder, dirs_exist_ok=True)
    elif not notices:
        raise SystemExit(f"{one.name} comes without its licence, so it cannot be shipped as it is.")


def _licence_name(one: Distribution) -> str:
    named = one.metadata.get_all("License-Expression") or one.metadata.get_all("License") or ["see its folder"]
    return str(named[0].splitlines()[0])


def _python_licence() -> Path:
    places = (Path(folder) / "LICENSE.txt" for folder in (sysconfig.get_path("stdlib"), sys.base_prefix))
    return next(place for place in places if place.exists())


def _copy(file: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(file, folder / file.name)
