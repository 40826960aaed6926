"""The lookup as a record that is carried from month to month."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from foldstudio import InputError, make_folds, open_project

FORMATS = [".csv", ".tsv", ".xlsx", ".parquet"]
RELEASED = Path(__file__).parents[1] / "project" / "format_1"


def month(numbers, prefix="P"):
    return pd.DataFrame({"id": [f"{prefix}{n:02d}" for n in numbers], "home": [f"H{n:02d}" for n in numbers]})


def folds_of(frame, plan, key="id"):
    return dict(zip(frame[key], map(str, plan.labels), strict=True))


def carried(frame, lookup, **settings):
    """Makes one month's folds, and writes the lookup over the last one."""
    plan = make_folds(frame, keep_from=lookup if lookup.exists() else None, **{"group": "id"} | settings)
    plan.export(lookup=lookup, force=True)
    return plan


@pytest.mark.parametrize("suffix", FORMATS)
def test_ids_that_were_absent_come_back_in_their_folds(tmp_path, suffix):
    lookup, first = tmp_path / f"l{suffix}", month(range(30))
    before = folds_of(first, carried(first, lookup, test_share=0.2))
    carried(month(range(25, 60)), lookup)
    carried(month(range(60, 80)), lookup)
    assert folds_of(first, carried(first, lookup, seed=9)) == before


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_new_id_follows_its_household_after_months(tmp_path, suffix):
    lookup, first, later = tmp_path / f"l{suffix}", month(range(20)), month(range(20), "Q")
    before = folds_of(first, carried(first, lookup, link="home"), "home")
    unlinked = carried(month(range(20, 40)), lookup)
    assert any(one.code == "kept-folds" and '"home"' in one.message for one in unlinked._study.findings)
    assert folds_of(later, carried(later, lookup, link="home", seed=9), "home") == before


@pytest.mark.parametrize("blank_ids", [None, "together"])
def test_every_household_of_an_id_is_recorded_and_the_id_joins_once(tmp_path, blank_ids):
    lookup, first = tmp_path / "l.csv", month(range(20))
    moved, newcomers = first.assign(home="new" + first["home"]), month(range(20), "Q")
    before = folds_of(first, carried(first, lookup, link="home", blank_ids=blank_ids), "home")
    carried(moved, lookup, link="home", blank_ids=blank_ids)
    assert pd.read_csv(lookup)["id"].dropna().is_unique
    assert folds_of(newcomers, carried(newcomers, lookup, link="home", seed=9, blank_ids=blank_ids), "home") == before


def test_a_row_that_bridges_two_folds_is_refused_and_the_lookup_stays(tmp_path):
    lookup = tmp_path / "l.csv"
    lookup.write_text(record := "id,fold,home\nA,1,H1\nB,2,H2\nC,1,H3\n")
    bridge = pd.DataFrame({"id": ["N", "N", "C", "D"], "home": ["H1", "H2", "H3", "H4"]})
    with pytest.raises(InputError, match=r"more than one fold: 1 \(row 2\) and 2 \(row 3\)"):
        carried(bridge, lookup, link="home")
    assert lookup.read_text() == record


@pytest.mark.parametrize("present", [[], [0, 5, 1], range(0, 100, 5)], ids=["none", "few", "only test"])
def test_the_test_share_and_the_folds_come_from_the_whole_lookup(tmp_path, present):
    month(range(100))[["id"]].assign(fold=["test", 1, 2, 3, 4] * 20).to_csv(tmp_path / "l.csv", index=False)
    plan = carried(pd.concat([month(present), month(range(200), "N")]), tmp_path / "l.csv")
    assert plan.get_n_splits() == 4
    assert np.mean(plan.labels == "test") == pytest.approx(0.2, abs=0.01)


def test_a_holdout_keeps_the_lookups_shares(tmp_path):
    carried(month(range(100)), tmp_path / "l.csv", method="holdout", shares="60,25,15")
    plan = carried(month(range(100), "N"), tmp_path / "l.csv", method="holdout")
    assert pd.Series(plan.labels).value_counts().to_dict() == {"train": 60, "validate": 25, "test": 15}


@pytest.mark.parametrize("suffix", FORMATS)
def test_no_row_of_a_lookup_is_taken_for_a_title_or_a_total(tmp_path, suffix):
    frame = pd.DataFrame({"id": ["(kg)", "id", "a;b;c", "P1", "P2", "Subtotal", "P3", "Total", "Mean"]})
    lookup = tmp_path / f"l{suffix}"
    before = carried(frame, lookup, folds=3).labels.tolist()
    again = carried(frame, lookup, seed=5)
    assert again.labels.tolist() == before
    assert any("0 new" in one.message for one in again._study.findings)


