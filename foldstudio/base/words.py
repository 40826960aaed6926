"""Figures and lists as they read in a sentence."""

import math
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Noun:
    one: str
    many: str

    def of(self, count: int) -> str:
        return self.one if count == 1 else self.many

    def counted(self, count: int) -> str:
        return f"{count:,} {self.of(count)}"

    def put_into(self, text: str) -> str:
        """A text with this noun for its {group} and {groups}."""
        return text.format(group=self.one, groups=self.many)


ROW = Noun("row", "rows")
GROUP = Noun("group", "groups")
FOLD = Noun("fold", "folds")
SPLIT = Noun("split", "splits")
COLUMN = Noun("column", "columns")
CELL = Noun("cell", "cells")


def agree(count: int, singular: str, plural: str) -> str:
    """The verb or pronoun that goes with a count."""
    return singular if count == 1 else plural


def percent(share: float, decimals: int | None = None) -> str:
    """A share as a percentage that never rounds a part to none or to all."""
    if decimals is not None:
        return f"{share:.{decimals}%}"
    if 0 < share < 0.0005:
        return "under 0.1%"
    if 0.9995 <= share < 1:
        return "over 99.9%"
    return f"{share:.1%}" if 0 < share < 0.0995 or 0.99 < share < 1 else f"{share:.0%}"


def figure(value: float, digits: int = 4) -> str:
    """A number to `digits` significant digits, with whole digits kept and thousands marked."""
    if math.isnan(value):
        return "n/a"
    if value == 0:
        return "0"
    if not 1e-6 <= abs(value) < 1e15:
        return f"{value:.{digits}g}"
    text = f"{value:,.{max(0, digits - 1 - math.floor(math.log10(abs(value))))}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def listing(items: Sequence[str], total: int | None = None, most: int = 5, last: str = "and") -> str:
    """'a, b and c', or 'a, b and 7 more' where `total` or the items pass `most`."""
    shown = list(items[:most])
    rest = (len(items) if total is None else total) - len(shown)
    if rest > 0:
        shown.append(f"{rest:,} more")
    return f"{', '.join(shown[:-1])} {last} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def shortened(text: str, most: int = 60) -> str:
    """The user's text, on one line and cut to a length that a message can carry."""
    line = " ".join(text.splitlines())
    return line if len(line) <= most else line[: most - 1] + "…"


def quoted(text: str, most: int = 60) -> str:
    return f'"{shortened(text, most)}"'


def upper_first(text: str) -> str:
    return text[:1].upper() + text[1:]
