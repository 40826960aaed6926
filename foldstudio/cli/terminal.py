"""Plain text for a terminal."""

import re
import shutil
import textwrap
from collections.abc import Sequence

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_WIDEST = 100


def printable(text: str) -> str:
    """The user's text stays text: an escape sequence in a cell must not drive the terminal."""
    return _CONTROL_CHARACTERS.sub(lambda found: repr(found[0])[1:-1], text)


def wrapped(text: str, lead: str = "") -> str:
    width = min(_WIDEST, shutil.get_terminal_size((_WIDEST, 24)).columns)
    return textwrap.fill(
        text,
        width,
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_long_words=False,
        break_on_hyphens=False,
    )


def aligned(rows: Sequence[Sequence[str]], left_columns: int = 1) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]

    def line(row: Sequence[str]) -> str:
        cells = (c.ljust(widths[i]) if i < left_columns else c.rjust(widths[i]) for i, c in enumerate(row))
        return ("  " + "  ".join(cells)).rstrip()

    return "\n".join(map(line, rows))
