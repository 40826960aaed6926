"""Reads the traits of groups, which are the columns that hold one value for all of a group's rows."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Ints, count_codes
from foldstudio.base.cached import cached_property
from foldstudio.base.system.side_thread import two_at_a_time
from foldstudio.table.cells.arrow import all_bytes, casefolded, flags, matches, replaced
from foldstudio.table.columns.contents import contents_of
from foldstudio.table.columns.headings import Meaning, heading_of
from foldstudio.table.columns.within_groups import (
    GroupSpellings,
    sampled_columns,
    says_nothing,
    whole_column,
)
from foldstudio.table.dataset import Groups
from foldstudio.table.ids.normalise import ranks_of
from foldstudio.table.table import Table

ACTIVITY = "Looking for IDs of one entity"
Form: TypeAlias = Literal["words", "date", "code", "amount"]
_FORM_SAMPLE = 100
_MOST_IDENTIFYING, _MOST_OTHERS = 10, 10
# The share of groups with several rows in which a trait may vary, as it does after a typo or a move.
_VARYING = 0.15
# A trait is selective if two groups agree on it by chance less often than this.
_SELECTIVE = 0.03
_NEARLY_UNIQUE = 0.7
# Two members of a household, or two firms in a building, differ in these.
PERSONAL = (Meaning.GIVEN_NAME, Meaning.BIRTH, Meaning.SEX, Meaning.NAME)


@dataclass(frozen=True, eq=False)
class Trait:
    name: str
    meaning: Meaning | None
    kind: Form
    # The distinct values in sorted order, without case, accents or punctuation.
    values: pa.Array
    # Each group's place in `values`, or -1 where all its rows are blank.
    codes: Ints
    # Whether groups with several rows have shown that it is constant. With one row each, any column is.
    is_shown_constant: bool

    @cached_property
    def counts(self) -> Ints:
        """Count the groups that hold each value."""
        return count_codes(self.codes, len(self.values))

    @cached_property
    def filled(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def chance(self) -> float:
        """This is the share of all pairs of groups that agree on the trait."""
        return float((self.counts * (self.counts - 1)).sum()) / max(self.filled * (self.filled - 1), 1)

    @cached_property
    def distinct_share(self) -> float:
        return np.count_nonzero(self.counts) / max(self.filled, 1)

    @property
    def is_selective(self) -> bool:
        return self.chance < _SELECTIVE or self.distinct_share > 0.6

    @property
    def is_identifying(self) -> bool:
        """Names, dates and codes with many values can identify. Amounts and categories can only lend support."""
        return self.is_selective and self.kind != "amount"

    @property
    def is_serial(self) -> bool:
        """Say whether it is a code that no two groups share. It is then a second ID, which a duplicate gets anew."""
        return self.kind == "code" and self.meaning is None and self.chance == 0

    @property
    def is_own(self) -> bool:
        """Say whether it identifies an entity, and not only its address, its family or the day of one row."""
        is_event = self.kind == "date" and self.meaning is None and not self.is_shown_constant
        return self.is_identifying and self.meaning not in (Meaning.PLACE, Meaning.FAMILY) and not is_event

    @cached_property
    def is_full_name(self) -> bool:
        """Say whether nearly every group has its own value, of a kind that names an entity without other help."""
        if not self.is_identifying or self.distinct_share < _NEARLY_UNIQUE:
            return False
        is_named = self.meaning is Meaning.NAME or (self.meaning is None and self.is_shown_constant)
        if not (is_named and self.kind == "words"):
            return self.meaning is Meaning.OWN_NUMBER
        # Single words may be given names, so more is asked of them.
        has_spaces = flags(pc.match_substring(self.values, " ")).mean() > 0.3
        return bool(has_spaces or (self.is_shown_constant and self.distinct_share > 0.85))

    @property
    def counts_in_full(self) -> bool:
        """Beside an identifying trait, so does an amount with many values that is constant, such as a height."""
        return self.is_identifying or (self.is_selective and self.is_shown_constant)

    @property
    def is_measured(self) -> bool:
        """Say whether it is an amount that counts in full, though it cannot identify an entity by itself."""
        return self.counts_in_full and not self.is_identifying

    @cached_property
    def is_exact(self) -> bool:
        """Say whether it is measured to so many digits that two entities seldom share a value, as an exact age is."""
        some = self.values[:: len(self.values) // _FORM_SAMPLE + 1]
        return self.is_measured and bool(matches(some, r"-?\d*[.,]\d{3,}").mean() > 0.8)


def can_identify(traits: list[Trait]) -> bool:
    """Say whether these could show a match: a full name, an exact amount, or an entity's own trait and a second."""
    has_two = any(one.is_own for one in traits) and sum(one.counts_in_full for one in traits) > 1
    return has_two or any(one.is_full_name or one.is_exact for one in traits)


