# PyInstaller's description of the folder build: two executables that share one set of libraries.

import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from foldstudio.base.version import __version__

ROOT = Path(SPECPATH).parent
WORK = Path(workpath).parent

# Modules that a dependency can use and Fold Studio does not.
UNUSED_MODULES = [
    *("tkinter", "curses", "readline", "sqlite3", "setuptools", "PySide6.QtNetwork", "PySide6.QtTest"),
    *("pyarrow.flight", "pyarrow._flight", "pyarrow.substrait", "pyarrow._substrait"),
]
# The same for files that are collected by folder: headers, translations, and plug-ins for other kinds of screen.
UNUSED_FILES = re.compile(
    r"pyarrow/(include|includes|src|tests)/|pyarrow/.*\.(pxd|pxi|pyx|pyi|h|lib)$|arrow_(python_)?flight|_flight\."
    r"|/translations/|/plugins/(egldeviceintegrations|generic|networkinformation|tls)/"
    r"|q(eglfs|gtk3|linuxfb|minimalegl|pdf|vkkhrdisplay|vnc)\.|Qt6(EglF|Network)"
)

analysis = Analysis(
    [str(ROOT / "foldstudio" / "__main__.py")],
    pathex=[str(ROOT)],
    datas=[
        (str(ROOT / "resources"), "foldstudio/resources"),
        (str(WORK / "notices"), "licences"),
        # python-docx opens its templates by way of docx/parts/.., so that folder has to exist too.
        *collect_data_files("docx", include_py_files=True, includes=["templates/*.*", "parts/__init__.py"]),
    ],
    # A custom splitter may import foldstudio, which loads its API by name.
    # pyreadstat's compiled modules import narwhals and each other, which PyInstaller cannot see.
    hiddenimports=[*collect_submodules("pyreadstat"), *collect_submodules("narwhals"), "foldstudio.api.functions"],
    excludes=UNUSED_MODULES,
    runtime_hooks=[str(ROOT / "installer" / "restore_library_path.py")] if sys.platform == "linux" else [],
)
if sys.platform == "linux":
    # The package depends on these instead. Copies would clash with the system's graphics drivers and fonts.
    analysis.exclude_system_libraries()
files = [file for file in analysis.binaries + analysis.datas if not UNUSED_FILES.search(Path(file[0]).as_posix())]
modules = PYZ(analysis.pure)


def executable(name, **options):
    icon = str(WORK / "icons" / "icon.ico") if sys.platform == "win32" else None
    return EXE(modules, analysis.scripts, exclude_binaries=True, name=name, icon=icon, upx=False, **options)


folder = COLLECT(
    executable("foldstudio", console=True),
    executable("foldstudio-window", console=False),
    files,
    name="foldstudio",
    upx=False,
)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Fold Studio.app",
        icon=str(WORK / "icons" / "icon.icns"),
        bundle_identifier="foldstudio.FoldStudio",
        version=__version__,
        info_plist={
            "CFBundleExecutable": "foldstudio-window",
            # The oldest that the pinned Qt supports.
            "LSMinimumSystemVersion": "14.0",
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "Fold Studio project",
                    "CFBundleTypeExtensions": ["foldstudio"],
                    "CFBundleTypeRole": "Editor",
                }
            ],
        },
    )
