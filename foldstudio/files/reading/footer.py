"""Tells notes and totals under a table from its last rows of data. A row in doubt is data."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from foldstudio.files.reading.sample import Row, Sample, filled_count, has_digit, is_rule, is_value, is_word

_TOTAL_WORDS = (
    r"(?:grand |sub-?|overall )?totals?|sum|average|mean|summe|gesamt(?:summe|ergebnis)?|insgesamt|ergebnis"
    r"|totaa?le?|eindtotaal|totalt|somme|suma|summa|razem|celkem|итого|всего|合计|合計|总计"
)
_TOTAL = re.compile(rf"\W*(?:{_TOTAL_WORDS})(?:\W*|[ :].*)|.+ total", re.IGNORECASE)
_NO_ONES_NAME = re.compile(r"(?:grand|sub|overall)\W?total.*|.*:", re.IGNORECASE)
_NOTE = re.compile(r"[*#©†]+ ?[^\W\d].*|\(?\d+ (?:rows?|records?)\b.*|\w[\w ]*:(?: .*)?|end of .*", re.IGNORECASE)


def is_total_label(row: Row) -> bool:
    return _TOTAL.fullmatch(next(filter(None, row), "")) is not None


def is_mean_label(row: Row) -> bool:
    return next(filter(None, row), "").casefold().startswith(("average", "mean"))


@dataclass(frozen=True, eq=False)
class Footer:
    """Judges the last rows against `body`, a sample of the rows above them."""

    body: Sample
    # Whether a row, given by its place among the last rows, holds the sum or the mean of a column above it.
    adds_up: Callable[[int], bool]

    def start(self, rows: Sequence[Row], after_gap: Sequence[bool]) -> int:
        """The place of the first row that is no longer data; the number of rows if all are."""
        start = len(rows)
        for place in reversed(range(len(rows))):
            row, is_apart = rows[place], any(after_gap[: place + 1])
            # Remarks that wander over the columns begin with one that could pass for an ID.
            leads_notes = start < len(rows) and not rows[start][0]
            if not (self._is_note(row, is_apart, leads_notes) or self._is_total(row, place, after_gap[place])):
                break
            start = place
        return start

    def _is_note(self, row: Row, is_apart: bool, leads_notes: bool) -> bool:
        if is_rule(row):
            return True
        cells = [(column, cell) for column, cell in enumerate(row) if cell]
        column, first = cells[0]
        is_sparse = len(cells) == 1 or len(cells) <= min(self.body.usual_count - 1, max(2, self.body.usual_count // 2))
        if not is_word(first) or first in self.body.columns[column] or len(row) == 1:
            return False
        if _NOTE.fullmatch(first) and not any(map(_NOTE.fullmatch, self.body.columns[column])):
            is_prose = all(is_word(cell) for _, cell in cells) and any(row[own] for own in self.body.value_columns)
            return is_sparse or is_prose or (is_apart and len(cells) <= 2)
        if not is_sparse or any(cell in self.body.columns[own] for own, cell in cells):
            return False
        if any(is_value(cell) for _, cell in cells):
            return is_apart and self._is_foreign(column, first, is_apart)
        return self._is_foreign(column, first, is_apart) or (leads_notes and not has_digit(first))

    def _is_foreign(self, column: int, cell: str, is_apart: bool) -> bool:
        """Whether a text is wordier than its column's, or has no digit where all the others do."""
        others = [other for other in self.body.columns[column] if is_value(other) or is_word(other)]
        if not others:
            return False
        extra_words = len(cell.split()) - max(len(other.split()) for other in others)
        if all(map(has_digit, others)):
            return extra_words > 0 or not has_digit(cell)
        return extra_words > (0 if is_apart else 1) and not _could_be_name(cell)

    def _is_total(self, row: Row, place: int, is_apart: bool) -> bool:
        cells = [(column, cell) for column, cell in enumerate(row) if cell]
        column, label = cells[0]
        if not is_total_label(row):
            return (
                not row[0] and not any(map(is_word, row)) and self._usual_cells_lacking(row) > 0 and self.adds_up(place)
            )
        if any(is_word(cell) and cell in self.body.columns[own] for own, cell in cells[1:]):
            return False
        # Short of the sum itself, it takes two signs: Total is also a company.
        signs = (
            is_apart,
            self._is_foreign(column, label, is_apart) or _NO_ONES_NAME.fullmatch(label) is not None,
            self._usual_cells_lacking(row) > 0,
            self._usual_cells_lacking(row) > 1 and filled_count(row) > 1,
        )
        return (label not in self.body.columns[column] and sum(signs) >= 2) or self.adds_up(place)

    def _usual_cells_lacking(self, row: Row) -> int:
        """In how many columns the row is blank and no other is."""
        return sum(not cell and "" not in others for cell, others in zip(row, self.body.columns, strict=True))


def _could_be_name(cell: str) -> bool:
    words = cell.split()
    return len(words) <= 5 and not has_digit(cell) and (cell.isupper() or (words[0].istitle() and words[-1].istitle()))
