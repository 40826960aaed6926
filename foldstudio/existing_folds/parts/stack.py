"""Stacks the tables of several parts into one, with a column that names each row's part."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.words import agree, listing, quoted
from foldstudio.table.cells.as_text import cell_text, is_text, plain_cells
from foldstudio.table.cells.spellings import Spellings
from foldstudio.table.column_names import unique_names
from foldstudio.table.columns.contents import contents_of
from foldstudio.table.dates.column import read_dates
from foldstudio.table.ids.labelled import are_among, as_labels, codes_and_labels, labels_are_ids, labels_pass_for_codes
from foldstudio.table.lazy import Lazy
from foldstudio.table.numbers.column import read_numbers
from foldstudio.table.read_settings import ReadSettings
from foldstudio.table.size_limits import check_shape
from foldstudio.table.table import Column, Part, Table

# These count rows within one file, so they cannot be given for several.
ONE_FILE_SETTINGS = frozenset({"last_row", "keep_rows", "drop_rows"})


def stacked(tables: Sequence[Table], names: Sequence[str], titles: Sequence[str], settings: ReadSettings) -> Table:
    """Return the tables' rows in turn, with columns matched by name, and the parts' `names` as the last column."""
    sizes = [len(table) for table in tables]
    check_shape(rows=sum(sizes))
    own_names = _matched_names(tables)
    starts = np.cumsum([0, *sizes]).tolist()
    parts = tuple(Part(*one) for one in zip(names, titles, tables, starts, own_names, strict=False))
    for part in parts:
        if not len(part.table):
            raise InputError(f"{quoted(part.title)} has no rows of data.")
    shared = list(dict.fromkeys(name for part in parts for name in part.own_names))
    every = (*shared, unique_names([*shared, "part"])[-1])

    def column(position: int) -> Column:
        if position < len(shared):
            return _stacked_column(every[position], parts)
        return Column(every[-1], pa.chunked_array([pa.repeat(part.name, len(part.table)) for part in parts]))

    return Table(
        every,
        Lazy(len(every), column),
        np.concatenate([table.row_numbers for table in tables]),
        every,
        settings=settings,
        findings=tuple(one for part in parts for one in _findings(part, shared)),
        uncalculated=tuple(
            name for part in parts for name, own in part.own_names.items() if own in part.table.uncalculated
        ),
        parts=parts,
    )


def _matched_names(tables: Sequence[Table]) -> list[dict[str, str]]:
    """Map the stacked columns' names to each table's own. A column is spelled as in the first table that has it."""
    matched: list[dict[str, str]] = []
    for table in tables:
        known = dict.fromkeys(name for earlier in matched for name in earlier)
        shared_name = {own: own for own in table.names}
        for name in known:
            if (place := table.find(name)) is not None and table.names[place] not in known:
                shared_name[table.names[place]] = name
        matched.append({name: own for own, name in shared_name.items()})
    return matched


def _findings(part: Part, names: list[str]) -> list[Finding]:
    findings = [
        replace(part.placed(one), remedies=tuple(way for way in one.remedies if way.setting not in ONE_FILE_SETTINGS))
        for one in part.table.findings
    ]
    if lacking := [quoted(name) for name in names if name not in part.own_names]:
        message = (
            f"{quoted(part.title)} lacks the {agree(len(lacking), 'column', 'columns')} {listing(lacking)}, so "
            f"{agree(len(lacking), 'it is', 'they are')} blank in its rows."
        )
        findings.append(Finding("columns-differ", "info", message))
    return findings


def _stacked_column(name: str, parts: tuple[Part, ...]) -> Column:
    columns = {part: part.table.column(part.own_names[name]) for part in parts if name in part.own_names}
    if by_labels := any(_are_coded_apart(*pair) for pair in combinations(columns.values(), 2)):
        columns = {part: as_labels(column) for part, column in columns.items()}
    filled = {part: column for part, column in columns.items() if column.cells.null_count < len(column.cells)}
    is_alike = by_labels or len(filled) < 2
    cells = {one: plain_cells(filled[one].cells) for one in filled} if is_alike else _written_alike(filled)
    kind = next((one.type for one in cells.values()), pa.string())
    pieces = [cells[part].chunks if part in cells else [pa.nulls(len(part.table), kind)] for part in parts]
    labels = {pair for column in columns.values() for pair in column.value_labels.items()}
    return Column(
        name,
        pa.chunked_array([chunk for piece in pieces for chunk in piece], kind),
        merged=tuple(
            (first + part.start, last + part.start) for part, one in columns.items() for first, last in one.merged
        ),
        # Labels on which the files disagree would misname some rows.
        value_labels=dict(sorted(labels)) if len(dict(labels)) == len(labels) else {},
        description=next(iter(columns.values())).description,
    )


def _are_coded_apart(first: Column, second: Column) -> bool:
    """Tell whether two files give the same things other codes, as happens when each is encoded by itself."""
    ours, theirs = first.value_labels, second.value_labels
    if not (ours and theirs):
        labelled, plain = (first, second) if ours else (second, first)
        if not labels_are_ids(labelled) or labels_pass_for_codes(labelled):
            return False
        return bool(are_among(Spellings.of(plain.cells).texts, codes_and_labels(labelled)[1]).any())
    shared = {label for code, label in ours.items() if theirs.get(code) == label}
    has_moved_label = bool(set(ours.values()) & set(theirs.values()) - shared)
    # The very same codes in other words may be a translation, such as Yes and Ja.
    are_others = ours.keys() != theirs.keys() and not shared and labels_are_ids(first) and labels_are_ids(second)
    return (has_moved_label or are_others) and any(theirs.get(code, label) != label for code, label in ours.items())


def _written_alike(columns: dict[Part, Column]) -> dict[Part, pa.ChunkedArray]:
    """Give the parts' cells one type, and equal values one text, so that they can be compared across parts."""
    cells = {part: plain_cells(column.cells) for part, column in columns.items()}
    types = {one.type for one in cells.values()}
    if len(types) == 1 and not any(map(is_text, cells.values())):
        return cells
    kinds = {part: contents_of(part.table, column.name) for part, column in columns.items()}
    if set(kinds.values()) == {"date"}:
        # Dates that a part cannot settle stay as they are, and are refused if they are used as dates.
        with suppress(InputError):
            cells = {part: pa.chunked_array([read_dates(part.table, one)]) for part, one in columns.items()}
    if "number" in kinds.values():
        cells = {part: one.cast(pa.int8()) if pa.types.is_boolean(one.type) else one for part, one in cells.items()}
    texts = {part: cell_text(one).cast(pa.string()) for part, one in cells.items()}
    return _with_one_mark(columns, texts) if set(kinds.values()) == {"number"} else texts


