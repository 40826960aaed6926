"""Decides which cells stand for a missing value."""

import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools
from foldstudio.table.cells.arrow import casefolded, flags
from foldstudio.table.cells.spellings import Spellings
from foldstudio.table.read_settings import ReadSettings

_ERROR_CELLS = (
    *("#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!"),
    # The commonest of them, as Excel spells them in other languages.
    *("#nv", "#n/d", "#n/b", "#wert!", "#valeur!", "#¡valor!", "#valore!", "#waarde!"),
)
MISSING_WORDS = ("", "na", "n/a", "n.a.", ".", "nan", "nat", "<na>", "null", "\\n", *_ERROR_CELLS)


def among(texts: pa.Array, words: tuple[str, ...]) -> Bools:
    """Mark the texts that are one of the words, whatever their case and surrounding spaces."""
    return flags(pc.is_in(casefolded(texts), casefolded(pa.array(words, texts.type))))


def missing_texts(texts: pa.Array, settings: ReadSettings) -> Bools:
    """Mark the texts that are blank, a usual word for missing, an error, or one of the user's words."""
    return among(texts, (*MISSING_WORDS, *settings.missing))


def missing_cells(cells: pa.ChunkedArray, settings: ReadSettings) -> Bools:
    """Mark the cells, of any type, whose text stands for a missing value."""
    spellings = Spellings.of(cells)
    return missing_texts(spellings.texts, settings)[spellings.codes]
