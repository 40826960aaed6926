"""Reads a column as numbers, and names the cells that are not."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Floats
from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.progress import report_progress
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import quoted
from foldstudio.table.cells.arrow import replaced
from foldstudio.table.cells.as_text import is_number, is_text
from foldstudio.table.cells.missing import among, missing_texts
from foldstudio.table.cells.selection import cells_of_kind, sample_cells, spread_cells
from foldstudio.table.cells.spellings import Spellings, as_missing, spellings_of, wrong_cells
from foldstudio.table.numbers.decimal_mark import decimal_mark, mark_from_context
from foldstudio.table.numbers.parsing import MARKS, NumberTexts
from foldstudio.table.table import Column, Table

_MARK_NAMES = {".": "point", ",": "comma"}
_POINT_CURRENCIES = ("$", "£", "¥", "₹")
_USUAL_BLANKS = ("", "NA")
_CELLS_TRIED = 40
# A point that cannot be a thousands mark, as the one in 1.234 can.
_SHOWS_POINT = re.compile(r"\.(\d{0,2}|\d{4,})([eE]|$)|^[-+]?(0\d*|\d{4,})?\.")
# Squares of larger numbers cannot be added up, and those of smaller ones round to zero.
_SMALLEST, _LARGEST = 1e-150, 1e150


@dataclass(frozen=True, eq=False)
class NumberColumn:
    # Finite, or NaN where missing.
    values: Floats
    findings: tuple[Finding, ...] = ()


def read_numbers(table: Table, name: str, *ways_out: Remedy) -> NumberColumn:
    """Read a column as numbers. If some cells are not, the error also offers the remedies in `ways_out`."""
    column = table.column(name)
    return table.remember(("numbers", column.name), lambda: _read(table, column, ways_out))


def numbers_among(table: Table, cells: pa.ChunkedArray) -> tuple[Floats, int]:
    """Read cells as numbers without refusing any, and count the words that were taken for missing."""
    values, unread = _cast_directly(table, cells), 0
    if values is None:
        spellings = Spellings.of(cells)
        numbers, missing = NumberTexts.of(spellings.texts), missing_texts(spellings.texts, table.settings)
        marks = _settled_marks(table, numbers) or frozenset(
            mark_from_context(table, numbers) or max(MARKS, key=lambda mark: numbers.fits[mark].sum())
        )
        distinct = _values(spellings.texts, numbers, marks)
        values = np.where(missing, np.nan, distinct)[spellings.codes]
        unread = int(spellings.counts[np.isnan(distinct) & ~missing].sum())
    is_too_large = np.abs(values) > _LARGEST
    is_missing = is_too_large | np.isin(values, _numbers_for_missing(table)) if table.settings.missing else is_too_large
    return np.where(is_missing, np.nan, values), unread + int(np.count_nonzero(is_too_large))


def plain_numbers(cells: pa.ChunkedArray) -> Floats | None:
    """Convert text that needs no parsing, such as 1.5, or return None if some cell does."""
    values = _cast(cells)
    if values is None:
        blank = pc.is_in(cells, pa.array(_USUAL_BLANKS, cells.type))
        return _cast(replaced(cells, blank, None)) if pc.any(blank).as_py() else None
    return values


def _cast(cells: pa.ChunkedArray) -> Floats | None:
    try:
        # A cast that fails is slow, so a few cells are tried first.
        cells.slice(0, _CELLS_TRIED).cast(pa.float64())
        return np.asarray(cells.cast(pa.float64()).to_numpy())
    except pa.ArrowInvalid:
        return None


def _read(table: Table, column: Column, ways_out: tuple[Remedy, ...]) -> NumberColumn:
    report_progress(f"Reading the numbers in {column.name}")
    if table.pieces(column):
        return _part_by_part(table, column, ways_out)
    values = _cast_directly(table, spread_cells(column))
    numbers = _parsed(table, column, ways_out) if values is None else NumberColumn(values)
    sizes = np.abs(numbers.values)
    largest = np.fmax.reduce(sizes, initial=0)
    if 0 < largest < _SMALLEST:
        raise InputError(f"The numbers in {quoted(column.name)} are all too small to work with. Change their unit.")
    if largest > _LARGEST:
        raise InputError(
            f"{quoted(column.name)} is infinite or too large to work with in "
            f"{table.rows_named(np.flatnonzero(sizes > _LARGEST))}. Correct those cells or make them blank."
        )
    if stand_ins := _numbers_for_missing(table):
        return NumberColumn(np.where(np.isin(numbers.values, stand_ins), np.nan, numbers.values), numbers.findings)
    return numbers


def _part_by_part(table: Table, column: Column, ways_out: tuple[Remedy, ...]) -> NumberColumn:
    """Read each part's numbers in its own table, since one file's decimal mark says nothing about another's."""
    values, findings = np.full(len(table), np.nan), list[Finding]()
    for part, own in table.pieces(column):
        if own.cells.null_count < len(own.cells):
            with part.naming_faults():
                numbers = _read(part.table, own, ways_out)
            values[part.rows] = numbers.values
            findings += map(part.placed, numbers.findings)
    return NumberColumn(values, tuple(findings))


def _numbers_for_missing(table: Table) -> list[float]:
    """Return the user's missing values as numbers, so that -999 also matches a cell that says -999.0."""
    if not table.settings.missing:
        return []
    values = NumberTexts.of(pa.array(table.settings.missing)).values(table.settings.decimal or ".")
    return [float(value) for value in values if not np.isnan(value)]