def _with_one_mark(columns: dict[Part, Column], texts: dict[Part, pa.ChunkedArray]) -> dict[Part, pa.ChunkedArray]:
    """Write numbers with a decimal point and no thousands mark, unless all parts already write them in one way."""
    plain = {part: _plain_numbers(part, columns[part], texts[part]) for part in texts}
    if len({mark for mark, _ in plain.values()}) == 1:
        return texts
    rewritten = {part: one for part, (_, one) in plain.items()}
    # The column may hold IDs, so a text that two parts share must stay one text.
    before, after = (pa.chunked_array([c for one in both.values() for c in one.chunks]) for both in (texts, rewritten))
    forms = pa.table({"before": pc.utf8_trim_whitespace(before), "after": pc.utf8_trim_whitespace(after)})
    distinct = forms.group_by(["before", "after"]).aggregate([])
    return rewritten if len(distinct["before"].unique()) == len(distinct) else texts


def _plain_numbers(part: Part, column: Column, texts: pa.ChunkedArray) -> tuple[str, pa.ChunkedArray]:
    """Return the decimal mark that a part's texts use, or "" if they are plain, and the texts made plain."""
    if not is_text(plain_cells(column.cells)) or not pc.any(pc.match_substring_regex(texts, "[.,]")).as_py():
        return "", texts
    try:
        values = read_numbers(part.table, column.name).values
    except InputError:
        return "", texts
    for mark, thousands in (".,", ",."):
        bare = pc.replace_substring(pc.replace_substring(texts, thousands, ""), ",", ".")
        bare = pc.if_else(pc.match_substring_regex(bare, r"^-?\d+(\.\d+)?$"), bare, pa.scalar(None, bare.type))
        numbers = bare.cast(pa.float64()).to_numpy()
        fits = np.isclose(numbers, values, rtol=1e-12, atol=0)
        if (fits | np.isnan(numbers) | np.isnan(values)).all() and fits.any():
            plain = pc.if_else(fits, bare, texts)
            return "" if plain.equals(texts) else mark, plain
    return "", texts
