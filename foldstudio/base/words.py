"""Formats numbers, counts and lists for use in English sentences."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Noun:
    """Holds the singular and the plural of a noun, such as the user's own word for a group."""

    one: str
    many: str

    def of(self, count: int) -> str:
        return self.one if count == 1 else self.many

    def counted(self, count: int) -> str:
        return f"{count:,} {self.of(count)}"

    def put_into(self, text: str) -> str:
        """Replace {group} and {groups} in a text with this noun's singular and plural."""
        return text.format(group=self.one, groups=self.many)


ROW = Noun("row", "rows")
GROUP = Noun("group", "groups")
BLOCK = Noun("block", "blocks")
FOLD = Noun("fold", "folds")
SPLIT = Noun("split", "splits")
PAIR = Noun("suspected pair", "suspected pairs")
COLUMN = Noun("column", "columns")
CELL = Noun("cell", "cells")


def agree(count: int, singular: str, plural: str) -> str:
    """Choose the form of a verb or pronoun that agrees with a count."""
    return singular if count == 1 else plural


class Rounded(str):
    """This text shows rounded figures, and keeps them in full for a workbook."""

    numbers: tuple[float, ...] = ()


def rounded(text: str, *numbers: float) -> Rounded:
    made = Rounded(text)
    made.numbers = numbers
    return made


def fixed(value: float, decimals: int) -> Rounded:
    return rounded(f"{value:z,.{decimals}f}", value)


def percent(share: float, decimals: int | None = None) -> str:
    """Format a share as a percentage. Unless `decimals` is given, only 0 and 1 are shown as 0% and 100%."""
    if decimals is not None:
        return rounded(f"{share:.{decimals}%}", share)
    if 0 < share < 0.0005:
        return "under 0.1%"
    if 0.9995 <= share < 1:
        return "over 99.9%"
    return f"{share:.1%}" if 0 < share < 0.0995 or 0.99 < share < 1 else f"{share:.0%}"


def figure(value: float, digits: int = 4) -> str:
    """Format a number to `digits` significant digits, with thousands separators and no whole digit rounded away."""
    if math.isnan(value):
        return "n/a"
    if value == 0:
        return "0"
    if not 1e-6 <= abs(value) < 1e15:
        return rounded(f"{value:.{digits}g}", value)
    text = f"{value:,.{max(0, digits - 1 - math.floor(math.log10(abs(value))))}f}"
    return rounded(text.rstrip("0").rstrip(".") if "." in text else text, value)


def listing(items: Sequence[str], total: int | None = None, most: int = 5, last: str = "and") -> str:
    """Join items as 'a, b and c', or as 'a, b and 7 more' if there are over `most` or `total` says there are more."""
    shown = list(items[:most])
    rest = (len(items) if total is None else total) - len(shown)
    if rest > 0:
        shown.append(f"{rest:,} more")
    return f"{', '.join(shown[:-1])} {last} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def printable(text: str) -> str:
    """Spell out control characters but the line feed, so that a cell can drive no terminal and break no document."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", lambda found: repr(found[0])[1:-1], text)


def shortened(text: str, most: int = 60) -> str:
    """Put the user's text on one line, and cut it to at most `most` characters for use in a message."""
    line = " ".join(text.splitlines())
    return line if len(line) <= most else line[: most - 1] + "…"


def quoted(text: str, most: int = 60) -> str:
    return f'"{shortened(text, most)}"'


def upper_first(text: str) -> str:
    return text[:1].upper() + text[1:]
