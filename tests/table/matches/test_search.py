import numpy as np
import pandas as pd
import pytest

from foldstudio.table.derive import derive_dataset
from foldstudio.table.frames import table_from_frame
from foldstudio.table.matches import blocking
from foldstudio.table.matches.search import find_matches
from foldstudio.table.matches.traits import read_traits
from tests.people import again, people, planted, visits, words

PEOPLE = people()
OTHERS = people(seed=1)


def search(frame, *group):
    table = table_from_frame(frame)
    return find_matches(table, derive_dataset(table, group=group or ("patient",)).groups, ())


def pairs(frame, *group):
    matches = search(frame, *group)
    return set(zip(*(matches.ids.names_of(side).to_pylist() for side in matches.pairs), strict=True))


def typo(column):
    return lambda rows: rows[column].str[:2] + "x" + rows[column].str[3:]


def other(*columns):
    return {column: OTHERS[column] for column in columns}


@pytest.mark.parametrize("each", [1, 3])
@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"surname": typo("surname")},
        {"given_name": typo("given_name"), "postcode": None},
        {"given_name": lambda rows: rows["given_name"].str[0] + "."},
        {"surname": lambda rows: rows["surname"].str.upper().str.replace("E", "É")},
        {"given_name": lambda rows: PEOPLE["surname"], "surname": lambda rows: PEOPLE["given_name"]},
        {"dob": None, "age": None},
        other("street", "postcode"),
        other("surname"),
    ],
    ids=["same", "typo", "typo and blank", "initial", "accents", "swapped", "no birth date", "moved", "married"],
)
def test_people_who_are_registered_twice_are_found(changes, each):
    assert pairs(visits(again(PEOPLE, 12, **changes), each)) == planted(12)


def test_a_single_pair_is_found_by_birth_date_and_postcode():
    frame = again(PEOPLE[["patient", "dob", "age", "sex", "postcode"]], 1)
    assert pairs(visits(frame)) == planted(1)


def test_that_pair_is_not_matched_if_much_else_tells_it_apart():
    codes = ["phone", "ssn", "passport"]
    random = np.random.default_rng(0)
    known = PEOPLE[["patient", "dob", "age", "sex", "postcode"]]
    known = known.assign(**{name: random.integers(10**8, 10**9, len(known)) for name in codes})
    assert pairs(visits(again(known, 1))) == planted(1)
    assert pairs(visits(again(known, 1, **dict.fromkeys(codes, 123_456_789)))) == set()


@pytest.mark.parametrize("each", [1, 3])
@pytest.mark.parametrize("form", ["{:032x}", "CARD-{}", "{}"])
@pytest.mark.parametrize("traits", [list(PEOPLE)[1:], ["given_name", "surname", "sex"]])
def test_a_second_id_that_each_duplicate_gets_anew_hides_none_of_them(traits, form, each):
    twice = visits(again(PEOPLE[["patient", *traits]], 30), each)
    serials = np.random.default_rng(0).integers(10**17, 10**18, 430).repeat(each)
    assert pairs(twice.assign(reference=list(map(form.format, serials)))) == pairs(twice) != set()


def test_a_login_that_each_duplicate_gets_anew_does_not_tell_two_of_one_name_apart():
    twice = again(PEOPLE.assign(name=PEOPLE["given_name"] + " van " + PEOPLE["surname"])[["patient", "name"]], 30)
    letters = np.random.default_rng(0).choice(list("abcdefghijklmnopqrstuvwxyz"), (430, 9))
    assert pairs(visits(twice.assign(login=list(map("".join, letters))))) == pairs(visits(twice)) >= planted(30)


def test_other_words_do_not_make_relatives_of_people_whose_given_names_agree():
    twice = again(PEOPLE, 30).assign(login=words(np.random.default_rng(1), 430, 100_000, 4))
    assert pairs(visits(twice)) == planted(30)


@pytest.mark.parametrize(
    ("changes", "kept"),
    [
        (other("street", "postcode") | {"surname": None}, 12),
        (dict.fromkeys(["street", "postcode", "surname"]), 12),
        (other("street", "postcode", "surname"), 0),
    ],
    ids=["two of four", "blanks do not count", "two of five"],
)
def test_among_very_many_groups_only_pairs_that_are_half_equal_are_compared(monkeypatch, changes, kept):
    table = table_from_frame(again(PEOPLE.drop(columns="age"), 12, **changes))
    groups = derive_dataset(table, group=("patient",)).groups
    traits = read_traits(table, groups, {"patient"}, identifying_only=True)

    def compared():
        return set(
            zip(*(groups.names_of(one).to_pylist() for one in blocking.candidate_pairs(traits, [])), strict=True)
        )

    among_few = compared()
    assert among_few > planted(12)
    monkeypatch.setattr(blocking, "_MANY_GROUPS", 0)
    assert compared() & planted(12) == planted(kept)
    assert len(compared()) < len(among_few) / 2


