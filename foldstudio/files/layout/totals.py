"""Recognises total rows: those with a label such as Total whose amounts all match that statistic of other rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.base.system.side_thread import two_at_a_time
from foldstudio.files.cell_grid import CellGrid, RowSelection
from foldstudio.files.layout.total_labels import TotalCandidates, is_total_label, total_candidates
from foldstudio.files.layout.typical_rows import Row, TypicalRows, has_digit, is_word
from foldstudio.table.cells.arrow import flags
from foldstudio.table.cells.spellings import Spellings
from foldstudio.table.numbers.parsing import MARKS, NumberTexts

_MOST_COLUMNS = 50
# So many of a label's rows are tried first, which spares a long table from being added up for a mere category.
_ROWS_TRIED_FIRST = 30


def find_totals(grid: CellGrid, columns: range, rows: Ints, typical: TypicalRows) -> tuple[Bools, Bools]:
    """Returns two masks over `rows`: the totals, and the rows that are labelled like totals but do not match."""
    body_rows = RowSelection(rows)
    texts = enumerate(body_rows.of(grid.texts[column]) for column in columns[:_MOST_COLUMNS])
    labels = list(chain(*two_at_a_time(lambda one: list(total_candidates(*one)), texts, "Looking for totals")))
    is_labelled, found, doubted = np.zeros((3, len(rows)), np.bool_)
    for label in labels:
        is_labelled[label.rows] = True
    last = grid.trimmed_rows(rows[-1:], columns)[0]
    # The last row needs no label if it has no ID and no other text: `,,105.5` or `Portfolio,,105.5`.
    if not is_labelled[-1] and not any(map(is_word, last[1:])) and (not last[0] or typical.is_among_codes(0, last[0])):
        labels.append(TotalCandidates(0, "sum", False, np.array([len(rows) - 1])))
    is_coded = all(has_digit(cell) or is_total_label(cell) for cell in typical.columns[0] if cell)
    labels.sort(key=lambda one: -len(one.rows))
    # A lone row such as Min is tried again, as it may follow from a summary beside it.
    for label in (*labels, *(one for one in labels[::-1] if len(one.rows) == 1)):
        for step in (1, -1):
            turned = replace(label, rows=np.sort(label.rows if step > 0 else len(rows) - 1 - label.rows))
            if not found[label.rows].any():
                body = _TotalsSearch(grid, columns, rows, typical, turned, step)
                found[::step][body.summaries(is_labelled[::step], found[::step])] = True
        # Past the first column such words are mostly categories, and among names Max is one more.
        is_first = label.column == 0 and (label.statistic in ("sum", "mean") or is_coded)
        doubted[label.rows] |= is_labelled[label.rows] & (is_first or (label.statistic == "sum" and label.is_bare))
    first = body_rows.of(grid.texts[columns[0]])
    has_codes = 2 * sum(has_digit(row[0]) for row in typical.rows) > len(typical.rows)
    lacks_id = _lacks_digit(first) if has_codes else ~grid.filled(columns[0])[rows]
    for statistic in ("sum", "mean"):
        unlabelled = TotalCandidates(0, statistic, True, np.flatnonzero(lacks_id & ~is_labelled))
        doubted[_TotalsSearch(grid, columns, rows, typical, unlabelled, 1).suspects(is_labelled | lacks_id | found)] = (
            True
        )
    if len(columns) > 2 and 1 not in typical.value_columns:
        # SQL's ROLLUP and pivot tables give a subtotal its group's ID, and leave the next key blank.
        second = body_rows.of(grid.texts[columns[1]])
        lacks_key = flags(pc.equal(second, "NULL").fill_null(True)) & ~is_labelled
        subtotals = TotalCandidates(0, "sum", True, np.flatnonzero(lacks_key & ~lacks_id))
        search = _TotalsSearch(grid, columns, rows, typical, subtotals, 1)
        doubted[search.suspects(is_labelled | lacks_key | found)] = True
    return found, doubted & ~found


def _lacks_digit(cells: pa.ChunkedArray) -> Bools:
    """Marks the cells without a digit. Most IDs end in one, which is ten times quicker to see than a search is."""
    ends = pc.binary_slice(cells.cast(pa.binary()), -1, 2**30)
    lacks = ~flags(pc.and_(pc.greater_equal(ends, b"0"), pc.less_equal(ends, b"9")).fill_null(False))
    lacks[lacks] = ~flags(pc.match_substring_regex(cells.filter(lacks), r"\d").fill_null(False))
    return lacks


def number_readings(spellings: Spellings) -> Iterator[Floats]:
    """Yields a column's numbers once for each decimal mark that changes them, with NaN for other cells."""
    numbers = NumberTexts.of(spellings.texts)
    for mark in MARKS if numbers.marks_shown or numbers.two_ways.any() else MARKS[:1]:
        values = numbers.values(mark)[spellings.codes]
        yield np.where(np.abs(values) < 1e150, values, np.nan)


