"""Parses numbers as people type them: 1,234.50, 1.234,50 €, (300), 12%."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools, Floats
from foldstudio.base.cached import cached_property
from foldstudio.table.cells.arrow import all_bytes, casefolded, matches, replaced

MARKS = (".", ",")
_CODES = "usd|eur|gbp|chf|jpy|cad|aud|nzd|sek|nok|dkk|pln|czk|huf|inr|cny|brl|mxn|zar"
_CURRENCY = rf"(?:(?:us|ca|au|nz|hk|[acrs])?\p{{Sc}}|(?:{_CODES}) |kr\.? |fr\. )"
_CURRENCY_AFTER = rf"(?:\p{{Sc}}|{_CODES}|kr\.?|zł|kc\x{{30c}})"
_UNDECORATED = b"0123456789.,-"
# Each is a pattern and what it becomes, in order. They leave a sign, digits with their marks, and an exponent.
_UNDRESSING = (
    (r"[−–]", "-"),
    (r"’", "'"),
    (rf"^'?([-+(]?) *{_CURRENCY} *- *$", "0"),
    (rf"^'?([-+(]?) *(?:{_CURRENCY} *)?", r"\1"),
    (rf"([\d)]) *{_CURRENCY_AFTER}(\)?)$", r"\1\2"),
    (r"^\( *([^-+]*?) *\)( *%)?$", r"-\1\2"),
    (r"^([\d.,' ]*\d)-$", r"-\1"),
    (r" *%$", "e-2"),
)


def _form(decimal: str) -> str:
    thousands = "," if decimal == "." else r"\."
    grouped = "|".join(rf"[1-9]\d{{0,2}}(?:{mark}\d{{3}})+" for mark in (thousands, " ", "'"))
    lakhs = rf"[1-9]\d?(?:{thousands}\d\d)+{thousands}\d{{3}}"
    return rf"[-+]?(?:(?:\d+|{grouped}|{lakhs})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:e[-+]?\d+)?"


@dataclass(frozen=True, eq=False)
class NumberTexts:
    """Holds texts without their currency signs, brackets and per cent, before the decimal mark is known."""

    bare: pa.Array

    @classmethod
    def of(cls, texts: pa.Array) -> Self:
        if not all_bytes(texts).translate(None, _UNDECORATED) and not pc.any(pc.ends_with(texts, "-")).as_py():
            return cls(texts)
        bare = casefolded(texts)
        dressed = ~matches(bare, r"-?[\d.,]*|[a-z/]*")
        undressed = bare.filter(dressed)
        for pattern, replacement in _UNDRESSING if len(undressed) else ():
            undressed = pc.replace_substring_regex(undressed, pattern, replacement)
        return cls(pc.replace_with_mask(bare, pa.array(dressed), undressed))

    @cached_property
    def fits(self) -> dict[str, Bools]:
        """Mark the texts that are numbers under each decimal mark."""
        return {mark: matches(self.bare, _form(mark)) for mark in MARKS}

    @cached_property
    def is_number(self) -> Bools:
        return self.fits["."] | self.fits[","]

    @cached_property
    def two_ways(self) -> Bools:
        """Mark texts such as 1,234, which are one number or another depending on the decimal mark."""
        return self.fits["."] & self.fits[","] & ~matches(self.bare, r"[^.,]*")

    @cached_property
    def marks_shown(self) -> frozenset[str]:
        """Give the decimal marks that some text needs in order to be a number."""
        return frozenset(mark for mark in MARKS if (self.is_number & ~self.fits[_other(mark)]).any())

    def values(self, decimal: str) -> Floats:
        """Read the texts with this decimal mark, giving NaN for any that is no number."""
        digits = replaced(self.bare, pa.array(~self.fits[decimal]), "nan")
        data = all_bytes(digits)
        for mark, replacement in ((_other(decimal), ""), (" ", ""), ("'", ""), (",", ".")):
            if mark.encode() in data:
                digits = pc.replace_substring(digits, mark, replacement)
        return np.array(digits.cast(pa.float64()).to_numpy())


def _other(mark: str) -> str:
    return "," if mark == "." else "."
