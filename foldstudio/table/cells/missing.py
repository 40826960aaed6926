"""Which cells stand for a missing value."""

import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools
from foldstudio.table.cells.arrow import flags
from foldstudio.table.cells.spellings import Spellings
from foldstudio.table.cells.tidy_text import folded
from foldstudio.table.read_settings import ReadSettings

_ERROR_CELLS = (
    *("#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!"),
    # The commonest of them, as Excel spells them in other languages.
    *("#nv", "#n/d", "#n/b", "#wert!", "#valeur!", "#¡valor!", "#valore!", "#waarde!"),
)
MISSING_WORDS = ("", "na", "n/a", "n.a.", ".", "nan", "nat", "<na>", "null", "\\n", *_ERROR_CELLS)


def among(texts: pa.Array, words: tuple[str, ...]) -> Bools:
    """Which texts are one of the words, whatever their case and surrounding spaces."""
    return flags(pc.is_in(folded(texts), folded(pa.array(words, texts.type))))


def missing_texts(texts: pa.Array, settings: ReadSettings) -> Bools:
    return among(texts, (*MISSING_WORDS, *settings.missing))


def missing_cells(cells: pa.ChunkedArray, settings: ReadSettings) -> Bools:
    """Which cells are blank, a usual word for missing, an error, or one of the user's words."""
    spellings = Spellings.of(cells)
    return missing_texts(spellings.texts, settings)[spellings.codes]
