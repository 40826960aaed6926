"""Writes plain text to a terminal, a pipe or a file."""

import errno
import io
import os
import shutil
import sys
import textwrap
from collections.abc import Sequence
from typing import TextIO

_WIDEST = 100
_NARROWEST_TITLE = 8


def prepare_streams() -> None:
    """Make redirected output UTF-8, since the Windows default lacks most of the world's letters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


def show(text: str, stream: TextIO, end: str = "\n") -> None:
    """Print text. A reader that has seen enough, such as head, changes neither the work nor the exit status."""
    try:
        print(text, file=stream, end=end, flush=True)
    except OSError as error:
        # Windows reports a closed pipe as an invalid argument.
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            raise
        # Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _width() -> int:
    return min(_WIDEST, shutil.get_terminal_size((_WIDEST, 24)).columns)


def wrapped(text: str, lead: str = "") -> str:
    return textwrap.fill(
        text,
        _width(),
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_long_words=False,
        break_on_hyphens=False,
    )


def aligned(rows: Sequence[Sequence[str]], left_columns: int = 1) -> str:
    """Lays out a table whose first row holds the titles. Titles take several lines if the table is too wide."""
    titles, *body = rows
    cell_widths = [max((len(row[place]) for row in body), default=0) for place in range(len(titles))]
    for longest in range(max(_NARROWEST_TITLE, *map(len, titles)), _NARROWEST_TITLE - 1, -1):
        lines = [textwrap.wrap(title, max(longest, width)) for title, width in zip(titles, cell_widths, strict=True)]
        widths = [max([width, *map(len, title)]) for title, width in zip(lines, cell_widths, strict=True)]
        if sum(widths) + 2 * len(widths) <= _width():
            break
    height = max(map(len, lines))
    heading = zip(*([""] * (height - len(title)) + title for title in lines), strict=True)

    def line(row: Sequence[str]) -> str:
        cells = (c.ljust(widths[i]) if i < left_columns else c.rjust(widths[i]) for i, c in enumerate(row))
        return ("  " + "  ".join(cells)).rstrip()

    return "\n".join(map(line, [*heading, *body]))
