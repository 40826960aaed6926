"""Installs the system libraries that Qt needs on Linux and its wheel does not carry."""

import ctypes
import os
import shutil
import subprocess
import sys
from pathlib import Path

# Library: its package for apt-get, and for dnf.
LIBRARIES = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl"),
    "libGL.so.1": ("libgl1", "libglvnd-glx"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb"),
}
# A package depends on these too, and learns their packages' names from the system that builds it.
_WAYLAND = {
    "libwayland-client.so.0": ("libwayland-client0", "libwayland-client"),
    "libwayland-cursor.so.0": ("libwayland-cursor0", "libwayland-cursor"),
    "libwayland-egl.so.1": ("libwayland-egl1", "libwayland-egl"),
}
_FONT = ("fonts-dejavu-core", "dejavu-sans-fonts")
_VIRTUAL_SCREEN = (("xvfb", "xorg-x11-server-Xvfb"), ("xauth", "xorg-x11-xauth"))


def install_missing(for_tests: bool, for_package: bool = False) -> None:
    """Installs what is missing where that needs no password, and otherwise stops with the command to run."""
    if sys.platform != "linux":
        return
    missing = _missing_packages(LIBRARIES | _WAYLAND if for_package else LIBRARIES, for_tests)
    if not missing:
        return
    if shutil.which("apt-get"):
        names = " ".join(sorted({apt for apt, _ in missing}))
        command = f"apt-get update -qq && apt-get install -y -qq --no-install-recommends {names}"
    elif shutil.which("dnf"):
        command = f"dnf install -y {' '.join(sorted({dnf for _, dnf in missing}))}"
    else:
        sys.exit(f"Qt needs your system's equivalents of these Debian packages: {' '.join(apt for apt, _ in missing)}")
    if os.geteuid() == 0:
        environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        if not subprocess.run(["sh", "-c", command], env=environment, stdout=sys.stderr, check=False).returncode:
            return
    sys.exit(f"Some system libraries are missing. Run this once, then try again:\n\n    sudo sh -c '{command}'\n")


def _missing_packages(libraries: dict[str, tuple[str, str]], for_tests: bool) -> list[tuple[str, str]]:
    missing = [packages for library, packages in libraries.items() if not _loads(library)]
    if not any(Path("/usr/share/fonts").rglob("*.[ot]tf")):
        missing.append(_FONT)
    if for_tests and not all(map(shutil.which, ("xvfb-run", "xauth"))):
        missing += _VIRTUAL_SCREEN
    return missing


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
