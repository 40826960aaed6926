"""Gives users their own file back, with the labels added."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import BinaryIO

from foldstudio.files.text.add_columns import widen_text
from foldstudio.files.workbook.xlsx.add_columns import widen_workbook
from foldstudio.files.writing.label_positions import Placement
from foldstudio.files.writing.labels import LabelColumn
from foldstudio.files.writing.new_file import DELIMITERS
from foldstudio.files.writing.original import open_unchanged
from foldstudio.files.writing.widened_parquet import widen_parquet
from foldstudio.table.source import Source
from foldstudio.table.table import Table


@dataclass(frozen=True)
class Widened:
    apostrophes: int = 0
    # The sheet column at which the new columns start, if they could not go right next to the table.
    moved_to: int | None = None
    # Whether they lie beside an Excel table that could not take them in.
    is_outside_table: bool = False


def is_own_format(source: Source, suffix: str) -> bool:
    """A semicolon CSV stays one as .csv, but tab-separated text that is asked for as .csv gets commas."""
    if source.format != "csv":
        return suffix == f".{source.format}"
    if suffix not in DELIMITERS:
        return False
    return suffix in (".txt", source.path.suffix.lower()) or DELIMITERS[suffix] == source.delimiter


def write_widened(
    stream: BinaryIO, table: Table, source: Source, labels: Sequence[LabelColumn], exact_text: bool
) -> Widened:
    with open_unchanged(source) as original:
        if source.format == "parquet":
            widen_parquet(stream, original, table, labels)
            return Widened()
        placement = Placement.of(labels, table, source)
        if source.format == "csv":
            return Widened(apostrophes=widen_text(stream, original, source, placement, exact_text))
        start, is_outside = widen_workbook(stream, original, source, placement)
        return Widened(moved_to=None if start == placement.end else start, is_outside_table=is_outside)