def test_a_lookup_saved_again_by_a_spreadsheet_is_read(tmp_path):
    (tmp_path / "l.csv").write_bytes("id;fold\r\nZoë;2\r\nBjörn;1\r\nAnn;2\r\n".encode("cp1252"))
    assert carried(pd.DataFrame({"id": ["Björn", "Zoë"]}), tmp_path / "l.csv").labels.tolist() == [1, 2]


def test_ids_stay_numbers_unless_a_spelling_would_be_lost(tmp_path):
    for earlier, expected in (("7", [1, 2, 7]), ("007", ["1", "2", "007"])):
        (tmp_path / "l.csv").write_text(f"id,fold\n1,1\n{earlier},2\n")
        plan = make_folds(pd.DataFrame({"id": [1, 2]}), group="id", keep_from=tmp_path / "l.csv")
        plan.export(lookup=tmp_path / "l.parquet", force=True)
        assert pd.read_parquet(tmp_path / "l.parquet")["id"].tolist() == expected


def test_an_id_of_two_columns_is_carried(tmp_path):
    first = pd.DataFrame({"site": list("AABBCC"), "id": [1, 2] * 3})
    before = carried(first, tmp_path / "l.csv", group=["site", "id"], folds=3).labels.tolist()
    carried(first.assign(id=first["id"] + 2), tmp_path / "l.csv", group=["site", "id"])
    assert carried(first, tmp_path / "l.csv", group=["site", "id"], seed=4).labels.tolist() == before


def test_a_reopened_project_writes_the_complete_lookup_or_none(tmp_path):
    earlier = tmp_path / "l.csv"
    carried(month(range(20)), earlier)
    month(range(10, 30)).to_csv(tmp_path / "data.csv", index=False)
    make_folds(tmp_path / "data.csv", group="id", keep_from=earlier).export(project=tmp_path / "p.foldstudio")
    open_project(tmp_path / "p.foldstudio").export(lookup=tmp_path / "new.csv")
    assert sorted(pd.read_csv(tmp_path / "new.csv")["id"]) == month(range(30))["id"].tolist()
    pd.read_csv(earlier).assign(fold=1).to_csv(earlier, index=False)
    with pytest.raises(InputError, match="other folds"):
        open_project(tmp_path / "p.foldstudio").export(lookup=tmp_path / "other.csv")
    earlier.unlink()
    with pytest.raises(InputError, match="has to keep every ID"):
        open_project(tmp_path / "p.foldstudio").export(lookup=tmp_path / "other.csv")


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_lookups_of_the_first_release_are_kept(suffix):
    plan = make_folds(RELEASED / "policies.csv", group="policy", keep_from=RELEASED / f"lookup{suffix}")
    assert "".join(str(label)[0] for label in plan.labels[::2]) == "1t1232t2313t"


def test_a_link_value_that_looks_like_a_formula_stays_text_and_still_links(tmp_path):
    lookup, phones = tmp_path / "l.csv", [f"+44 (20) {n}" for n in range(20)]
    first, later = (month(range(20), prefix).assign(home=phones) for prefix in "PQ")
    before = carried(first, lookup, link="home").labels.tolist()
    assert carried(later, lookup, link="home", seed=9).labels.tolist() == before
    assert pd.read_csv(lookup)["home"].tolist() == [f"'{phone}" for phone in phones] * 2


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("fault", ["lost ID", "moved ID", "lost link"])
def test_a_lookup_may_be_replaced_by_its_own_export_but_not_by_one_that_knows_less(tmp_path, suffix, fault):
    earlier, data, project = tmp_path / f"l{suffix}", tmp_path / "data.csv", tmp_path / "p.foldstudio"
    carried(month(range(20)), earlier, link="home")
    month(range(10, 30)).to_csv(data, index=False)
    plan = carried(data, earlier, link="home")
    plan.export(project=project)
    for again in (plan, open_project(project)):
        again.export(lookup=earlier, force=True)
    plan.export(lookup=tmp_path / "whole.csv")
    rows = pd.read_csv(tmp_path / "whole.csv")
    assert len(rows) == 30
    if fault == "lost ID":
        rows = rows[:-1]
    else:
        column, value = ("home", None) if fault == "lost link" else ("fold", rows["fold"][29] % 5 + 1)
        rows.loc[29, column] = value
    write = {".xlsx": rows.to_excel, ".parquet": rows.to_parquet}.get(suffix, rows.to_csv)
    write(earlier, index=False, **({"sep": "\t"} if suffix == ".tsv" else {}))
    for again in (plan, open_project(project)):
        with pytest.raises(InputError, match="only that file knows"):
            again.export(lookup=tmp_path / "new.csv")
