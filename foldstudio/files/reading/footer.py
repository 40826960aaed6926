"""Tells notes and totals under a table from its last rows of data. A row in doubt is data."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from foldstudio.files.reading.sample import Row, Sample, filled_count, has_digit, is_value, is_word

_TOTAL_WORDS = (
    r"(?:grand |sub-?|overall )?totals?|sum|average|mean|summe|gesamt(?:summe|ergebnis)?|insgesamt|ergebnis"
    r"|totaa?le?|eindtotaal|totalt|somme|suma|summa|razem|celkem|итого|всего|合计|合計|总计"
)
_TOTAL = re.compile(rf"\W*(?:{_TOTAL_WORDS})(?:\W*|[ :].*)|.+ total", re.IGNORECASE)
_NOTE = re.compile(r"[*#©†]+ ?[^\W\d].*|\(?\d+ (?:rows?|records?)\b.*|\w[\w ]*:(?: .*)?|end of .*", re.IGNORECASE)


def is_total_label(row: Row) -> bool:
    return _TOTAL.fullmatch(next(filter(None, row), "")) is not None


@dataclass(frozen=True, eq=False)
class Footer:
    """Judges the last rows against `body`, a sample of the rows above them."""

    body: Sample
    # Whether a row, given by its place among the last rows, holds the sum of a column above it.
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
        cells = [(column, cell) for column, cell in enumerate(row) if cell]
        column, first = cells[0]
        is_sparse = len(cells) < self.body.usual_count and len(cells) <= max(2, self.body.usual_count // 2)
        if not is_word(first) or first in self.body.columns[column] or self.body.usual_count == 1:
            return False
        if _NOTE.fullmatch(first) and len(cells) <= 2 and not any(map(_NOTE.fullmatch, self.body.columns[column])):
            return is_sparse or is_apart
        if not is_sparse or any(cell in self.body.columns[own] for own, cell in cells):
            return False
        if any(is_value(cell) for _, cell in cells):
            return is_apart and self._is_foreign(column, first, is_apart)
        return self._is_foreign(column, first, is_apart) or (leads_notes and not has_digit(first))

    def _is_foreign(self, column: int, cell: str, is_apart: bool) -> bool:
        """Whether a text is wordier than its column's, or has no digit where all the others do."""
        others = [other for other in self.body.columns[column] if is_value(other) or is_word(other)]
        most_words = max((len(other.split()) for other in others), default=0)
        if len(cell.split()) > most_words + (0 if is_apart else 1):
            return True
        is_wordy = len(cell.split()) > most_words
        return bool(others) and all(map(has_digit, others)) and (is_wordy or not has_digit(cell))

    def _is_total(self, row: Row, place: int, is_apart: bool) -> bool:
        cells = [(column, cell) for column, cell in enumerate(row) if cell]
        column, label = cells[0]
        if not is_total_label(row):
            return not row[0] and not any(map(is_word, row)) and self._lacks_usual_cells(row) and self.adds_up(place)
        if any(is_word(cell) and cell in self.body.columns[own] for own, cell in cells[1:]):
            return False
        if label in self.body.columns[column]:
            return self.adds_up(place)
        lacks_text = self._lacks_usual_cells(row, ignored=self.body.value_columns) and filled_count(row) > 1
        looks_apart = is_apart or (self._lacks_usual_cells(row) and self._is_foreign(column, label, is_apart))
        return lacks_text or looks_apart or self.adds_up(place)

    def _lacks_usual_cells(self, row: Row, ignored: Sequence[int] = ()) -> bool:
        """Whether the row is blank where no other is."""
        blanks = {column for column, cell in enumerate(row) if not cell}
        return any("" not in self.body.columns[column] for column in blanks.difference(ignored))
