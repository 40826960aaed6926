"""Finds XML tags and their attributes in a block of bytes, all at once. A parser would take a step per cell."""

import re
from dataclasses import dataclass

import numpy as np

from foldstudio.base.arrays import Bools, Bytes, Ints

_NOT_MARKUP = re.compile(rb"<!\[CDATA\[.*?\]\]>|<!--.*?-->", re.DOTALL)
_IS_SPACE = np.isin(np.arange(256), list(b" \t\r\n"))
_ENDS_NAME = _IS_SPACE | np.isin(np.arange(256), list(b"/>"))
_LONGEST_VALUE = 8


@dataclass(frozen=True, eq=False)
class Tags:
    data: Bytes
    # Where each <, > and = lies. Outside comments and CDATA, a < always opens a tag.
    opens: Ints
    closes: Ints
    equals: Ints

    @classmethod
    def of(cls, xml: bytes) -> "Tags":
        data = np.frombuffer(xml, np.uint8)
        markup = data
        if b"!" in xml:
            markup = np.frombuffer(_NOT_MARKUP.sub(lambda found: bytes(len(found[0])), xml), np.uint8)
        opens, closes, equals = (np.flatnonzero(markup == mark) for mark in b"<>=")
        return cls(data, opens, closes, equals)

    def named(self, name: str) -> Ints:
        """Returns where the tags of this name start. An end tag's name includes its slash."""
        starts, spelled = self.opens, name.encode()
        for offset, byte in enumerate(spelled, 1):
            starts = starts[self._at(starts + offset) == byte]
        return starts[_ENDS_NAME[self._at(starts + len(spelled) + 1)]]

    def ends(self, starts: Ints) -> Ints:
        return self.closes[np.searchsorted(self.closes, starts)] + 1

    def count_between(self, starts: Ints, ends: Ints) -> Ints:
        return np.searchsorted(self.opens, ends) - np.searchsorted(self.opens, starts)

    def values(self, starts: Ints, letter: str) -> Ints:
        """Returns where the value of a one-letter attribute starts in each of these tags, or -1 where it is absent."""
        signs = self.equals[self._at(self.equals - 1) == ord(letter)]
        signs = np.append(signs[_IS_SPACE[self._at(signs - 2)]], len(self.data))
        nearest = signs[np.searchsorted(signs, starts)]
        return np.where(nearest < self.ends(starts), nearest + len('="'), -1)

    def letters(self, positions: Ints) -> tuple[Ints, Ints]:
        """Reads the column letters at each position, and returns their number (1 for A, 0 for none)
        and where they end.
        """
        return self._spelled(positions, first=ord("A"), base=26, least=1)

    def digits(self, positions: Ints) -> Ints:
        """Reads the whole number at each position, giving 0 where there is none."""
        return self._spelled(positions, first=ord("0"), base=10, least=0)[0]

    def _spelled(self, positions: Ints, first: int, base: int, least: int) -> tuple[Ints, Ints]:
        numbers, ends = np.zeros(len(positions), np.int64), positions.copy()
        going: Bools = positions >= 0
        for _ in range(_LONGEST_VALUE):
            worth = self._at(ends) - np.uint8(first)
            going &= worth < base
            if not going.any():
                break
            numbers = np.where(going, numbers * base + worth + least, numbers)
            ends += going
        return numbers, ends

    def _at(self, positions: Ints) -> Bytes:
        return self.data.take(positions, mode="clip")
