"""The words that people use in headings, and what each suggests. `headings.py` reads a heading with them."""

from enum import Enum, auto


class Meaning(Enum):
    ID = auto()
    OWNER = auto()
    OUTCOME = auto()
    EVENT = auto()
    CENSORING = auto()
    STATUS = auto()
    DURATION = auto()
    FOLLOW_UP = auto()
    EARLIER = auto()
    MEASURE = auto()
    QUANTITY = auto()
    EXPOSURE = auto()
    SIZE = auto()
    PREDICTION = auto()
    MODEL = auto()
    TIME = auto()
    OCCASION = auto()
    START = auto()
    END = auto()
    AGE = auto()
    COORDINATE = auto()
    LATITUDE = auto()
    LONGITUDE = auto()
    FOLD = auto()
    SPLIT = auto()
    SUBSET = auto()
    REPEAT = auto()
    COUNT = auto()
    DESCRIBING_CODE = auto()
    OWN_NUMBER = auto()
    PLACE = auto()
    FAMILY = auto()
    GIVEN_NAME = auto()
    BIRTH = auto()
    SEX = auto()
    NAME = auto()


_LATITUDE, _LONGITUDE = "lat latitude latitud breitengrad", "lon lng long longitude longitud längengrad !longterm"

# An entry fits a whole word, or up to three in a row: "firstname" fits "First name" too. A * stands for any letters,
# a leading = asks for the whole heading, and an entry with a leading ! rules the meaning out.
WORDS: dict[Meaning, str] = {
    Meaning.ID: "id identifier pid uid uuid guid mrn ssn usubjid",
    # Those whose policies, loans, admissions and visits the other IDs number.
    Meaning.OWNER: "borrower client cust customer insured member mrn participant patient person policyholder ssn",
    Meaning.OUTCOME: "outcome target label response y",
    # What happens to a policy, a customer or a patient, which is seldom in a table for any other reason.
    Meaning.EVENT: """
        attrition churn churned claim claims clm converted dead death deaths default defaulted died event exited
        fraud fraudulent incur incurred lapse lapsed loss losses mortality readmission readmitted relapse spam survive
        survived claimcst nclaims numclaims antskad skadkost fatalities""",
    # Under these a 1 may mean the event or its absence: people use both.
    Meaning.CENSORING: "cens* *censor* cnsr alive living surviv* active inforce retained",
    Meaning.STATUS: """
        *status *stat *event* delta fail* recur* relaps* progress* *death* dead died arrest cancel* terminat* !marital
        !smok*""",
    Meaning.DURATION: """
        *time* *days =day *months =month weeks =week years yrs dur *duration* spell length =t stop tstop lenfol""",
    # A duration that ends with the event or the last sight.
    Meaning.FOLLOW_UP: """
        followup* fu futime fup lenfol surv* tenure timeto* daysto* monthsto* yearsto* tte os pfs dfs rfs efs lifetime
        *ontest""",
    # A duration that was over before the follow-up began.
    Meaning.EARLIER: "since prior previous prev before wait* baseline start entry",
    # These are as often predictors as outcomes.
    Meaning.MEASURE: """
        amount cases class cost count delay diagnosis freq frequency grade paid price rating resp result revenue sales
        score severity status yield""",
    # These say how an outcome is measured, as in "ClaimNb" and "is_fraud".
    Meaning.QUANTITY: """
        amount amt any cnt cost count counts cst flag freq frequency has ind indicator is n nb no num number of paid
        total value var variable d day days m months""",
    Meaning.EXPOSURE: """
        exposure exposures exposition personyears persontime policyyears patientyears
        caryears vehicleyears yearsatrisk timeatrisk daysatrisk""",
    # An exposure only beside a count or a cost of events.
    Meaning.SIZE: "expo expos earned* payroll holders policyholders insured policies duration population pop atrisk "
    "pyears pyrs =expected",
    Meaning.PREDICTION: "pred preds predicted prediction oof prob proba probability yhat hat fitted",
    Meaning.MODEL: "glm gbm lasso xgb xgboost lgbm lightgbm catboost",
    Meaning.TIME: "date timestamp datetime year yr period",
    Meaning.OCCASION: "time quarter month week day visit wave occasion round season cycle phase session",
    # These say which of a row's times is the one at which it begins.
    Meaning.START: """
        accident admission admit application begin calendar effective entry fiscal inception issue observation order
        origination policy sale sold start survey transaction underwriting uw""",
    Meaning.END: "end expiry expiration exit cancel* closed discharge last stop terminat*",
    Meaning.AGE: "age",
    Meaning.COORDINATE: f"{_LATITUDE} {_LONGITUDE} easting northing utm* *coord coords coordinate* =x",
    Meaning.LATITUDE: _LATITUDE,
    Meaning.LONGITUDE: _LONGITUDE,
    Meaning.FOLD: "fold folds kfold foldid cvfold xval crossval resample",
    Meaning.SPLIT: "cv split partition",
    Meaning.SUBSET: "group grp cvgroup bucket set subset sample part random k cross validation gruppe groupe grupo "
    "gruppo groep",
    Meaning.REPEAT: "repetition repeats repeat rep iteration iter run seed",
    Meaning.COUNT: "n num count total of per at in with has is years",
    # Such a code describes an entity, and does not identify one.
    Meaning.DESCRIBING_CODE: "post postal plz zip phone telephone icd diagnosis",
    Meaning.OWN_NUMBER: "*email* ssn nhs nino bsn cpr vat ein passport socsec* socialsec* nationalid* nationaln* "
    "taxid* taxn*",
    Meaning.PLACE: """
        *addr* *adres* street* *strasse *straße suburb postcode postalcode zip* *phone* house* county district place
        birthplace workplace location plz city town state region tel fax lat lon lng latitude longitude site centre
        center clinic hospital""",
    Meaning.FAMILY: """
        *surname *lastname *familyname maidenname middlename nachname achternaam lname apellido* cognome parent*
        mother* father* employer* school* doctor* agent* broker*""",
    Meaning.GIVEN_NAME: "*firstname* *givenname* *forename* christianname vorname voornaam fname prenom prénom "
    "=first =given",
    Meaning.BIRTH: "*birth* dob born yob geburt* geboorte* *naissance *nacimiento !births !birthw* !birthlen* "
    "!birthord*",
    Meaning.SEX: "sex sexe sexo gender geschlecht male female",
    Meaning.NAME: "*name =nom =nombre =nome =naam =navn =firm =company =business =organisation =organization "
    "=insured =customer",
}