def run_starts(spellings: Spellings) -> Ints:
    """Returns for each row where its run of equal cells begins."""
    is_new = np.diff(spellings.codes, prepend=-1) != 0
    return np.maximum.accumulate(np.where(is_new, np.arange(len(is_new)), 0))


def digit_count(number: float) -> int:
    """Counts a number's significant digits, to two decimals. The more there are, the less likely is a chance match."""
    return len(f"{abs(number):.2f}".replace(".", "").strip("0"))


@dataclass(frozen=True, eq=False)
class _TotalsSearch:
    """This search tests one set of candidates against the rows above them or, if `step` is -1, the rows below them."""

    grid: CellGrid
    columns: range
    rows: Ints
    typical: TypicalRows
    label: TotalCandidates
    step: int

    def summaries(self, is_labelled: Bools, found: Bools) -> Ints:
        """Returns the candidate rows that are confirmed as totals."""
        label, own = self.label, found.copy()
        own[label.rows] = True
        # Rows with another label may be summaries of another level, or data such as "Total loss".
        for skipped in (is_labelled, own)[: 1 + (is_labelled != own).any()]:
            at, end = label.rows[label.rows > 0], np.flatnonzero(~skipped).max(initial=0)
            if len(at) > _ROWS_TRIED_FIRST and 3 * self._agreeing(at[:_ROWS_TRIED_FIRST], skipped)[0].mean() < 1:
                at = at[(at > end) & (label.statistic == "sum")]
            if not len(at):
                continue
            agrees, digits, is_whole = self._agreeing(at, skipped)
            least = 3 if label.is_bare else 5
            is_most = 2 * agrees.sum() > len(label.rows)
            is_plain = not any(any(map(is_word, self._cells(row)[label.column + 1 :])) for row in at[agrees][:5])
            is_exact = digits.sum() >= least if is_plain else digits.sum() >= 5 and label.statistic == "sum"
            if is_most and (is_exact or all(map(self._names_group, at[agrees][:5]))):
                return at[agrees]
            has_company = found[at - 1] | np.append(found, False)[at + 1]
            is_sure = (digits >= least) & (label.statistic == "sum") | is_most & is_plain & ((digits > 0) | has_company)
            if len(closing := at[is_whole & (at > end) & is_sure]):
                return np.asarray(closing)
        return label.rows[:0]

    def suspects(self, skipped: Bools) -> Ints:
        """Returns the rows without a label whose amounts sum up other rows too exactly for chance."""
        at = self.label.rows[self.label.rows > 0]
        if not len(at) or (
            len(at) > _ROWS_TRIED_FIRST and not self._agreeing(at[:_ROWS_TRIED_FIRST], skipped)[1].any()
        ):
            return at[:0]
        agrees, digits, _ = self._agreeing(at, skipped)
        is_pattern = 2 * agrees.sum() > len(at) and digits.sum() >= 3
        return at[agrees if is_pattern else digits >= 5]

    def _agreeing(self, at: Ints, skipped: Bools) -> tuple[Bools, Ints, Bools]:
        """Compares each candidate's amounts with the runs of rows that it could sum up.

        Returns whether they all match one run, how many significant digits match, and whether that run is all the
        rows before it.
        """
        label = self.label
        rows = self.rows[:: self.step][: at[-1] + 1][:: self.step]

        @cache
        def spellings(column: int) -> Spellings:
            own = Spellings.of(self.grid.column(self.columns[column], "", RowSelection(rows)).cells)
            return replace(own, codes=own.codes[:: self.step])

        @cache
        def amounts(column: int) -> list[Floats]:
            return list(number_readings(spellings(column)))

        def fit(starts: Ints) -> tuple[Bools, Ints]:
            fits, has_amount, digits = starts < at, np.zeros(len(at), np.bool_), np.zeros(len(at), int)
            for column in self.typical.value_columns[:_MOST_COLUMNS]:
                # Left of the label, a year or a numeric ID is repeated to say what is summed up.
                codes = spellings(column).codes
                is_key = (codes[at] == codes[above]) & (column < label.column)
                is_amount = ~is_key & np.any([~np.isnan(values[at]) for values in amounts(column)], axis=0)
                agree, telling = np.max(
                    [_matches_statistic(label, one, skipped, starts, at) for one in amounts(column)], axis=0
                )
                fits &= ~is_amount | (agree > 0)
                has_amount |= is_amount
                digits += telling * is_amount
                if not fits.any():
                    break
            return fits & has_amount, digits * fits

        above = np.maximum.accumulate(np.where(skipped[: len(rows)], 0, np.arange(len(rows))))[at - 1]
        is_whole, digits = fit(np.zeros_like(at))
        agrees = np.zeros_like(is_whole)
        # The other runs: the rows since the last summary, since the last of a higher level, and the row's group.
        for key in (None, *{0, label.column}, None, None):
            since = np.append(0, np.maximum.accumulate(np.where(agrees, 0, at + 1))[:-1])
            if not agrees.all():
                fits, more = fit(since if key is None else run_starts(spellings(key))[above])
                agrees, digits = agrees | fits, np.maximum(digits, more)
        return agrees | is_whole, digits, is_whole

    def _names_group(self, row: int) -> bool:
        """Returns whether a label such as "P001 Total" follows a row of P001."""
        name, own = (self._cells(one)[self.label.column] for one in (row - 1, row))
        return bool(name) and not is_total_label(name) and f" {name} " in f" {own} "

    def _cells(self, row: int) -> Row:
        return self.grid.trimmed_rows(self.rows[:: self.step][[row]], self.columns)[0]


