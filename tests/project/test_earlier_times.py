"""Projects in which release 2.0.0 read time codes that now need a format. The files stay as they are for good."""

import json
import shutil
from pathlib import Path

import pytest

from foldstudio import open_project
from foldstudio.project.earlier_releases import with_earlier_time_format
from foldstudio.project.project import project_bytes
from foldstudio.settings.settings import Settings
from foldstudio.table.dates.times import read_times
from tests.table.builders import table_of

FOLDER = Path(__file__).parent / "format_2" / "time_codes"
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_it_opens_whole_and_is_saved_again_with_its_format(name, tmp_path):
    folder = shutil.copytree(FOLDER, tmp_path / "copy")
    first, again = open_project(folder / f"{name}.foldstudio"), folder / "again.foldstudio"
    again.write_bytes(project_bytes(first._study, again))
    assert json.loads(again.read_bytes())["settings"]["time_format"]
    for plan in (first, open_project(again)):
        assert plan.passed
        assert {"fingerprint": plan.fingerprint, "periods": list(plan._study.plan.split_labels)} == EXPECTED[name]


@pytest.mark.parametrize(
    ("cells", "time_format"),
    [(["20.9", "20.10", "20.11", "21.1"], "%y.%m"), ([1131985, 2211985, 3121985, 1131986, 2211986, 3121986], "%m%d%Y")],
)
def test_codes_that_were_read_without_a_question_get_that_format(cells, time_format):
    assert with_earlier_time_format(table_of(t=cells), Settings(time="t")).time_format == time_format


@pytest.mark.parametrize(
    ("cells", "order"), [(["0511", "0512", "0601"], "ymd"), (["20211", "20219", "202110", "202112"], None)]
)
def test_codes_that_sort_as_numbers_keep_the_calendar_that_a_gap_needs(cells, order):
    table = table_of(t=cells)
    time_format = with_earlier_time_format(table, Settings(time="t", gap="1m", date_order=order)).time_format
    assert time_format == "%y%m" if order else read_times(table, "t").calendar