# A last word that makes a heading an ID, as in "Invoice no".
ID_ENDINGS = ("identifier", "number", "nummer", "guid", "uuid", "key", "num", "nbr", "ref", "id", "no", "nr")
# A last word that leaves it open: "Region code" may be a category, and "Customer code" an ID.
LABEL_ENDINGS = ("code", "name")
# The same at the start, in languages that put it there: "num_police".
ID_BEGINNINGS = ("n", "nr", "no", "num", "numero", "número", "numéro", "cod", "codigo", "código", "codice")
# A heading that is just one of these names a person.
BARE_NAMES = ("name", "naam", "navn", "nom", "nombre", "nome")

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
# The things that a column may identify, each with its plural.
PLURALS = (
    {word: word + "s" for word in _PLAIN.split()}
    | {word: word[:-1] + "ies" for word in _ENDING_IN_Y.split()}
    | _IRREGULAR
)
SHORT_FORMS = {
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
# People, and things that lead to one person.
PEOPLE = """
    account agent applicant author beneficiary borrower broker buyer case child claimant client contract customer
    doctor donor driver employee holder household individual insured loan member mother nurse operator owner
    participant patient person physician player policy policyholder provider pupil respondent seller speaker student
    subject subscriber teacher tenant user visitor woman worker
""".split()  # noqa: SIM905
# Things within which others are numbered.
SITES = {
    *("branch", "center", "centre", "clinic", "cohort", "company", "country", "district", "facility", "hospital"),
    *("household", "insurer", "location", "practice", "region", "school", "site", "state", "study", "trial"),
}
# Things of which new rows bring hardly any new ones.
LEVELS = {"city", "class", "country", "county", "department", "district", "island", "region", "state", "town", "zone"}
# Things that describe a row more often than they own it, as a region does a policy.
CATEGORIES = LEVELS | {
    *("block", "car", "carrier", "cohort", "location", "order", "product", "route", "sample", "species", "vehicle"),
}
# Things of which one customer or patient has many.
RECORDS = {"claim", "order", "sample", "session"}
# Customers, patients and policies in other languages. They mark an ID, but the messages have no use for them.
FOREIGN_NOUNS = """
    kunde kunden klant cliente patienten patiënt paciente paziente pacjenta vertrag vertrags polis poliza póliza
    polizza contrat contrato mitglied mitglieds versicherten versicherungs versicherungsschein personen proband
    probanden policen
"""
