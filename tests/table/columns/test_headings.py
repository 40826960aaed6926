import pytest

from foldstudio.table.columns.headings import Meaning, heading_of


@pytest.mark.parametrize(
    "name", ["mrn", "invoice_no", "IDpol", "POLICYNUM", "Kundennummer", "id_cliente", "num_police", "Member ref"]
)
def test_ids_are_known_by_their_headings(name):
    assert heading_of(name).is_id
    assert heading_of(name).names_entity


@pytest.mark.parametrize("name", ["paid", "casino", "num_claims", "Visit no", "Phone number", "Region code", "", "7"])
def test_other_headings_are_no_ids(name):
    assert not heading_of(name).is_id


@pytest.mark.parametrize(
    ("meaning", "fitting", "others"),
    [
        (Meaning.PLACE, ["Place of work", "HomeAddress", "Post code", "zipcode"], ["replacement_cost", "warehouse"]),
        (Meaning.BIRTH, ["DOB", "dateofbirth", "Geburtsdatum"], ["Birth weight", "births", "stubborn"]),
        (Meaning.GIVEN_NAME, ["First name", "FIRSTNAME", "first"], ["First visit", "Staff name"]),
        (Meaning.EXPOSURE, ["Exposure", "person_years", "Years at risk"], ["Years", "export"]),
        (Meaning.COORDINATE, ["lat", "Longitude", "x_coord", "UTM_N"], ["latency", "Long term", "x_ray"]),
    ],
)
def test_a_word_counts_whole_and_however_it_is_joined(meaning, fitting, others):
    assert [name for name in fitting + others if heading_of(name).suggests(meaning)] == fitting


def test_a_count_of_things_names_no_entity():
    names = ["Patient", "Full name", "Children", "Years in firm", "Policy type"]
    assert [name for name in names if heading_of(name).names_entity] == ["Patient", "Full name"]
