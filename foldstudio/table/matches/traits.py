"""Reads the traits of groups, which are the columns that hold one value for all of a group's rows."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Ints
from foldstudio.base.cached import cached_property
from foldstudio.base.progress import report_progress
from foldstudio.base.system.side_thread import two_at_a_time
from foldstudio.table.cells.arrow import all_bytes, casefolded, flags, matches, replaced
from foldstudio.table.cells.missing import MISSING_WORDS, among
from foldstudio.table.cells.selection import few_cells, spread_cells
from foldstudio.table.cells.spellings import Spellings
from foldstudio.table.dataset import Groups
from foldstudio.table.ids.normalise import ranks_of
from foldstudio.table.matches.roles import PERSONAL, Role, role_of
from foldstudio.table.table import Table

ACTIVITY = "Looking for IDs of one entity"
Kind: TypeAlias = Literal["words", "date", "code", "amount"]
_SAMPLE_GROUPS, _SAMPLE_ROWS, _KIND_SAMPLE = 400, 2000, 100
_MOST_IDENTIFYING, _MOST_OTHERS = 10, 10
# The share of groups with several rows in which a trait may vary, as it does after a typo or a move.
_VARYING = 0.15
# A trait is selective if two groups agree on it by chance less often than this.
_SELECTIVE = 0.03
_NEARLY_UNIQUE = 0.7
_PLACEHOLDERS = ("unknown", "none", "missing", "not known", "unnamed", "anonymous", "redacted")
_DATE = r"\s*(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/. ]?(\d\d?[-/.]|[A-Za-z]{3,9}[-/. ]?)\d{2,4})([ T].*)?"
_NUMBER = r"\s*[-+$€£]?\d*([.,]\d+)*([eE][-+]?\d+)?\s*%?"


@dataclass(frozen=True, eq=False)
class Trait:
    name: str
    role: Role
    kind: Kind
    # The distinct values in sorted order, without case, accents or punctuation.
    values: pa.Array
    # Each group's place in `values`, or -1 where all its rows are blank.
    codes: Ints
    # Whether groups with several rows have shown that it is constant. With one row each, any column is.
    is_shown_constant: bool

    @cached_property
    def counts(self) -> Ints:
        """Count the groups that hold each value."""
        return np.bincount(self.codes + 1, minlength=len(self.values) + 1)[1:]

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
    def is_own(self) -> bool:
        """Say whether it identifies an entity, and not only its address, its family or the day of one row."""
        is_event = self.kind == "date" and self.role is Role.OTHER and not self.is_shown_constant
        return self.is_identifying and self.role not in (Role.PLACE, Role.FAMILY) and not is_event

    @cached_property
    def is_full_name(self) -> bool:
        """Say whether nearly every group has its own value, of a kind that names an entity without other help."""
        if not self.is_identifying or self.distinct_share < _NEARLY_UNIQUE:
            return False
        is_named = self.role is Role.NAME or (self.role is Role.OTHER and self.is_shown_constant)
        if not (is_named and self.kind == "words"):
            return self.role is Role.OWN_NUMBER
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


def can_identify(traits: list[Trait]) -> bool:
    """Say whether these traits could show a match: a full name, or a trait of the entity's own and a second."""
    has_two = any(one.is_own for one in traits) and sum(one.counts_in_full for one in traits) > 1
    return has_two or any(one.is_full_name for one in traits)


def read_traits(table: Table, groups: Groups, ignored: Collection[str], identifying_only: bool) -> list[Trait]:
    """Return the most telling traits, the most selective first. Only columns that pass on a sample are read whole.

    With `identifying_only`, a table whose traits cannot identify gives none at all.
    """
    rows, sample = _sample(groups)
    seen = []
    for name in table.names:
        report_progress(ACTIVITY)
        if name not in ignored:
            cells = few_cells(spread_cells(table.column(name)), rows)
            seen.append(_trait(table, name, cells, sample, int(sample.max()) + 1, None))
    found = sorted(filter(None, seen), key=lambda one: (one.role is Role.OTHER, one.chance, one.name))
    identifying = [one for one in found if one.is_identifying][:_MOST_IDENTIFYING]
    if identifying_only and not can_identify(found):
        return []

    def read_whole(one: Trait) -> Trait | None:
        return _trait(table, one.name, spread_cells(table.column(one.name)), groups.codes, groups.count, one.kind)

    others = [one for one in found if not one.is_identifying][:_MOST_OTHERS]
    traits = two_at_a_time(read_whole, [*identifying, *others], ACTIVITY)
    return sorted(filter(None, traits), key=lambda one: (not one.is_identifying, one.chance, one.name))