def test_an_initial_does_not_make_a_common_name_unusual():
    random = np.random.default_rng(0)
    first, last = (random.choice(words(random, 30, 50_000, 2), len(PEOPLE)) for _ in range(2))
    initials = random.choice(list("ABCDEFGH"), len(PEOPLE))
    names = [f"{one} {initial}. {two}" for one, initial, two in zip(first, initials, last, strict=True)]
    assert len(set(names)) < len(names)
    assert pairs(PEOPLE[["patient"]].assign(name=names)) == set()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("columns", [PEOPLE.columns, ["patient", "dob", "age", "sex"], ["patient", "surname", "sex"]])
def test_strangers_are_not_matched(seed, columns):
    assert pairs(visits(people(2000, seed)[columns])) == set()


@pytest.mark.parametrize("count", [2, 150])
@pytest.mark.parametrize(
    "changes",
    [other("given_name"), other("given_name", "dob", "age", "sex"), other("dob", "age")],
    ids=["twins", "spouses", "parent and child of one name"],
)
def test_relatives_at_one_address_are_not_matched(changes, count):
    frame = again(PEOPLE, count, **changes)
    same_by_chance = frame.drop(columns="patient").duplicated()
    assert pairs(visits(frame[~same_by_chance])) == set()


def test_households_are_told_apart_under_headings_that_say_nothing():
    frame = again(PEOPLE, 150, **other("given_name", "dob", "age", "sex"))
    assert pairs(visits(frame.set_axis(["patient", *"abcdefg"], axis=1))) == set()


def test_an_equal_personal_number_outweighs_another_given_name():
    numbered = PEOPLE.assign(ssn=np.random.default_rng(0).integers(10**8, 10**9, len(PEOPLE)))
    assert pairs(again(numbered, 5, **other("given_name"))) == planted(5)
    assert pairs(again(numbered, 5, **other("given_name"), ssn=lambda rows: rows["ssn"] + 1)) == set()


def firms():
    random = np.random.default_rng(0)
    names = pd.Series(words(random, 600, 50_000, 4)).drop_duplicates().head(400).to_numpy() + " mutual co"
    return PEOPLE[["patient", "street", "postcode"]].assign(firm_name=names, sector=random.choice(list("ABCDE"), 400))


@pytest.mark.parametrize(
    "changes", [{}, {"firm_name": typo("firm_name")}, {"firm_name": lambda f: f.firm_name + " Ltd"}]
)
def test_a_firm_is_found_by_its_name_and_address(changes):
    assert pairs(visits(again(firms(), 6, **changes))) == planted(6)


@pytest.mark.parametrize("changes", [{}, {"firm_name": typo("firm_name")}])
def test_a_firm_is_found_by_its_name_alone(changes):
    assert pairs(visits(again(firms()[["patient", "firm_name"]], 6, **changes))) == planted(6)


def test_firms_in_one_building_and_numbered_plants_are_not_matched():
    assert pairs(visits(again(firms(), 6, firm_name=OTHERS["surname"] + " mutual co"))) == set()
    plants = PEOPLE[["patient"]].assign(name=[f"Northern Works {number}" for number in range(400)])
    assert pairs(visits(plants)) == set()


def test_a_shared_profile_of_categories_and_amounts_identifies_nobody():
    random = np.random.default_rng(0)
    profile = {f"answer {number}": random.choice(["low", "middle", "high"], 400) for number in range(30)}
    matches = search(visits(again(PEOPLE[["patient"]].assign(**profile, area=random.integers(50, 9000, 400)), 20)))
    assert (matches.identifying, matches.pairs.size) == ((), 0)


def test_traits_that_follow_from_one_another_count_once():
    random = np.random.default_rng(0)
    branches = people(700, 2)[["surname", "dob", "street"]].set_axis(["manager", "opened", "brand"], axis=1)
    frame = branches.sample(1500, replace=True, random_state=0).reset_index(drop=True)
    frame = frame.assign(patient=people(1500)["patient"], joined=people(1500, 3)["dob"], kind=random.choice(3, 1500))
    assert pairs(visits(frame)) == set()


def test_the_order_of_rows_and_columns_changes_nothing():
    frame = visits(again(people(1500), 60, surname=typo("surname"), given_name=None, street=None))
    found = pairs(frame)
    assert len(found) > 50
    assert pairs(frame.sample(frac=1, random_state=1).iloc[:, ::-1]) == found


def test_what_was_measured_in_single_rows_may_differ():
    frame = again(PEOPLE, 1)
    measured = {name: np.arange(len(frame)) % 7 for name in ("given", *"abcdefgh")}
    assert pairs(frame.assign(**measured)) == planted(1)


def test_three_ids_of_one_person_give_three_pairs():
    frame = pd.concat([again(PEOPLE, 1), PEOPLE.head(1).assign(patient="R1")])
    assert pairs(frame) == {("P0000000", "Q0000000"), ("P0000000", "R1"), ("Q0000000", "R1")}


def ids(*added):
    return pd.DataFrame({"patient": [*(f"P{number:03}" for number in range(1, 130)), *added]})


