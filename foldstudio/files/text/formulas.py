"""Finds the CSV cells that a spreadsheet would run as formulas, so that they can be given a leading apostrophe."""

import pyarrow as pa
import pyarrow.compute as pc

# Every cell that `runs_as_formula` begins with one of these.
FIRST_BYTES = b"=+-@\t\r\n"
_FORMULA = r"^[\t\r\n]*[=+\-@]"
_UNIT = r"[\p{Sc}\p{Zs}%]*"
_NUMBER = rf"[+-]{_UNIT}[.,]?[0-9][0-9.,'’\p{{Zs}}]*(?:e[+-]?[0-9]+)?{_UNIT}"
_HARMLESS = rf"(?i)^\s*(?:{_NUMBER}|[+-]inf(?:inity)?|[+-]+)\s*$"


def runs_as_formula(texts: pa.Array) -> pa.BooleanArray:
    """Marks the texts that a spreadsheet would run, such as =A1, @x and -1+2, but not signed numbers or lone signs."""
    suspects = pc.match_substring_regex(texts, _FORMULA)
    if suspects.true_count:
        suspects = pc.and_not(suspects, pc.match_substring_regex(texts, _HARMLESS))
    return suspects.fill_null(False)
