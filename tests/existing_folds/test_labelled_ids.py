"""IDs whose codes are made afresh in each file, and IDs that were renamed since a lookup was written."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from foldstudio import InputError, audit_folds, make_folds, open_project
from tests.studies import finding_of

FIRST = [f"AB-{number}" for number in range(7000, 7060, 2)]
SECOND = [f"AB-{number}" for number in range(7000, 7045)]
SOURCES = [".dta", ".sav", ".parquet", ".csv"]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def encoded(name, ids, **others):
    """Write a row for each ID, with every column numbered afresh in the order of its texts."""
    frame = pd.DataFrame({"id": ids, **others}).astype("category")
    labels = {column: dict(enumerate(frame[column].cat.categories, 1)) for column in frame}
    if name.endswith((".dta", ".sav")):
        return labelled(name, frame.apply(lambda one: one.cat.codes + 1.0), labels)
    frame.to_parquet(name) if name.endswith(".parquet") else frame.to_csv(name, index=False)
    return name


def labelled(name, columns, labels):
    write = pyreadstat.write_dta if name.endswith(".dta") else pyreadstat.write_sav
    write(pd.DataFrame(columns), name, variable_value_labels=labels)
    return name


def month(data, names, lookup=None, earlier=None, **settings):
    plan = make_folds(data, keep_from=earlier, seed=len(names), **{"group": "id"} | settings)
    if lookup:
        plan.export(lookup=lookup, force=True)
    doubt = next((one for one in plan._study.findings if one.code == "moved-folds"), None)
    assert not doubt or plan._study.verdict == "suspect"
    return dict(zip(names, map(str, plan.labels), strict=True)), doubt or finding_of(plan._study, "kept-folds")


def moved(before, after):
    shared = before.keys() & after.keys()
    assert shared
    return [name for name in shared if before[name] != after[name]]


@pytest.mark.parametrize("second", SOURCES)
@pytest.mark.parametrize("first", SOURCES)
def test_ids_keep_their_folds_between_any_two_formats(first, second):
    before, _ = month(encoded(f"a{first}", FIRST), FIRST, "l.csv")
    after, finding = month(encoded(f"b{second}", SECOND), SECOND, earlier="l.csv")
    assert not moved(before, after)
    assert finding.severity == "info" and finding.message.startswith("23 ")


@pytest.mark.parametrize("lookup", ["l.csv", "l.xlsx", "l.parquet", "l.dta", "l.sav", "l.xpt"])
@pytest.mark.parametrize("names", [(FIRST, SECOND), (list(map(str, range(1, 31))), list(map(str, range(22, 70))))])
def test_absent_ids_come_back_to_their_folds(lookup, names):
    first, second = names
    before, _ = month(encoded("a.dta", first), first, lookup)
    between, finding = month(encoded("b.dta", second), second, lookup, lookup)
    everyone = sorted({*first, *second})
    after, last = month(encoded("c.dta", everyone), everyone, earlier=lookup)
    assert after == before | between and not moved(before, between)
    assert finding.severity == last.severity == "info"


def test_the_lookup_lists_labels_and_then_codes():
    month(encoded("a.dta", FIRST), FIRST, "l.csv")
    lookup = pd.read_csv("l.csv")
    assert list(lookup) == ["id", "fold", "id_value_code"]
    assert (lookup["id"].tolist(), lookup["id_value_code"].tolist()) == (FIRST, list(range(1, 31)))


def test_an_id_of_two_labelled_columns_keeps_its_fold():
    first, second = ([(site, one) for site in sites for one in ids] for sites, ids in (("NS", FIRST), ("ENS", SECOND)))
    files = (
        encoded(name, [one for _, one in pairs], site=[site for site, _ in pairs])
        for name, pairs in (("a.dta", first), ("b.dta", second))
    )
    before, _ = month(next(files), first, "l.csv", group=["site", "id"])
    assert not moved(before, month(next(files), second, earlier="l.csv", group=["site", "id"])[0])


def test_a_new_id_follows_a_labelled_link():
    before, _ = month(encoded("a.dta", [f"x{n}y" for n in range(30)], home=FIRST), FIRST, "l.csv", link="home")
    second = encoded("b.dta", [f"q{n}z" for n in range(100, 145)], home=SECOND)
    after, finding = month(second, SECOND, earlier="l.csv", link="home")
    assert not moved(before, after) and finding.severity == "info"


def test_labels_that_look_alike_keep_their_own_folds():
    first = [*FIRST, *(name.lower() for name in FIRST)]
    before, _ = month(encoded("a.dta", first), first, "l.csv")
    assert not moved(before, month(encoded("b.dta", ["AA", *first]), ["AA", *first], earlier="l.csv")[0])


@pytest.mark.parametrize("labels", [dict.fromkeys(range(1, 41), "Smith"), {40: "Unknown"}])
def test_labels_that_are_no_ids_leave_the_matching_to_the_codes(labels):
    first, second = np.arange(1.0, 41), np.arange(10.0, 50)
    before, _ = month(labelled("a.sav", {"id": first}, {"id": labels}), first, "l.csv")
    after, finding = month(labelled("b.sav", {"id": second}, {"id": labels}), second, earlier="l.csv")
    assert not moved(before, after) and finding.severity == "info"
    assert list(pd.read_csv("l.csv")) == ["id", "fold"]


@pytest.mark.parametrize("names", [FIRST, [name[3:] for name in FIRST]])
def test_a_lookup_of_codes_opens_with_a_warning_and_can_be_brought_up_to_date(names):
    folds = [str(place % 5 + 1) for place in range(30)]
    pd.DataFrame({"id": range(1, 31), "fold": folds}).to_csv("old.csv", index=False)
    before, finding = month(encoded("a.dta", names), names, "new.csv", "old.csv")
    assert list(before.values()) == folds
    assert finding.severity == "warning" and "lookup seems to hold only codes" in finding.message
    after, finding = month(encoded("b.dta", names[3:]), names[3:], earlier="new.csv")
    assert not moved(before, after) and finding.severity == "info"


@pytest.mark.parametrize(("release", "verdict"), [("2.0.0", "suspect"), ("3.0.0", "passed")])
def test_a_project_whose_folds_were_kept_by_code_gets_no_green_tick(release, verdict, monkeypatch):
    month(encoded("a.dta", FIRST), FIRST, "l.csv")
    with monkeypatch.context() as earlier:
        earlier.setattr("foldstudio.project.format.__version__", release)
        make_folds(encoded("b.dta", SECOND), group="id", keep_from="l.csv").export(project="old.foldstudio")
    open_project("old.foldstudio").export(project="again.foldstudio")
    for opened in map(open_project, ("old.foldstudio", "again.foldstudio")):
        assert opened.verdict == verdict
        assert [one.code for one in opened._study.findings].count("moved-folds") == (verdict == "suspect")


def test_an_earlier_stata_lookup_is_matched_by_its_own_labels():
    folds = np.arange(30) % 5 + 1
    labelled("old.dta", {"id": np.arange(1.0, 31), "fold": folds}, {"id": dict(enumerate(FIRST, 1))})
    for data in ("b.dta", "b.csv"):
        after, finding = month(encoded(data, SECOND), SECOND, earlier="old.dta")
        assert not moved(dict(zip(FIRST, map(str, folds), strict=True)), after) and finding.severity == "info"


def test_data_that_holds_only_the_codes_is_matched_by_them_with_a_warning():
    before, _ = month(encoded("a.dta", FIRST), FIRST, "l.csv")
    after, finding = month(pd.DataFrame({"id": range(1, 31)}), FIRST, earlier="l.csv")
    assert after == before and "data seems to hold only codes" in finding.message


@pytest.mark.parametrize("test", SOURCES)
@pytest.mark.parametrize("prefix", ["AB-", ""])
def test_separate_files_are_compared_by_their_labels(test, prefix):
    names = [f"{prefix}{number}" for number in range(1, 61)]
    train = encoded("train.dta", names[20:])
    assert not audit_folds([train, encoded(f"test{test}", names[:21])], group="id").passed
    sound = audit_folds([train, encoded(f"test{test}", names[:20])], group="id")
    assert sound.passed and sound.summary()["groups"] == 60
    sound.export("all.csv")
    assert pd.read_csv("all.csv", dtype=str)["id"].tolist() == names[20:] + names[:20]


def test_a_part_that_holds_only_codes_is_compared_by_them():
    train = encoded("train.dta", FIRST)
    for codes, passes in (([30, 31], False), ([31, 32], True)):
        pd.DataFrame({"id": codes}).to_csv("test.csv", index=False)
        assert audit_folds([train, "test.csv"], group="id").passed == passes


def test_a_link_between_separate_files_goes_by_its_labels():
    train = encoded("train.dta", ["a", "b"], home=["H1", "H2"])
    for homes, passes in ((["H0", "H2"], False), (["H3", "H4"], True)):
        test = encoded("test.dta", ["c", "d"], home=homes)
        assert audit_folds([train, test], group="id", link="home").passed == passes


def test_a_project_opens_on_the_same_people_whatever_their_codes_and_not_on_others():
    plan = make_folds(encoded("a.dta", FIRST), group="id")
    plan.export(project="p.foldstudio")
    recoded = labelled("recoded.dta", {"id": np.arange(101.0, 131)}, {"id": dict(enumerate(FIRST, 101))})
    for same in (recoded, encoded("a.csv", FIRST), encoded("a.sav", FIRST)):
        assert open_project("p.foldstudio", data=same).labels.tolist() == plan.labels.tolist()
    with pytest.raises(InputError, match='The cells of "id" differ'):
        open_project("p.foldstudio", data=encoded("others.dta", SECOND[:30]))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("P{}", "P{}-R"),
        ("P{}-R", "P{}"),
        ("{}", "UK{}"),
        ("P{}", "OLD_P{}"),
        ("P{}", "P{}/2"),
        ("P{}", "P{}b"),
        ("P{}-A", "P{}-B"),
        ("A-{}", "B-{}"),
        ("P{}", "PAT{}"),
        ("P{}", "P00{}"),
        ("S1-0{}", "S1-{}"),
        ("A-{}", "B-00{}"),
        ("P{}", "2024-P{}"),
        ("P{}", "P{}_2024"),
    ],
)
@pytest.mark.parametrize("source", [".csv", ".dta"])
def test_renamed_ids_get_a_warning_whose_remedy_keeps_their_folds(old, new, source):
    numbers = range(1000, 1040)
    before, _ = month(encoded(f"a{source}", [old.format(one) for one in numbers]), numbers, "l.csv")
    data = encoded(f"b{source}", [(new if one < 1020 else old).format(one) for one in numbers])
    _, finding = month(data, numbers, earlier="l.csv")
    assert finding.severity == "warning" and "20 groups may have been renamed" in finding.message
    remedy = finding.remedies[0]
    after, finding = month(data, numbers, earlier="l.csv", **{remedy.setting: remedy.value})
    assert after == before and finding.severity == "info"


def test_new_ids_whose_numbers_fit_absent_ones_by_chance_get_no_warning():
    first = [f"{site}-{number}" for site in "AB" for number in range(1, 41, 1 + (site == "B"))]
    month(encoded("a.csv", first), first, "l.csv")
    # Site B is known already, and most of site C's numbers are not those of absent IDs.
    second = [*first[10:], *(f"B-{number}" for number in range(2, 11, 2)), *(f"C-{number}" for number in range(30))]
    assert month(encoded("b.csv", second), second, earlier="l.csv")[1].severity == "info"


def test_a_labelled_column_that_is_not_the_group_is_stacked_by_its_labels_unless_they_are_translated():
    def stacked(test):
        audit_folds([encoded("train.dta", ["a", "b"], x=["No", "Yes"]), test], group="id").export("all.csv", force=True)
        return pd.read_csv("all.csv")["x"].tolist()

    assert stacked(encoded("test.csv", ["c", "d"], x=["Yes", "No"])) == ["No", "Yes", "Yes", "No"]
    assert stacked(encoded("test.dta", ["c"], x=["Perhaps"])) == ["No", "Yes", "Perhaps"]
    assert stacked(encoded("test.dta", ["c", "d"], x=["Non", "Oui"])) == [1, 2, 1, 2]
