"""Writes the labels into a block of a sheet's rows, in the style of their neighbours but for the number format."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools, Ints
from foldstudio.base.errors import InputError
from foldstudio.files.file_format import OTHER_FORMATS
from foldstudio.files.workbook.references import SHEET_COLUMNS, column_letters
from foldstudio.files.workbook.xlsx.markup import attribute, elements, with_attributes, with_children
from foldstudio.files.workbook.xlsx.sheet_xml import CellIndex, RowBlock
from foldstudio.files.workbook.xlsx.values import sheet_values
from foldstudio.files.writing.label_positions import LabelPositions, SheetColumn
from foldstudio.files.writing.new_table import label_cells
from foldstudio.files.writing.text_bytes import ByteEdits, edited, joined, texts_at


class Styles:
    """This holds a workbook's cell styles, and adds those that the labels need."""

    def __init__(self, xml: str) -> None:
        self._xml = xml
        self._list = elements("cellXfs").search(xml)
        listed = (self._list["content"] or "") if self._list else ""
        self._styles = [style[0] for style in elements("xf").finditer(listed)]
        self._added: list[str] = []

    def plain(self, styles: Ints) -> Ints:
        """Returns each style's equivalent with the General number format. In a date format, fold 1
        would show as 1900.
        """
        distinct, places = np.unique(styles, return_inverse=True)
        return np.array([self._plain(style) for style in distinct.tolist()], np.int64)[places]

    def xml(self) -> str:
        if not (self._list and self._added):
            return self._xml
        return with_children(self._list, self._added, len(self._styles) + len(self._added))

    def _plain(self, style: int) -> int:
        if style >= len(self._styles):
            return 0
        if attribute(self._styles[style], "numFmtId") in ("", "0"):
            return style
        plain = with_attributes(self._styles[style], numFmtId=0, applyNumberFormat=1, quotePrefix=None)
        if plain not in self._added:
            self._added.append(plain)
        return len(self._styles) + self._added.index(plain)


class LabelWriter:
    def __init__(self, positions: LabelPositions, prefix: str, styles: Styles) -> None:
        self._positions = positions
        self._prefix = prefix
        self._styles = styles
        self._endings = {one.index: self._cell_endings(one) for one in (*positions.filled, *positions.added)}

    def labelled(self, block: RowBlock) -> memoryview:
        here = self._positions.between(block.numbers[0], block.numbers[-1] + 1)
        edits = [self._edits(block, here.rows, one, one.index) for one in here.filled]
        edits += [self._edits(block, here.rows, one, here.end - 1) for one in here.added]
        return edited(block.data, [*edits, _without_spans(block, np.searchsorted(block.numbers, here.rows))])

    def _cell_endings(self, column: SheetColumn) -> pa.Array:
        kinds = sheet_values(label_cells("", pa.chunked_array([column.texts]), column.holds_decimals))
        return pc.coalesce(*(values.cell_endings(self._prefix, '"') for values in kinds))

    def _edits(self, block: RowBlock, rows: Ints, column: SheetColumn, styled_like: int) -> ByteEdits:
        """Returns the edits that write one label column, replacing blank cells or inserting cells
        where there are none.
        """
        labelled = column.codes >= 0
        rows, cells = rows[labelled].astype(np.int64), block.cells
        places, exists = _find(cells, rows, column.index)
        _refuse_formulas(block, places[exists])
        row_ends = block.closes[np.searchsorted(block.numbers, rows)]
        starts = np.minimum(np.append(cells.starts, len(block.data))[places], row_ends)
        ends = np.where(exists, np.append(cells.ends, 0)[places], starts)
        models, has_model = _find(cells, rows, styled_like)
        styles = self._styles.plain(np.where(has_model, np.append(cells.styles, 0)[models], 0))
        texts = joined(
            f'<{self._prefix}c r="{column_letters(column.index)}',
            pa.array(rows).cast(pa.string()),
            '" s="',
            pa.array(styles).cast(pa.string()),
            self._endings[column.index].take(column.codes[labelled]),
        )
        return ByteEdits(starts, ends, texts)


def _find(cells: CellIndex, rows: Ints, column: int) -> tuple[Ints, Bools]:
    """Returns the position that each row's cell in this column has or would have in the index, and
    whether it exists.
    """
    wanted = rows * SHEET_COLUMNS + column
    places = np.searchsorted(cells.addresses, wanted)
    return places, np.append(cells.addresses, -1)[places] == wanted


def _refuse_formulas(block: RowBlock, places: Ints) -> None:
    cells = block.cells
    places = places[cells.filled[places]]
    xml = texts_at(block.data, cells.starts[places], cells.ends[places])
    if (first := pc.index(pc.match_substring_regex(xml, r"<([\w.-]+:)?f[\s/>]"), True).as_py()) >= 0:
        row, column = divmod(int(cells.addresses[places[first]]), SHEET_COLUMNS)
        raise InputError(
            f"Cell {column_letters(column)}{row} looks blank but holds a formula, which a label would overwrite. "
            f"Replace that column's formulas by their values, or write {OTHER_FORMATS}."
        )


def _without_spans(block: RowBlock, rows: Ints) -> ByteEdits:
    """Returns edits that remove the rows' optional `spans` attribute, which the new cells would make wrong."""
    starts, ends = block.starts[rows], block.tag_ends[rows]
    tags = texts_at(block.data, starts, ends)
    return ByteEdits(starts, ends, pc.replace_substring_regex(tags, r"""\sspans=["'][^"']*["']""", ""))