def _sample(groups: Groups) -> tuple[Ints, Ints]:
    """Return some rows of groups that are drawn with a fixed seed, and a new number for each row's group."""
    is_drawn = np.zeros(groups.count + 1, np.bool_)
    is_drawn[np.random.default_rng(0).choice(groups.count, min(groups.count, _SAMPLE_GROUPS), replace=False)] = True
    rows = np.flatnonzero(is_drawn[groups.codes])
    rows = rows[:: -(-len(rows) // _SAMPLE_ROWS)]
    return rows, np.unique(groups.codes[rows], return_inverse=True)[1]


def _trait(
    table: Table, name: str, cells: pa.ChunkedArray, groups: Ints, count: int, kind: Kind | None
) -> Trait | None:
    """Read a column as a trait, or return None if it varies within too many groups or has one value in all.

    `kind` is None for a sample, which is judged more leniently.
    """
    most_varying = _VARYING if kind else 2 * _VARYING
    spellings, role = Spellings.of(cells), role_of(name)
    is_missing = among(spellings.texts, (*MISSING_WORDS, *_PLACEHOLDERS, *table.settings.missing))
    # Most columns vary so plainly that a sample's spellings need no tidying to show it.
    if kind is None and _per_group(np.where(is_missing[spellings.codes], -1, spellings.codes), groups, count)[1] > 0.6:
        return None
    kind = kind or _kind(spellings.texts.filter(~is_missing), role)
    if role in (Role.GIVEN_NAME, Role.NAME) and kind != "words":
        role = Role.OTHER
    texts = replaced(casefolded(spellings.texts) if kind == "amount" else _plain(spellings.texts), is_missing, "")
    ranks = ranks_of(texts)
    codes, varying, several = _per_group(ranks[spellings.codes], groups, count)
    if ranks.max() < 1 or varying > most_varying:
        return None
    spelling_of_value = np.zeros(ranks.max() + 2, np.int64)
    spelling_of_value[ranks] = np.arange(len(ranks))
    return Trait(name, role, kind, texts.take(spelling_of_value[:-1]), codes, 10 * several >= count)


def _per_group(codes: Ints, groups: Ints, count: int) -> tuple[Ints, float, int]:
    """Return each group's highest code, the share of groups with several codes that vary, and their number."""
    is_known = (codes >= 0) & (groups >= 0)
    if not is_known.all():
        groups, codes = groups[is_known], codes[is_known]
    lowest, highest = np.full(count, np.iinfo(codes.dtype).max, codes.dtype), np.full(count, -1, codes.dtype)
    np.minimum.at(lowest, groups, codes)
    np.maximum.at(highest, groups, codes)
    several = int(np.count_nonzero(np.bincount(groups) > 1))
    return highest, np.count_nonzero(lowest < highest) / max(several, 1), several


def _kind(texts: pa.Array, role: Role) -> Kind:
    if not len(texts):
        return "amount"
    texts = texts.sort()
    texts = texts[:: -(-len(texts) // _KIND_SAMPLE)]
    if matches(texts, _NUMBER).mean() <= 0.5:
        if matches(texts, _DATE).mean() > 0.5:
            return "date"
        return "words" if matches(texts, r"(?s).*\pL{3}.*|\D+").mean() > 0.5 else "code"
    if matches(texts, r"\s*\d\d?\.\d\d?\.\d{4}\s*").mean() > 0.5:
        return "date"
    # Amounts vary in length, and codes seldom do.
    digits = pc.utf8_length(texts).to_numpy()[matches(texts, r"\s*\d{4,}\s*")]
    if len(digits) < 0.9 * len(texts):
        return "amount"
    is_hinted = role in (Role.PLACE, Role.OWN_NUMBER, *PERSONAL)
    return "code" if is_hinted or (digits.min() >= 7 and np.mean(digits == np.median(digits)) > 0.95) else "amount"


def _plain(texts: pa.Array) -> pa.Array:
    """Fold case and accents, and make each run of punctuation and spaces one space."""
    texts = casefolded(texts)
    if not all_bytes(texts).isascii():
        texts = pc.replace_substring_regex(texts, r"[\x{300}-\x{36f}]", "")
    if all_bytes(texts).isalnum():
        return texts
    return pc.utf8_trim(pc.replace_substring_regex(texts, r"[^\pL\pN\pM]+", " "), " ")
