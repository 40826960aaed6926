import pandas as pd
import pytest

from foldstudio import InputError, audit_folds, make_folds, open_project
from tests.people import again, people, planted, visits

PEOPLE = people(120)
TWICE = visits(again(PEOPLE, 10))
JOINED = {"group": "patient", "join_matches": True}


def finding(folds, code):
    return next((one for one in folds.findings if one.code == code), None)


def folds_by_id(folds, path):
    folds.export(lookup=path)
    return pd.read_csv(path, dtype=str).set_index("patient")["fold"]


def test_the_suspicion_lists_the_pairs_and_names_no_id_for_the_report():
    folds = make_folds(TWICE, group="patient")
    suspicion = finding(folds, "same-entity")
    assert (folds.verdict, suspicion.remedies[0].as_option()) == ("suspect", "--join-matches")
    assert {"dob", "surname"} <= set(suspicion.columns) and "pressure" not in suspicion.columns
    assert "P0000000" in suspicion.message and "P0000000" not in suspicion.anonymous
    assert set(zip(folds.matches["first"], folds.matches["second"], strict=True)) == planted(10)
    assert folds.matches["traits"].str.contains("dob").all()


def test_without_identifying_columns_the_search_says_so():
    folds = make_folds(TWICE[["patient", "sex", "pressure"]], group="patient")
    assert {one["code"]: one["status"] for one in folds.leaks}["same-entity"] == "not-checked"
    assert (list(folds.matches.columns), len(folds.matches)) == (["first", "second", "traits"], 0)


def test_joined_ids_share_a_fold_and_the_report_says_so(tmp_path, qapp):
    folds = make_folds(TWICE, **JOINED)
    labels = folds_by_id(folds, tmp_path / "lookup.csv")
    assert all(labels[first] == labels[second] for first, second in planted(10))
    assert (folds.summary()["groups"], finding(folds, "same-entity"), len(folds.matches)) == (120, None, 10)
    folds.export(report=tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "10 pairs of IDs that seem to be one entity are each treated as one patient." in report
    assert "P0000000" not in report and PEOPLE["surname"][0] not in report


def test_matches_join_linked_groups():
    frame = TWICE.assign(family=TWICE["patient"].replace({"Q0000000": "P0000050"}))
    assert make_folds(frame, link="family", **JOINED).summary()["groups"] == 119


def test_rows_without_an_id_are_joined_and_checked(tmp_path, qapp):
    frame = again(PEOPLE, 10).drop(columns="patient")
    folds = make_folds(frame, no_group=True, join_matches=True)
    folds.export(tmp_path / "out.csv", report=tmp_path / "report.html")
    labels = pd.read_csv(tmp_path / "out.csv")["fold"]
    assert list(labels[:10]) == list(labels[120:])
    parted = frame.assign(fold=(frame.index >= 60) + 1)
    assert not audit_folds(parted, fold_column="fold", no_group=True, join_matches=True).passed


def test_an_audit_fails_only_if_matches_are_to_stay_together():
    frame = TWICE.assign(part=TWICE["patient"].str[1:].astype(int) % 3 + TWICE["patient"].str.startswith("Q"))
    assert audit_folds(frame, fold_column="part", group="patient").verdict == "suspect"
    assert finding(audit_folds(frame, fold_column="part", **JOINED), "group-leak").message.startswith("10 of 120")


def test_a_new_id_follows_its_match_from_month_to_month(tmp_path):
    first = folds_by_id(make_folds(visits(PEOPLE), **JOINED), tmp_path / "1.csv")
    second = folds_by_id(make_folds(TWICE, keep_from=tmp_path / "1.csv", **JOINED), tmp_path / "2.csv")
    later = TWICE[TWICE["patient"] > "P0000050"]
    third = folds_by_id(make_folds(later, keep_from=tmp_path / "2.csv", **JOINED), tmp_path / "3.csv")
    assert all(first[old] == second[new] == third[new] == third[old] for old, new in planted(10))


def test_a_new_id_follows_a_similar_one_that_only_the_lookup_has(tmp_path):
    first = folds_by_id(make_folds(visits(PEOPLE), **JOINED), tmp_path / "1.csv")
    bare = visits(PEOPLE.assign(patient=PEOPLE["patient"].str[1:])[:40])
    second = folds_by_id(make_folds(bare, keep_from=tmp_path / "1.csv", seed=9, **JOINED), tmp_path / "2.csv")
    assert all(second[new] == first["P" + new] for new in bare["patient"])


@pytest.mark.parametrize("source", ["keep_from", "keep_folds"])
def test_matches_that_earlier_folds_part_are_refused(source, tmp_path):
    frame = TWICE.assign(fold=TWICE["patient"].str.startswith("Q") + 1)
    frame[["patient", "fold"]].drop_duplicates().to_csv(tmp_path / "1.csv", index=False)
    with pytest.raises(InputError, match="more than one fold") as raised:
        make_folds(frame, **JOINED, **{source: tmp_path / "1.csv" if source == "keep_from" else "fold"})
    assert "join_matches" in [remedy.setting for remedy in raised.value.remedies]


def test_a_project_keeps_its_groups_even_if_the_traits_are_removed(tmp_path):
    TWICE.to_csv(tmp_path / "data.csv", index=False)
    folds = make_folds(tmp_path / "data.csv", **JOINED)
    (project,) = folds.export(project=tmp_path / "plan.foldstudio")
    assert open_project(project).summary()["groups"] == 120
    TWICE[["patient", "pressure"]].to_csv(tmp_path / "data.csv", index=False)
    reopened = open_project(project)
    assert (reopened.summary()["groups"], reopened.fingerprint) == (120, folds.fingerprint)
    assert "Q0000000" not in project.read_text(encoding="utf-8")


def with_a_renamed_patient(name, labels):
    """Build a panel in which P012 returns as P012-old, and the column `name` tells the two apart."""
    ids = [*(f"P{number:03}" for number in range(100)), "P012-old"]
    return visits(pd.DataFrame({"patient": ids, name: [labels[place % len(labels)] for place in range(len(ids))]}))


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        *((name, range(5)) for name in ("fold", "cv", "CVFold", "kfold", "Fold 1", "bucket", "inner_1", "split_old")),
        ("fold_old", [1, 2, 3, 1, 1]),
        ("usage", ["train", "train", "test", "train", "train"]),
    ],
)
def test_earlier_folds_do_not_count_against_a_pair_that_they_part(name, labels):
    frame = with_a_renamed_patient(name, labels)
    assert finding(make_folds(frame, group="patient"), "similar-ids")
    assert make_folds(frame, **JOINED).summary()["groups"] == 100


@pytest.mark.parametrize(
    ("name", "labels"), [("cv", [0.1, 0.2, 0.3]), ("cv_risk", [1, 2, 3]), ("fold_change", [0.5, 1.5, 2.5])]
)
def test_a_trait_that_is_only_named_like_folds_still_tells_ids_apart(name, labels):
    frame = with_a_renamed_patient(name, [*labels, *labels[:2]])
    assert make_folds(frame, **JOINED).summary()["groups"] == 101


@pytest.mark.parametrize("name", ["fold", "cv"])
def test_earlier_folds_do_not_hide_copied_rows(name):
    frame = again(PEOPLE, 10)
    frame[name] = [place // 10 % 5 for place in range(len(frame))]
    assert finding(make_folds(frame, group="patient"), "duplicate-rows")