def _cast_directly(table: Table, cells: pa.ChunkedArray) -> Floats | None:
    """Convert typed numbers and plain text without parsing, or return None if they need it."""
    if is_number(cells) or pa.types.is_boolean(cells.type):
        # A decimal type's own cast can be a last digit out, and then differs from the same number in a CSV.
        exact = cells.cast(pa.string()) if pa.types.is_decimal(cells.type) else cells
        return np.asarray(exact.cast(pa.float64(), safe=False).to_numpy())
    if not is_text(cells) or table.settings.decimal == ",":
        return None
    values = plain_numbers(cells)
    # The first few cells mostly settle it.
    if values is None or _shows_point(cells[:_CELLS_TRIED]) or not pc.any(pc.match_substring(cells, ".")).as_py():
        return values
    return values if _shows_point(sample_cells(cells)) else None


def _shows_point(cells: pa.ChunkedArray) -> bool:
    return any(_SHOWS_POINT.search(cell or "") for cell in cells.to_pylist())


def _values(texts: pa.Array, numbers: NumberTexts, marks: frozenset[str]) -> Floats:
    values: Floats = np.fmax.reduce([numbers.values(mark) for mark in marks])
    if np.isnan(values).any():
        # A workbook's booleans count as 1 and 0, so a text file's do too.
        values[among(texts, ("true",))] = 1
        values[among(texts, ("false",))] = 0
    return values


def _settled_marks(table: Table, numbers: NumberTexts) -> frozenset[str]:
    """Return the decimal marks that the user gave or that the texts show, or none if that leaves a doubt."""
    if table.settings.decimal:
        return frozenset(table.settings.decimal)
    if len(numbers.marks_shown) == 1 or not numbers.two_ways.any():
        return numbers.marks_shown or frozenset(".")
    return frozenset()


def _parsed(table: Table, column: Column, ways_out: tuple[Remedy, ...]) -> NumberColumn:
    spellings, typed = _untyped_spellings(table, column)
    numbers = NumberTexts.of(spellings.texts)
    marks, findings = _decimal_marks(table, column, spellings, numbers)
    values = _values(spellings.texts, numbers, marks)
    missing = missing_texts(spellings.texts, table.settings)
    if (words := np.isnan(values) & ~missing).any():
        given = f" with a decimal {_MARK_NAMES[table.settings.decimal]}" if table.settings.decimal else ""
        message = wrong_cells(table, column.name, f"numbers{given}", spellings, words)
        raise InputError(message, *as_missing(table, spellings, words), *ways_out)
    values = np.where(missing, np.nan, values)[spellings.codes]
    return NumberColumn(values if typed is None else np.fmax(values, typed), findings)


def _untyped_spellings(table: Table, column: Column) -> tuple[Spellings, Floats | None]:
    """Return the cells that need parsing, and the numbers that a workbook holds among them."""
    typed = cells_of_kind(column, "number")
    if typed is None:
        return spellings_of(table, column), None
    cells = spread_cells(column)
    untyped = pc.if_else(typed.is_valid(), pa.scalar(None, cells.type), cells)
    return Spellings.of(untyped), typed.cast(pa.float64()).to_numpy()


def _decimal_marks(
    table: Table, column: Column, spellings: Spellings, numbers: NumberTexts
) -> tuple[frozenset[str], tuple[Finding, ...]]:
    """Choose a column's decimal marks. Both may serve, so long as no text can be read both ways."""
    if marks := _settled_marks(table, numbers):
        return marks, ()
    example = spellings.commonest(numbers.two_ways, 1)[0].strip()
    offers = {mark: Remedy(f"The decimal mark is a {name}", "decimal", mark) for mark, name in _MARK_NAMES.items()}
    if not numbers.marks_shown and example.lstrip("-( ").startswith(_POINT_CURRENCIES) and "," in example:
        return frozenset("."), ()
    mark = None if numbers.marks_shown else mark_from_context(table, numbers)
    if mark is None:
        raise InputError(
            f"In {quoted(column.name)}, the mark in {example} "
            f"({table.rows_named(spellings.rows_of(numbers.two_ways))}) could be a decimal mark or a thousands "
            "mark, and nothing in the table settles which. Say what the decimal mark is.",
            *offers.values(),
        )
    if mark == decimal_mark(table) or (mark == "." and "." in example):
        return frozenset(mark), ()
    role = "decimal mark" if mark in example else "thousands mark"
    taken = f"The comma in {quoted(column.name)} is taken for a {role}, going by the file's separator"
    del offers[mark]
    finding = Finding("decimal-mark", "info", f"{taken}, as in {example}.", f"{taken}.", tuple(offers.values()))
    return frozenset(mark), (finding,)


def counted_once(table: Table, name: str, values: Floats) -> tuple[Floats, tuple[Finding, ...]]:
    """Count an amount in a merged cell once, on its first row, as the sheet's own sums do."""
    runs = table.column(name).merged
    covered = [row for first, last in runs if not np.isnan(values[first]) for row in range(first + 1, last + 1)]
    if not covered:
        return values, ()
    once = values.copy()
    once[covered] = np.nan
    message = (
        f"{quoted(name)} has merged cells. Each amount counts once, on its first row, and is missing in "
        f"{table.rows_named(np.array(covered))}. If it holds for each row, unmerge the cells and fill them in."
    )
    return once, (Finding("merged-amounts", "warning", message),)


def refuse_unlike_merges(table: Table, outcome: str, exposure: str) -> None:
    if table.column(outcome).merged != table.column(exposure).merged:
        raise InputError(
            f"{quoted(outcome)} and {quoted(exposure)} are not merged over the same rows, so nobody can tell which "
            "exposure goes with which amount. Unmerge the cells and give each row its own figures."
        )
