"""Says what a column's heading suggests about the column, before any cell is read."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

from foldstudio.base.words import GROUP, Noun
from foldstudio.table.columns.vocabulary import (
    BARE_NAMES,
    CATEGORIES,
    FOREIGN_NOUNS,
    ID_BEGINNINGS,
    ID_ENDINGS,
    LABEL_ENDINGS,
    LEVELS,
    PEOPLE,
    PLURALS,
    RECORDS,
    SHORT_FORMS,
    SITES,
    WORDS,
    Meaning,
)

__all__ = ["Heading", "Meaning", "group_noun", "heading_of", "name_words", "words_for"]

_ENDINGS = (*ID_ENDINGS, *LABEL_ENDINGS)
_SINGULARS = {many: one for one, many in PLURALS.items()} | {one: one for one in PLURALS} | SHORT_FORMS
_FOREIGN_NOUNS = frozenset(FOREIGN_NOUNS.split())
# Beyond this, a heading is a sentence, such as a survey's question, and its further words say nothing of its role.
_LONGEST = 200


@dataclass(frozen=True)
class Heading:
    # In lower case.
    words: tuple[str, ...]

    def suggests(self, *meanings: Meaning) -> bool:
        """Say whether the heading has a word of any of these meanings."""
        return any(_fits(self.words, meaning) for meaning in meanings)

    @property
    def stem(self) -> tuple[str, ...]:
        """The words without those such as "ID", "number" and "code"."""
        return tuple(word for word in self.words if word not in _ENDINGS)

    @property
    def noun(self) -> Noun | None:
        """The entity that the column identifies, if any. "Policy type" identifies none."""
        for candidate in ("".join(self.stem[-2:]), "".join(self.stem[-1:])):
            if one := _SINGULARS.get(candidate):
                return Noun(one, PLURALS[one])
        return None

    @property
    def is_id(self) -> bool:
        """Whether it calls the column an ID, as "mrn", "IDpol" and "invoice_no" do. "Visit no" only counts visits."""
        if not self.words:
            return False
        first, last = self.words[0], self.words[-1]
        if first == "id" or last in words_for(Meaning.ID) or last == "email":
            return True
        if last in ID_ENDINGS:
            counted = Heading(self.words[-2:-1])
            return not counted.suggests(Meaning.TIME, Meaning.OCCASION, Meaning.DESCRIBING_CODE)
        is_foreign = last in _FOREIGN_NOUNS or (first.startswith("num") and last in ("client", "patient", "police"))
        return is_foreign and (len(self.words) == 1 or first in ID_BEGINNINGS)

    @property
    def may_be_id(self) -> bool:
        """Whether it is an ID, or a code or name, which is one only if it has many values."""
        return self.is_id or "".join(self.words[-1:]) in _ENDINGS

    @property
    def names_entity(self) -> bool:
        """Whether it names an ID, a person or one thing, and not a count such as "Children" or "Years in firm"."""
        if self.is_id:
            return True
        if (noun := self.noun) is None:
            return "".join(self.words).removeprefix("full") in BARE_NAMES
        is_count = Heading(self.words[:-1]).suggests(Meaning.COUNT)
        return not is_count and (noun.many not in self.words or noun.one == noun.many)

    @property
    def names_person(self) -> bool:
        """Whether it names an ID or a person, as "Patient" and "Surname" do, and "Product name" does not."""
        if self.noun is not None:
            return self.is_id or (self.names_entity and self.noun.one in PEOPLE)
        return self.names_entity or self.suggests(Meaning.NAME, Meaning.GIVEN_NAME, Meaning.OWN_NUMBER)

    def is_name_beside_id(self, names: Iterable[str]) -> bool:
        """Say whether it is "Customer name" beside "Customer ID", which tells namesakes apart."""
        if self.noun is None or self.words[-1] != "name":
            return False
        return any(other.is_id and other.noun == self.noun for other in map(heading_of, names))

    @property
    def is_site(self) -> bool:
        """Whether it names something within which others are numbered, such as a centre."""
        return self.noun is not None and self.noun.one in SITES

    @property
    def is_category(self) -> bool:
        """Whether it names something that describes a row more often than it owns it, such as a region."""
        return self.noun is not None and self.noun.one in CATEGORIES

    @property
    def names_level(self) -> bool:
        """Whether it names a level that new rows will have too, as "Customer region" does and "Customer" does not."""
        return self.noun is not None and self.noun.one in LEVELS and not self.is_id

    @property
    def names_holder(self) -> bool:
        """Whether it names a customer, a patient or a policy, say, and not one of their claims or samples."""
        return self.names_entity and self.noun is not None and self.noun.one not in RECORDS | CATEGORIES


@lru_cache(maxsize=50_000)
def heading_of(name: str) -> Heading:
    return Heading(tuple(name_words(name[:_LONGEST])))


def name_words(name: str) -> list[str]:
    """Split a name such as PolicyNum, policy_num or POLICYNUM into words in lower case."""
    words = re.findall(r"^ID(?=[a-z]{3})|[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+", name)
    return [part for word in words for part in _split_off_ending(word.lower())]


def group_noun(columns: tuple[str, ...]) -> Noun:
    """Name what the columns identify: a patient for centre and patient, but no policy for policy and year."""
    headings = [heading_of(name) for name in columns]
    if len(headings) > 1:
        headings = [heading for heading in headings if not heading.is_site]
    return (headings[0].noun if len(headings) == 1 else None) or GROUP


@cache
def words_for(*meanings: Meaning) -> frozenset[str]:
    """The plain words of these meanings, for those who ask whether a heading has no others."""
    return frozenset(entry for meaning in meanings for entry in WORDS[meaning].split() if entry.isalpha())


def _split_off_ending(word: str) -> list[str]:
    for ending in _ENDINGS:
        stem = word.removesuffix(ending)
        is_noun = stem in _SINGULARS or stem in _FOREIGN_NOUNS
        # "paid" and "casino" end in an ID word by chance, which a longer one hardly does.
        if stem != word and (is_noun or (ending in ("code", "num", "number", "nummer") and len(stem) > 1)):
            return [stem, ending]
    return [word]


@lru_cache(maxsize=200_000)
def _fits(words: tuple[str, ...], meaning: Meaning) -> bool:
    runs = ["".join(words[start : start + length]) for length in (1, 2, 3) for start in range(len(words))]
    text = " ".join([*runs, "=" + "".join(words)])
    wanted, ruled_out = _patterns(meaning)
    return bool(wanted.search(text)) and not ruled_out.search(text)


@cache
def _patterns(meaning: Meaning) -> tuple[re.Pattern[str], re.Pattern[str]]:
    def any_of(entries: list[str]) -> re.Pattern[str]:
        choices = "|".join(entries).replace("*", r"\w*") or "(?!)"
        return re.compile(rf"(?<!\S)(?:{choices})(?!\S)")

    entries = WORDS[meaning].split()
    return any_of([one for one in entries if one[0] != "!"]), any_of([one[1:] for one in entries if one[0] == "!"])
