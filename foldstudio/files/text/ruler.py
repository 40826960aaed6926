"""Finds the header of a printed report, and the line of dashes or the bars that mark off its columns."""

import re
from dataclasses import dataclass
from itertools import pairwise

# A line that is drawn, such as +---+---+.
RULE = r"[-=+|: ]*(?:---|===)[-=+|: ]*"
_DASHES = re.compile(r" *[-=]+(?: +[-=]+)+")
_MOST_TITLE_LINES = 30
_LINES_TRIED = 20


@dataclass(frozen=True)
class Ruler:
    # From 1.
    header_row: int
    # The places of the characters that part the columns: the space after each run of dashes, or else the bars.
    gaps: tuple[int, ...]
    is_framed: bool

    def fits(self, line: str) -> bool:
        """Returns whether a line looks like a row of several cells."""
        if self.is_framed:
            return line.startswith("|", self.gaps[0])
        return all(line[gap : gap + 1] in ("", " ") for gap in self.gaps) and len(line) > self.gaps[0] + 1


def find_ruler(start: str) -> Ruler | None:
    """Returns the ruler of the first underlined header to whose columns the lines below keep."""
    lines = [line.lstrip("\f").rstrip() for line in re.split(r"\r\n?|\n", start, maxsplit=10 * _MOST_TITLE_LINES)]
    for number, (header, rule) in enumerate(pairwise(lines[:_MOST_TITLE_LINES]), start=1):
        if _is_rule(rule) and not _is_rule(header) and (ruler := _ruler(number, header, rule)):
            below = [ruler.fits(line) for line in lines[number:] if line and not _is_rule(line)][:_LINES_TRIED]
            if ruler.fits(header) and any(below[:1]) and 3 * sum(below) >= len(below):
                return ruler
    return None


def _is_rule(line: str) -> bool:
    return not line.strip("-=+|: ") and ("---" in line or "===" in line)


def _ruler(number: int, header: str, rule: str) -> Ruler | None:
    if header.lstrip().startswith("|") and header.endswith("|") and header.count("|") > 2:
        return Ruler(number, tuple(bar.start() for bar in re.finditer(r"\|", header)), is_framed=True)
    if _DASHES.fullmatch(rule):
        return Ruler(number, tuple(run.end() for run in re.finditer("[-=]+", rule))[:-1], is_framed=False)
    return None
