"""Breaks long lines of Python or R inside their brackets, where neither language minds a new line."""

import re

from foldstudio.report.document import CODE_WIDTH

_TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|#.*|[][()]|(?<=,) | (?=for )""")


def within_page(code: str) -> str:
    """Return code whose lines fit a printed page, unless a single name or text is too long for that."""
    lines, depth = [], 0
    for line in code.split("\n"):
        # Each space at which the line may break, with how many brackets are open there.
        spaces: dict[int, int] = {}
        indent, start = line[: len(line) - len(line.lstrip())], 0
        for token in _TOKEN.finditer(line):
            depth += (token[0] in "([") - (token[0] in ")]")
            if token[0] == " " and depth and token.start() > len(indent):
                spaces[token.start()] = depth
            elif token[0].startswith("#") and len(line) > CODE_WIDTH and token.start() > len(indent):
                lines.append(indent + token[0])
                line = line[: token.start()].rstrip()
        lead = ""
        while len(lead) + len(line) - start > CODE_WIDTH and (later := [at for at in spaces if at > start]):
            fitting = [at for at in later if len(lead) + at - start <= CODE_WIDTH] or later[:1]
            well_filled = [at for at in fitting if at - start > CODE_WIDTH // 3] or fitting
            end = min(well_filled, key=lambda at: (spaces[at], not line.startswith(" for ", at), -at))
            lines.append(lead + line[start:end])
            lead, start = indent + "    ", end + 1
        lines.append(lead + line[start:])
    return "\n".join(lines)
