"""The steps of a build, which build.py runs in the environment that it has prepared."""

import shutil
import subprocess
import sys
from pathlib import Path

from debian_package import build_debian_package
from environment import ROOT
from icons import write_icons
from notices import write_notices
from smoke_test import smoke_test

from foldstudio.base.version import __version__

WORK = ROOT / ".build" / "work"
DIST = ROOT / "dist"


def main() -> None:
    write_icons(ROOT / "resources" / "icon.svg", WORK / "icons")
    write_notices(WORK / "notices")
    spec = ROOT / "installer" / "foldstudio.spec"
    options = ["--noconfirm", "--log-level=WARN", f"--workpath={WORK}", f"--distpath={DIST}"]
    subprocess.run([sys.executable, "-m", "PyInstaller", *options, spec], check=True)
    folder, bundle = DIST / "foldstudio", DIST / "Fold Studio.app"
    smoke_test(bundle / "Contents" / "MacOS" if sys.platform == "darwin" else folder)
    if sys.platform == "win32":
        package = _windows_installer(folder)
    elif sys.platform == "darwin":
        package = _disk_image(bundle)
    else:
        _require("dpkg-deb", folder)
        _require("readelf", folder)
        package = build_debian_package(folder, WORK / "icons", WORK / "debian", DIST)
    print(f"Built {package.relative_to(ROOT)} ({package.stat().st_size / 1e6:.0f} MB).")


def _windows_installer(folder: Path) -> Path:
    _require("makensis", folder)
    installer = DIST / f"FoldStudio-{__version__}-setup.exe"
    values = {"VERSION": __version__, "FOLDER": folder, "ICON": WORK / "icons" / "icon.ico", "OUT": installer}
    script = ROOT / "installer" / "platforms" / "windows.nsi"
    defines = [f"-D{name}={value}" for name, value in values.items()]
    subprocess.run(["makensis", "-V2", "-WX", *defines, script], check=True)
    return installer


def _disk_image(bundle: Path) -> Path:
    image, contents = DIST / f"FoldStudio-{__version__}.dmg", WORK / "image"
    shutil.rmtree(contents, ignore_errors=True)
    # Unlike a plain copy, ditto keeps the bundle's signature valid.
    subprocess.run(["ditto", bundle, contents / bundle.name], check=True)
    (contents / "Applications").symlink_to("/Applications")
    options = ["-ov", "-format", "UDZO", "-volname", bundle.stem]
    subprocess.run(["hdiutil", "create", *options, "-srcfolder", str(contents), str(image)], check=True)
    return image


def _require(tool: str, folder: Path) -> None:
    if not shutil.which(tool):
        sys.exit(f"The application is ready in {folder}, but packaging it needs {tool} on the PATH.")


if __name__ == "__main__":
    main()