def _matches_statistic(
    label: TotalCandidates, values: Floats, skipped: Bools, starts: Ints, at: Ints
) -> tuple[Bools, Ints]:
    """Returns whether each candidate's amount is the labelled statistic of its run, and how many
    digits are evidence.
    """
    is_term = ~np.isnan(values) & ~skipped[: len(values)]
    terms, claimed = np.where(is_term, values, 0), values[at]
    running = (np.append(0, np.cumsum(one)) for one in (terms, is_term, terms != 0, terms**2))
    total, size, nonzero, squares = (one[at] - one[starts] for one in running)
    mean = total / np.maximum(size, 1)
    known = {"sum": total, "mean": mean, "size": size}
    known["std"] = np.sqrt(np.abs(squares - total * mean) / np.maximum(size - 1, 1))
    if (figure := known.get(label.statistic)) is None:
        runs = (terms[start:end][is_term[start:end]] for start, end in zip(starts, at, strict=True))
        figure = np.array([getattr(np, label.statistic)(run) if len(run) else np.nan for run in runs])
    # An average is rounded to the decimals that it shows, and a sum may be of amounts that were rounded afterwards.
    shown = np.select([np.round(claimed, 1) != claimed, claimed % 1 != 0], [0.01, 0.1], 0.01 if label.is_bare else 1)
    slack = shown if label.statistic in ("mean", "std") else 0.01 * np.sqrt(size if label.statistic == "sum" else 1)
    if label.statistic == "sum":
        # The sum itself may be rounded too, which is believed only where three digits are left to match.
        slack = np.maximum(slack, (np.abs(claimed) >= 100) * np.where(claimed % 1 == 0, 1, shown))
    agrees = np.isclose(figure, claimed, rtol=1e-9, atol=0.51 * slack)
    digits, counted = np.zeros(len(at), int), np.flatnonzero(agrees & (nonzero > 1))
    for place in np.append(counted[:_ROWS_TRIED_FIRST], counted[-1:]):
        count, copies = digit_count(claimed[place]), np.count_nonzero(terms == claimed[place])
        # Any other figure than a sum tells nothing if rows of data have it too, but for the one that it quotes.
        digits[place] = count * (label.statistic == "sum" or copies == 0 or (copies == 1 and count >= 4))
    # A row called Total may average or count some columns, as the totals row of an Excel table does.
    if label.statistic == "sum" and label.is_bare:
        agrees |= (size > 1) & ((np.abs(mean - claimed) <= 0.51 * shown) | (size == claimed))
    return agrees & (size > 0), digits
