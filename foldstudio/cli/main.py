"""The entry point: runs a command, and turns what stops it into a message and an exit status."""

import io
import multiprocessing
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from foldstudio.base.errors import OUT_OF_MEMORY, InputError
from foldstudio.base.remedy import Remedy
from foldstudio.base.words import printable
from foldstudio.cli.arguments import WINDOW, parse_arguments
from foldstudio.study.settings.settings import Settings

BAD_INPUT = 2
INTERRUPTED = 130


def main() -> int:
    """Prepares the process, then runs its arguments."""
    # The frozen application starts its child processes by running itself.
    multiprocessing.freeze_support()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Being told to stop then removes half-written files, as Ctrl+C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    return run(sys.argv[1:])


def run(arguments: Sequence[str]) -> int:
    try:
        parsed = parse_arguments(arguments)
        if parsed.command == WINDOW:
            return _open_window(parsed)
        # Imported here so that the window and --help need not wait for the core.
        from foldstudio.cli.commands import run_command

        return run_command(parsed)
    except InputError as error:
        print(printable(f"foldstudio: {error.explained(Remedy.as_option)}"), file=sys.stderr)
        return BAD_INPUT
    except MemoryError:
        print(f"foldstudio: {OUT_OF_MEMORY}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        print("foldstudio: stopped.", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        # The reader, such as head, has seen enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def _open_window(parsed: Namespace) -> int:
    settings = Settings.taken_from(parsed)
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise InputError("There is no display to open the window on. See foldstudio make --help to work without one.")
    from foldstudio.ui.app import run as run_window

    return run_window(Path(parsed.file) if parsed.file else None, settings)
