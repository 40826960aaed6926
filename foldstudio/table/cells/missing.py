"""Decides which cells stand for a missing value."""

import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools
from foldstudio.table.cells.arrow import casefolded, flags, trimmed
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
    marks = among(texts, (*MISSING_WORDS, *settings.missing))
    return marks | among(without_zeros(texts), settings.missing) if settings.missing else marks


def without_zeros(texts: pa.Array) -> pa.Array:
    """Write -99.0 as -99, and midnight as its date alone, since each file format has its own habit."""
    whole = pc.replace_substring_regex(trimmed(texts), r"^(-?\d+)[.,]00?$", r"\1")
    return pc.replace_substring_regex(whole, r"[ T]00:00(:00)?$", "")
