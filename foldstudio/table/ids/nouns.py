"""Finds the user's own word for a group in the name of its column."""

import re

from foldstudio.base.words import GROUP, Noun

_PLAIN = """
    account agent animal applicant author bank bird block borrower broker building buyer car carrier case
    center centre claim claimant client clinic cluster cohort contract customer dealer department device district
    doctor donor driver employee employer farm firm fleet herd holder hospital household house individual
    institution insured insurer island loan location machine member merchant mother neighborhood
    neighbourhood nurse operator order organisation organization owner participant patient physician plant player
    plot policyholder practice product project provider pupil region respondent route sample school seller
    sensor session ship shop site speaker state station store student subject subscriber supplier teacher team
    tenant town tree trial user vehicle vendor vessel village visitor ward worker zone
"""
_ENDING_IN_Y = "agency beneficiary city company country county entity facility family policy property study"
_IRREGULAR = {
    "aircraft": "aircraft",
    "batch": "batches",
    "branch": "branches",
    "business": "businesses",
    "child": "children",
    "class": "classes",
    "mouse": "mice",
    "person": "people",
    "species": "species",
    "woman": "women",
}
_PLURALS = (
    {word: word + "s" for word in _PLAIN.split()}
    | {word: word[:-1] + "ies" for word in _ENDING_IN_Y.split()}
    | _IRREGULAR
)
# Things within which others are numbered.
_PLACES = {
    *("branch", "center", "centre", "clinic", "cohort", "company", "country", "district", "facility", "hospital"),
    *("household", "insurer", "location", "practice", "region", "school", "site", "state", "study", "trial"),
}
_SHORT_FORMS = {
    "acct": "account",
    "cust": "customer",
    "emp": "employee",
    "hh": "household",
    "hosp": "hospital",
    "pat": "patient",
    "pol": "policy",
    "subj": "subject",
    "usubj": "subject",
    "veh": "vehicle",
}
_SINGULARS = {many: one for one, many in _PLURALS.items()} | {one: one for one in _PLURALS} | _SHORT_FORMS
ID_WORDS = ("identifier", "number", "code", "name", "guid", "uuid", "key", "num", "nbr", "ref", "id", "no", "nr")


def name_words(name: str) -> list[str]:
    """Split a name such as PolicyNum, policy_num or POLICYNUM into words in lower case."""
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+", name)
    return [part for word in words for part in _split_off_id_word(word.lower())]


def entity_noun(name: str) -> Noun | None:
    """Name the entity that a column identifies, if any. "Policy type" identifies none."""
    words = [word for word in name_words(name) if word not in ID_WORDS]
    for candidate in ("".join(words[-2:]), "".join(words[-1:])):
        if one := _SINGULARS.get(candidate):
            return Noun(one, _PLURALS[one])
    return None


def names_a_place(name: str) -> bool:
    """Say whether a column is named for something within which others are numbered, such as a centre."""
    noun = entity_noun(name)
    return noun is not None and noun.one in _PLACES


def group_noun(columns: tuple[str, ...]) -> Noun:
    """Name what the columns identify: a patient for centre and patient, but no policy for policy and year."""
    nouns = [entity_noun(name) for name in columns]
    if len(nouns) > 1:
        nouns = [noun for noun in nouns if noun is None or noun.one not in _PLACES]
    return (nouns[0] if len(nouns) == 1 else None) or GROUP


def _split_off_id_word(word: str) -> list[str]:
    for ending in ID_WORDS:
        stem = word.removesuffix(ending)
        # "paid" and "casino" end in an ID word by chance, which a longer one hardly does.
        if stem != word and (stem in _SINGULARS or (ending in ("code", "num", "number") and len(stem) > 1)):
            return [stem, ending]
    return [word]
