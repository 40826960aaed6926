"""Weighs whether a first row of texts names the columns, where no column of numbers or dates settles that."""

import re
from collections import Counter
from collections.abc import Callable, Hashable
from math import prod

from foldstudio.files.layout.typical_rows import Row, TypicalRows, filled_count
from foldstudio.table.columns.headings import Meaning, heading_of

# A row is taken for a header if data would be so unlike the rest by this chance at most, and silently by the second.
_LIKELY, _SURE = 0.5, 0.005
_PLAIN_HEADINGS = frozenset(("category", "file", "image", "item", "path", "text", "title", "type", "value", "word"))
_LONGEST, _MOST_WORDS = 100, 3


def is_likely_header(typical: TypicalRows, row: Row) -> bool:
    ends_as_heading = len(row) > 1 and any(is_heading(cell.rpartition(" ")[2]) for cell in row)
    return ends_as_heading or is_sure_header(typical, row) or _chance_as_data(typical, row) <= _LIKELY


def is_sure_header(typical: TypicalRows, row: Row) -> bool:
    # A header comes again where files were joined, but a text that does so by itself is data.
    repeats = typical.rows.count(row) if len(row) > 1 else 1
    new = {column: cell for column, cell in enumerate(row) if cell and typical.columns[column][cell] <= repeats}
    if not new.keys().isdisjoint(typical.value_columns):
        return True
    headings = [cell for column, cell in new.items() if is_heading(cell) and not _are_headings(typical.columns[column])]
    return (
        any(typical.is_among_codes(column, cell) for column, cell in new.items())
        or any(heading_of(cell).is_id for cell in headings)
        or 2 * len(headings) > filled_count(row)
        or (_chance_as_data(typical, row) <= _SURE and all(map(_is_short, row)))
    )


def is_heading(cell: str) -> bool:
    """Returns whether a text is worded as the names of columns are. "Ann Price" has only one such word."""
    heading = heading_of(cell)
    are_known = (_is_known(word) or _is_known(word.removesuffix("s")) for word in heading.words)
    return _is_short(cell) and (heading.may_be_id or (bool(heading.words) and all(are_known)))


def could_be_header(typical: TypicalRows) -> bool:
    """Returns whether a first row that was taken for data may name the columns, being words that occur only there."""
    first = zip(typical.rows[0], typical.columns, strict=True)
    return all(re.fullmatch(r"[^\W\d]+\d?", cell) and column[cell] == 1 for cell, column in first)


def _is_known(word: str) -> bool:
    heading = heading_of(word)
    return bool(heading.noun) or heading.names_entity or heading.suggests(*Meaning) or word in _PLAIN_HEADINGS


def _is_short(cell: str) -> bool:
    return len(cell.split()) <= _MOST_WORDS


def _are_headings(column: Counter[str]) -> bool:
    """Returns whether the texts below the first are worded as headings too, as "sample_plot" and "sample_tree" are."""
    below = list(column)[1:9]
    return len(below) > 1 and all(map(is_heading, below))


def _chance_as_data(typical: TypicalRows, row: Row) -> float:
    """Returns the chance that a row of data would have texts, or kinds of characters, that no other row has."""
    others = [(cell, column - Counter([cell])) for cell, column in zip(row, typical.columns, strict=True) if cell]
    return prod(min(_chance_of_new(cell, column, look) for look in (str, _characters)) for cell, column in others)


def _chance_of_new(cell: str, others: Counter[str], look: Callable[[str], Hashable]) -> float:
    """Something is new about as often as the others have something that occurs once (Good and Turing)."""
    counts = Counter(map(look, filter(None, others.elements())))
    return 1 if look(cell) in counts else (list(counts.values()).count(1) + 1) / (counts.total() + 1)


def _characters(cell: str) -> frozenset[str]:
    kinds = (
        "0" if one.isdigit() else "A" if one.isupper() else "a" if one.isalpha() else one for one in cell[:_LONGEST]
    )
    return frozenset(kinds)
