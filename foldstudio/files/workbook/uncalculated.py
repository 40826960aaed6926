"""Finds the formulas of an XLSX sheet that were written by a program and never calculated.

Such a formula has no stored value, or a zero that stands in for one.
"""

import re
from collections import defaultdict
from zipfile import ZipFile

from foldstudio.files.workbook.parts import workbook_part
from foldstudio.files.workbook.references import Area

# A spreadsheet program that calculates a workbook saves it without these.
_NOT_CALCULATED = re.compile(rb"""fullCalcOnLoad=["'](?:1|true)|calc(?:OnSave|Completed)=["'](?:0|false)""")
_FORMULA_START = re.compile(rb"<(?:\w+:)?f[\s>/]")
_FORMULA_CELL = re.compile(
    rb"""<(?:\w+:)?c(?=[^>]*?\sr=["']([A-Z]+)(\d+))(\s[^>]*+)>\s*<(?:\w+:)?f\b([^>]*+)>(?:[^<]*+</(?:\w+:)?f>)?"""
    rb"\s*(<(?:\w+:)?v\b[^>]*+>)?([^<]*+)"
)
_ARRAY = re.compile(rb"""(?=.*\bt=["']array).*\bref=["']([A-Z0-9:]+)""")
_ZEROS = (b"0", b"0.0")


class UncalculatedFormulas:
    """This scanner is fed a sheet's XML in order, and then reports the cells whose formulas were never calculated."""

    def __init__(self, archive: ZipFile) -> None:
        self._doubts_zeros = bool(_NOT_CALCULATED.search(archive.read(workbook_part(archive))))
        self._rest = b""
        # Row numbers, by the column's letters.
        self._empty: dict[bytes, list[int]] = defaultdict(list)
        self._zeros: dict[bytes, list[int]] = defaultdict(list)
        self._zero_arrays: list[tuple[bytes, Area]] = []
        self._columns_with_values: set[bytes] = set()

    def feed(self, piece: bytes) -> None:
        whole, _, self._rest = (self._rest + piece).rpartition(b"row>")
        # A plain search is much the quicker, and most sheets have no formula.
        if not ((b"<f" in whole or b":f" in whole) and _FORMULA_START.search(whole)):
            return
        for letters, row, cell, formula, value_tag, stored in _FORMULA_CELL.findall(whole):
            value = stored.strip()
            if value in _ZEROS and self._doubts_zeros:
                self._zeros[letters].append(int(row))
                if formula and (array := _ARRAY.match(formula)):
                    self._zero_arrays.append((letters, Area.parse(array[1].decode())))
            # A formula that gave an empty text is marked as text.
            elif value or (value_tag and b'"str"' in cell):
                self._columns_with_values.add(letters)
            elif b"inlineStr" not in cell:
                self._empty[letters].append(int(row))

    def rows_by_column(self) -> dict[int, list[int]]:
        """Returns the row numbers by sheet column. Zeros count only in a column where no formula has another value."""
        zeros = [(letters, rows) for letters, rows in self._zeros.items() if letters not in self._columns_with_values]
        found: dict[int, list[int]] = defaultdict(list)
        for letters, rows in (*self._empty.items(), *zeros):
            found[Area.parse(letters.decode()).left] += rows
        for letters, area in self._zero_arrays:
            for column in range(area.left, area.right + 1) if letters not in self._columns_with_values else ():
                found[column] += range(area.top, area.bottom + 1)
        return dict(found)
