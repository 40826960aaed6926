"""Tells notes and totals under a table from its last rows of data. A row in doubt is data."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from foldstudio.files.reading.sample import Row, Sample, filled_count, has_digit, is_rule, is_value, is_word
from foldstudio.files.reading.sums import Claim
from foldstudio.files.reading.total_labels import is_mean_label, is_summary_label, is_total_label, named_statistic

_NO_ONES_NAME = re.compile(r"(?:grand|sub|overall)\W?total.*|.*:", re.IGNORECASE)
_NOTE = re.compile(r"[*#©†]+ ?[^\W\d].*|\(?\d+ (?:rows?|records?)\b.*|\w[\w ]*:(?: .*)?|end of .*", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Footer:
    """Judges the last rows against `body`, a sample of the rows above them."""

    body: Sample
    # What a row, given by its place among the last rows, would say if it summed up those above it.
    claim: Callable[[int], Claim]

    def start(self, rows: Sequence[Row], after_gap: Sequence[bool]) -> int:
        """The place of the first row that is no longer data; the number of rows if all are."""
        apart = (place for place, is_apart in enumerate(after_gap) if is_apart)
        start = next((place for place in apart if self._is_another_table(rows[place:])), len(rows))
        for place in reversed(range(start)):
            row, is_apart = rows[place], any(after_gap[: place + 1])
            # Remarks that wander over the columns begin with one that could pass for an ID.
            leads_notes = start < len(rows) and not rows[start][0]
            if not (
                self._is_note(row, is_apart, leads_notes)
                or self._is_total(row, place, after_gap[place])
                or self._is_statistic(rows, place, is_apart)
            ):
                break
            start = place
        return start

    def _is_another_table(self, rows: Sequence[Row]) -> bool:
        """A heading or a header, over rows none of which begins as the data's rows do."""
        has_heading = self._is_note(rows[0], is_apart=True, leads_notes=False) or self.body.is_header(rows[0])
        openings = (next((column, cell) for column, cell in enumerate(row) if cell) for row in rows)
        return has_heading and all(is_word(cell) and self._is_foreign(column, cell, True) for column, cell in openings)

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
            return self._is_unlabelled_sum(row, place)
        if any(is_word(cell) and cell in self.body.columns[own] for own, cell in cells[1:]):
            return False
        # Short of the sum itself, it takes two signs: Total is also a company.
        signs = (
            is_apart,
            self._is_foreign(column, label, is_apart) or _NO_ONES_NAME.fullmatch(label) is not None,
            self._usual_cells_lacking(row) > 0,
            self._usual_cells_lacking(row) > 1 and filled_count(row) > 1,
        )
        if label not in self.body.columns[column] and sum(signs) >= 2:
            return True
        return self.claim(place).holds(np.mean if is_mean_label(row) else np.sum)

    def _is_unlabelled_sum(self, row: Row, place: int) -> bool:
        """With no words at all, or with words such as Portfolio that are nothing like the data's."""
        words = [(column, cell) for column, cell in enumerate(row) if is_word(cell)]
        if not words:
            return not row[0] and self._usual_cells_lacking(row) > 0 and self.claim(place).holds(np.sum)
        is_like_data = any(has_digit(cell) or self.body.columns[column][cell] > 1 for column, cell in words)
        return not is_like_data and self.claim(place).is_sum_beyond_chance()

    def _is_statistic(self, rows: Sequence[Row], place: int, is_apart: bool) -> bool:
        row, statistic = rows[place], named_statistic(rows[place])
        words = [(column, cell) for column, cell in enumerate(row) if is_word(cell)]
        if statistic is None or any(cell in self.body.columns[column] for column, cell in words):
            return False
        above, below = rows[:place][-1:], rows[place + 1 :][:1]
        has_company = any(map(is_summary_label, above)) or any(map(named_statistic, below))
        is_right = self.claim(place).holds(statistic)
        # Someone called Max may well have the highest value and a blank cell.
        weak_signs = is_apart + has_company + is_right + (self._usual_cells_lacking(row) > 0)
        return weak_signs + 2 * self._is_foreign(*words[0], is_apart) + (is_right and has_company) >= 3

    def _usual_cells_lacking(self, row: Row) -> int:
        """In how many columns the row is blank and no other is."""
        return sum(not cell and "" not in others for cell, others in zip(row, self.body.columns, strict=True))


def _could_be_name(cell: str) -> bool:
    words = cell.split()
    return len(words) <= 5 and not has_digit(cell) and (cell.isupper() or (words[0].istitle() and words[-1].istitle()))