def read_traits(table: Table, groups: Groups, ignored: Collection[str], identifying_only: bool) -> list[Trait]:
    """Return the most telling traits, the most selective first. Only columns that pass on a sample are read whole.

    With `identifying_only`, a table whose traits cannot identify gives none at all.
    """
    seen = (_trait(table, name, sample, None) for name, sample in sampled_columns(table, groups) if name not in ignored)
    found = sorted(filter(None, seen), key=lambda one: (one.meaning is None, one.chance, one.name))
    identifying = [one for one in found if one.is_identifying][:_MOST_IDENTIFYING]
    if identifying_only and not can_identify(found):
        return []

    def read_whole(one: Trait) -> Trait | None:
        return _trait(table, one.name, whole_column(table, groups, one.name), one.kind)

    others = [one for one in found if not one.is_identifying][:_MOST_OTHERS]
    traits = two_at_a_time(read_whole, [*identifying, *others], ACTIVITY)
    telling = (one for one in traits if one and not one.is_serial)
    return sorted(telling, key=lambda one: (not one.is_identifying, one.chance, one.name))


def _trait(table: Table, name: str, spellings: GroupSpellings, kind: Form | None) -> Trait | None:
    """Read a column as a trait, or return None if it varies within too many groups or has one value in all.

    `kind` is None for a sample, which is judged more leniently.
    """
    most_varying = _VARYING if kind else 2 * _VARYING
    meaning, is_missing = _meaning_of(name), says_nothing(table, spellings.texts)
    kind = kind or _form(table, name, spellings.texts.filter(~is_missing), meaning)
    if meaning in (Meaning.GIVEN_NAME, Meaning.NAME) and kind != "words":
        meaning = None
    texts = replaced(casefolded(spellings.texts) if kind == "amount" else _plain(spellings.texts), is_missing, "")
    ranks = ranks_of(texts)
    codes, varies, several = spellings.per_group(ranks)
    if ranks.max() < 1 or varies.sum() > most_varying * several:
        return None
    spelling_of_value = np.zeros(ranks.max() + 2, np.int64)
    spelling_of_value[ranks] = np.arange(len(ranks))
    return Trait(name, meaning, kind, texts.take(spelling_of_value[:-1]), codes, 10 * several >= len(codes))


def _meaning_of(name: str) -> Meaning | None:
    """Take the first that fits, so that "street_name" is a place and "last_name" is no full name."""
    return next(filter(heading_of(name).suggests, (Meaning.OWN_NUMBER, Meaning.PLACE, Meaning.FAMILY, *PERSONAL)), None)


def _form(table: Table, name: str, texts: pa.Array, meaning: Meaning | None) -> Form:
    """Say how a trait's values are compared. That follows from the column's kind, and for labels from their letters."""
    if not len(texts):
        return "amount"
    chosen, contents = table.kinds.get(name), contents_of(table, name)
    if (chosen or contents) == "date":
        return "date"
    texts = texts.sort()
    texts = texts[:: -(-len(texts) // _FORM_SAMPLE)]
    if chosen == "number":
        return "amount"
    if chosen or contents != "number":
        is_worded = matches(texts, r"(?s).*\pL{3}.*|\D+") & ~matches(texts, r"[^\s@]*\d[^\s@]*")
        return "words" if is_worded.mean() > 0.5 else "code"
    # Amounts vary in length, and codes seldom do.
    digits = pc.utf8_length(texts).to_numpy()[matches(texts, r"\s*\d{4,}\s*")]
    if len(digits) < 0.9 * len(texts):
        return "amount"
    is_hinted = meaning in (Meaning.PLACE, Meaning.OWN_NUMBER, *PERSONAL)
    return "code" if is_hinted or (digits.min() >= 7 and np.mean(digits == np.median(digits)) > 0.95) else "amount"


def _plain(texts: pa.Array) -> pa.Array:
    """Fold case and accents, and make each run of punctuation and spaces one space."""
    texts = casefolded(texts)
    if not all_bytes(texts).isascii():
        texts = pc.replace_substring_regex(texts, r"[\x{300}-\x{36f}]", "")
    if all_bytes(texts).isalnum():
        return texts
    return pc.utf8_trim(pc.replace_substring_regex(texts, r"[^\pL\pN\pM]+", " "), " ")
