"""A time zone that cannot be looked up gets a message that names it and its column."""

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from foldstudio import InputError, make_folds


def moments(zone):
    return pa.array(range(4), pa.timestamp("ms", zone))


@pytest.mark.parametrize("zone", ["Mars/Olympus", "+25:00", "UTC+01:00"])
@pytest.mark.parametrize("nested", [False, True])
def test_in_a_file(zone, nested, tmp_path):
    cells = pa.StructArray.from_arrays([moments(zone)], ["at"]) if nested else moments(zone)
    pq.write_table(pa.table({"id": list("abcd"), "seen": cells}), tmp_path / "data.parquet")
    with pytest.raises(InputError) as raised:
        make_folds(tmp_path / "data.parquet", group="id", time="seen", target="later", folds=2)
    assert f'"seen" is in the time zone "{zone}"' in raised.value.message


def test_in_a_frame():
    frame = pd.DataFrame({"seen": pd.arrays.ArrowExtensionArray(moments("Mars/Olympus"))})
    with pytest.raises(InputError, match="Mars/Olympus"):
        make_folds(frame, no_group=True, time="seen", target="later", folds=2)


def test_a_column_that_is_not_the_time_is_read_in_utc_and_copied_as_it_was(tmp_path):
    table = pa.table({"id": list("abcd"), "seen": moments("Mars/Olympus")})
    pq.write_table(table, tmp_path / "data.parquet")
    folds = make_folds(tmp_path / "data.parquet", group="id", folds=2)
    assert "unknown-time-zone" in [one.code for one in folds.findings]
    folds.export(out=tmp_path / "out.parquet")
    folds.export(out=tmp_path / "out.csv")
    assert pq.read_table(tmp_path / "out.parquet").select(["id", "seen"]).equals(table)
    assert "1970-01-01 00:00:00.001Z" in (tmp_path / "out.csv").read_text(encoding="utf-8-sig")


def test_a_plan_knows_its_arrow_table_again():
    table = pa.table({"id": list("abcd"), "seen": moments("Mars/Olympus")})
    assert len(list(make_folds(table, group="id", folds=2).split(table))) == 2
