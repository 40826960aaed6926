"""Which CSV cells a spreadsheet would run as formulas, and so get a leading apostrophe."""

import pyarrow as pa
import pyarrow.compute as pc

# Every cell that `runs_as_formula` begins with one of these.
FIRST_BYTES = b"=+-@\t\r\n"
_FORMULA = r"^[\t\r\n]*[=+\-@]"
_UNIT = r"[\p{Sc}\p{Zs}%]*"
_NUMBER = rf"[+-]{_UNIT}[.,]?[0-9][0-9.,'’\p{{Zs}}]*(?:e[+-]?[0-9]+)?{_UNIT}"
_HARMLESS = rf"(?i)^\s*(?:{_NUMBER}|[+-]inf(?:inity)?|[+-]+)\s*$"


def runs_as_formula(texts: pa.Array) -> pa.BooleanArray:
    """True for =A1, @x and -1+2. False for blanks, for signed numbers and for signs alone."""
    suspects = pc.match_substring_regex(texts, _FORMULA)
    if suspects.true_count:
        suspects = pc.and_not(suspects, pc.match_substring_regex(texts, _HARMLESS))
    return suspects.fill_null(False)
