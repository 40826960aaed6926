"""Describes the labelled table as it is written, so that the report's code can read it and find its columns."""

import codecs
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from foldstudio.files.packed import written_suffix
from foldstudio.files.statistical.format import DTA, SAV, XPT
from foldstudio.files.statistical.names import names_as_written
from foldstudio.files.text.dialect import Dialect
from foldstudio.files.text.format import DELIMITERS
from foldstudio.files.text.write_new import runs_as_formula
from foldstudio.files.writing.add_columns import is_own_format
from foldstudio.study.study import Study

DEFAULT_NAME = "labelled.csv"
_MOST_LISTED_ROWS = 12
_R_ENCODINGS = {"utf-8": "UTF-8-BOM", "utf-8-sig": "UTF-8-BOM", "mac-roman": "macintosh"}


@dataclass(frozen=True)
class LabelledFile:
    name: str
    # Where the code finds each column: under its name, or at its position where the header does not spell that.
    places: dict[str, str | int]
    # None for a file that is not text.
    dialect: Dialect | None = None
    encoding: str = "utf-8"
    sheet: str | None = None
    has_header: bool = True
    rows_above: int = 0
    # From the first row under the header to the last row of data; None where the file is the table and no more.
    row_count: int | None = None
    # The positions, among those rows, of subtotals and others that are not data.
    set_aside: tuple[int, ...] = ()

    @property
    def suffix(self) -> str:
        return written_suffix(Path(self.name))

    @property
    def statistical_format(self) -> str | None:
        """Returns "sav", "dta" or "xpt" for a file of SPSS, Stata or SAS."""
        return next((one.name for one in (SAV, DTA, XPT) if self.suffix in one.suffixes), None)

    @property
    def r_encoding(self) -> str:
        return _R_ENCODINGS.get(self.encoding, self.encoding.upper())

    @property
    def iconv_encoding(self) -> str:
        """The encoding as pyreadstat names it. Only when told one does it read a text that ends in half a character."""
        return "macintosh" if self.encoding == "mac-roman" else self.encoding.replace("_", "-")

    @property
    def lists_set_aside(self) -> bool:
        """Whether the code can list the rows that are not data. Otherwise it knows them by their lack of a label."""
        return len(self.set_aside) <= _MOST_LISTED_ROWS

    def in_python(self, column: str) -> str:
        place = self.places[column]
        return f"table.iloc[:, {place}]" if isinstance(place, int) else f"table[{literal(place)}]"

    def in_r(self, column: str) -> str:
        place = self.places[column]
        return f"table[[{place + 1 if isinstance(place, int) else literal(place)}]]"


def labelled_file(study: Study, name: str | None) -> LabelledFile:
    """The file of this name that an export gives: a copy of the source with its layout, or a plain table."""
    name = Path(name).name if name else DEFAULT_NAME
    table, source, suffix = study.table, study.table.source, written_suffix(Path(name))
    if source is None or not source.has_layout or not is_own_format(source, suffix):
        dialect = Dialect(DELIMITERS[suffix]) if suffix in DELIMITERS else None
        encoding = source.encoding if source and is_own_format(source, suffix) else None
        return LabelledFile(name, _places(study, suffix, 0, has_header=True), dialect, encoding or "utf-8")
    rows = table.row_numbers
    first = source.header_row + 1 if source.header_row else int(rows[0])
    is_data = np.zeros(int(rows[-1]) + 1 - first, bool)
    is_data[rows - first] = True
    return LabelledFile(
        name,
        _places(study, suffix, source.first_column, has_header=bool(source.header_row)),
        Dialect.of(source) if source.delimiter else None,
        codecs.lookup(source.encoding or "utf-8").name,
        source.sheet,
        has_header=bool(source.header_row),
        rows_above=(source.header_row or first) - 1,
        row_count=len(is_data),
        set_aside=tuple(np.flatnonzero(~is_data).tolist()),
    )


def _places(study: Study, suffix: str, first_column: int, has_header: bool) -> dict[str, str | int]:
    table = study.table
    added = [name for name in (*study.column_names, *study.plan.inner_names) if name not in table.names]
    names, header = (*table.names, *added), names_as_written(suffix, (*(table.header or table.names), *added))
    # A name that a spreadsheet would run gets an apostrophe in the file.
    is_guarded = runs_as_formula(pa.array(header)).to_pylist()
    return {
        name: name if has_header and name == cell and not guarded else first_column + position
        for position, (name, cell, guarded) in enumerate(zip(names, header, is_guarded, strict=True))
    }


def literal(*texts: str) -> str:
    """Texts as code, with commas between. JSON's escapes mean the same in Python and in R."""
    return ", ".join(json.dumps(text, ensure_ascii=False) for text in texts)
