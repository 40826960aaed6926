"""Tells from a column's heading what a trait can show: twins share a surname and an address, but no given name."""

import re
from enum import Enum, auto


class Role(Enum):
    PLACE = auto()
    FAMILY = auto()
    GIVEN_NAME = auto()
    BIRTH = auto()
    SEX = auto()
    OWN_NUMBER = auto()
    NAME = auto()
    OTHER = auto()


# The first that fits is taken, so that "street_name" is a place and "last_name" is no full name.
_HEADINGS = {
    Role.OWN_NUMBER: r"e ?mail|\b(ssn|nhs|nino|bsn|cpr|vat|ein|passport)\b|soc(ial)? ?sec|(national|tax) ?(id|n)",
    Role.PLACE: r"addr|adres|street|stra(ss|ß)e|suburb|post(al)? ?code|zip|phone|house|county|district|place|location"
    r"|\b(plz|city|town|state|region|tel|fax|lat|lon|lng|latitude|longitude|site|centre|center|clinic|hospital)\b",
    Role.FAMILY: r"(sur|last|family|maiden|middle|nach|achter|\bl) ?na+me?|apellido|cognome|parent|mother|father"
    r"|employer|school|doctor|agent|broker",
    Role.GIVEN_NAME: r"(first|given|fore|christian|vor|voor|\bf) ?na+me?|pr[eé]nom|^(first|given)$",
    Role.BIRTH: r"birth(?!s| ?(w|len|ord))|\b(dob|born|yob)\b|geb(urt|oorte)|naissance|nacimiento",
    Role.SEX: r"\b(sex|sexe|sexo|gender|geschlecht|male|female)\b",
    Role.NAME: r"name\b|^(nom|nombre|naam|firm|company|business|organi[sz]ation|insured|customer)$",
}
# Two members of a household, or two firms in a building, differ in these.
PERSONAL = frozenset({Role.GIVEN_NAME, Role.BIRTH, Role.SEX, Role.NAME})


def role_of(heading: str) -> Role:
    words = re.sub(r"[\W_\d]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)).strip().lower()
    return next((role for role, pattern in _HEADINGS.items() if re.search(pattern, words)), Role.OTHER)