@pytest.mark.parametrize("added", ["12", "0012", "P012-old", "P012b", "P012_2", "P012 (2)", "old-P012"])
def test_an_id_with_or_without_an_affix_is_similar(added):
    assert [set(pair) for pair in pairs(ids(added))] == [{"P012", added}]


@pytest.mark.parametrize(
    "added",
    [
        ["Q012"],
        ["0.777", "777"],
        ["P0123456"],
        ["Virginia", "West Virginia", "Virginia Beach"],
        ["500", "-500", "500.5"],
        ["A900-1", "A900-2"],
    ],
)
def test_other_ids_are_not_similar(added):
    assert pairs(ids(*added)) == set()


def test_two_series_of_ids_whose_traits_differ_merely_overlap():
    frame = pd.concat([PEOPLE, OTHERS.assign(patient=OTHERS["patient"].str[1:])])
    assert pairs(visits(frame[["patient", "sex", "age"]])) == set()


def test_similar_ids_must_agree_in_the_other_columns_of_the_id():
    frame = pd.DataFrame({"site": ["x", "x", "y", "y"], "patient": ["P12", "12", "P13", "12"]})
    assert pairs(frame, "site", "patient") == {("x / 12", "x / P12")}


@pytest.mark.parametrize(
    "changes", [{"dob": None}, {"dob": lambda rows: rows["dob"].str[:3] + "0" + rows["dob"].str[4:]}]
)
def test_equal_measurements_stand_in_for_the_one_identifying_trait(changes):
    random = np.random.default_rng(0)
    measured = {name: random.normal(100, 15, len(PEOPLE)).round(1) for name in ("height", "weight", "waist")}
    frame = PEOPLE[["patient", "dob", "sex"]].assign(**measured)
    assert pairs(visits(frame)) == set()
    assert pairs(visits(again(frame, 12, **changes))) == planted(12)


def test_ids_that_differ_in_their_zeros_are_similar():
    assert [set(pair) for pair in pairs(ids("P12"))] == [{"P012", "P12"}]
    assert pairs(ids("P120x", "1.05", "1.5")) <= {("P120", "P120x")}


@pytest.mark.parametrize("each", [2, 8, 12])
def test_people_are_found_though_all_of_them_have_many_ids(each):
    frame = pd.concat([PEOPLE[["given_name", "surname", "dob"]][:100]] * each, ignore_index=True)
    assert len(pairs(visits(frame.assign(patient=frame.index)))) == 100 * each * (each - 1) // 2


def test_an_exact_age_shows_a_person_but_one_in_days_or_a_tariff_does_not():
    random = np.random.default_rng(0)
    frame = PEOPLE[["patient", "sex"]].assign(years=random.uniform(20, 80, len(PEOPLE)).round(6))
    assert pairs(visits(frame)) == set()
    assert pairs(visits(again(frame, 12))) == planted(12)
    assert pairs(visits(frame.assign(years=(random.integers(9000, 12000, len(frame)) / 365.25).round(6)))) == set()
    factors = {name: random.integers(0, 12, len(frame)) for name in "abc"}
    tariff = np.exp(sum(random.normal(size=12)[codes] for codes in factors.values())).round(6)
    assert pairs(visits(frame[["patient"]].assign(**factors, tariff=tariff))) == set()


@pytest.mark.parametrize("form", ["{}", "{}%", "{},000.00"])
def test_a_second_amount_confirms_a_tie_however_it_is_written(form):
    random = np.random.default_rng(0)
    frame = PEOPLE[["patient"]].assign(years=random.uniform(20, 80, len(PEOPLE)).round(6))
    frame["share"] = [form.format(one) for one in random.integers(1, 99, len(frame))]
    assert pairs(visits(again(frame, 12))) == planted(12)


def test_names_are_compared_though_each_is_once_in_capitals():
    frame = visits(again(PEOPLE, 12))
    is_first = ~frame["patient"].duplicated()
    for name in frame.drop(columns="patient").select_dtypes(exclude="number"):
        frame.loc[is_first, name] = frame.loc[is_first, name].str.upper()
    assert pairs(frame) == planted(12)


def test_an_amount_in_other_units_does_not_confirm_a_tie():
    miles = np.random.default_rng(0).lognormal(6.7, 0.6, 1000).round()
    routes = pd.DataFrame({"patient": range(1000), "miles": miles, "log": np.log(miles).round(6)})
    assert pairs(visits(routes.assign(squared=(np.log(miles) ** 2).round(5)))) == set()


@pytest.mark.parametrize("length", [2, 3])
def test_chance_namesakes_are_no_match(length):
    random = np.random.default_rng(0)
    names = [
        " ".join(one)
        for one in zip(*(words(random, 3000, 400 // length**2 * 4, 4) for _ in range(length)), strict=True)
    ]
    frame = pd.DataFrame({"patient": range(3000), "name": names})
    assert frame["name"].duplicated().sum() > 2
    assert pairs(visits(frame)) == set()
