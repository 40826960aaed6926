"""The one suggestion that is offered as a button, which must be right or else absent."""

import numpy as np
import pytest

from foldstudio.suggestions.columns import suggest_columns
from tests.studies import study_of
from tests.table.builders import table_of

RANDOM = np.random.default_rng(0)
ROWS = np.arange(600)
CLAIMS = RANDOM.poisson(0.5, 600)
REGIONS = np.char.add("R", RANDOM.integers(0, 22, 600).astype(str))
CUSTOMERS = np.char.add("C-", ROWS.astype(str))


def first(**columns):
    return suggest_columns(table_of(**columns)).first


def test_repeats_that_no_sample_sees_are_counted_on_all_rows():
    rows = np.arange(90_000)
    found = first(Region=rows % 5, IDpol=rows % 30_001, Year=2021 + rows // 30_001, Claims=rows % 7 // 3)
    assert found.summary() == {"group": ["IDpol"], "outcome": "Claims", "weight": None, "time": "Year"}


def test_a_book_with_one_row_for_each_policy_is_not_grouped_by_its_rating_factors():
    found = first(IDpol=ROWS * 3, ClaimNb=CLAIMS, Exposure=ROWS / 600, VehClass=ROWS % 6, Region=REGIONS)
    assert found.settings() == {"no_group": True, "outcome": "ClaimNb", "weight": "Exposure"}
    assert found.label == 'One row per policy, predict "ClaimNb", with exposure "Exposure"'


def test_rating_factors_alone_give_no_suggestion():
    found = first(Region=REGIONS, VehClass=ROWS % 6, prior_claims=CLAIMS, price=ROWS / 7, claims_2019=CLAIMS)
    assert found.summary() == dict.fromkeys(["group", "outcome", "weight", "time"])


def test_namesakes_do_not_make_a_group():
    names = [f"Person {row % 570}" for row in ROWS]
    assert first(contract_no=ROWS, customer_id=CUSTOMERS, customer_name=names).label == "One row per customer"
    assert first(customer_id=ROWS // 2, customer_name=np.repeat(names[:200], 4)[:600]).group == ("customer_id",)


@pytest.mark.parametrize(
    ("columns", "group"),
    [
        ({"claim_no": ROWS, "paid": ROWS / 3}, None),
        ({"patient_id": ROWS, "hospital": REGIONS}, ("hospital",)),
        ({"hospital": REGIONS, "mrn": ROWS // 3}, ("mrn",)),
        ({"policy_no": ROWS // 2, "customer_no": ROWS // 20, "broker_id": ROWS // 60}, ("customer_no",)),
        ({"school": RANDOM.integers(8, 18, 600), "wage": ROWS / 3}, None),
        ({"year": 2000 + ROWS % 10, "a": ROWS / 3, "state": ROWS // 10}, ("state",)),
        ({"centre": ROWS // 200, "id": ROWS % 200 // 4, "sex": RANDOM.integers(0, 2, 150).repeat(4)}, ("centre", "id")),
        ({"centre": ROWS % 3, "id": ROWS // 4, "sex": RANDOM.integers(0, 2, 150).repeat(4)}, ("id",)),
    ],
    ids=["claims", "sites", "patients", "owner", "years of school", "panel", "numbered anew", "patients who move"],
)
def test_the_group(columns, group):
    assert first(**columns).group == group


@pytest.mark.parametrize(("east", "north"), [("x", "y"), ("X", "Y"), ("pos_x", "pos_y"), ("easting", "y_coord")])
def test_a_coordinate_is_never_the_outcome(east, north):
    assert suggest_columns(table_of(**{east: ROWS / 7, north: ROWS / 9})).outcome == ()


def test_a_payroll_is_the_exposure_whatever_its_heading():
    size = RANDOM.lognormal(13, 1.6, 600).round()
    assert first(PR=size, loss=(size * 0.01 * RANDOM.gamma(1, 1, 600)).round()).weight == "PR"


def test_being_exposed_is_no_exposure():
    assert first(exposure=ROWS % 2, died=ROWS % 3 == 0).summary()["weight"] is None


def test_an_event_that_the_sample_misses_is_still_the_outcome():
    assert first(fraud=(np.arange(5000) == 700).astype(int)).outcome == "fraud"


@pytest.mark.parametrize(("name", "severity"), [("Customer ID", "info"), ("Claim ID", "warning")])
def test_one_row_for_each_customer_is_no_cause_for_a_warning(name, severity):
    findings = study_of({name: CUSTOMERS}, group=name).findings
    assert [one.severity for one in findings if one.code == "id-is-unique"] == [severity]


def test_namesakes_under_their_own_ids_raise_no_suspicion():
    frame = {"fee": RANDOM.random(600)}
    # A few given names and surnames would meet again by chance, so these are firms.
    names = [f"{chr(65 + row % 23)}a{chr(97 + row % 25)}tex" for row in ROWS]
    assert study_of(frame | {"Customer name": names}, no_group=True).verdict == "suspect"
    assert study_of(frame | {"Customer name": names, "Customer ID": CUSTOMERS}, no_group=True).verdict == "passed"


def test_a_kind_that_the_user_chose_overrules_the_heading():
    table = table_of(policy=ROWS // 2, a=ROWS / 3, b=RANDOM.integers(0, 50, 600))
    assert suggest_columns(table.with_kinds(("policy=number",))).first.group is None
    assert suggest_columns(table.with_kinds(("policy=category", "b=id"))).first.group == ("b",)


def test_a_count_of_insured_is_an_exposure_and_no_group():
    insured = np.random.default_rng(1).integers(1, 200, 600)
    found = first(Zone=ROWS % 7, Insured=insured, Claims=insured // 20)
    assert (found.group, found.weight) == (None, "Insured")


def test_a_qualified_size_is_an_exposure_only_if_the_outcome_rises_with_it():
    years = 1 + ROWS % 30
    assert first(pol_duration=years, claim_nb=CLAIMS).weight is None
    assert first(pol_duration=years, claim_nb=years // 8).weight == "pol_duration"


def test_the_outcomes_of_french_and_swedish_motor_books():
    assert first(ClaimAmount=CLAIMS * 900.5, ClaimNbResp=ROWS % 3).outcome == "ClaimAmount"
    found = first(zon=ROWS % 7, duration=(1 + ROWS) / 600, antskad=CLAIMS)
    assert (found.outcome, found.weight) == ("antskad", "duration")


def test_numbers_that_belie_their_heading_are_no_outcome():
    numbers = np.random.default_rng(2).gamma(1, 300, 600).round()
    assert first(loss=numbers).outcome == "loss"
    assert first(death=19_000 + numbers).outcome is None
    assert first(y=numbers, age=ROWS % 50).outcome == "y"
    assert first(y=numbers, k=ROWS / 3, w=ROWS / 7).outcome is None


def test_a_status_is_the_outcome_only_at_the_end_of_a_follow_up():
    assert first(status=ROWS % 2, age=ROWS % 50).outcome is None
    found = first(status=ROWS % 3, futime=ROWS * 7 % 500, population=1 + ROWS)
    assert (found.outcome, found.weight) == ("status", None)
    assert first(status=ROWS % 2, futime=ROWS * 7 % 500, died=ROWS % 3 == 0).outcome == "died"


@pytest.mark.parametrize("name", ["pyears", "expected"])
def test_an_ambiguous_heading_is_an_exposure_only_beside_a_count(name):
    assert first(**{name: 1 + ROWS % 30}, age=ROWS % 50).weight is None
    assert first(**{name: 1 + ROWS % 30}, deaths=CLAIMS).weight == name
