from random import Random
from uuid import UUID

import pandas as pd
import pytest

from foldstudio import InputError, audit_folds, make_folds, open_project
from foldstudio.table.frames import table_from_frame
from foldstudio.table.ids.patterns import id_parts
from tests.report.plain_text import report_text
from tests.studies import finding_of, study_of

PATIENT = {"group": "file", "group_pattern": r"(P\d+)_"}


def scans(patients=range(12), slices=range(3), form="P{0:03d}_slice_{1}.png"):
    return pd.DataFrame({"file": [form.format(patient, one) for patient in patients for one in slices]})


def folds_by_patient(frame, plan):
    return pd.Series(plan.labels).groupby(frame["file"].str[:4]).agg(set).to_dict()


def test_rows_are_grouped_by_the_first_capture_group_and_the_export_gains_only_the_fold(tmp_path):
    frame = scans()
    plan = make_folds(frame, group="file", group_pattern=r"(P\d+)_(slice)")
    assert plan.summary()["groups"] == 12
    assert all(len(folds) == 1 for folds in folds_by_patient(frame, plan).values())
    plan.export(tmp_path / "out.csv")
    assert list(pd.read_csv(tmp_path / "out.csv")) == ["file", "fold"]


def test_parts_are_ids_with_look_alikes_and_letters_of_any_alphabet():
    frame = pd.DataFrame({"file": ["Müller_1", "müller_2", "Möller_1", "x/Žák_1"]})
    groups = study_of(frame, group="file", group_pattern=r"([^\W_]+)(?=_)", folds=2).data.groups
    assert pd.factorize(groups.codes)[0].tolist() == [0, 0, 1, 2]


def test_rows_that_do_not_match_count_as_blank_ids():
    frame = pd.concat([scans(), pd.DataFrame({"file": ["notes.txt", None]})], ignore_index=True)
    with pytest.raises(InputError, match=r"blank in 2 rows \(rows 37 and 38\)"):
        make_folds(frame, **PATIENT)
    assert make_folds(frame, **PATIENT, blank_ids="exclude").labels[-2:].tolist() == [None, None]


@pytest.mark.parametrize(("pattern", "message"), [(r"P\d+", "brackets"), ("(P", "brackets"), ("(Q)", "finds no ID")])
def test_a_useless_pattern_is_refused(pattern, message):
    with pytest.raises(InputError, match=message):
        make_folds(scans(), group="file", group_pattern=pattern)


def test_an_audit_sees_the_leak_that_the_whole_text_hides():
    frame = scans().assign(cv=[1, 2, 3] * 12)
    assert audit_folds(frame, group="file", fold_column="cv").passed
    assert not audit_folds(frame, **PATIENT, fold_column="cv").passed


def test_new_scans_follow_their_patient_through_a_lookup_and_a_project(tmp_path):
    first, later = scans(), scans(range(6, 20), range(3, 5))
    later.to_csv(tmp_path / "later.csv", index=False)
    earlier = make_folds(first, **PATIENT, seed=3)
    earlier.export(lookup=tmp_path / "lookup.csv")
    plan = make_folds(tmp_path / "later.csv", **PATIENT, keep_from=tmp_path / "lookup.csv")
    before, after = folds_by_patient(first, earlier), folds_by_patient(later, plan)
    assert all(after[patient] == before[patient] for patient in before.keys() & after.keys())
    plan.export(project=tmp_path / "plan.foldstudio")
    reopened = open_project(tmp_path / "plan.foldstudio")
    assert (reopened.passed, reopened.fingerprint, reopened.summary()["groups"]) == (True, plan.fingerprint, 14)
    reopened.export(lookup=tmp_path / "both.csv")
    assert len(pd.read_csv(tmp_path / "both.csv")) == 20


@pytest.mark.parametrize(
    ("form", "example"),
    [
        ("P{0:03d}_slice_{1}.png", "P000"),
        ("scan_{0:04d}_{1:04d}.nii.gz", "0000"),
        ("C:\\scans\\case {0}\\{1}.dcm", "0"),
        ("scan_{0:04d}{1:02d}_0000.nii.gz", "0000"),
        ("P{0:03d}V{1}", "P000"),
        ("visit{1}-{0}", "0"),
    ],
)
@pytest.mark.parametrize("patients", [12, 4000])
def test_the_part_that_is_offered_gives_the_groups_that_it_promises(form, example, patients):
    frame = scans(range(patients), form=form)
    [part] = id_parts(table_from_frame(frame), "file")
    assert (part.example, part.groups) == (example, patients)
    assert study_of(frame, group="file", group_pattern=part.pattern).data.groups.count == patients


@pytest.mark.parametrize("form", ["P{0:04d}", "2024-{0}", "{0}.png"])
def test_nothing_is_offered_for_ids_without_a_repeating_part(form):
    assert id_parts(table_from_frame(scans(range(200), [0], form)), "file") == ()


def test_no_piece_of_a_uuid_is_offered_though_some_repeat_by_chance():
    random = Random(0)
    ids = [str(UUID(int=random.getrandbits(128), version=4)) for _ in range(3000)]
    assert id_parts(table_from_frame(pd.DataFrame({"id": ids})), "id") == ()


def test_the_finding_offers_the_part_and_the_report_states_it_without_an_id():
    whole = study_of(scans(), group="file")
    assert finding_of(whole, "id-is-unique").remedies[0].label == "Group by the part like P000 (12 groups)"
    assert "P000" not in report_text(whole)
    assert r'the part of file that matches "(P\d+)_"' in report_text(study_of(scans(), **PATIENT))


@pytest.mark.parametrize(
    ("pattern", "fault"),
    [
        (r"^((\w+_?)+)\.jpg", "finds no ID|takes too long"),
        (r"^((\w|\w\w)+)\1\d{9}", "takes too long"),
        (r"(((a{1000}){1000}){1000})", "repeats"),
        ("(" * 30 + "a" + ")+" * 30, "repeats"),
    ],
)
def test_a_runaway_pattern_is_refused(pattern, fault):
    frame = scans(form="site_north_patient_{0:04d}_visit_baseline_scan_axial_slice{1}.png")
    with pytest.raises(InputError, match=fault):
        make_folds(frame, group="file", group_pattern=pattern)


@pytest.mark.parametrize("pattern", [r"(?<=P)(\d{3})(?!\d)", r"(?i)(?P<id>p\d++)_", r"(P(\d)\2?\d+)"])
def test_any_pattern_of_python_works(pattern):
    assert make_folds(scans(), group="file", group_pattern=pattern).summary()["groups"] == 12
