"""Parses and spells cell references, such as C7 and A1:F15."""

import re
from dataclasses import dataclass
from typing import Self

SHEET_ROWS = 1_048_576
SHEET_COLUMNS = 16_384
_CORNER = re.compile(r"\$?([A-Z]*)\$?([0-9]*)")


def column_letters(index: int) -> str:
    """Returns a column's letters from its index: A for 0 and AA for 26."""
    return "" if index < 0 else column_letters(index // 26 - 1) + chr(ord("A") + index % 26)


def _column_index(letters: str) -> int:
    return (_column_index(letters[:-1]) + 1) * 26 + ord(letters[-1]) - ord("A") if letters else -1


@dataclass(frozen=True)
class Area:
    """An area is a rectangle of cells, edges included. Rows count from 1 and columns from 0."""

    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def parse(cls, reference: str) -> Self:
        corners = [_CORNER.findall(corner)[0] for corner in reference.upper().split(":")]
        (left, top), (right, bottom) = corners[0], corners[-1]
        return cls(
            int(top or 1),
            _column_index(left or "A"),
            int(bottom or SHEET_ROWS),
            _column_index(right) if right else SHEET_COLUMNS - 1,
        )

    def reference(self, anchor: str = "") -> str:
        corners = (self.left, self.top), (self.right, self.bottom)
        return ":".join(f"{anchor}{column_letters(column)}{anchor}{row}" for column, row in corners)

    def shares_rows(self, other: "Area") -> bool:
        return self.top <= other.bottom and other.top <= self.bottom
