"""Packs the folder build as a .deb with a menu entry, an icon and the project's file type."""

import re
import shutil
import subprocess
from importlib.metadata import metadata
from pathlib import Path
from platform import libc_ver

from environment import ROOT

from foldstudio.base.version import __version__

_PLATFORMS = ROOT / "installer" / "platforms"


def build_debian_package(application: Path, icons: Path, tree: Path, destination: Path) -> Path:
    shutil.rmtree(tree, ignore_errors=True)
    _lay_out(application, icons, tree)
    architecture = _output("dpkg", "--print-architecture").strip()
    (tree / "DEBIAN").mkdir()
    (tree / "DEBIAN" / "control").write_text(_control(tree, architecture), encoding="utf-8")
    # Whatever the builder's umask, everyone may run the application and only its owner may change it.
    subprocess.run(["chmod", "-R", "u=rwX,go=rX", tree], check=True)
    package = destination / f"foldstudio_{__version__}_{architecture}.deb"
    _output("dpkg-deb", "--root-owner-group", "-Zxz", "-z2", "--build", tree, package)
    shutil.rmtree(tree)
    return package


def _lay_out(application: Path, icons: Path, tree: Path) -> None:
    shutil.copytree(application, tree / "opt" / "foldstudio", symlinks=True)
    copies = {
        "share/applications/foldstudio.desktop": _PLATFORMS / "foldstudio.desktop",
        "share/mime/packages/foldstudio.xml": _PLATFORMS / "mime-type.xml",
        "share/icons/hicolor/scalable/apps/foldstudio.svg": ROOT / "resources" / "icon.svg",
        "share/icons/hicolor/256x256/apps/foldstudio.png": icons / "icon.png",
    }
    links = {
        "bin/foldstudio": "/opt/foldstudio/foldstudio",
        "share/doc/foldstudio/licences": "/opt/foldstudio/_internal/licences",
    }
    for name in (*copies, *links):
        (tree / "usr" / name).parent.mkdir(parents=True, exist_ok=True)
    for name, source in copies.items():
        shutil.copyfile(source, tree / "usr" / name)
    for name, target in links.items():
        (tree / "usr" / name).symlink_to(target)


def _control(tree: Path, architecture: str) -> str:
    files = [path for path in tree.rglob("*") if path.is_file() and not path.is_symlink()]
    libraries = sorted(_library_packages(tree) - {"libc6"})
    fields = {
        "Package": "foldstudio",
        "Version": __version__,
        "Architecture": architecture,
        "Maintainer": "Fold Studio maintainers",
        "Section": "science",
        "Priority": "optional",
        "Installed-Size": sum(file.stat().st_size for file in files) // 1024,
        "Depends": ", ".join([f"libc6 (>= {libc_ver()[1]})", *libraries, "fonts-dejavu-core"]),
        "Description": metadata("foldstudio")["Summary"],
    }
    return "".join(f"{name}: {value}\n" for name, value in fields.items())


def _library_packages(tree: Path) -> set[str]:
    """The packages that hold the libraries which the application links to and does not bring along."""
    binaries = [path for path in tree.rglob("*.so*") if path.is_file()]
    needed = set(re.findall(r"\(NEEDED\).*\[(.+)\]", _output("readelf", "--dynamic", *binaries)))
    foreign = needed - {path.name for path in binaries}
    owners = _output("dpkg-query", "--search", *(f"*/lib/*-linux-gnu/{name}" for name in foreign))
    return set(re.findall(r"^([a-z0-9][a-z0-9+.-]+):", owners, re.MULTILINE))


def _output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
