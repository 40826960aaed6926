"""Loads the user's own splitting function. This is the only place where their code is run from a file."""

import runpy
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path, PureWindowsPath
from typing import Any, cast

from foldstudio.base.errors import InputError
from foldstudio.base.words import quoted


def splitter_name(splitter: object) -> str:
    """The function's name, without any folder."""
    if isinstance(splitter, str):
        path, _, name = splitter.rpartition(":")
        return f"{PureWindowsPath(path).name}:{name}"
    return str(getattr(splitter, "__name__", type(splitter).__name__))


def load_splitter(splitter: object) -> Callable[..., Any]:
    if callable(splitter):
        return splitter
    path, _, name = str(splitter).rpartition(":")
    if not path or not name.isidentifier():
        raise InputError(f"Name the splitter as FILE.py:NAME, not as {quoted(str(splitter))}.")
    if not Path(path).is_file():
        raise InputError(f"The splitter file {quoted(path, 200)} does not exist.")
    try:
        with redirect_stdout(sys.stderr):
            function = runpy.run_path(path).get(name)
    except (Exception, SystemExit) as error:
        raise InputError(f"The splitter file {quoted(path, 200)} does not run: {error!r}") from error
    if not callable(function):
        raise InputError(f"The splitter file {quoted(path, 200)} has no function named {name}.")
    return cast("Callable[..., Any]", function)
