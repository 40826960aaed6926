"""Plain text for a terminal."""

import shutil
import textwrap
from collections.abc import Sequence

_WIDEST = 100
_NARROWEST_TITLE = 8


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
