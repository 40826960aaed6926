"""Turns column names into ones that SPSS, Stata and SAS allow."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import chain, count

WRITTEN_FORMATS = {".sav": "sav", ".zsav": "sav", ".dta": "dta", ".xpt": "xpt"}
# By format: the characters that a name may not hold, what it may start with, and the words that are taken.
_RULES = {
    "sav": (r"[^\w.@#$]+|\.$", r"[^\W\d_]", r"(?i)all|and|by|eq|ge|gt|le|lt|ne|not|or|to|with"),
    "dta": (
        r"\W+",
        r"[^\W\d]",
        r"_(all|b|coef|cons|n|N|pi|pred|rc|se|skip)|byte|double|float|if|in|int|long|str(\d+|L)|using|with",
    ),
    "xpt": (r"(?a)\W+", r"[A-Za-z_]", r"(?i)_(n|error|numeric|character|all)_"),
}


def names_as_written(suffix: str, names: Sequence[str]) -> list[str]:
    """Returns the names that columns get in a new file with this suffix. A name that is allowed stays as it is."""
    format = WRITTEN_FORMATS.get(suffix)
    if format is None:
        return list(names)
    key = str if format == "dta" else str.casefold
    written = [_allowed(format, name) for name in names]
    taken = set[str]()
    for place in sorted(range(len(names)), key=lambda place: written[place] != names[place]):
        choices = (_cut(format, written[place], end) for end in chain([""], map("_{}".format, count(2))))
        written[place] = next(name for name in choices if key(name) not in taken)
        taken.add(key(written[place]))
    return written


def _allowed(format: str, name: str) -> str:
    forbidden, start, reserved = _RULES[format]
    if format == "xpt":
        name = "".join(one for one in unicodedata.normalize("NFKD", name) if not unicodedata.combining(one))
    name = "_".join(filter(None, re.split(forbidden, name)))
    if not re.match(start, name):
        name = f"v{name}"
    return _cut(format, name, "_" if re.fullmatch(reserved, name) else "")


def _cut(format: str, name: str, end: str) -> str:
    if format == "sav":
        return name.encode()[: 64 - len(end)].decode(errors="ignore").rstrip(".") + end
    return name[: 32 - len(end)] + end
