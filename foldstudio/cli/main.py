"""The entry point: runs a command, and turns what stops it into a message and an exit status."""

import gc
import multiprocessing
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from threadpoolctl import threadpool_limits

from foldstudio.base.errors import OUT_OF_MEMORY, InputError
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.system.allocators import reuse_freed_memory
from foldstudio.base.words import printable, quoted
from foldstudio.cli.arguments import WINDOW, parse_arguments
from foldstudio.cli.terminal import prepare_streams, show
from foldstudio.settings.settings import Settings

BAD_INPUT = 2
INTERRUPTED = 130


def main() -> int:
    """Prepares the process, then runs its arguments."""
    # The frozen application starts its child processes by running itself.
    multiprocessing.freeze_support()
    prepare_streams()
    reuse_freed_memory()
    # Our matrices are small, and idle BLAS threads spin on the core that the other work needs.
    threadpool_limits(1, "blas")
    # Being told to stop then removes half-written files, as Ctrl+C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return run(sys.argv[1:])
    finally:
        # The parser leaves its help in the buffer.
        show("", sys.stdout, end="")
        # Python would otherwise search all its objects for garbage, several times over, on its way out.
        gc.freeze()


def run(arguments: Sequence[str]) -> int:
    try:
        parsed = parse_arguments(arguments)
        if parsed.command == WINDOW:
            return _open_window(parsed)
        # Python would otherwise stop to search for garbage hundreds of times while the modules load.
        gc.set_threshold(500_000)
        _spare_pandas(parsed)
        # Imported here so that the window and --help need not wait for the core.
        from foldstudio.cli.commands import run_command

        return run_command(parsed)
    except InputError as error:
        show(printable(f"foldstudio: {error.explained(Remedy.as_option)}"), sys.stderr)
        return BAD_INPUT
    except MemoryError:
        show(f"foldstudio: {OUT_OF_MEMORY}", sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        show("foldstudio: stopped.", sys.stderr)
        return INTERRUPTED


def _spare_pandas(parsed: Namespace) -> None:
    """Keep Arrow from loading pandas, a fifth of a second's work, merely to ask whether its first array is a Series.

    Arrow looks only once, here in vain. Text files give it no Series, and asking for a DataFrame loads pandas.
    """
    files = [parsed.file, *getattr(parsed, "more_files", ()), getattr(parsed, "keep_from", None)]
    if "pandas" not in sys.modules and all(Path(one).suffix in (".csv", ".tsv", ".txt") for one in files if one):
        import pyarrow as pa

        paths, sys.path = sys.path, []
        try:
            pa.array([])
        finally:
            sys.path = paths


def _open_window(parsed: Namespace) -> int:
    settings = Settings.taken_from(parsed)
    # A misspelt command would otherwise be taken for the first of several files.
    if len(parsed.files) > 1 and not Path(first := parsed.files[0]).exists():
        raise InputError(f"{quoted(first)} is neither a command nor a file. See foldstudio --help.")
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise InputError("There is no display to open the window on. See foldstudio make --help to work without one.")
    from foldstudio.ui.app import run as run_window

    return run_window([Path(name) for name in parsed.files], settings)
